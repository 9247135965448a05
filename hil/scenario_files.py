"""Scenarios and their scripts on disk."""

import re
from pathlib import Path
from textwrap import dedent

import yaml

from hil.prediction import predict
from hil.scenario import Scenario
from hil.script import script_name, write_script
from testbed.documents import load
from testbed.files import read_text, writing_to

_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def load_scenario(path: Path) -> Scenario:
    return load(Scenario, path, check=predict)


def looks_like_a_scenario(file: Path) -> bool:
    """Either key will do, so that a misspelt scenario is reported, not passed over."""
    if file.suffix.lower() not in (".yaml", ".yml"):
        return False
    text = dedent(re.sub(r"(?m)^(\s*#|---|\.\.\.|%).*", "", read_text(file)))
    start = r"[{,]\s*" if text.lstrip().startswith("{") else "^"  # As in JSON, or as is usual.
    return bool(re.search(rf"(?im){start}['\"]?(claim|steps)['\"]?\s*:", text))


def save_scenario(scenario: Scenario, folder: Path) -> Path:
    """Write a scenario and its script side by side, and return the script's path."""
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    text = yaml.dump(
        data, Dumper=_DUMPER, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    script, source = folder / script_name(scenario), write_script(scenario)
    with writing_to(folder):
        (folder / f"{scenario.id}.yaml").write_text(text, encoding="utf-8")
        script.write_text(source, encoding="utf-8")
    return script
