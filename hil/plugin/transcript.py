"""What was typed at the switches and what they replied, without secrets."""

import re
from collections.abc import Sequence

from hil.events import printable
from testbed.lab import Lab

HIDDEN = "<secret>"
LONGEST = 1_000_000
"""In characters. A longer transcript loses its middle."""
SHORT_SECRET = 8
_KEYWORDS = "password", "passwd", "secret", "community", "key", "md5"
_CREDENTIAL = re.compile(rf"(?i)\b((?:{'|'.join(_KEYWORDS)})(?:-string)?[ =:]+)\S.*")


class Transcript:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._replies: dict[tuple[str, str], tuple[float, str]] = {}

    def exchange(self, time: float, switch: str, line: str, reply: str) -> None:
        self._lines.append(f"[{time:8.3f}] {switch}# {line}")
        then, earlier = self._replies.get((switch, line), (0, ""))
        if reply == earlier and reply.count("\n") > 2:  # Most are polls.
            self._lines.append(f"(the same reply as at {then:.3f})")
        elif reply.strip():
            self._replies[switch, line] = time, reply
            self._lines.append(reply.rstrip())

    def remark(self, time: float, text: str) -> None:
        self._lines.append(f"[{time:8.3f}] ## {text.splitlines()[0]}")

    def text(self, title: str, secrets: Sequence[str]) -> str:
        text = without(secrets, "\n".join([f"## {title}", *self._lines, ""]))
        lowered = text.lower()
        if any(word in lowered for word in _KEYWORDS):  # Far quicker than the pattern.
            text = _CREDENTIAL.sub(rf"\1{HIDDEN}", text)
        if (excess := len(text) - LONGEST) > 0:
            half = LONGEST // 2
            text = f"{text[:half]}\n## {excess} characters are left out\n{text[-half:]}"
        return printable(text.replace("\r\n", "\n").expandtabs())


def secrets_of(lab: Lab) -> list[str]:
    """The longest first, since one may hold another."""
    given = [
        secret
        for spec in lab.switches.values()
        for secret in (spec.password, spec.secret, spec.jump.password if spec.jump else None)
    ]
    return sorted({one.get_secret_value() for one in given if one}, key=len, reverse=True)


def without(secrets: Sequence[str], text: str) -> str:
    """A short one, such as `admin`, is hidden only as a word of its own."""
    for secret in secrets:
        if len(secret) >= SHORT_SECRET:
            text = text.replace(secret, HIDDEN)
        elif secret in text:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
    return text
