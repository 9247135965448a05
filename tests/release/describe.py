"""Describes the public interface of the installed `hil` as plain data.

`0.1.0.json` is the output of this script on release 0.1.0. Never write that file again: a later
release gets a file of its own.
"""

import enum
import inspect
import json
import re
import sys
import typing
from contextlib import redirect_stdout, suppress
from functools import cached_property
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from unittest.mock import patch

import pytest
import typer

PACKAGES = ("hil", "testbed")
# These are pinned with the types in their signatures, and so on.
WITH_THEIR_TYPES = {
    "hil.scenario": "Scenario",
    "testbed.config": "Config",
    "testbed.errors": "BenchError Rejected Lacking",
    "testbed.lab": "Lab",
    "testbed.mock.faults": "Bridge Fault FAULTS fault",
    "testbed.mock.faults.trees": "TreeFault",
    "testbed.platforms.base": "Platform Driver LinkDriver MacTableDriver AclDriver StpDriver "
    "Terminal State RollbackTimer",
    "testbed.platforms.ios_family.dialect": "Dialect",
    "testbed.platforms.shell": "ShellPlatform ShellOptions",
}
ALONE = {
    "hil.frames": "Address Delivery Form",
    "hil.options": "Depth",
    "testbed.acl": "Family",
    "testbed.config": "Change PortMode",
    "testbed.mock.stp.legacy": "LegacyTree",
    "testbed.mock.stp.rapid": "RapidTree",
    "testbed.platforms.base": "Settings Name PROFILES plain_name require_label",
    "testbed.platforms.ios_family.dialect": "Network Send",
    "testbed.platforms.ios_family.platform": "IosFamily PROMPT",
    "testbed.stp": "Mode Role State Standing",
}
# A `TreeFault` works by overriding their methods, whose names start with an underscore.
TREES = {"Tree", "MockTree", "LegacyTree", "RapidTree"}
# A scenario's steps are public as data. Their classes are not.
PRIVATE_MODULES = ("hil.steps",)
# The default of these is a limit that a release may lift.
FREE_DEFAULTS = ("--context",)
PYTEST_OPTIONS = ["--lab", "--hil-out", "--hil-graph", "--hil-fault", "--hil-repeat"]
MARKERS = ["vlan", "fdb", "stp", "acl", "needs", "scenario"]


def is_ours(thing):
    return inspect.isclass(thing) and thing.__module__.partition(".")[0] in PACKAGES


def plain(value):
    """Return a default as JSON. Of any other kind of default, only its presence is pinned."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, list | tuple):
        return [plain(one) for one in value]
    return value if isinstance(value, bool | int | float | str | None) else "..."


def signature(function):
    return [
        {"name": one.name, "kind": one.kind.name}
        | ({} if one.default is one.empty else {"default": plain(one.default)})
        for one in inspect.signature(function).parameters.values()
    ]


def members(cls):
    """Return each method and property by its name, and None for each attribute."""
    found = {}
    for base in filter(is_ours, reversed(cls.__mro__)):
        found |= dict.fromkeys(inspect.get_annotations(base))
        if "__init__" in vars(base):
            with suppress(OSError):  # A generated one has no source.
                source = inspect.getsource(base.__init__)
                found |= dict.fromkeys(re.findall(r"self\.(\w+)(?:: [^=\n]+)? = ", source))
        found |= vars(base)
    hidden = "__|_abc_" if cls.__name__ in TREES else "_|model_"
    return {name: member for name, member in found.items() if not re.match(hidden, name)}


def describe(thing):
    if inspect.isfunction(thing):
        return {"call": signature(thing)}
    if typing.get_origin(thing) is typing.Literal:
        return {"choices": list(typing.get_args(thing))}
    if not is_ours(thing):
        return {}
    if hasattr(thing, "model_rebuild"):
        thing.model_rebuild()  # A model that is built at first use has no signature until then.
    description = {
        "members": {
            name: describe(member) if inspect.isfunction(member) else {}
            for name, member in members(thing).items()
        },
        "abstract": sorted(getattr(thing, "__abstractmethods__", ())),
    }
    if not issubclass(thing, enum.Enum):
        with suppress(ValueError):  # An exception may have no signature.
            description["call"] = signature(thing)
    return description


def describe_object(thing, names):
    """Describe those of the named members that an object has, as its class would declare them."""
    found = {}
    for name in names:
        if isinstance(getattr(type(thing), name, None), property):
            found[name] = {}
        elif hasattr(thing, name):
            member = getattr(thing, name)
            this = {"name": "self", "kind": "POSITIONAL_OR_KEYWORD"}
            found[name] = {"call": [this, *signature(member)]} if callable(member) else {}
    return found


def types_in(thing):
    """Yield our classes that the annotations of a function, or of a class's members, name."""
    annotated = [thing]
    if inspect.isclass(thing):
        annotated += [thing.__init__, *members(thing).values()]
    hints = []
    for one in annotated:
        if isinstance(one, property | cached_property):
            one = one.fget if isinstance(one, property) else one.func
        if inspect.isfunction(one) or one is thing:
            with suppress(TypeError):
                hints += [v for k, v in typing.get_type_hints(one).items() if k[0] != "_"]
    while hints:
        hint = hints.pop()
        hints += hint if isinstance(hint, list) else typing.get_args(hint)
        if is_ours(hint) and not hint.__name__.startswith("_"):
            yield hint


