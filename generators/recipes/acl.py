"""Recipes for ACLs. The list is on `a`, and `b` gets what it lets in."""

from collections.abc import Iterator, Sequence

from generators.derive.outlines import Outline
from generators.recipes.parts import PORTS, Data, Recipe, one_lan, turns

PERMIT_ALL = {"action": "permit"}
HOST, NEIGHBOUR, FAR_AWAY = "198.51.100.1", "198.51.100.2", "203.0.113.1"
DENIED_MAC = "02:68:69:6c:02:01"
DENY_HOST = {"action": "deny", "destination": HOST}
DENY_NEIGHBOUR = {"action": "deny", "destination": NEIGHBOUR}


def matching(outline: Outline) -> Iterator[Data]:
    """One rule, with frames just inside and just outside what it matches."""
    match = outline.values.get("form") or outline.values["match"]
    action = outline.values.get("action", "deny")
    family, permits = match["family"], action == "permit"
    rules = [{"action": action, **match["rule"]}, *[PERMIT_ALL] * (not permits)]
    yield one_lan(_acl(rules, family), ports="ab")
    for key, passes in ("inside", permits), ("outside", not permits):
        for fields in match[key]:
            frame = fields if family == "mac" else {"packet": {"family": family, **fields}}
            yield _expect(passes, frame)


def ordering(outline: Outline) -> Iterator[Data]:
    """Two rules that overlap in one host: the earlier decides."""
    first, second = outline.values["order"]
    yield one_lan(_acl([first, second, PERMIT_ALL]), ports="ab")
    yield _expect(first["action"] == "permit", _to(HOST))
    yield {"send": "a", **_to(NEIGHBOUR)}
    yield _expect(True, _to(FAR_AWAY))


def families(outline: Outline) -> Iterator[Data]:
    """A list that denies all of its family, and one frame of each."""
    family = outline.values["family"]
    yield one_lan(_acl([{"action": "deny"}], family), ports="ab")
    for kind in "mac", "ipv4", "ipv6":
        denied = kind == family or (family == "mac" and outline.rule.then == "all")
        yield _expect(not denied, {} if kind == "mac" else {"packet": {"family": kind}})


def binding(_: Outline) -> Iterator[Data]:
    """Each port's list filters what enters that port, and nothing else."""
    yield one_lan(_acl([DENY_HOST, PERMIT_ALL]))
    yield _expect(False, _to(HOST))
    yield {"send": "b", **_to(HOST), "reaches": ["a", "c"]}
    yield {"configure": [_acl([DENY_NEIGHBOUR, PERMIT_ALL]) | {"acl": "c"}]}
    for address in HOST, NEIGHBOUR:
        yield _expect(address != HOST, _to(address))
        yield {"send": "c", **_to(address)}


def on_a_trunk(_: Outline) -> Iterator[Data]:
    trunks = [{"trunk": port, "vlans": ["blue"], "native": "red"} for port in "ab"]
    yield {"configure": [*trunks, _acl([DENY_HOST, PERMIT_ALL])]}
    for tags in [], ["blue"]:
        for address in HOST, NEIGHBOUR:
            yield _expect(address != HOST, _to(address) | {"tags": tags})


def editing(outline: Outline) -> Iterator[Data]:
    """The same frames before and after an edit of a list that is in use."""
    yield one_lan(ports="ab")
    for rules in outline.values["edit"]:
        yield {"configure": [_acl(rules) if rules else {"remove_acl": "a"}]}
        for address in HOST, NEIGHBOUR, FAR_AWAY:
            yield {"send": "a", **_to(address)}


def lists_everywhere(_: Outline) -> Iterator[Data]:
    """Each port denies a host of its own, and lets in the one that the next port denies."""
    hosts = {port: f"198.51.100.{number}" for number, port in enumerate(PORTS, 1)}
    denies = {port: {"action": "deny", "destination": host} for port, host in hosts.items()}
    yield one_lan(
        *(_acl([denies[port], PERMIT_ALL]) | {"acl": port} for port in PORTS), ports=PORTS
    )
    for port, *others in turns():
        yield {"send": port, **_to(hosts[port]), "spares": others}
        yield {"send": port, **_to(hosts[others[0]]), "reaches": others}


def disturbed(outline: Outline) -> Iterator[Data]:
    """The same packets before and after something happens to the list's port."""
    yield one_lan(_acl([DENY_HOST, PERMIT_ALL]), ports="ab")
    probes = [_expect(address != HOST, _to(address)) for address in (HOST, NEIGHBOUR)]
    yield from [*probes, *outline.values["upset"], *probes]


def hitless(_: Outline) -> Iterator[Data]:
    """The list is a MAC one, since a stream's frames are not IP."""
    yield one_lan(ports="ab")
    yield {"stream": "a", "to": "b"}
    yield {"configure": [_acl([{"action": "deny", "source": DENIED_MAC}, PERMIT_ALL], "mac")]}
    yield {"recover": "stream"}
    yield _expect(False, {"source": DENIED_MAC})


def counting(_: Outline) -> Iterator[Data]:
    permit = {"action": "permit", "destination": FAR_AWAY}
    yield one_lan(_acl([DENY_HOST, DENY_NEIGHBOUR, permit]), ports="ab")
    for address in HOST, HOST, FAR_AWAY:
        yield _expect(address != HOST, _to(address))
    yield {"count_hits": "a"}


def acl_capacity(outline: Outline) -> Iterator[Data]:
    yield one_lan(ports="ab")
    yield {"fill_acl": "a", "offset": outline.values["acl_rules"]}


RECIPES: list[Recipe] = [
    *(matching, ordering, families, binding),
    *(lists_everywhere, disturbed, hitless),
    *(on_a_trunk, editing, counting, acl_capacity),
]


def _acl(rules: Sequence[Data], family: str = "ipv4") -> Data:
    return {"acl": "a", "family": family, "rules": rules}


def _to(address: str) -> Data:
    return {"packet": {"family": "ipv4", "destination": address}}


def _expect(passes: bool, frame: Data) -> Data:
    return {"send": "a", **frame, "reaches" if passes else "spares": ["b"]}
