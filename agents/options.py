"""The options that every command with a model takes. It is quick to import, for `--help`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from testbed.errors import InputError, unknown

ModelOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[ROLE=]NAME", help="A model at OPENAI_BASE_URL, for every role or for one."
    ),
]
RecordOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the replies here.")]
ReplayOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Use recorded replies, and no model.")
]
ContextOption = Annotated[
    int, typer.Option(min=512, metavar="TOKENS", help="The model's context size.")
]
TokensOption = Annotated[int | None, typer.Option(min=1, help="Stop after spending so many.")]
ReplyTokensOption = Annotated[
    int | None, typer.Option(min=1, help="Limit each reply, its reasoning included.")
]
MinutesOption = Annotated[float | None, typer.Option(min=0, help="Stop after so long.")]
TimeoutOption = Annotated[
    float, typer.Option(min=0.01, metavar="SECONDS", help="How long one reply may take.")
]
ConcurrencyOption = Annotated[int, typer.Option(min=1, max=64, help="Requests at a time.")]


@dataclass(frozen=True)
class ModelOptions:
    model: Sequence[str] = ()
    """Each is `NAME`, or `ROLE=NAME` for one role."""
    record: Path | None = None
    replay: Path | None = None
    context: int = 32768
    max_tokens: int | None = None
    max_minutes: float | None = None
    timeout: float = 600  # A small model on a CPU takes minutes.
    concurrency: int = 1
    max_reply_tokens: int | None = None

    def names(self, roles: Collection[str]) -> dict[str, str]:
        """Return each role's model."""
        given: dict[str, str] = {}
        for one in self.model:
            role, _, name = one.rpartition("=")
            if not name.strip() or not name.isprintable():
                raise InputError(f"--model: {name!r} is not a model's name")
            if role and role not in roles:
                raise InputError(f"--model: {unknown('role', role, roles)}")
            given[role] = name
        if lacking := [role for role in roles if role not in given and "" not in given]:
            raise InputError(f"--model: the {lacking[0]} has no model; give --model NAME")
        return {role: given.get(role) or given[""] for role in roles}
