"""Each name, call and command that was valid in release 0.1.0 is still valid.

Things may be added, and may move if their old module exports them.
"""

import json
from pathlib import Path

import pytest

from testbed.mock.faults import FAULTS
from tests.release import describe
from tests.support import hil

RELEASED = json.loads(Path(__file__).with_name("0.1.0.json").read_text())
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
BY_NAME = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")


def broken_calls(old, new):
    """Yield each way in which a call that fits the old parameters does not fit the new."""
    kinds, matched = {one["kind"] for one in new}, []
    by_position = [one for one in new if one["kind"] in BY_POSITION]
    by_name = {one["name"]: one for one in new if one["kind"] in BY_NAME}
    for index, was in enumerate(old):
        name, kind = was["name"], was["kind"]
        if kind.startswith("VAR_"):
            if kind not in kinds:
                yield f"*{name} is gone"
            continue
        now = by_name.get(name) if kind in BY_NAME else None
        if kind in BY_POSITION:
            at_index = by_position[index] if index < len(by_position) else None
            if kind in BY_NAME and now is not at_index:
                yield f"{name} has another place or name"
            now = at_index
        matched.append(now)
        if now is None:
            yield f"{name} is gone"
        elif "default" in was and "default" not in now:
            yield f"{name} is now required"
        elif was.get("default", "...") not in ("...", now.get("default")):
            yield f"{name} has another default"
    for one in new:
        if one not in matched and "default" not in one and not one["kind"].startswith("VAR_"):
            yield f"{one['name']} is new and required"


def breaks(old, new):
    if "call" in old:
        yield from broken_calls(old["call"], new["call"]) if "call" in new else ["cannot be called"]
    for choice in old.get("choices", ()):
        if choice not in new.get("choices", ()):
            yield f"the choice {choice} is gone"
    for name in new.get("abstract", ()):
        if name not in old.get("abstract", [name]):  # A union of types could not be subclassed.
            yield f"{name} is now abstract"
    for name, member in old.get("members", {}).items():
        if name in new.get("members", {}):
            yield from (f"{name}: {how}" for how in breaks(member, new["members"][name]))
        else:
            yield f"{name} is gone"


@pytest.mark.parametrize("path", RELEASED["names"])
def test_a_released_name_takes_the_same_calls(path):
    assert list(breaks(RELEASED["names"][path], describe.describe(describe.resolve(path)))) == []


@pytest.mark.parametrize(
    ("now", "is_compatible"),
    [
        (lambda a, b=1, *, c=2: None, True),
        (lambda a, b=1, c=2, d=3, *more, e=4: None, True),
        (lambda a, b=1: None, False),
        (lambda a, b, *, c=2: None, False),
        (lambda a, b=5, *, c=2: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, c=2, b=1: None, False),
        (lambda x, b=1, *, c=2: None, False),
        (lambda a, b=1, *, c=2, d: None, False),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(now, is_compatible):
    old = describe.describe(lambda a, b=1, *, c=2: None)
    assert (not list(breaks(old, describe.describe(now)))) == is_compatible


def test_the_bench_takes_the_same_calls(tmp_path):
    """The objects come from a real case, so their classes may have any name and module."""
    (tmp_path / "test_it.py").write_text(
        f"""
import json, runpy
from hil import Access, Untagged, broadcast

def test_it(bench):
    a, b = bench.ports(2)
    (red,) = bench.vlans(1)
    bench.configure(Access(a, red), Access(b, red))
    probe = bench.send(a, broadcast())
    probe.arrives({{b: Untagged()}})
    stream = bench.stream(a, broadcast(), to=b)
    stream.loses_nothing()
    reached = {{"": bench, ".limits": bench.limits, ".mac_table": bench.mac_table}}
    reached |= {{".stp": bench.stp, ".acl()": bench.acl(a), ".stream()": stream, ".send()": probe}}
    describe = runpy.run_path({describe.__file__!r})["describe_object"]
    released = {RELEASED["bench"]!r}
    found = {{"bench" + way: describe(it, released["bench" + way]) for way, it in reached.items()}}
    with open({str(tmp_path / "bench.json")!r}, "w") as file:
        json.dump(found, file)
"""
    )
    ran = hil("run", "test_it.py", cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    found = json.loads((tmp_path / "bench.json").read_text())
    for way, members in RELEASED["bench"].items():
        assert list(breaks({"members": members}, {"members": found[way]})) == [], way


@pytest.fixture(scope="module")
def commands():
    return describe.commands()


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_released_command_takes_the_same_arguments(commands, command):
    old, new = RELEASED["commands"][command], commands[command]
    assert old.keys() <= new.keys()
    for name, now in new.items():
        was = old.get(name, now | {"required": False})
        assert was["required"] or not now["required"], name
        assert was["required"] or was["default"] == now["default"], name
        assert was["is_flag"] == now["is_flag"], name
        assert now["repeats"] or not was["repeats"], name
        assert not now["choices"] or set() < set(was["choices"]) <= set(now["choices"]), name


def test_pytest_has_the_released_options_and_markers(pytestconfig):
    options = RELEASED["pytest options"]
    assert {flag: pytestconfig.getoption(flag) for flag in options} == options
    markers = describe.markers(pytestconfig)
    for name, arguments in RELEASED["markers"].items():
        assert set(arguments) <= set(markers[name])


def test_the_released_entry_points_are_there():
    installed = describe.entry_points()
    for group, names in RELEASED["entry points"].items():
        assert set(names) <= set(installed[group])


def test_the_released_faults_keep_their_names_and_order():
    assert [name for name in FAULTS if name in RELEASED["faults"]] == RELEASED["faults"]
