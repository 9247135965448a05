"""Sorts a bridge's columns and flows into those that are judged and those that are not."""

import re
from collections.abc import Iterator
from dataclasses import replace

from testbed.config import PortMode, Trunk
from testbed.platforms.as_found import (
    NO_TAG,
    FoundPorts,
    UnjudgedLine,
    all_through,
    config_of,
    isolating,
)
from testbed.platforms.base import Configuration
from testbed.platforms.ovs.vlan import OvsVlans
from testbed.vocabulary import VLAN_IDS, Port

_NORMAL = re.compile(r"(?:cookie=\w+, )?(?:reset_counts )?(?:priority=\d+ )?actions=NORMAL")
_IP = re.compile(r"[ ,](?:ip|ipv6|tcp6?|udp6?|icmp6?|sctp6?)[ ,]")
# Columns that say nothing of where a frame goes, that are at their defaults, or that are judged.
_ORDINARY = re.compile(
    r"(?:interface )?(?:\w+=(?:false|0)|(?:external_ids|flow_tables):.*"
    r"|(?:tag|trunks|ofport|ofport_request|mac"
    r"|mtu_request|admin_state|datapath_type|fail_mode|protocols|r?stp_enable|netflow|sflow|ipfix"
    r"|mcast_snooping_enable|type)=.*|vlan_mode=(?:access|trunk|native-untagged)"
    r"|other_config:(?:r?stp-|hwaddr|mac-|datapath-id|dp-desc|disable-in-band|mcast-).*)"
)
_STATIC_ADDRESS = re.compile(r"static address .*?((?:\w\w:){5}\w\w)")


def read(platform: OvsVlans, now: Configuration) -> FoundPorts:
    state, ports = platform.observe(frozenset()), platform.ports
    modes: list[PortMode] = []
    unjudged = list(_flows(platform))
    bridge = f"bridge {platform.options.bridge}"
    unjudged += [all_through(ports, bridge, x) for x in now[bridge] if not _ORDINARY.fullmatch(x)]
    for port in ports:
        lines, mode = now[f"interface {port.name}"], state.config.ports.get(port)
        unjudged += [_of_port(port, line) for line in lines if not _ORDINARY.fullmatch(line)]
        # An empty `trunks` means every VLAN, and also frames that are in none.
        lists_none = not any(line.startswith("trunks=") for line in lines)
        if mode is None:
            unjudged.append(all_through([port], port.name, "its mode is neither access nor trunk"))
        elif isinstance(mode, Trunk) and (lists_none or NO_TAG in mode.vlans):
            if mode.native is None:
                mode = Trunk(port, mode.vlans, native=NO_TAG)
            else:
                line = all_through([port], port.name, "it also sends frames that are in no VLAN")
                unjudged.append(replace(line, only_vlan=NO_TAG))
        modes += [mode] if mode else []
    config = config_of(modes)
    config = replace(config, vlans=config.vlans & {NO_TAG, *VLAN_IDS})
    return FoundPorts(config, state.waiting, unjudged, configuration=now)


def _of_port(port: Port, line: str) -> UnjudgedLine:
    if line == "protected=true":
        return isolating(port, line)
    if static := _STATIC_ADDRESS.match(line):
        return UnjudgedLine(port.name, line, address=static[1])
    return all_through([port], port.name, line)


def _flows(platform: OvsVlans) -> Iterator[UnjudgedLine]:
    flows = platform.tools.flows()  # The configuration leaves out those with a timeout.
    if not any(map(_NORMAL.fullmatch, flows)):
        yield all_through(platform.ports, "flows", "there is none with only `actions=NORMAL`")
    for flow in (one for one in flows if not _NORMAL.fullmatch(one)):
        entry = re.search(r"\bin_port=(\d+)", flow)
        numbers = platform.tools.numbers.items()
        into = frozenset(port for port, n in numbers if not entry or n == int(entry[1]))
        only_drops = flow.endswith(("actions=drop", "actions=NORMAL"))
        is_ip = bool(_IP.search(" " + flow.partition("actions=")[0]))
        yield UnjudgedLine("flows", flow, into, only_drops=only_drops, only_ip=is_ip)
