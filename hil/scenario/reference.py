"""The step reference, for people and for models. It is generated from the types and docstrings."""

import json
from collections.abc import Iterator
from inspect import cleandoc
from textwrap import indent
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from hil.scenario.fields import Spec
from hil.scenario.settings import spec_of
from hil.scenario.step import Check, Claim, Step, step_modules
from testbed.discovery import subclasses_in
from testbed.features import feature_of, features, setting_types

_INTRODUCTION = """\
# Scenario steps

A scenario holds set-up and stimulus. An oracle works out what the standards allow at every step,
and the test checks all of that. Each step and each setting is named by its first key. A key with
`?` can be left out.

- PORT is a name from the scenario's `ports` (any free ports) or `named_ports` (ports as the lab
  names them). For several switches, give `switches`, each with its ports, and `links` between them.
- VLAN is a name from the scenario's `vlans` (any free VLANs), or a number for exactly that id.
- The names in `ports` and `vlans` are lower-case words such as `uplink`, `host_a` and `red`. They
  do not start with `port_` or `vlan_`.
- ADDRESS is `broadcast`, `multicast` (a group that nobody has joined), `unknown_unicast`, a MAC
  address, or a PORT, for the host behind it.
- `assumes` states the traits that a result depends on, where switches differ.

## Claims

A step that checks something can have `claims`: what it must show. The oracle confirms each.
Beside the keys that are listed with its step, every claim has these:

- `quote`: the words of the requirement that it shows, copied exactly.
- `cause`: the path of the setting, rule, step or value that makes it so, with steps and list items
  counted from 1. `1/configure/3/rules/2` is the second rule of the third setting of the first step.
- `otherwise?`: another value for the cause. Without it, the cause is taken out.

The oracle plays the scenario again with the cause changed or taken out. The claim must then fail,
or its time limits change. So a frame that must not reach a port needs a set-up in which it
otherwise would. The cause is in an earlier step or, for `send`, also among the step's own keys.
"""

EXAMPLE = {
    "ports": ["a", "b", "c"],
    "vlans": ["red", "blue"],
    "steps": [
        {
            "configure": [
                {"access": "a", "vlan": "red"},
                {"access": "b", "vlan": "red"},
                {"access": "c", "vlan": "blue"},
            ]
        },
        {
            "send": "a",
            "claims": [
                {"quote": "stays in its VLAN", "port": "c", "arrives": False}
                | {"cause": "1/configure/3/vlan", "otherwise": "red"}
            ],
        },
    ],
}


def step_reference(with_short_claims: bool = True) -> str:
    """Return the reference as Markdown."""
    writer, modules = _ReferenceWriter(with_short_claims), step_modules()
    parts = [_INTRODUCTION, f'For "A frame stays in its VLAN":\n\n    {json.dumps(EXAMPLE)}\n']
    for feature in "", *features():
        parts.append(f"## Feature `{feature}`\n" if feature else "## Every feature\n")
        module = [modules[feature]] if feature in modules else []
        parts += [f"{cleandoc(one.__doc__)}\n" for one in module if one.__doc__]
        settings: list[type] = [one for one in setting_types() if feature_of(one) == feature]
        for setting in settings:
            parts += writer.entries("Setting", spec_of(setting))
        for step in subclasses_in(module, Step):
            parts += writer.entries("Step", step)
    return "\n".join(parts)


class _ReferenceWriter:
    def __init__(self, with_short_claims: bool) -> None:
        self._with_short_claims = with_short_claims
        self._described: set[type[Spec]] = set()

    def entries(self, title: str, kind: type[Spec]) -> Iterator[str]:
        """Yield a kind's entry, and then those of the parts that it is the first to mention."""
        self._described.add(kind)
        parts: list[type[Spec]] = []
        shared = ("note", *(Claim.model_fields if issubclass(kind, Claim) else ()))
        keys = [
            _key(key, field, parts)
            for key, field in kind.model_fields.items()
            if key not in shared and (self._with_short_claims or not field.json_schema_extra)
        ]
        text = cleandoc(kind.__doc__ or "")
        if issubclass(kind, Check) and not kind.needs_cause:
            text += "\nIts claims need no cause."
        yield f"- {title} `{{{', '.join(keys)}}}`\n{indent(text, '  ')}\n"
        for part in parts:
            if part not in self._described:
                yield from self.entries(part.__name__, part)


def _key(key: str, field: FieldInfo, parts: list[type[Spec]]) -> str:
    text = _type(field.rebuild_annotation(), parts)
    if field.is_required():
        return f"{key}: {text}"
    is_plain = field.default in (None, False, (), {}) and type(field.default) is not int
    return f"{key}?: {text}" if is_plain else f"{key}?: {text} = {field.default}"


def _type(hint: Any, parts: list[type[Spec]]) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        labels = [one for one in arguments[1:] if isinstance(one, str)]
        return labels[0] if labels else _type(arguments[0], parts)
    if origin is Literal:
        return "|".join(arguments)
    if origin in (Union, UnionType):
        return "|".join(_type(one, parts) for one in arguments if one is not NoneType)
    if origin is tuple:
        return f"[{', '.join('...' if one is ... else _type(one, parts) for one in arguments)}]"
    if origin is dict:
        return f"{{{_type(arguments[0], parts)}: {_type(arguments[1], parts)}}}"
    if issubclass(hint, Spec):
        parts.append(hint)
    return str({str: "text", int: "number"}.get(hint, hint.__name__))
