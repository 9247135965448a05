"""Scores a suite on any lab, by getting one step of a case's configuration wrong at a time."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from hil.mutation.behaviour import differs
from hil.mutation.config_mutants import ConfigMutant, config_mutants
from hil.mutation.mutated_case import MutatedCase
from hil.mutation.progress import Progress
from hil.mutation.score import Mutant, Score
from hil.mutation.suite import Suite, Trial, passing
from testbed.cli_setting import Cli
from testbed.errors import BenchError, Lacking
from testbed.features import features
from testbed.lab import Lab
from testbed.profile import TRAITS

HINT = "Check something that this step decides, or leave the step out."
NO_EFFECT = "mutation(s) change no behaviour"
UNPREDICTABLE = "case(s) have a Cli, whose effect cannot be predicted"
REFUSED = "mutation(s) cannot be made on this lab"


def score_configuration(
    suite: Suite, lab: Lab, progress: Progress, sample: int | None = None, seed: int = 0
) -> Score:
    """Run each case with each of its mutations or, with `sample`, so many cases with one each."""
    rng, cases = Random(seed), list(suite.tests)
    if sample and sample < len(cases):
        cases = sorted(rng.sample(cases, sample), key=cases.index)
    suite.open(lab)
    progress.begin(f"{len(cases)} case(s) as they are", len(cases))
    trials, recorded = [], {}
    for case in cases:
        trial, recorded[case] = _run(suite, case, None)
        trials.append(trial)
        progress.advance()
    ran = [trial.case for trial in passing(trials, lab)]
    left_out = Counter({f"case(s) are skipped on {lab.name}": len(cases) - len(ran)})
    plan = []
    for case in ran:
        found = list(_with_effect(record, left_out)) if (record := recorded[case]) else []
        plan += [(case, one) for one in (rng.sample(found, 1) if sample and found else found)]
    progress.begin(f"{len(plan)} mutation(s) of their configuration", len(plan))
    mutants = []
    for case, mutation in plan:
        trial, _ = _run(suite, case, mutation)
        if trial.status == "skipped":
            left_out[REFUSED] += 1
            progress.advance()
        else:
            mutants.append(_mutant(suite, mutation, trial))
            progress.judged(mutants[-1])
    if not mutants:
        cause = "no case has a step that changes behaviour"
        if left_out[UNPREDICTABLE]:
            cause += f"; {left_out[UNPREDICTABLE]} {UNPREDICTABLE}"
        raise BenchError(f"nothing to mutate: {cause}")
    notes = [f"{count} {what}, and do not count" for what, count in left_out.items() if count]
    if sample:
        notes.append(f"a sample of {len(cases)} case(s), with --seed {seed}")
    return Score(lab.name, ran, mutants, notes)


def _run(
    suite: Suite, case: str, mutation: ConfigMutant | None
) -> tuple[Trial, MutatedCase | None]:
    made: list[MutatedCase] = []

    def make(*arguments: Any) -> MutatedCase:
        made.append(MutatedCase(mutation, *arguments))
        return made[0]

    return suite.run_next(case, make), next(iter(made), None)


def _with_effect(case: MutatedCase, left_out: Counter[str]) -> Iterator[ConfigMutant]:
    """Yield the mutations that change behaviour at some time while they hold."""
    if any(config.settings_of(Cli) for config in case.configs):
        left_out[UNPREDICTABLE] += 1
        return
    stated = case.session.profile.traits
    traits = {name: name in stated and stated[name].value for name in TRAITS}
    for mutation in config_mutants(case.configs):
        asked = case.configs[mutation.span.start : mutation.span.stop]
        try:
            pairs = [(case.as_asked(one), case.as_asked(mutation.applied(one))) for one in asked]
            for _, real in pairs:
                real.has_loop()  # It raises for a loop that no tree holds.
        except (Lacking, ValueError):
            left_out[REFUSED] += 1
            continue
        if any(differs(one, real, traits) for one, real in pairs):
            yield mutation
        else:
            left_out[NO_EFFECT] += 1


def _mutant(suite: Suite, mutation: ConfigMutant, trial: Trial) -> Mutant:
    test = suite.tests[trial.case]
    feature = next((one for one in features() if one in test.markers), "other")
    kind = "omitted" if mutation.how == "omitted" else "altered"
    name = f"{trial.case.partition('::')[2]}, {mutation}"
    return Mutant(name, feature, kind, test.planned.claim, HINT, [trial])
