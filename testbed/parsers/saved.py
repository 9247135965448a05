"""Finding a command's output in a file, among what the terminal and the editor added."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from testbed.errors import InputError
from testbed.formats.files import read_text

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\0\x07\x1a\ufeff]")
_MORE = re.compile(r" ?(?:<-)?-- ?More ?--(?:->)? ?(?:\x08+ *\x08*|\r *\r|\r(?!\n))?")
_PAGED = "\0"  # Stands for the pager's prompt.
_PROMPT = re.compile(r"\s*\w[\w.:/@()-]*[#>] ?(?P<typed>\s*[A-Za-z!].*)?")
_ECHO = re.compile(r"\s*(?P<typed>sh(?:ow?)? [a-z].*)", re.IGNORECASE)
_STAMP = r"[*.]?(?:\d{4} )?(?:[A-Z][a-z]{2} +\d+ |\d{4}-\d\d-\d\d|\d+:\d\d:|\d+[dwy]\d+[hdw])"
_NOISE = re.compile(
    rf"\s*(?:(?:\S+[#>] ?)?(?:\d+: )?(?:{_STAMP}.{{0,100}}?)?%[A-Z0-9_-]+-[0-7]-\w+ ?:"
    r"|Load for five secs:|Time source is |No time source, |=~=~=.* PuTTY log )"
)


@dataclass(frozen=True)
class Output:
    lines: tuple[tuple[int, str], ...]
    """Each with its number in the file."""
    typed: str | None
    is_closed: bool
    """Whether a prompt follows."""
    stops_mid_line: bool = False

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for _, line in self.lines)


def output_in(path: Path, is_wanted: Callable[[str], bool]) -> Output:
    """Return the output of the command that was typed as `is_wanted` says, or the only output."""
    outputs = list(_outputs(path))
    outputs = [one for one in outputs if one.typed and is_wanted(one.typed)] or outputs
    filled = [one for one in outputs if one.text.strip()]
    if len(filled) > 1:
        starts = ", ".join(str(one.lines[0][0]) for one in filled[:10])
        raise InputError(f"{path}: holds several outputs, from lines {starts}: keep only one")
    return (filled or outputs)[-1]


def _outputs(path: Path) -> Iterator[Output]:
    lines: list[tuple[int, str]] = []
    typed, is_closed = None, False
    text = read_text(path, verbatim=True, allow_nul=True)  # A console pads with NUL.
    for number, line in _lines(path, text):
        if _NOISE.match(line):
            if lines and not lines[-1][1]:
                lines.pop()  # A log message starts a new line for itself.
        elif prompt := _PROMPT.fullmatch(line) or _ECHO.fullmatch(line):
            is_closed = True
            # A bare prompt also follows a log message, so it does not end the output.
            if prompt["typed"]:
                yield Output(tuple(lines), typed, is_closed)
                lines, typed, is_closed = [], prompt["typed"], False
        else:
            lines.append((number, line))
    is_ended = is_closed or text.rstrip(" \t").endswith(("\n", "\r"))
    yield Output(tuple(lines), typed, is_closed, stops_mid_line=not is_ended)


def _lines(path: Path, text: str) -> Iterator[tuple[int, str]]:
    text = _MORE.sub(_PAGED, _ESCAPES.sub("", text))
    text = re.sub(r"\r+\n|\n\r", "\n", text).replace("\xa0", " ").rstrip(" \t")
    waiting = 0  # The line at which the pager stopped, until more output comes.
    for number, raw in enumerate(text.splitlines(), 1):
        line = _rubbed_out(raw.replace(_PAGED, "")).rstrip()
        waiting = number if _PAGED in raw else waiting
        if waiting and _PROMPT.fullmatch(line):
            break
        if line or _PAGED not in raw:
            yield number, line
        waiting = 0 if line else waiting
    if waiting:
        raise InputError(f"{path}:{waiting}: it is cut off at --More--: use `terminal length 0`")


def _rubbed_out(line: str) -> str:
    """Apply backspaces, with which a typing mistake was mended."""
    if "\b" not in line:
        return line
    kept: list[str] = []
    for character in line:
        if character == "\b":
            del kept[-1:]
        else:
            kept.append(character)
    return "".join(kept)
