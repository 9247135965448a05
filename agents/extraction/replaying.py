"""Lets a recording replay when the rules pass facts that they turned down as it was made.

Such a fact was never put to the validator or the merger, so it stays out, as it did then.
"""

from pathlib import Path
from typing import Any

from agents import files
from agents.extraction.workflow import Opinion, Proposals
from agents.model import Ask, Call, ModelFailure
from agents.model.calls import R
from agents.model.recordings import Recording


def as_recorded(ask: Ask, folder: Path) -> Ask:
    """Return an `ask` for which the follow-up calls need not be just those in the folder."""
    inputs = {
        role: [files.load(Recording, path).input for path in sorted(folder.glob(f"{role}-*.json"))]
        for role in ("relations", "validator", "merger")
    }

    def replay(call: Call[R], /) -> R:
        task = dict(call.input)
        if call.role not in inputs or task in inputs[call.role] or task.get("faults") == []:
            return ask(call)
        if call.role == "merger":
            raise ModelFailure("the recording has no such comparison")
        if call.role == "validator":
            return call.shape.model_validate(Opinion(answer="").model_dump())
        for recorded in inputs["relations"]:
            if _is_second_round(recorded, task):
                return ask(Call(call.role, call.shape, recorded, call.context))
        return call.shape.model_validate(Proposals(facts=[]).model_dump())

    return replay


def _is_second_round(recorded: dict[str, Any], task: dict[str, Any]) -> bool:
    return bool(recorded.get("faults")) and recorded | {"faults": task["faults"]} == task
