"""A call as chat messages that fit the model's context.

A prompt file is a Jinja template whose turns each start with a line such as `[user]`. Text under
`{% if NAME %}` is an optional part.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from agents.model.calls import Call, ModelFailure

Message = dict[str, str]

_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True)
_JINJA.filters["json"] = lambda data: json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def messages_for(call: Call[Any], room: int) -> list[Message]:
    """Some servers cut a long prompt in silence, so one that cannot fit is never sent."""
    context = {name: list(items) for name, items in call.context.items()}
    while size(messages := render(call.role, **call.input, **context)) > room:
        if not any(context.values()):
            raise ModelFailure(
                f"the {call.role}'s prompt needs about {size(messages):,} tokens and has room for "
                f"{max(room, 0):,}: raise --context"
            )
        max(context.values(), key=lambda items: len(str(items))).pop()
    return messages


def render(name: str, /, **values: Any) -> list[Message]:
    """Turns are split before the values go in, so no value can start one."""
    return [{"role": who, "content": text.render(values).strip()} for who, text in _turns(name)]


def optional_parts(role: str) -> set[str]:
    return set(re.findall(r"{%-? if (\w+) -?%}", _source(role)))


def size(messages: Sequence[Message]) -> int:
    """Estimate tokens on the high side, since the model's tokenizer is not at hand."""
    text = " ".join(message["content"] for message in messages)
    pieces = len(re.findall(r"[A-Za-z]{1,5}|\S|\n", text))
    return pieces + len(text.encode()) - len(text) + 5 * len(messages)


@cache
def _source(name: str) -> str:
    return (files("agents") / "prompts" / f"{name}.txt").read_text(encoding="utf-8")


@cache
def _turns(name: str) -> list[tuple[str, jinja2.Template]]:
    _, *parts = re.split(r"^\[(system|user|assistant)\]$", _source(name), flags=re.MULTILINE)
    return list(zip(parts[::2], map(_JINJA.from_string, parts[1::2]), strict=True))
