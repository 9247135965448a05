"""Reads what a test's docstring and markers say of it, for the reports."""

import inspect
from collections.abc import Iterator

import pytest

from hil.events import LinkedRequirement, PlannedCase
from testbed.errors import unknown

KEYS = {"scenario": ("author", "covers"), "requirement": ("text", "source", "link")}


def describe(item: pytest.Item) -> PlannedCase:
    doc = inspect.getdoc(item.obj) if isinstance(item, pytest.Function) else None
    marker = item.get_closest_marker("scenario")
    given = marker.kwargs if marker else {}
    return PlannedCase(
        id=item.nodeid,
        claim=" ".join((doc or "").partition("\n\n")[0].split()),
        author=_text(given.get("author")),
        markers=sorted({one.name for one in item.iter_markers() if _is_label(one)}),
        covers=_ids(given.get("covers")),
        requirements=_requirements(item),
    )


def marker_warnings(item: pytest.Item) -> Iterator[str]:
    """Say what `describe` cannot use, since a misspelt key would lose a link in silence."""
    for name, keys in KEYS.items():
        for marker in item.iter_markers(name):
            place = f"{item.nodeid.partition('[')[0]}: the marker `{name}` has"
            for key in marker.kwargs:
                if key not in keys:
                    yield f"{place} an {unknown('key', key, keys)}"
            if name == "scenario" and marker.args:
                yield f"{place} a value with no key; write author= or covers="
            if name == "requirement" and not _ids(marker.args):
                yield f'{place} no id; write requirement("HR-1")'


def _is_label(marker: pytest.Mark) -> bool:
    return not (
        marker.args or marker.kwargs or marker.name in (*KEYS, "needs", "as_found", "skip", "xfail")
    )


def _requirements(item: pytest.Item) -> list[LinkedRequirement]:
    """If an id is given twice, the marker nearest to the test counts."""
    found: dict[str, LinkedRequirement] = {}
    for marker in item.iter_markers("requirement"):
        details = {key: _text(marker.kwargs.get(key)) or "" for key in KEYS["requirement"]}
        for id in _ids(marker.args):
            found.setdefault(id, LinkedRequirement(id=id, **details))
    return list(found.values())


def _ids(given: object) -> list[str]:
    """Take one id, or any list of them."""
    if isinstance(given, set | frozenset):
        given = sorted(given, key=str)
    if isinstance(given, list | tuple):
        return [id for one in given for id in _ids(one)]
    id = (_text(given) or "").strip()
    return [id] if id else []


def _text(given: object) -> str | None:
    return None if given is None else str(given)
