"""Warns of what would make a run's results mean less than they seem to."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hil.events import PlannedCase
from hil.knowledge import fact_ids
from hil.scenario.files import load_scenario, looks_like_a_scenario
from hil.scenario.script import script_name, write_script
from testbed.errors import InputError, near_match
from testbed.formats.files import read_text
from testbed.lab import Lab

SCENARIO_ID = re.compile(r"""\bid['"]?\s*:\s*['"]?(\w+)""")


def unknown_facts(cases: Sequence[PlannedCase], lab: Lab) -> Iterator[str]:
    """Name each covered id that is no fact, since that fact would get no verdict."""
    known = fact_ids(lab)
    for case in cases:
        for fact in case.covers:
            if fact not in known:
                test = case.id.partition("[")[0]
                yield f"{test} covers {fact!r}, which is not in the graph{near_match(fact, known)}"


def stale_scripts(scripts: Collection[Path]) -> Iterator[str]:
    """Name each script that is not what the scenario beside it would give."""
    for folder in sorted({script.parent for script in scripts}):
        for file in sorted(folder.glob("*.[yY]*[lL]")):
            with suppress(InputError):  # It is no text, and so no scenario.
                ids = [file.stem, *SCENARIO_ID.findall(read_text(file))]
                own = [one for id in ids if (one := folder / f"test_{id}.py") in scripts]
                if own and looks_like_a_scenario(file) and (why := _difference(own[0], file)):
                    yield why


def _difference(script: Path, file: Path) -> str | None:
    try:
        scenario = load_scenario(file)
    except InputError as error:
        return f"{script.name} was run, but its scenario cannot be read: {error}"
    if script.with_name(script_name(scenario)).is_file():
        script = script.with_name(script_name(scenario))
    if read_text(script) == write_script(scenario):
        return None
    return (
        f"{script.name} differs from its scenario, {file.name}, and the script was run; "
        f"to run the scenario, delete the script or give {file.name} alone"
    )
