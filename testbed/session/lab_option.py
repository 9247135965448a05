"""The option `--lab` of the commands that drive a switch."""

import sys
from typing import Annotated

import typer


def fall_back_to_mock() -> str:
    """Say that the mock stands in for a lab, and return its name."""
    print("hil: no --lab was given, so this uses the mock, and no real switch", file=sys.stderr)
    return "mock"


def say_if_default(context: typer.Context, lab: str) -> str:
    """The callback of a `--lab` whose default is a mock."""
    if (source := context.get_parameter_source("lab")) and source.name == "DEFAULT":
        fall_back_to_mock()
    return lab


LabOrMock = Annotated[
    str, typer.Option(help="A lab file, or a built-in lab's name.", callback=say_if_default)
]
