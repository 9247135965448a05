"""What waits for a person, and the dialogue in which they decide."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol, runtime_checkable

import typer
from rich.console import Console, RenderableType

from testbed.errors import InputError, unknown
from testbed.formats.files import read_text

_CHOICES = "[a]pprove, [e]dit, send [b]ack, [o]verrule, [s]kip, [q]uit"


class Pending(Protocol):
    """Each decision returns a line that says what came of it, or raises an `InputError`."""

    @property
    def name(self) -> str: ...

    def view(self) -> RenderableType:
        """Models' and documents' words go in as `rich.text.Text`, never as markup."""

    def as_yaml(self) -> str:
        """What an editor is given."""

    def approve(self) -> str: ...

    def edit(self, text: str) -> str:
        """Approve this in its place."""

    def send_back(self, comment: str) -> str: ...


@runtime_checkable
class Disputed(Protocol):
    def overrule(self) -> str:
        """Rule that what was reported as a contradiction is none."""


def overrule(item: Pending) -> str:
    if not isinstance(item, Disputed):
        raise InputError(f"{item.name}: only a possible contradiction can be overruled")
    return item.overrule()


def matching(waiting: Sequence[Pending], patterns: Sequence[str]) -> list[Pending]:
    """Each pattern is a name, or has wildcards as in a shell."""
    for pattern in patterns:
        if not any(fnmatchcase(one.name, pattern) for one in waiting):
            raise InputError(unknown("pending item", pattern, [one.name for one in waiting][:50]))
    return [one for one in waiting if any(fnmatchcase(one.name, p) for p in patterns)]


def for_each(items: Sequence[Pending], decide: Callable[[Pending], str]) -> bool:
    """Go on past those that cannot be decided so, and return whether all could."""
    refused = 0
    for item in items:
        try:
            print(decide(item))
        except InputError as error:
            print(f"hil: {error}", file=sys.stderr)
            refused += 1
    return not refused


def go_through(waiting: Sequence[Pending]) -> None:
    """Without a terminal this only shows them: piped keys approve nothing."""
    console, left = Console(markup=False, highlight=False, emoji=False), len(waiting)
    for number, item in enumerate(waiting, 1):
        console.rule(f"{number} of {len(waiting)}: {item.name}", align="left")
        console.print(item.view())
        if sys.stdin.isatty() and sys.stdout.isatty():
            if (choice := _decide(item)) == "q":
                break
            left -= choice != "s"
    print(f"{left} still pending" if left else "nothing is pending")


def _decide(item: Pending) -> str:
    draft = item.as_yaml()
    while True:
        choice = str(typer.prompt(_CHOICES, default="s")).strip().lower()[:1]
        try:
            if choice == "a":
                print(item.approve())
            elif choice == "o":
                print(overrule(item))
            elif choice == "b":
                print(item.send_back(typer.prompt("what is wrong")))
            elif choice == "e" and (edited := _in_editor(draft)):
                print(item.edit(draft := edited))
            elif choice not in ("s", "q"):
                continue
        except InputError as error:
            print(f"hil: {error}", file=sys.stderr)
        else:
            return choice


def _in_editor(text: str) -> str | None:
    """Return the text as it was saved, or None if it was not changed."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "edit.yaml")).write_text(text, encoding="utf-8")
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
        try:
            subprocess.run([*shlex.split(editor), path], check=True)
            edited = read_text(path)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise InputError(f"the editor {editor!r} failed; set EDITOR: {error}") from None
    return edited if edited != text else None
