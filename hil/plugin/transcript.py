"""What was typed at the switches and what they replied, without secrets."""

from hil.events import printable
from hil.redaction import Secrets

LONGEST = 1_000_000
"""In characters. A longer transcript loses its middle."""


class Transcript:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._replies: dict[tuple[str, str], tuple[float, str]] = {}

    def exchange(self, time: float, switch: str, line: str, reply: str) -> None:
        self.lines.append(f"[{time:8.3f}] {switch}# {line}")
        then, earlier = self._replies.get((switch, line), (0, ""))
        if reply == earlier and reply.count("\n") > 2:  # Most are polls.
            self.lines.append(f"(the same reply as at {then:.3f})")
        elif reply.strip():
            self._replies[switch, line] = time, reply
            self.lines.append(reply.rstrip())

    def remark(self, time: float, text: str) -> None:
        first_line = text.partition("\n")[0]
        self.lines.append(f"[{time:8.3f}] ## {first_line}")

    def text(self, title: str, secrets: Secrets) -> str:
        text = secrets.out_of("\n".join([f"## {title}", *self.lines, ""]))
        if (excess := len(text) - LONGEST) > 0:
            half = LONGEST // 2
            text = f"{text[:half]}\n## {excess} characters are left out\n{text[-half:]}"
        return readable(text)


def readable(text: str) -> str:
    return printable(text.replace("\r\n", "\n").expandtabs())