def resolve(path):
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)


def names():
    def paths(listed):
        return [f"{module}:{name}" for module, text in listed.items() for name in text.split()]

    waiting = paths(WITH_THEIR_TYPES | {"hil": " ".join(import_module("hil").__all__)})
    found = set()
    while waiting:
        path = waiting.pop()
        if path not in found and path.partition(":")[0] not in PRIVATE_MODULES:
            found.add(path)
            waiting += [f"{one.__module__}:{one.__name__}" for one in types_in(resolve(path))]
    return {path: describe(resolve(path)) for path in sorted({*found, *paths(ALONE)})}


def bench():
    """Describe what a test reaches from `bench`, by the way there and not by its module."""
    from hil.bench.bench import Bench, Limits, Probe
    from hil.bench.stream import FrameStream as Stream
    from hil.features.acl.checks import PortAcl
    from hil.features.fdb.checks import MacTable
    from hil.features.stp.checks import Stp

    kinds = {
        "bench": Bench,
        "bench.limits": Limits,
        "bench.mac_table": MacTable,
        "bench.stp": Stp,
        "bench.acl()": PortAcl,
        "bench.stream()": Stream,
        "bench.send()": Probe,
    }
    found = {way: describe(kind)["members"] for way, kind in kinds.items()}
    found["bench.send()"] = {name: one for name, one in found["bench.send()"].items() if one}
    return found


def commands():
    """Describe each command, as the `hil` program puts them together."""
    (script,) = distribution("switch-hil").entry_points.select(group="console_scripts", name="hil")
    with (
        patch.object(sys, "argv", ["hil", "--help"]),
        patch.object(typer.Typer, "__call__", autospec=True) as called,
    ):
        script.load()()
    waiting, found = [("hil", typer.main.get_command(called.call_args.args[0]))], {}
    for name, command in waiting:
        waiting += [(f"{name} {k}", v) for k, v in getattr(command, "commands", {}).items()]
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        found[name] = {f"argument {n}": parameter(one) for n, one in enumerate(arguments, 1)} | {
            flag: parameter(one)
            for one in command.params
            if one not in arguments
            for flag in one.opts + one.secondary_opts
        }
    return found


def parameter(one):
    return {
        "required": one.required,
        "default": "..." if one.opts[0] in FREE_DEFAULTS else plain(one.default),
        "is_flag": bool(getattr(one, "is_flag", False)),
        "repeats": one.multiple or one.nargs == -1,
        "choices": describe(one.type_descriptor.annotation).get("choices", []),
    }


def markers(config):
    """Return each marker, with the names of its arguments."""
    found = (re.findall(r"\w+", line.partition(":")[0]) for line in config.getini("markers"))
    return {name: arguments for name, *arguments in found}


def entry_points():
    points = distribution("switch-hil").entry_points
    return {group: sorted(points.select(group=group).names) for group in sorted(points.groups)}


def main():
    faults = list(resolve("testbed.mock.faults:FAULTS"))  # first: in 0.1.0, an import reorders them
    found = {"names": names(), "bench": bench(), "commands": commands()}
    found |= {"entry points": entry_points(), "faults": faults}

    class Reader:
        def pytest_collection(self, session):
            config = session.config
            found["pytest options"] = {flag: config.getoption(flag) for flag in PYTEST_OPTIONS}
            found["markers"] = {name: markers(config)[name] for name in MARKERS}
            return True

    with redirect_stdout(sys.stderr):
        pytest.main(["-p", "no:cacheprovider"], plugins=[Reader()])
    sections = (f"{json.dumps(key)}: {by_line(value)}" for key, value in found.items())
    print("{\n" + ",\n".join(sections) + "\n}")


def by_line(section):
    if isinstance(section, list):
        return json.dumps(section)
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in section.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    main()
