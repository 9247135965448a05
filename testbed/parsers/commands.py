"""`hil parse`. It imports what it needs late, so that `hil --help` is quick."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer


def parse(
    file: Annotated[Path, typer.Argument(help="What the device printed.")],
    platform: Annotated[str, typer.Option(help="cisco_ios, cisco_xe, cisco_nxos or arista_eos.")],
    command: Annotated[str, typer.Option(help="The show command, which may be abbreviated.")],
) -> None:
    """Print saved device output as JSON.

    Exit status: 0 read whole; 2 an error reply, cut off, or a line that is not understood.
    """
    from testbed.parsers.read import read

    rows, doubts = read(platform, command, file)
    for doubt in doubts:
        print(f"hil: {file}: warning: {doubt}", file=sys.stderr)
    print(json.dumps(rows, indent=2))
