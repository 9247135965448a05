"""A switch's configuration as a `Cli` is judged by it: line by line, with no secret and no lock."""

import re
import zlib
from collections.abc import Collection

from testbed.platforms.base import Configuration
from testbed.safety.masking import MASK, masked_line

Sections = dict[str, list[str]]
Line = tuple[str, str]
"""A section's heading, and a line under it or, for the heading itself, nothing."""

_CHECKSUM = re.compile(r" #[0-9a-f]{4}$")


class SecretLines:
    """Masks lines so that a changed secret still shows, and unmasks those that it has seen."""

    def __init__(self) -> None:
        self._clear: dict[str, str] = {}

    def hide(self, configuration: Configuration) -> Sections:
        return {
            self._hide(heading): [self._hide(line) for line in lines if "hil lock: " not in line]
            for heading, lines in configuration.items()
        }

    def reveal(self, sections: Configuration) -> Sections:
        """Unmask the lines. Leave out any that only an earlier process has seen."""

        def known(lines: Collection[str]) -> list[str]:
            clear = (self._clear.get(line, line) for line in lines)
            return [line for line in clear if MASK not in line]

        return {h: known(lines) for heading, lines in sections.items() for h in known([heading])}

    def _hide(self, line: str) -> str:
        if (hidden := masked_line(line)) != line:
            hidden += f" #{zlib.crc32(line.encode()) & 0xFFFF:04x}"
            self._clear[hidden] = line
        return hidden


def without_checksum(line: str) -> str:
    return _CHECKSUM.sub("", line) if MASK in line else line


def plain(lines: Collection[Line]) -> set[Line]:
    """Return the lines as the comparison of whole configurations masks them."""
    return {(without_checksum(heading), without_checksum(line)) for heading, line in lines}


def lines_of(sections: Configuration) -> set[Line]:
    return {(heading, line) for heading, lines in sections.items() for line in ("", *lines)}


def differing(old: Configuration, new: Configuration) -> list[str]:
    return [heading for heading in {**old, **new} if old.get(heading) != new.get(heading)]


def only(headings: Collection[str], sections: Configuration) -> Sections:
    return {heading: list(lines) for heading, lines in sections.items() if heading in headings}
