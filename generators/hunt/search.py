"""The hunt itself."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import get_args

from generators.hunt.coverage_guided import Steering
from generators.hunt.random_steps import FrameDice
from generators.hunt.shrinking import shrink
from generators.hunt.tree_dice import TreeDice
from hil.bench.scenario_runner import ScenarioRunner, open_runner
from hil.bench.session import BenchSession
from hil.knowledge import informed_lab
from hil.plugin.reporter import run_command
from hil.results import Exit
from hil.scenario import Scenario
from hil.scenario.files import save_scenario
from testbed.errors import BenchError, Lacking
from testbed.formats.files import writing_to
from testbed.stp import Mode, SpanningTree

TREE_EVERY = 10  # Such a scenario takes half a minute in real time.


def search(lab_name: str, seed: int, count: int, out: Path, graph: str | None = None) -> Exit:
    """Stop at the first departure: later ones are likely to be the same."""
    lab = informed_lab(lab_name, graph)
    with writing_to(out):
        print(f"hunting on {lab.name} with --seed {seed}", flush=True)
    with open_runner(lab) as runner:
        session = runner.session
        for situation, departure in session.profile.unhunted.items():
            print(f"staying away from {situation}: {departure}")
        links, shared = (
            one not in session.profile.unhunted for one in ("link_down", "shared_sender")
        )
        rng = Random(seed)
        frames = FrameDice(rng, not session.switch.platform.lacks_vlans, links, lab.dedicated)
        modes = [mode for mode in get_args(Mode) if _has_tree(session, mode)]
        trees = [TreeDice(rng, mode, shared or mode == "stp") for mode in modes]
        steering = Steering({name: one.value for name, one in session.profile.traits.items()})
        for number in range(1, count + 1):
            dice = rng.choice(trees) if trees and number % TREE_EVERY == 0 else frames
            scenario = steering.scenario(f"hunt_{seed}_{number}", dice)
            try:
                failure = runner.try_out(scenario)
            except Lacking as lack:
                raise BenchError(f"a hunt {lack}") from None
            if failure:
                print(
                    f"scenario {number} departs from the oracle: {failure}\nshrinking it",
                    flush=True,
                )
                again = partial(run_command, lab=lab_name, graph=graph)
                _report(runner, scenario, str(failure), again, out)
                return Exit.FAILED
            if number % 100 == 0 or number == count:
                print(f"{number} scenarios, {len(steering.seen)} situations", flush=True)
    print("no departure from the oracle")
    return Exit.PASSED


def _has_tree(session: BenchSession, mode: Mode) -> bool:
    vlan = session.parking_vlan()
    try:
        session.scope.require_spanning_tree()
        session.switch.platform.stp.settings(session.config.changed(SpanningTree(vlan, mode)))
    except Lacking as lack:
        print(f"no scenario for {mode.upper()}: it {lack}")
        return False
    return True


def _report(
    runner: ScenarioRunner,
    scenario: Scenario,
    message: str,
    again: Callable[[list[Path]], str],
    out: Path,
) -> None:
    save_scenario(scenario, out)  # At once, in case the shrinking is cut short.
    messages = {scenario.model_dump_json(): message}

    def fails(candidate: Scenario) -> bool:
        if failure := runner.try_out(candidate):
            messages[candidate.model_dump_json()] = str(failure)
        return failure is not None

    smallest = shrink(scenario, fails)
    script = save_scenario(smallest, out)
    message = messages[smallest.model_dump_json()]
    print(f"FAILED {smallest.id}, in {len(smallest.steps)} steps: {message}")
    print(f"  scenario: {script.with_name(smallest.id + '.yaml')}")
    print("  again:", again([script]))
