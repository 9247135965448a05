"""`hil lab`. It imports what it needs late, so that `hil --help` is quick and works anywhere."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from testbed.errors import BenchError

lab_commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
Folder = Annotated[Path, typer.Option(help="The folder of the running lab's files.")]
FOLDER = Path("hil-lab")


@lab_commands.callback()
def _needs_linux() -> None:
    """Keep an emulated lab running, for hands-on use."""
    if sys.platform != "linux":
        raise BenchError("an emulated lab needs Linux; `hil serve` offers the mock")


@lab_commands.command()
def up(
    lab: Annotated[str, typer.Option(help="An emulated lab: a file, or a built-in name.")] = "ovs",
    out: Folder = FOLDER,
) -> None:
    """Start it, and print the ways in and the lab file to use."""
    from testbed.emulated.kept import bring_up
    from testbed.lab import load_lab

    bring_up(load_lab(lab), out)


@lab_commands.command()
def down(out: Folder = FOLDER) -> None:
    """End it, with all that runs inside."""
    from testbed.emulated.kept import take_down

    print(f"the lab in {out} is down" if take_down(out) else f"no lab is up in {out}")
