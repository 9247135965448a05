"""The relay of IEEE 802.1Q clause 8. Each decision is a method, which a fault can override."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from testbed.mock import frames
from testbed.mock.acl import AclId, Family, Packet, Rule, Tcam, as_ethernet, dissect
from testbed.mock.clock import VirtualClock
from testbed.mock.frames import NULL_VID, Frame
from testbed.mock.mac_table import Entry, MacTable
from testbed.mock.settings import ALL_VLANS, COMMON_TREE, Settings, TreeMode
from testbed.mock.stp import bpdu
from testbed.mock.stp.bpdu import Bpdu, Kind, Vector
from testbed.mock.stp.forest import Forest
from testbed.mock.stp.port import Port, State
from testbed.mock.stp.tree import Tree


@dataclass(frozen=True)
class Policy:
    """The choices on which healthy switches differ."""

    access_accepts_own_tag: bool
    forwards_group_source: bool
    mac_acl_filters_ip: bool
    acl_capacity: int
    mac_capacity: int


class Bridge:
    def __init__(self, name: str, settings: Settings, policy: Policy, clock: VirtualClock) -> None:
        self.name = name
        # Locally administered, and different between switches but not between runs.
        self.address = b"\x02\x00" + zlib.crc32(name.encode()).to_bytes(4)
        self.policy = policy
        self.clock = clock
        # As in a real switch, `show` reads one copy and forwarding another.
        self.settings = settings
        self.hardware = settings
        self.software_macs = MacTable(clock)
        self.hardware_macs = MacTable(clock)
        self.matches: Counter[tuple[AclId, str]] = Counter()
        self._compiled: dict[AclId, Tcam] = {}
        self.short_ageing: dict[int, float] = {}  # for the VLANs whose topology is changing
        self.listeners: list[Callable[[str, bytes], None]] = []
        self.on_change: list[Callable[[], None]] = []
        self.spanning_tree = Forest(self, self.address, settings)
        self.spanning_tree.start(State.FORWARDING)

    def configure(self, settings: Settings) -> None:
        self._age()  # or a longer ageing time would bring addresses back
        old, self.settings = self.settings, settings
        for port, vlans in old.memberships.items():
            if left := vlans - settings.memberships[port]:
                self.software_macs.flush(_learned_on(port, left))
                self.leave(port, left)
        if pinned := settings.static_macs.keys() - old.static_macs.keys():
            for table in (self.software_macs, self.hardware_macs):
                table.flush(lambda entry: (entry.vlan, entry.address) in pinned)
        self.program(settings)
        self.spanning_tree.follow(settings)
        for notify in self.on_change:
            notify()

    def program(self, settings: Settings) -> None:
        self.hardware = settings
        self._compiled.clear()

    def leave(self, port: str, vlans: frozenset[int]) -> None:
        self.hardware_macs.flush(_learned_on(port, vlans))

    def clear_addresses(self, vlan: int | None = None) -> None:
        self.software_macs.flush(lambda entry: vlan in (None, entry.vlan))
        self.clear_hardware(vlan)

    def clear_hardware(self, vlan: int | None) -> None:
        self.hardware_macs.flush(lambda entry: vlan in (None, entry.vlan))

    def listed_addresses(self) -> list[Entry]:
        self._age()
        return self.software_macs.entries()

    def receive(self, port: str, data: bytes) -> None:
        frame = frames.decode(data)
        if not self.has_link(port) or not self.is_valid(frame):
            return
        if (payload := bpdu.payload(frame)) is not None and self.is_valid_bpdu(payload):
            self._take_bpdu(port, bpdu.decode(payload))
        vlan = self.classify(port, frame)
        if not self.admits(port, frame, vlan) or not self._passes_acls(port, frame):
            return
        self._age()
        state = self.port_state(port, vlan)
        if self.learns_in(state) and not frames.is_group(frame.source):
            self._learn(port, vlan, frame.source)
        if state is State.FORWARDING and not self.is_for_bridge(frame):
            self.forward(port, frame, vlan)

    def has_link(self, port: str) -> bool:
        return self.hardware.interfaces[port].is_up

    def is_valid(self, frame: Frame) -> bool:
        if frames.is_group(frame.source) and not self.policy.forwards_group_source:
            return False
        return not frame.is_oversize

    def classify(self, port: str, frame: Frame) -> int:
        return self.hardware.interfaces[port].untagged_vlan if frame.vid == NULL_VID else frame.vid

    def admits(self, port: str, frame: Frame, vlan: int) -> bool:
        """Filter at ingress. This also stops VID 4095, of which no port can be a member."""
        takes_tags = (
            self.hardware.interfaces[port].is_trunking or self.policy.access_accepts_own_tag
        )
        return (takes_tags or frame.vid == NULL_VID) and self.is_member(port, vlan)

    def is_member(self, port: str, vlan: int) -> bool:
        return vlan in self.hardware.memberships[port]

    def permits(self, port: str, packet: Packet) -> bool:
        acl = self.bound_acl(port, packet.family)
        if acl is None or not self.hardware.acls.get(acl):
            return True
        if acl not in self._compiled:
            self._compiled[acl] = Tcam(self.compile(acl))
        if rule := self._compiled[acl].first_match(packet):
            self.count(acl, rule)
            return rule.permits
        return self.permits_unmatched(packet)

    def bound_acl(self, port: str, family: Family) -> AclId | None:
        name = self.hardware.interfaces[port].acls.get(family)
        return AclId(family, name) if name else None

    def compile(self, acl: AclId) -> Sequence[Rule]:
        """The rules to enforce, in order. It is asked at the first frame after a change."""
        return list(self.hardware.acls[acl].values())

    def count(self, acl: AclId, rule: Rule) -> None:
        self.matches[acl, rule.text] += 1

    def permits_unmatched(self, packet: Packet) -> bool:
        # IOS puts `permit icmp any any nd-ns` and `nd-na` before the implicit deny.
        return packet.is_neighbour_discovery

    def acl_capacity(self) -> int:
        return self.policy.acl_capacity

    def mac_capacity(self) -> int:
        return self.policy.mac_capacity

    def ageing_seconds(self) -> float:
        return self.hardware.ageing_seconds

    def may_learn(self, port: str, vlan: int, address: bytes) -> bool:
        return (vlan, address) not in self.hardware.static_macs

    def port_of(self, vlan: int, address: bytes) -> str | None:
        learned = self.hardware_macs.port_of(vlan, address)
        return learned or self.hardware.static_macs.get((vlan, address))

    def is_for_bridge(self, frame: Frame) -> bool:
        return frames.is_reserved(frame.destination)

    def forward(self, ingress: str, frame: Frame, vlan: int) -> None:
        port = self.port_of(vlan, frame.destination)
        if port is None:
            self.flood(ingress, frame, vlan)
        elif port != ingress and self.may_transmit(port, vlan):
            self.transmit(port, frame, vlan)

    def flood(self, ingress: str, frame: Frame, vlan: int) -> None:
        for port in self.hardware.interfaces:
            if port != ingress and self.may_transmit(port, vlan):
                self.transmit(port, frame, vlan)

    def may_transmit(self, port: str, vlan: int) -> bool:
        forwards = self.port_state(port, vlan) is State.FORWARDING
        return forwards and self.is_member(port, vlan)

    def tags(self, port: str, frame: Frame, vlan: int) -> bool:
        interface = self.hardware.interfaces[port]
        return interface.is_trunking and vlan != interface.native_vlan

    def transmit(self, port: str, frame: Frame, vlan: int) -> None:
        if self.has_link(port):
            self._emit(port, frames.encode(frame, vlan if self.tags(port, frame, vlan) else None))

    def port_state(self, port: str, vlan: int) -> State:
        return self.spanning_tree.state(port, vlan)

    def learns_in(self, state: State) -> bool:
        return state in (State.LEARNING, State.FORWARDING)

    def tree_kind(self, kind: type[Tree]) -> type[Tree]:
        return kind

    def is_valid_bpdu(self, data: bytes) -> bool:
        return bpdu.is_well_formed(data)

    def guards_against_bpdus(self, port: str) -> bool:
        return self.settings.interfaces[port].bpdu_guard

    def guards_root(self, port: Port) -> bool:
        return port.config.root_guard

    def rank(self, path: Vector, port_id: int) -> tuple[int, ...]:
        """The port whose path to the root ranks least is the root port."""
        return (*path, port_id)

    def bpdu_lifetime(self, seconds: float) -> float:
        return seconds

    def falls_back(self) -> bool:
        return True

    def hardware_follows_changes(self) -> bool:
        return True

    def send_bpdu(self, port: str, vlan: int, message: Bpdu) -> None:
        if self.has_link(port):
            self._emit(port, bpdu.encode(message, self.spanning_tree.port_address(port)))

    def flush_port(self, port: str, vlan: int) -> None:
        vlans = ALL_VLANS if vlan == COMMON_TREE else frozenset({vlan})
        self._flush_for_change(_learned_on(port, vlans))

    def set_short_ageing(self, vlan: int, seconds: float | None) -> None:
        if seconds != self.short_ageing.get(vlan):
            if vlan in self.short_ageing:
                self._age()  # or addresses that it has aged out would come back
                del self.short_ageing[vlan]
            if seconds is not None:
                self.short_ageing[vlan] = seconds

    def _passes_acls(self, port: str, frame: Frame) -> bool:
        packet = dissect(frame)
        is_seen_twice = self.policy.mac_acl_filters_ip and packet.family is not Family.MAC
        if is_seen_twice and not self.permits(port, as_ethernet(frame)):
            return False
        return self.permits(port, packet)

    def _take_bpdu(self, port: str, message: Bpdu) -> None:
        if message.kind is Kind.RST and self.settings.tree_mode is TreeMode.PVST:
            return
        if self.guards_against_bpdus(port):
            self.configure(self.settings.with_interface(port, err_disabled=True))
        else:
            self.spanning_tree.receive(port, message)

    def _flush_for_change(self, goes: Callable[[Entry], bool]) -> None:
        self.software_macs.flush(goes)
        if self.hardware_follows_changes():
            self.hardware_macs.flush(goes)

    def _emit(self, port: str, data: bytes) -> None:
        for listener in self.listeners:
            listener(port, data)

    def _learn(self, port: str, vlan: int, address: bytes) -> None:
        static = self.settings.static_macs
        if (vlan, address) not in static:
            self.software_macs.learn(vlan, address, port, self.policy.mac_capacity - len(static))
        if self.may_learn(port, vlan, address):
            self.hardware_macs.learn(vlan, address, port, self.mac_capacity() - len(static))

    def _age(self) -> None:
        self.software_macs.expire(self.settings.ageing_seconds)
        self.hardware_macs.expire(self.ageing_seconds())
        if short := self.short_ageing:
            now = self.clock.now()
            self._flush_for_change(lambda e: e.seen + short.get(e.vlan, math.inf) <= now)


def _learned_on(port: str, vlans: frozenset[int]) -> Callable[[Entry], bool]:
    return lambda entry: entry.port == port and entry.vlan in vlans
