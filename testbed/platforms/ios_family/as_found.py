"""Sorts the lines of a running configuration into those that are judged and those that are not."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from testbed.platforms.as_found import FoundAcl, FoundPorts, UnjudgedLine, all_through, isolating
from testbed.platforms.base import Configuration
from testbed.platforms.ios_family.cli import IosCli
from testbed.platforms.ios_family.found_acls import bound_acls
from testbed.platforms.ios_family.vlan import IosVlans
from testbed.vocabulary import Port, parse_vlans

# Under a port. Any line that none of these names could do anything to the port's frames.
_JUDGED = re.compile(
    r"description .*|no shutdown|switchport(?: nonegotiate| mode (?:access|trunk|dynamic \w+)"
    r"| access vlan \d+| trunk (?:native vlan \d+|allowed vlan .*|encapsulation dot1q))?"
)
_HARMLESS = re.compile(
    r"(?:no )?(?:spanning-tree|speed|duplex|negotiat|mdix|mtu|flowcontrol|cdp|lldp|udld|keepalive"
    r"|logging|snmp|load-interval|power|poe|srr-queue|priority-queue|ip address$"
    r"|ip (?:dhcp snooping|arp inspection) trust)"
)
_DROPS_INCOMING = re.compile(r"storm-control|switchport port-security|ip verify source")
_DROPS_OUTGOING = re.compile(r"switchport block|\S+ (?:access-group|traffic-filter) ")
# A probe from a new address could shut such a port, or write to its configuration.
_REACTS = re.compile(r"storm-control action shutdown|.*port-security mac-address sticky")
_STATIC_ADDRESS = re.compile(r"mac address-table static ((?:\w{4}\.){2}\w{4}) ")

# Outside the ports. A line that neither names counts as harmless only if it was there before.
_GLOBAL_HARMLESS = re.compile(
    r"(?:no )?(?:hostname|ntp|clock|logging|snmp-server|banner|username|enable|aaa|line|service "
    r"|tacacs|radius|archive|cdp|lldp|vtp|spanning-tree|errdisable|interface|router|object-group"
    r"|class-map|policy-map|time-range|(?:\S+ )?access-list|mac address-table aging-time"
    r"|ip (?:route|routing|domain|name-server|ssh|http|default-gateway))"
)
_DHCP = re.compile(r"ip dhcp snooping")
_GLOBAL_FORWARDING = re.compile(
    r"vlan (?:filter|dot1q tag native|configuration)|monitor session|mac address-table .* drop"
    r"|no mac address-table learning|switchport default"
)


def read(platform: IosVlans, now: Configuration, earlier: Configuration | None) -> FoundPorts:
    cli = platform.cli
    state = platform.operational_state()
    lines = {port: now[f"interface {port.name}"] for port in cli.ports}
    bindings = bound_acls(cli, lines)
    acls = [acl for own in bindings.values() for acl in own.values()]
    unjudged = []
    for port in cli.ports:
        others = [line for line in lines[port] if line not in bindings[port]]
        unjudged += [_of_port(port, line, others) for line in others if not _JUDGED.fullmatch(line)]
    unjudged += _outside_the_ports(cli, acls, now, now if earlier is None else earlier)
    return FoundPorts(state.config, state.waiting, unjudged, acls, now)


def _of_port(port: Port, line: str, lines: Sequence[str]) -> UnjudgedLine:
    harmless, own = UnjudgedLine(port.name, line), frozenset([port])
    anything = all_through(own, port.name, line)
    is_lenient = any(re.search("violation (?:restrict|protect)", one) for one in lines)
    if _HARMLESS.match(line):
        return harmless
    if _REACTS.match(line) or (line == "switchport port-security" and not is_lenient):
        return replace(harmless, into=own)
    if line == "switchport protected":
        return isolating(port, line)
    if _DROPS_INCOMING.match(line):
        return replace(harmless, into=own, only_drops=True)
    if _DROPS_OUTGOING.match(line) and not line.endswith(" in"):
        return replace(harmless, out_of=own, only_drops=True, only_ip=line.startswith("ip"))
    if voice := re.fullmatch(r"switchport voice vlan (\d+)", line):
        return replace(anything, only_vlan=int(voice[1]))
    if static := _STATIC_ADDRESS.match(line):
        return replace(harmless, address=bytes.fromhex(static[1].replace(".", "")).hex(":"))
    return anything


def _outside_the_ports(
    cli: IosCli, acls: Collection[FoundAcl], now: Configuration, earlier: Configuration
) -> Iterator[UnjudgedLine]:
    """Yield the lines that are known to bear on forwarding, and all that are new."""
    ours, names = {f"interface {port.name}" for port in cli.ports}, {acl.name for acl in acls}
    for heading, body in now.items():
        acl = re.match(r"(?:\S+ )?access-list (?:extended |standard )?(\S+)", heading)
        if heading in ours or (acl and acl[1] in names):
            continue
        if vlan := re.fullmatch(r"vlan (\d+)", heading):
            for line in (one for one in body if not one.startswith("name ")):
                yield replace(all_through(cli.ports, heading, line), only_vlan=int(vlan[1]))
            continue
        new = [line for line in body if line not in earlier.get(heading, ())]
        if _DHCP.match(heading):
            yield UnjudgedLine("", heading, frozenset(cli.ports), only_drops=True, only_dhcp=True)
        elif _GLOBAL_FORWARDING.match(heading):
            yield from _forwarding(cli, heading, body)
        elif new or heading not in earlier:
            ports = () if _GLOBAL_HARMLESS.match(heading) else cli.ports
            yield from (all_through(ports, heading, " ".join(line.split())) for line in new)
            if not new:
                yield all_through(ports, "", heading)


def _forwarding(cli: IosCli, heading: str, body: Sequence[str]) -> Iterator[UnjudgedLine]:
    line = all_through(cli.ports, "", "; ".join([heading, *body]))
    if listed := re.match(r"vlan (?:filter \S+ vlan-list|configuration) ([\d,-]+)$", heading):
        yield from (replace(line, only_vlan=vlan) for vlan in parse_vlans(listed[1]))
    else:
        yield line
