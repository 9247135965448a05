"""Collects exactly the scripts that `hil run` has chosen, in their order.

Given them as arguments, pytest would read their whole folder again for each one.
"""

import glob
import json
import shlex
from collections.abc import Sequence
from pathlib import Path

import pytest

from testbed.errors import near_match

_WANTED = pytest.StashKey[set[Path]]()


def selecting(scripts: Sequence[Path]) -> list[str]:
    """Return pytest's arguments for these absolute paths, to go with a folder above them all."""
    names = shlex.join(glob.escape(one.name) for one in scripts if not one.match("test_*.py"))
    listed = json.dumps(list(map(str, scripts)))
    return ["-p", __name__, f"--hil-scripts={listed}", "-o", f"python_files=test_*.py {names}"]


def naming(names: Sequence[Sequence[str]]) -> list[str]:
    """Return pytest's arguments that keep only these names of each script. No name keeps all."""
    return [f"--hil-names={json.dumps(names)}"] if any(names) else []


def keeping_ids(root: Path, own: int) -> list[str]:
    """Return pytest's arguments that give two joined suites the ids that each has alone.

    The first `own` scripts are the user's, below `root`. The others lie in --out, which varies.
    """
    return [f"--rootdir={root}", f"--hil-own={own}"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--hil-scripts", type=json.loads)
    parser.addoption("--hil-names", type=json.loads, default=[])
    parser.addoption("--hil-own", type=int)
    parser.addoption("--hil-case", action="append", default=[])


def pytest_configure(config: pytest.Config) -> None:
    scripts = list(map(Path, config.option.hil_scripts))
    config.stash[_WANTED] = {path for script in scripts for path in (script, *script.parents)}


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool:
    return collection_path not in config.stash[_WANTED]


def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Module | None:
    given = parent.config.option
    if given.hil_own and str(module_path) in given.hil_scripts[given.hil_own :]:
        return pytest.Module.from_parent(parent, path=module_path, nodeid=module_path.name)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> None:
    if session.testsfailed and config.option.hil_names:
        items.clear()  # A script cannot be loaded. That is the cause, and not a name in it.
        return
    places = {script: place for place, script in enumerate(config.option.hil_scripts)}
    items.sort(key=lambda item: places.get(str(item.path), 0))
    chosen = {item for name in config.option.hil_case for item in _called(name, items)} or {*items}
    for script, names in zip(config.option.hil_scripts, config.option.hil_names, strict=False):
        if names:
            own = [item for item in items if str(item.path) == script]
            chosen -= {*own} - {item for name in names for item in _below(script, name, own)}
    if len(chosen) < len(items):
        config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
        items[:] = [item for item in items if item in chosen]


def _below(script: str, name: str, items: Sequence[pytest.Item]) -> list[pytest.Item]:
    """Return the cases of one script that `script::name` stands for, as it does for pytest."""
    names = {item: item.nodeid.partition("::")[2] for item in items}
    exact = [item for item in items if names[item] == name]
    within = [item for item in items if names[item].startswith((f"{name}[", f"{name}::"))]
    if not (found := exact or within):
        raise pytest.UsageError(
            f"{Path(script).name}: no case is named {name!r}{near_match(name, names.values())}"
        )
    return found


def _called(name: str, items: Sequence[pytest.Item]) -> list[pytest.Item]:
    """Return the case of this name or else, for a function's name, all its parameters."""
    names = {item: item.nodeid.partition("::")[2] for item in items}
    exact = [item for item in items if name in (item.nodeid, names[item])]
    whole = [item for item in items if f"::{name}[" in f"::{item.nodeid}"]
    if not (found := exact or whole):
        raise pytest.UsageError(
            f"--case: no case is named {name!r}{near_match(name, names.values())}"
        )
    return found
