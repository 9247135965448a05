"""A score as text, and as mutation.json."""

import json
from collections.abc import Iterator

from hil.mutation.score import Mutant, Score, Tally, tally

MUTATION = "mutation.json"


def summary(score: Score) -> Iterator[str]:
    yield from (f"note: {note}" for note in score.notes)
    for mutant in score.mutants:
        if not mutant.killers:
            yield from _survivor(mutant)
    if score.is_matrix:
        for cases, what in (score.idle_cases, "kill nothing"), (score.subset, "score the same"):
            yield f"{len(cases)} of {len(score.cases)} case(s) {what}" + (":" if cases else "")
            yield from (f"  {case.partition('::')[2]}" for case in cases)
    yield ""
    yield from _table(score)


def as_json(score: Score, mutated: str) -> str:
    document = {
        "version": 1,
        "mutated": mutated,
        "lab": score.lab,
        "score": _tally(tally(score.mutants)),
        "features": {key: _tally(one) for key, one in score.by(lambda m: m.feature).items()},
        "kinds": {key: _tally(one) for key, one in score.by(lambda m: m.kind).items()},
        "notes": score.notes,
        "cases": score.cases,
        "mutants": [_mutant(mutant) for mutant in score.mutants],
    }
    if score.is_matrix:
        document |= {"kill_nothing": score.idle_cases, "subset": score.subset}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _survivor(mutant: Mutant) -> Iterator[str]:
    yield f"SURVIVED {mutant.name} ({mutant.feature}, {mutant.kind})"
    yield f"  {mutant.says}"
    yield f"  hint: {mutant.hint}"
    if mutant.source:
        yield f"  source: {mutant.source}"
    if errors := mutant.errors:
        first = errors[0].message.partition("\n")[0]
        yield f"  {len(errors)} error(s), which kill nothing; the first: {first}"


def _table(score: Score) -> Iterator[str]:
    kinds = list(score.by(lambda mutant: mutant.kind))
    rows = [["killed", *kinds, "all"]]
    for feature in *score.by(lambda mutant: mutant.feature), "all":
        some = [mutant for mutant in score.mutants if feature in (mutant.feature, "all")]
        cells = [*(tally(m for m in some if m.kind == kind) for kind in kinds), tally(some)]
        rows.append([feature, *map(str, cells)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *texts in rows:
        yield "   ".join([label.ljust(widths[0]), *map(str.rjust, texts, widths[1:])])


def _tally(one: Tally) -> dict[str, float]:
    return {**one._asdict(), "percent": round(one.percent, 2)}


def _mutant(mutant: Mutant) -> dict[str, object]:
    failures = (trial.message for trial in mutant.trials if trial.status == "failed")
    return {
        **{key: value for key, value in vars(mutant).items() if key != "trials"},
        "killed_by": mutant.killers,
        "failure": next(failures, None),
        "errors": {trial.case: trial.message for trial in mutant.errors},
        "cases_tried": len(mutant.trials),
        "seconds": round(sum(trial.seconds for trial in mutant.trials), 3),
    }
