"""A model's replies on disk, by role and input, so that rewording a prompt does not lose them."""

import json
from difflib import SequenceMatcher, unified_diff
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ValidationError

from agents import files
from agents.model.calls import Call, ModelFailure, R, Reply
from testbed.documents import Version
from testbed.errors import InputError


class Recording(BaseModel):
    version: Annotated[int, Version(2)] = 2
    """In version 1, the authoring roles had other inputs and replies."""
    model: str
    role: str
    input: dict[str, Any]
    reply: dict[str, Any] | str
    """The reply, or why there was none."""


def record(folder: Path, model: str, call: Call[Any], reply: Reply | ModelFailure) -> None:
    said = reply.model_dump(mode="json") if isinstance(reply, Reply) else str(reply)
    recording = Recording(model=model, role=call.role, input=dict(call.input), reply=said)
    files.save(recording, _path(folder, call))


def replay(folder: Path, call: Call[R]) -> R:
    if not (path := _path(folder, call)).is_file():
        raise InputError(_miss(folder, call))
    reply = files.load(Recording, path).reply
    if isinstance(reply, str):
        raise ModelFailure(reply)
    try:
        return call.shape.model_validate_json(json.dumps(reply))
    except ValidationError:
        raise InputError(f"{path}: the {call.role}'s reply has another shape now") from None


def recorded_model(folder: Path, role: str) -> str | None:
    return next((one.model for one in recordings_of(folder, role)), None)


def recordings_of(folder: Path, role: str) -> list[Recording]:
    return [files.load(Recording, path) for path in sorted(folder.glob(f"{role}-*.json"))]


def _path(folder: Path, call: Call[Any]) -> Path:
    return folder / f"{call.role}-{files.digest(dict(call.input))}.json"


def _miss(folder: Path, call: Call[Any]) -> str:
    asked = _lines(dict(call.input))
    others = [_lines(one.input) for one in recordings_of(folder, call.role)]
    nearest = max(others, key=lambda one: SequenceMatcher(None, one, asked).ratio(), default=[])
    diff = unified_diff(nearest, asked, "the nearest recording", "asked now", lineterm="")
    problem = f"{folder} has no recording of this input for the {call.role}; --record makes one"
    return "\n".join([problem, *diff])


def _lines(data: dict[str, Any]) -> list[str]:
    return json.dumps(data, indent=1, sort_keys=True).splitlines()
