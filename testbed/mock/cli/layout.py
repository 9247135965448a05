"""Laying out the text of `show` commands."""

from collections.abc import Iterable, Mapping


def fold(items: Iterable[str], separator: str, width: float) -> list[str]:
    """Join the items into lines of at most `width`, with no separator at a line's end."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1] + separator + item) <= width:
            lines[-1] += separator + item
        else:
            lines.append(item)
    return lines


def section(heading: str, lines: Iterable[str], indent: int) -> list[str]:
    return [heading, *(" " * indent + line for line in lines)]


def fill(template: str, fields: Mapping[str, str]) -> str:
    """Give each `Label: value` line of a template the value that `fields` has for its label."""
    lines = []
    for line in template.split("\n"):
        label = line.partition(":")[0]
        lines.append(f"{label}: {fields[label.strip()]}" if label.strip() in fields else line)
    return "\n".join(lines)
