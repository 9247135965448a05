"""How well requirements become tests: by the pipeline, by a single agent, and by built-in recipes.

It needs OPENAI_BASE_URL and OPENAI_API_KEY, and goes on from what it finds in --out. Requirements
are taken in a seeded order, each feature in turn, so that the first N of them are a fair subset.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import yaml

from agents.authoring.audit import measure
from agents.authoring.pipeline import Manner, Pipeline
from agents.authoring.precedents import showing, stock
from agents.authoring.reading.requirement import read_requirement
from agents.authoring.study import REPORTED
from agents.authoring.trials import kills
from agents.authoring.writing import ACCEPTED
from agents.model import ModelOptions
from generators.suite import stock_outlines
from hil.scenario import Scenario
from hil.scenario_files import save_scenario
from hil.script import write_script
from testbed.errors import InputError

MODES = ("recipes", "single", "pipeline")
Data = dict[str, Any]


def in_order(seed: int, part: str) -> list[Data]:
    labelled = yaml.safe_load(Path(__file__).with_name("requirements.yaml").read_text())[part]
    shuffled = Random(seed).sample(labelled, len(labelled))
    turns = ([one for one in shuffled if one["feature"] == f] for f in ("vlan", "stp", "acl"))
    return list(chain.from_iterable(zip(*turns, strict=True)))


def by_recipes(text: str) -> tuple[list[Scenario], Data]:
    """The stock cases that show what the program reads in it."""
    try:
        reading = read_requirement(text)
    except InputError:
        return [], {"ended": REPORTED, "tokens": 0}
    found = [] if reading.doubt else [showing(goal, stock()) for goal in reading.goals]
    scenarios = [one[0].scenario for one in found] if all(found) else []
    return scenarios, {"ended": ACCEPTED if scenarios else "no case", "tokens": 0}


def by_agents(
    text: str, out: Path, model: list[str], manner: Manner
) -> tuple[list[Scenario], Data]:
    pipeline = Pipeline(out, ModelOptions(model), manner, stock_outlines(None))
    (study,), works, _ = pipeline.take_requirements([text])
    own, spent = [*works, study][0], pipeline.model.meter.total
    accepted = [work.scenario for work in works if work.scenario and work.stage == ACCEPTED]
    tokens = spent["prompt"] + spent["reply"]
    return accepted, {"ended": own.stage, "problem": own.problem, "tokens": tokens}


def truly_tests(requirement: Data, scenario: Scenario) -> bool:
    """By the labels alone. What a script only quotes of the requirement does not count."""
    steps = write_script(scenario).partition("bench.")[2]
    code = "\n".join(line for line in steps.splitlines() if not line.strip().startswith("#"))
    has_values = all(str(value).lower() in code for value in requirement.get("mentions", ()))
    return has_values and any(kills(scenario, f) for f in requirement.get("violated_by", ()))


def result(requirement: Data, mode: str, arguments: argparse.Namespace) -> Data:
    folder = arguments.out / mode / requirement["id"]
    if not (path := folder / "result.json").exists():
        began, text = time.monotonic(), requirement["text"]
        if mode == "recipes":
            scenarios, facts = by_recipes(text)
        else:
            manner = Manner(is_single=mode == "single", priority=arguments.priority)
            scenarios, facts = by_agents(text, folder, arguments.model, manner)
        for scenario in scenarios:
            save_scenario(scenario, arguments.out / mode / "accepted")
        facts |= {
            "contradicts": requirement.get("contradicts", False),
            "truly": any(truly_tests(requirement, one) for one in scenarios),
            "killed": measure(scenarios).killed,
            "seconds": round(time.monotonic() - began),
        }
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(facts))
    return dict(json.loads(path.read_text()))


def summary(results: list[Data]) -> Data:
    sound = [one for one in results if not one["contradicts"]]
    false = [one for one in results if one["contradicts"]]
    return {
        "sound": len(sound),
        "accepted": sum(one["ended"] == ACCEPTED for one in sound),
        "truly tested": sum(one["truly"] for one in sound),
        "wrongly reported": sum(one["ended"] == REPORTED for one in sound),
        "contradictory": len(false),
        "reported": sum(one["ended"] == REPORTED for one in false),
        "wrongly accepted": sum(one["ended"] == ACCEPTED for one in false),
        "faults killed": len({fault for one in results for fault in one["killed"]}),
        "tokens": sum(one["tokens"] for one in results),
        "minutes": round(sum(one["seconds"] for one in results) / 60),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--first", type=int, help="only so many requirements")
    parser.add_argument("--part", choices=("unseen", "seen"), default="unseen")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--priority", type=int, default=2)
    parser.add_argument("--mode", action="append", choices=MODES)
    parser.add_argument("--lab", action="append", default=[], help="run what was accepted here")
    arguments = parser.parse_args()
    results: dict[str, list[Data]] = {mode: [] for mode in arguments.mode or MODES}
    for requirement in in_order(arguments.seed, arguments.part)[: arguments.first]:
        for mode, some in results.items():
            some.append(result(requirement, mode, arguments))
            print(
                requirement["id"], mode, some[-1]["ended"], "truly" * some[-1]["truly"], flush=True
            )
    for mode, some in results.items():
        print(mode, summary(some), flush=True)
        for lab in arguments.lab:
            where = ["--lab", lab, "--out", arguments.out / mode / f"on-{lab}"]
            hil = Path(sys.executable).with_name("hil")
            subprocess.run([hil, "run", arguments.out / mode / "accepted", *where], check=False)


if __name__ == "__main__":
    main()
