"""Reads exactly the commonest requirement: which named ports reach which, by VLAN.

It understands plain clauses that put ports in VLANs, or say who must or must not reach whom.
It refuses the rest, since a reading that nothing checks could ship the wrong test.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby, product

from agents.authoring.reading.words import Word, words
from testbed.errors import InputError
from testbed.vocabulary import format_vlans

MAX_VLANS = 16
EXAMPLE = '"p1 in VLAN 10 must not reach p2 in VLAN 20"'
VERBS = ("joins", "parts")

Words = Sequence[Word]
Vlans = frozenset[int]
Hosts = Mapping[str, Vlans]
"""Ports, each with the VLANs that are meant on it."""


@dataclass(frozen=True)
class Demand:
    """The hosts on two ports must, or must not, reach each other."""

    reach: bool
    hosts: Hosts

    def __str__(self) -> str:
        one, other = self.hosts
        return f"{one} must {'reach' if self.reach else 'not reach'} {other}"


@dataclass(frozen=True)
class Reach:
    ports: Hosts
    natives: Mapping[str, int]
    trunks: tuple[frozenset[str], ...]
    """For each trunk that is named or implied, the ports that it may be."""
    demands: tuple[Demand, ...]


def read_reach(sentence: str) -> Reach:
    """Raise an `InputError` for one that is unclear, off the subject or against the standard."""
    said = words(sentence)
    if not _has(said, "port") or not _has(said, "vlan", "native") or not _has(said, *VERBS):
        raise InputError(f"it does not say which ports reach which by VLAN, as {EXAMPLE} does")
    clauses = list(_clauses(said))
    groups = [group for clause in clauses for side in _sides(clause) for group in _groups(side)]
    ports = _memberships(said, groups)
    demands = tuple(_demands(clauses, ports))
    if not demands:
        raise InputError(f"it does not name both ends, as {EXAMPLE} does")
    for demand in demands:
        _hold_against_standard(demand)
    natives = dict(_natives(groups))
    implied = [frozenset([port]) for port in ports if len(ports[port]) > 1 or port in natives]
    return Reach(ports, natives, (*_trunks(groups), *implied), demands)


def _has(said: Words, *kinds: str) -> bool:
    return any(word.kind in kinds for word in said)


def _ports(said: Words) -> list[str]:
    return list(dict.fromkeys(word.text for word in said if word.kind == "port"))


def _vlans(said: Words) -> Vlans:
    return frozenset(vlan for word in said for vlan in word.vlans)


def _clauses(said: Words) -> Iterator[Words]:
    clause: list[Word] = []
    for index, word in enumerate(said):
        comma_and = [one.text.lower() for one in said[index : index + 2]] == [",", "and"]
        if _has(clause, *VERBS):
            ends = comma_and and _has(said[index:], *VERBS)
        else:  # As in "with p1 in VLAN 10 and p2 in VLAN 20, p1 must ...".
            ends = word.kind == "port" and word in clause
        if clause and (ends or word.kind == "stop"):
            yield clause
            clause = []
        clause.append(word)
    yield clause


def _sides(clause: Words) -> list[Words]:
    """Cut a clause at its verb or, if that leaves a side empty, at a `to` or a `from`."""
    for kinds in VERBS, ("to",):
        cuts = [
            (clause[:index], clause[index:])
            for index, word in enumerate(clause)
            if word.kind in kinds
            and all(_has(side, "port", "vlan") for side in (clause[:index], clause[index:]))
        ]
        if len({(len(_ports(left)), _vlans(left)) for left, _ in cuts}) > 1:
            raise InputError("one clause makes several demands: put `;` between them")
        if cuts:
            return list(cuts[0])
    return [clause]


def _groups(side: Words) -> Iterator[Words]:
    """Cut a side into runs of ports that share their VLANs."""
    start = 0
    joints = [index for index, word in enumerate(side) if word.kind == "and"]
    for joint in joints:
        if _ports(side[start:joint]) and _vlans(side[start:joint]):
            rest = side[joint:]
            ahead = next((i for i, word in enumerate(rest) if word.kind == "port"), None)
            more = ahead is not None and not _has(rest[:ahead], "native")
            # In "VLAN 10 on p1 and p2 and VLAN 20 on p3", p2 stays with p1.
            if more and _vlans(rest) and (_opens(side[start:]) == _opens(rest) or _whole(rest)):
                yield _clear(side[start:joint])
                start = joint
    yield _clear(side[start:])


def _opens(said: Words) -> bool:
    """Whether a port comes before any VLAN."""
    return next(word.kind == "port" for word in said if word.kind == "port" or word.vlans)


def _whole(said: Words) -> bool:
    """Whether a port and a VLAN both come before the next `and`."""
    phrase = next(list(run) for joint, run in groupby(said, lambda w: w.kind == "and") if not joint)
    return bool(_ports(phrase) and _vlans(phrase))


def _clear(group: Words) -> Words:
    runs = list(groupby(word.kind == "port" for word in group if word.kind == "port" or word.vlans))
    if _has(group, "respectively") or len(runs) > 3:
        raise InputError("it is unclear which port is in which VLAN: give each port its own")
    return group


def _memberships(said: Words, groups: Sequence[Words]) -> Hosts:
    if len(named := _vlans(said)) > MAX_VLANS:
        raise InputError(f"it names more than {MAX_VLANS} VLANs")
    given = defaultdict[str, Vlans](frozenset)
    for group in groups:
        for port in _ports(group):
            given[port] |= _vlans(group)
    # With one VLAN and nothing forbidden, every port can only be in that one.
    implied = named if len(named) == 1 and not _has(said, "not", "parts") else frozenset()
    ports = {port: vlans or implied for port, vlans in given.items()}
    for port, vlans in ports.items():
        if not vlans:
            raise InputError(f"it does not say which VLAN {port} is in")
    if unplaced := named.difference(*ports.values()):
        raise InputError(f"it does not say which port is in VLAN {format_vlans(unplaced)}")
    return ports


def _natives(groups: Sequence[Words]) -> Iterator[tuple[str, int]]:
    for group in groups:
        for vlan in _vlans([word for word in group if word.kind == "native"]):
            if not _ports(group):
                raise InputError(f"it does not say which port has native VLAN {vlan}")
            yield from ((port, vlan) for port in _ports(group))


def _trunks(groups: Sequence[Words]) -> Iterator[frozenset[str]]:
    for group in groups:
        for index, word in enumerate(group):
            if word.kind != "trunk":
                continue
            if not (ports := _ports(group[index:]) or _ports(group)):
                raise InputError("it does not say which port is the trunk")
            # "Trunk p1" and "trunks p1 and p2" are certain; "p1 and p2, a trunk" is not.
            if word.text.lower().endswith("s"):
                yield from (frozenset([port]) for port in ports)
            else:
                yield frozenset(_ports(group[index:])[:1] or ports)


def _hosts(side: Words, ports: Hosts) -> list[Hosts]:
    """Return who each group stands for: its ports, or else all the ports of its VLANs."""
    found = []
    for group in _groups(side):
        vlans = _vlans(group)
        names = _ports(group) or [port for port in ports if ports[port] & vlans]
        found.append({port: ports[port] & vlans or ports[port] for port in names})
    return [hosts for hosts in found if hosts]


def _demands(clauses: Sequence[Words], ports: Hosts) -> Iterator[Demand]:
    subject: list[Hosts] = []
    parts = demanded = False
    for clause in clauses:
        sides = [_hosts(side, ports) for side in _sides(clause)]
        if _has(clause, *VERBS):
            parts = _has(clause, "parts")
        elif not (demanded and _has(clause, "not")):  # "But not p3" takes over the last verb.
            subject += sides[0]
            continue
        lead = next((i for i, word in enumerate(clause) if word.kind in VERBS), 0)
        own_subject = _has(clause[:lead], "port", "vlan") or _has(clause, "between")
        if len(sides) == 1 and subject and not own_subject:
            sides = [side for side in (subject, sides[0]) if side]
        subject, demanded = sides[0], True
        for (one, ours), (other, theirs) in _pairs(sides):
            if one != other:
                yield Demand(_has(clause, "not") == parts, {one: ours, other: theirs})


def _pairs(sides: Sequence[Sequence[Hosts]]) -> Iterator[tuple[tuple[str, Vlans], ...]]:
    """Pair side with side; with one side, group with group; with one group, port with port."""
    parties = [[host for hosts in side for host in hosts.items()] for side in sides]
    if len(parties) == 1:
        parties = [list(hosts.items()) for hosts in sides[0]]
    if len(parties) == 1:
        parties = [[host] for host in parties[0]]
    for ours, theirs in combinations(parties, 2):
        yield from product(ours, theirs)


def _hold_against_standard(demand: Demand) -> None:
    (one, ours), (other, theirs) = demand.hosts.items()
    if demand.reach == bool(ours & theirs):
        return
    fact = (
        f"keeps VLAN {format_vlans(ours)} on {one} from VLAN {format_vlans(theirs)} on {other}"
        if demand.reach
        else f"forwards between {one} and {other} in VLAN {format_vlans(ours & theirs)}"
    )
    raise InputError(f"it contradicts IEEE 802.1Q, by which a bridge {fact}")
