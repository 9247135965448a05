"""What a switch has been told, and the VLAN membership that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any

from testbed.mock.acl import AclId, Family, Rule
from testbed.vocabulary import DEFAULT_VLAN, VLAN_IDS

DEFAULT_AGEING_SECONDS = 300
DEFAULT_PORT_PRIORITY = 128
ALL_VLANS = frozenset(VLAN_IDS)
COMMON_TREE = 0  # stands where a VLAN would, for the one tree of them all
_LAST_VTP_VLAN = 1005


class Mode(StrEnum):
    ACCESS = "access"
    TRUNK = "trunk"
    AUTO = "dynamic auto"
    DESIRABLE = "dynamic desirable"

    @property
    def is_dynamic(self) -> bool:
        return self in (Mode.AUTO, Mode.DESIRABLE)


class Portfast(Enum):
    OFF = auto()
    UNLESS_TRUNK = auto()
    ALWAYS = auto()


class TreeMode(StrEnum):
    PVST = "pvst"
    RAPID = "rapid-pvst"
    MST = "mstp"  # with every VLAN in instance 0, and a region of its own: so RSTP, to others
    RSTP = "rstp"
    NONE = "none"


class Vtp(StrEnum):
    SERVER = "server"
    CLIENT = "client"
    TRANSPARENT = "transparent"
    OFF = "off"


@dataclass(frozen=True)
class TreeSettings:
    priority: int = 32768
    hello_time: int = 2
    forward_time: int = 15
    max_age: int = 20


@dataclass(frozen=True)
class Interface:
    plugged_in: bool = True
    err_disabled: bool = False
    description: str = ""
    shutdown: bool = False
    routed: bool = False
    mode: Mode = Mode.ACCESS
    access_vlan: int = DEFAULT_VLAN
    native_vlan: int = DEFAULT_VLAN
    allowed_vlans: frozenset[int] = ALL_VLANS
    nonegotiate: bool = False
    portfast: Portfast = Portfast.OFF
    auto_edge: bool = False
    path_cost: int | None = None  # None leaves it to the speed
    port_priority: int = DEFAULT_PORT_PRIORITY
    bpdu_guard: bool = False
    root_guard: bool = False
    acls: Mapping[Family, str] = field(default_factory=dict)

    @property
    def is_up(self) -> bool:
        return self.plugged_in and not self.shutdown and not self.err_disabled

    @cached_property
    def is_trunking(self) -> bool:
        # No neighbour speaks DTP, so a dynamic port always settles on access.
        return self.is_up and self.mode is Mode.TRUNK

    @property
    def is_edge(self) -> bool:
        if self.is_trunking:
            return self.portfast is Portfast.ALWAYS
        return self.portfast is not Portfast.OFF

    @property
    def untagged_vlan(self) -> int:
        return self.native_vlan if self.is_trunking else self.access_vlan

    @property
    def allows_all(self) -> bool:
        return len(self.allowed_vlans) == len(ALL_VLANS)

    @cached_property
    def wanted_vlans(self) -> frozenset[int]:
        if self.routed or not self.is_up:
            return frozenset()
        return self.allowed_vlans if self.is_trunking else frozenset({self.access_vlan})


@dataclass(frozen=True)
class Settings:
    interfaces: Mapping[str, Interface]
    vlan_names: Mapping[int, str] = field(default_factory={DEFAULT_VLAN: "default"}.copy)
    dormant_vlans: frozenset[int] = frozenset()  # they exist, and carry nothing
    acls: Mapping[AclId, Mapping[str, Rule]] = field(default_factory=dict)  # in order, by text
    counted: frozenset[AclId] = frozenset()  # for the dialects that count only on request
    static_macs: Mapping[tuple[int, bytes], str] = field(default_factory=dict)
    ageing_seconds: int = DEFAULT_AGEING_SECONDS
    tree_mode: TreeMode = TreeMode.PVST
    trees: Mapping[int, TreeSettings] = field(default_factory=dict)  # by VLAN, existing or not
    timers: TreeSettings | None = None  # where they are one for all trees
    long_costs: bool = False
    hostname: str = ""
    vtp_mode: Vtp = Vtp.TRANSPARENT
    vtp_domain: str = ""
    archive_path: str = ""

    @property
    def rule_count(self) -> int:
        return sum(map(len, self.acls.values()))

    @property
    def bound_rule_count(self) -> int:
        bound = {AclId(*pair) for port in self.interfaces.values() for pair in port.acls.items()}
        return sum(len(self.acls.get(acl, ())) for acl in bound)

    @cached_property
    def active_vlans(self) -> frozenset[int]:
        return frozenset(self.vlan_names.keys() - self.dormant_vlans)

    @cached_property
    def memberships(self) -> Mapping[str, frozenset[int]]:
        """The VLANs that each port carries."""
        return {
            port: interface.wanted_vlans & self.active_vlans
            for port, interface in self.interfaces.items()
        }

    @cached_property
    def tree_memberships(self) -> Mapping[str, frozenset[int]]:
        """The trees that each port is in."""
        if self.tree_mode in (TreeMode.PVST, TreeMode.RAPID):
            return self.memberships
        trees = frozenset(() if self.tree_mode is TreeMode.NONE else {COMMON_TREE})
        return {port: vlans and trees for port, vlans in self.memberships.items()}

    def tree_of(self, vlan: int) -> int:
        return vlan if self.tree_mode in (TreeMode.PVST, TreeMode.RAPID) else COMMON_TREE

    def tree(self, vlan: int) -> TreeSettings:
        own = self.trees.get(vlan) or TreeSettings()
        return replace(self.timers, priority=own.priority) if self.timers else own

    def vtp_keeps(self, vlan: int) -> bool:
        """Whether a VLAN is stored apart from the running configuration."""
        return self.vtp_mode in (Vtp.SERVER, Vtp.CLIENT) and vlan <= _LAST_VTP_VLAN

    def with_interface(self, port: str, **changes: Any) -> "Settings":
        changed = replace(self.interfaces[port], **changes)
        return replace(self, interfaces={**self.interfaces, port: changed})

    def with_acl(self, acl: AclId, rules: Mapping[str, Rule]) -> "Settings":
        return replace(self, acls={**self.acls, acl: rules})

    def with_vlans(self, names: Mapping[int, str]) -> "Settings":
        return replace(self, vlan_names={**self.vlan_names, **names})

    def without_vlans(self, vlans: frozenset[int]) -> "Settings":
        kept = {vlan: name for vlan, name in self.vlan_names.items() if vlan not in vlans}
        return replace(self, vlan_names=kept)


def default_vlan_name(vlan: int) -> str:
    return f"VLAN{vlan:04}"
