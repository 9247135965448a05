"""How much a run has shown, and how much its suite can catch."""

import sys
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, PositiveInt, ValidationError

from hil.events import PrintableText
from hil.results import Results, fact_verdicts
from testbed.documents import refuse_other_version
from testbed.errors import InputError

MUTATION = "mutation.json"


class Covered(NamedTuple):
    feature: str
    facts: int
    unshown: list[str]


class _Tally(BaseModel):
    killed: int
    total: PositiveInt


class MutationScore(BaseModel):
    version: Literal[1]
    mutated: PrintableText
    lab: PrintableText
    cases: set[str]
    score: _Tally
    features: dict[PrintableText, _Tally]


def coverage(results: Results) -> list[Covered]:
    """Count the facts of the run's cases, chosen or not. One is shown if its verdict is a pass."""
    verdicts = fact_verdicts(results.cases)
    facts = sorted({*verdicts, *(fact for case in results.run.left_out for fact in case.covers)})
    shown = {fact for fact, verdict in verdicts.items() if verdict == "passed"}
    features: dict[str, list[str]] = {}
    for fact in facts:
        features.setdefault(fact.partition(".")[0], []).append(fact)
    return [
        Covered(feature, len(own), [fact for fact in own if fact not in shown])
        for feature, own in features.items()
    ]


def mutation_score(folder: Path, results: Results) -> MutationScore | None:
    """Return the folder's score, unless it owes something to a case that this run lacks."""
    try:
        refuse_other_version(folder / MUTATION, content := (folder / MUTATION).read_bytes())
        score = MutationScore.model_validate_json(content)
    except InputError as refusal:  # The run's own report must still be written.
        print(f"note: the score is left out: {refusal}", file=sys.stderr)
        return None
    except (OSError, ValidationError):
        return None
    return score if score.cases <= {case.id for case in results.cases} else None
