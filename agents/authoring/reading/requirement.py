"""A requirement as a program reads it."""

import re
from collections.abc import Iterator
from typing import Any

from agents.authoring.goals.frames import mode_in_words
from agents.authoring.goals.goal import Goal
from agents.authoring.precedents import contradiction
from agents.authoring.reading.clauses import understand
from agents.authoring.reading.lexicon import lexicon, pattern
from agents.authoring.reading.reach import Reach, read_reach
from agents.authoring.reading.values import PORT
from agents.authoring.reading.words import words
from agents.workflow import Record
from hil.scenario import Feature
from testbed.config import Access, PortMode, Trunk
from testbed.errors import InputError
from testbed.vocabulary import Port

MAX_LENGTH = 500


class Reading(Record):
    feature: Feature
    goals: tuple[Goal, ...]
    doubt: str = ""
    """Why it takes a person to say what is meant."""
    named_ports: tuple[str, ...] = ()
    probes: tuple[dict[str, Any], ...] = ()
    """For a sentence that is read exactly, the steps that try it in every direction."""


def read_requirement(text: str) -> Reading:
    """Raise an `InputError` for one that no scenario can show, or that the standard denies."""
    if len(text) > MAX_LENGTH or not text.isprintable():
        raise InputError(f"a requirement is printable text of at most {MAX_LENGTH} characters")
    if beyond := pattern(lexicon().beyond).search(text):
        raise InputError(f"cannot test {beyond[0]!r}, only VLANs, the MAC table, ACLs and STP")
    if _is_about_reach(text):
        return _exactly(read_reach(text))
    features = (name for name, cue in lexicon().features.items() if pattern(cue).search(text))
    goals, unread = understand(text, feature := next(features, "vlan"))
    doubt = "" if goals else "no program can tell what it demands"
    if unread:
        doubt = f"no program can check {', '.join(map(repr, unread))}"
    for goal in [] if doubt else goals:
        if fact := contradiction(goal):
            raise InputError(f"it contradicts the standard.\n  read as: {goal}\n  in fact: {fact}")
    ports = dict.fromkeys(re.findall(PORT, text, re.IGNORECASE))
    return Reading(feature=feature, goals=goals, doubt=doubt, named_ports=tuple(ports))


def _is_about_reach(text: str) -> bool:
    try:
        said = words(text)
    except InputError:
        return False
    kinds = {word.kind for word in said}
    has_two_ports = len({word.text for word in said if word.kind == "port"}) > 1
    return has_two_ports and bool(kinds & {"vlan", "native"} and kinds & {"joins", "parts"})


def _exactly(reach: Reach) -> Reading:
    trunks = {port for candidates in reach.trunks for port in candidates if len(candidates) == 1}
    if not all(candidates & trunks for candidates in reach.trunks):
        raise InputError('it is unclear which port is the trunk: write "trunk p1"')
    modes: dict[str, PortMode] = {
        name: Trunk(Port("", name), vlans, reach.natives.get(name))
        if name in trunks
        else Access(Port("", name), *vlans)
        for name, vlans in reach.ports.items()
    }
    probes = [
        {"send": name, "tags": [vlan] * (vlan != mode.native)}
        for name, mode in modes.items()
        for vlan in sorted(mode.vlans)
    ]
    goals = dict.fromkeys(_goals(reach, modes))
    return Reading(feature="vlan", goals=tuple(goals), named_ports=tuple(modes), probes=probes)


def _goals(reach: Reach, modes: dict[str, PortMode]) -> Iterator[Goal]:
    for demand in reach.demands:
        for into, at in list(demand.hosts), list(demand.hosts)[::-1]:
            ends = f"into={into}", f"into_mode={mode_in_words(modes[into])}"
            watch = f"at={at}", f"at_mode={mode_in_words(modes[at])}"
            for vlan in sorted(demand.hosts[into]):
                # A trunk may rightly get the frame in another VLAN than the demand's.
                if demand.reach == (vlan in modes[at].vlans):
                    fate = ("arrives",) if demand.reach else ("other_vlan", "stopped")
                    goal = Goal.of([*ends, *watch, f"frame_vlan={vlan}", *fate])
                    yield goal.but(allows=("at_native",))
