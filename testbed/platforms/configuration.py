"""A helper for `Platform.read_configuration`: indented text as sections."""

from collections.abc import Iterable
from textwrap import dedent


def sections_of(lines: Iterable[str]) -> dict[str, list[str]]:
    """Group indented lines under the line above them. Blank lines and `!` comments are dropped."""
    sections: dict[str, list[str]] = {}
    heading = ""
    for line in map(str.rstrip, lines):
        if line and not line.lstrip().startswith("!"):
            if line[0].isspace():
                sections.setdefault(heading, []).append(line)
            else:
                sections.setdefault(heading := line, [])
    return {name: dedent("\n".join(body)).splitlines() for name, body in sections.items()}
