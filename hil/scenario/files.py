"""Scenarios and their scripts on disk."""

import re
import shlex
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from textwrap import dedent

import yaml

from hil.scenario import Scenario
from hil.scenario.prediction import predict
from hil.scenario.script import script_name, write_script
from testbed.documents import FieldError, load
from testbed.errors import InputError
from testbed.formats.files import read_text
from testbed.formats.outputs import OutputFolder, print_note

_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def load_scenario(path: Path) -> Scenario:
    return load(Scenario, path, check=predict)


def looks_like_a_scenario(file: Path) -> bool:
    """Whether a YAML file has `claim` or `steps`. One will do, so a misspelt one is reported."""
    if file.suffix.lower() not in (".yaml", ".yml"):
        return False
    text = dedent("\n".join(re.findall(r"(?m)^(?!---|\.\.\.|%)[ \t]*[^\s#].*", read_text(file))))
    start = r"[{,]\s*" if text.lstrip().startswith("{") else "^"  # As in JSON, or as is usual.
    return bool(re.search(rf"(?im){start}['\"]?(claim|steps)['\"]?\s*:", text))


def save_scenario(scenario: Scenario, folder: Path) -> Path:
    """Write a scenario and its script side by side, and return the script's path.

    A file of either name that is the user's, or that was edited, is kept under another name.
    """
    return save_scenarios([scenario], folder)[0]


def save_scenarios(scenarios: Sequence[Scenario], folder: Path) -> list[Path]:
    """Write each scenario and its script, and return the scripts' paths."""
    if texts := {name: text for one in scenarios for name, text in _texts(one).items()}:
        OutputFolder(folder, _is_as_saved).write(texts)
    return [folder / script_name(scenario) for scenario in scenarios]


def remove_scenario(id: str, folder: Path) -> bool:
    """Remove a scenario and its script. If either was edited, both stay: return False."""
    if edited := edited_scenarios([id], folder):
        print_note(f"not as hil would write it, so not removed: {edited[id]}")
        return False
    OutputFolder(folder, _is_as_saved).clear(*_names(id))
    return True


def edited_scenarios(ids: Iterable[str], folder: Path) -> dict[str, str]:
    """Return, by id, a line with the paths of those of its files that are not hil's own."""
    owners = {name: id for id in ids for name in _names(id)}
    edited = OutputFolder(folder, _is_as_saved).users_files(*owners)
    by_id = groupby(edited, owners.__getitem__)
    return {id: shlex.join(str(folder / name) for name in names) for id, names in by_id}


def _names(id: str) -> tuple[str, str]:
    return f"{id}.yaml", f"test_{id}.py"


def _texts(scenario: Scenario) -> dict[str, str]:
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    text = yaml.dump(
        data, Dumper=_DUMPER, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    try:
        script = write_script(scenario)
    except FieldError as error:  # A recipe's scenario has no file in which to show the place.
        step = "".join(f", step {int(index) + 1}" for index in error.place[1:2])
        raise InputError(f"{scenario.id}{step}: {error}") from None
    return dict(zip(_names(scenario.id), (text, script), strict=True))


def _is_as_saved(file: Path) -> bool:
    """Whether it is one of a pair that hil would write just so. An edit of either shows."""
    id = file.stem.removeprefix("test_") if file.suffix == ".py" else file.stem
    try:
        saved = {name: read_text(file.with_name(name), verbatim=True) for name in _names(id)}
        texts = _texts(load_scenario(file.with_name(f"{id}.yaml")))
    except InputError:
        return False
    return texts == {name: text.replace("\r\n", "\n") for name, text in saved.items()}
