"""What changes between two configurations of a switch, and the cases that could notice."""

import re
from collections.abc import Sequence

from generators.graph.device_graph import Graph
from generators.impact.configs import ConfigLine, differences
from generators.impact.dependence import features_of, with_dependants
from generators.impact.findings import Impact, RatedChange
from generators.impact.meanings import HARMLESS, UNKNOWN, meaning
from hil.scenario import Scenario
from testbed.lab import Lab

_BEFORE_SECRET = re.compile(r"pass|secret|key|community|auth|token|md5|sha\d|psk|credential", re.I)
_PORT_NAME = re.compile(r"([a-z-]*) ?(\d[\d/]*)")
_WORDS_SHOWN = 3


def impact_of_configs(
    old: Sequence[ConfigLine],
    new: Sequence[ConfigLine],
    graph: Graph,
    cases: Sequence[Scenario],
    lab: Lab | None,
) -> Impact:
    every = tuple(feature.id for feature in graph.of_kind("feature"))
    in_the_way = _in_the_way([*old, *new], lab)
    changes, reaches_all, notes = [], False, []
    for verb, line in differences(old, new, lambda one: meaning(one.path).is_ordered):
        means = meaning(line.path)
        features = every if means.features is None else means.features
        remark = ", not understood" if means is UNKNOWN else ""
        what = f"{line.place}: {verb}{remark}: {_shown(line)}"
        changes.append(RatedChange(what, features, means.risk, means.reason))
        reaches_all |= means.reaches_all or means.features is None
        if means is not HARMLESS and _subject(line) in in_the_way:
            reaches_all = True
            notes.append(f"every case is run, as their frames meet {_subject(line)}")
    touched = with_dependants(graph, {one for change in changes for one in change.features})
    if touched and not reaches_all and not lab:
        notes.append("give --lab: a change on one of its own ports can touch every case")
    chosen = [case for case in cases if reaches_all or features_of(case) & touched]
    return Impact(changes, chosen, list(dict.fromkeys(notes)))


def _subject(line: ConfigLine) -> str:
    """Return the section that a line is in, or the list or group that it is part of."""
    named = re.match(r"(?:\S+ )?(?:access-list|object-group) (.+)", line.path[0])
    if not named:
        return line.path[0]
    words = named[1].split()
    return f"the list {words[0] if words[0].isdigit() else words[-1]}"


def _in_the_way(lines: Sequence[ConfigLine], lab: Lab | None) -> set[str]:
    """Return the lab's own ports, and the lists that they or whole VLANs lead to."""
    ours = (
        [p.name for s in lab.in_use for p in lab.tester_ports(s) + lab.link_ports(s)] if lab else []
    )
    found = {
        line.path[0]
        for line in lines
        if line.path[0].startswith("vlan access-map")
        or any(_is_port(line.path[0], name) for name in ours)
    }
    for _ in "lists", "their object groups":
        words = {word for one in lines if _subject(one) in found for word in one.path[-1].split()}
        found |= {f"the list {word}" for word in words}
    return found


def _is_port(section: str, name: str) -> bool:
    """Return whether a section is a port's, whose name may be shortened, as in Gi1/0/1."""
    kind, _, rest = section.lower().partition(" ")
    full, short = _PORT_NAME.fullmatch(rest), _PORT_NAME.fullmatch(name.lower())
    is_same = full and short and full[2] == short[2] and full[1].startswith(short[1])
    return kind == "interface" and bool(is_same)


def _shown(line: ConfigLine) -> str:
    """Return a line for the report: only its start, if it may hold a secret."""
    is_safe = meaning(line.path) not in (UNKNOWN, HARMLESS)
    parts = []
    for part in line.path:
        words = part.split()
        ends = [n + 1 for n, word in enumerate(words) if _BEFORE_SECRET.search(word)]
        end = min([*ends, len(words) if is_safe else _WORDS_SHOWN])
        parts.append(" ".join([*words[:end], "..."] if end < len(words) else words))
        if ends and not is_safe:
            break
    return "".join(filter(str.isprintable, " > ".join(parts)))
