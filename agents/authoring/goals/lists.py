"""The terms that hold for a frame at an access list."""

from dataclasses import replace

from agents.authoring.goals.scene import Scene
from agents.authoring.goals.terms import holding, valued
from hil.frames import Packet
from hil.oracle import acl_verdict
from hil.prediction.outcomes import Sent
from testbed.acl import Acl, Deny, Permit, Ports, Rule, span


def of_list(scene: Scene, sent: Sent) -> set[str]:
    lists = scene.history(lambda bridge: bridge.config.acls.get(sent.port))
    packet = valued("packet", [sent.frame.packet])
    if (acl := lists[-1]) is None:
        return packet | holding(acl_removed=any(lists), acl_elsewhere=scene.config.acls)
    terms = packet | holding(acl_edited=sum(map(bool, lists)) > 1) | {f"{acl.family}_acl"}
    if acl_verdict(scene.bridge, sent.port, sent.frame) == (True, None):
        return terms | {"other_family"}
    matching = [rule for rule in acl.rules if _matches(scene, sent, acl, rule)]
    if not matching:
        return terms.union({"no_rule_matches"}, *(_of_rule(acl, one, None) for one in acl.rules))
    first, *later = matching
    # A closing rule for everything else is no rival of those before it.
    rivals = [rule for rule in later if type(rule) is not type(first) and rule != type(rule)()]
    missed = acl.rules[: acl.rules.index(first)]
    terms |= holding(
        permit_matches=isinstance(first, Permit),
        deny_matches=isinstance(first, Deny),
        passes_a_deny=isinstance(first, Permit) and any(isinstance(one, Deny) for one in missed),
        permit_before_deny=isinstance(first, Permit) and rivals,
        deny_before_permit=isinstance(first, Deny) and rivals,
    )
    if first == type(first)():  # It is the rules that did not match which are being tried.
        return terms.union(*(_of_rule(acl, rule, None) for rule in missed))
    overruled = (valued("rule", [rule.source, rule.destination]) for rule in rivals)
    return terms.union(_of_rule(acl, first, sent.frame.packet), *overruled)


def _matches(scene: Scene, sent: Sent, acl: Acl, rule: Rule) -> bool:
    config = scene.config.changed(Acl(acl.port, acl.family, [rule]))
    return acl_verdict(replace(scene.bridge, config=config), sent.port, sent.frame)[1] is not None


def _of_rule(acl: Acl, rule: Rule, packet: Packet | None) -> set[str]:
    source, destination = (_plain(acl, one) for one in (rule.source, rule.destination))
    ports = [one for one in (rule.source_port, rule.destination_port) if one is not None]
    terms = holding(
        by_source=source,
        by_destination=destination,
        by_prefix="/" in f"{source}{destination}",
        by_source_port=rule.source_port is not None,
        by_destination_port=rule.destination_port is not None,
        by_port_range=any(len(span(one)) > 1 for one in ports),
        at_rule_edge=packet and _is_at_edge(acl, rule, packet),
    )
    terms |= {f"by_{rule.protocol}"} if rule.protocol else set()
    terms |= valued("rule_source", [source]) | valued("rule_destination", [destination])
    return terms | valued("rule", [source, destination]) | valued("rule_port", map(_range, ports))


def _plain(acl: Acl, address: str | None) -> str | None:
    """One spelling for each address, and none for those that match everything."""
    if address is None or acl.family == "mac":
        return address
    network = acl.network(address)
    if network.num_addresses == 1:
        return str(network[0])
    return str(network) if network.prefixlen else None


def _range(ports: Ports) -> str:
    first, last = span(ports)[0], span(ports)[-1]
    return str(first) if first == last else f"{first}-{last}"


def _is_at_edge(acl: Acl, rule: Rule, packet: Packet) -> bool:
    addresses = (rule.source, packet.source), (rule.destination, packet.destination)
    ports = (rule.source_port, packet.source_port), (rule.destination_port, packet.destination_port)
    ends = [(acl.network(p)[0], acl.network(p)[-1], acl.network(a)[0]) for p, a in addresses if p]
    spans = [(span(some)[0], span(some)[-1], one) for some, one in ports if some is not None]
    return any(low != high and value in (low, high) for low, high, value in [*ends, *spans])
