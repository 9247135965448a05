"""Helpers that define the kinds of argument in a command."""

import re
from collections.abc import Callable, Container

from testbed.mock.cli.grammar import Argument

PORT_SHAPE = re.compile(r"[A-Za-z]+ *[0-9/]+(?!\S)")
MAC_SHAPE = r"[0-9a-f]{1,4}\.[0-9a-f]{1,4}\.[0-9a-f]{1,4}"
COLON_OR_DOT_MAC_SHAPE = f"(?:{MAC_SHAPE}|[0-9a-f]{{1,2}}(?::[0-9a-f]{{1,2}}){{5}})"


def words(pattern: str, read: Callable[[str], object] = str) -> Argument:
    return Argument(re.compile(rf"(?:{pattern})(?!\S)", re.IGNORECASE), read)


def number(allowed: Container[int]) -> Argument:
    def read(text: str) -> int:
        if int(text) not in allowed:
            raise ValueError(text)
        return int(text)

    return words("[0-9]{1,10}", read)


def read_mac(text: str) -> bytes:
    groups, digits = (text.split(":"), 2) if ":" in text else (text.split("."), 4)
    return bytes.fromhex("".join(group.zfill(digits) for group in groups))
