"""What a role is asked, and how its reply is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError


class Reply(BaseModel):
    """What a model may say. Its schema meets OpenAI's strict rules: every key is required."""

    model_config = ConfigDict(frozen=True, extra="forbid")


R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class Call(Generic[R]):
    role: str
    """Its prompt is `prompts/ROLE.txt`, which can use each of `values`."""
    shape: type[R]
    input: Mapping[str, Any]
    """The task, as JSON values. With the role, it is the key of a recording."""
    context: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Lists that help, best item first. Their last items are dropped until the prompt fits."""
    wording: Mapping[str, Any] = field(default_factory=dict)
    """Values that belong to the prompt, such as a vocabulary. They are in no key, and never cut."""

    @property
    def values(self) -> dict[str, Any]:
        return {**self.wording, **self.input, **self.context}


class Ask(Protocol):
    def __call__(self, call: Call[R], /) -> R: ...


class ModelFailure(Exception):
    """One call got no usable reply. Others may still succeed."""


class InvalidReply(ModelFailure):
    """The reply is not JSON of the shape that was asked for."""


def read_reply(shape: type[R], text: str) -> R:
    """A server that does not enforce schemas lets a model think aloud, or fence its JSON."""
    answer = text.rpartition("</think>")[2]
    found = re.search(r"\{.*\}", answer, re.DOTALL)
    try:
        return shape.model_validate_json(found[0] if found else answer)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        message = f"the reply is not valid{place and f' at {place}'}: {problem['msg']}"
        raise InvalidReply(one_line(message)) from None


def one_line(text: str, most: int | None = 300) -> str:
    """Make a server's or a model's words fit to print."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:most]
