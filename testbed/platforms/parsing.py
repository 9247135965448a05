"""Strict TextFSM parsing: output is read whole, or not at all.

A template refuses a line with `-> Error`. It names a state `Until...` if more must follow:
output that ends in such a state is cut off.
"""

from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import textfsm

from testbed.errors import BenchError, abridged

Row = dict[str, Any]

_ONE_AT_A_TIME = Lock()
"""A template has one machine, which holds the state of the text that it is reading."""


class Unreadable(BenchError):
    def __init__(self, command: str, problem: str, output: str, line: int | None = None) -> None:
        quoted = "".join(f"\n  | {text}" for text in output.splitlines()[:40])
        super().__init__(f"cannot read the output of `{command}`: {problem}{quoted}")
        self.problem = problem
        self.line = line


def parse(template: str, command: str, output: str, *, may_be_empty: bool = False) -> list[Row]:
    """Return the rows of `output`. A line that is not understood is an error."""
    with _ONE_AT_A_TIME:
        rows = _rows(template, command, output)
    if not rows and not may_be_empty:
        raise Unreadable(command, "it is empty or cut off", output)
    return rows


def cut_off(command: str, output: str, why: str = "") -> Unreadable:
    lines = output.rstrip().splitlines() or [""]
    problem = f"it is cut off after {abridged(lines[-1].strip())!r}"
    return Unreadable(command, f"{problem}: {why}" if why else problem, output, len(lines))


@lru_cache(maxsize=256)
def _rows(template: str, command: str, output: str) -> list[Row]:
    machine = _machine(template)
    machine.Reset()
    for number, line in enumerate(output.splitlines(), 1):
        try:
            machine.ParseText(f"{line}\n", eof=False)
        except textfsm.TextFSMError:
            problem = f"unexpected line {abridged(line.strip())!r}"
            raise Unreadable(command, problem, output, number) from None
        if _state(machine) in ("End", "EOF"):
            break
    if _state(machine).startswith("Until"):
        raise cut_off(command, output)
    rows: list[Row] = machine.ParseTextToDicts("")
    return rows


def _state(machine: Any) -> str:
    return str(machine._cur_state_name)  # TextFSM has no public way to ask.


@cache
def _machine(template: str) -> Any:
    """Load a template by its name in a platform's `templates` folder, or by its absolute path."""
    for folder in sorted(Path(__file__).parent.glob("*/templates")):
        if (path := folder / f"{template}.textfsm").is_file():
            with path.open(encoding="utf-8") as file:
                return textfsm.TextFSM(file)
    raise BenchError(f"no platform has the template {template}.textfsm")
