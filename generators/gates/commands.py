"""`hil validate` and `hil steps`. Each imports what it needs, so that `hil --help` is quick."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer


def validate(
    files: Annotated[list[Path], typer.Argument(help="Scenario files, or folders of them.")],
    lab: Annotated[
        str | None, typer.Option(help="Use this lab's graph, and say what it would skip.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Put scenario files through the gates, with no model, and say what to correct.

    Exit status: 0 all are valid; 2 one is not.
    """
    from generators.gates.validation import validate_files
    from hil.knowledge import informed_lab

    verdicts = []
    for verdict in validate_files(files, None if lab is None else informed_lab(lab, None)):
        verdicts.append(verdict)
        if as_json:
            continue
        for note in verdict.notes:
            print(f"note: {verdict.file}: {note}", file=sys.stderr)
        if verdict.valid:
            kills = f"the faults {', '.join(verdict.kills)}" if verdict.kills else "no seeded fault"
            print(f"{verdict.file}: valid; it catches {kills}", flush=True)
        else:
            print("hil:", "\n".join(verdict.problems), file=sys.stderr)
    is_valid = all(verdict.valid for verdict in verdicts)
    if as_json:
        report = {"version": 1, "valid": is_valid, "files": [asdict(one) for one in verdicts]}
        print(json.dumps(report, indent=1))
    raise typer.Exit(0 if is_valid else 2)


def steps() -> None:
    """Print the reference of the scenario language: every step, setting and claim."""
    from hil.scenario.reference import step_reference

    print(step_reference())
