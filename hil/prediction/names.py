"""From a scenario's words to the objects that a test and the oracle work with."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from hil import steps
from hil.frames import DEFAULT_PACKETS, NAMED_ADDRESSES, Address, Frame, Packet
from testbed.acl import Acl, Deny, Permit, RemoveAcl, Rule
from testbed.config import Access, Ageing, Change, DeleteVlan, Link, PortMode, StaticMac, Trunk
from testbed.errors import unknown
from testbed.stp import BridgePriority, SpanningTree, StpPort
from testbed.vocabulary import (
    CUSTOMER_TPID,
    SERVICE_TPID,
    UNTAGGED,
    Port,
    Tagged,
    Tagging,
    as_mac,
    is_mac,
)


@dataclass(frozen=True)
class Names:
    """A name that is not among these raises a `ValueError`."""

    ports: Mapping[str, str]
    """Each with its switch."""
    vlans: Mapping[str, int]

    def port(self, name: str) -> Port:
        if name not in self.ports:
            raise ValueError(unknown("port", name, self.ports))
        return Port(self.ports[name], name)

    @property
    def first_switch(self) -> str:
        return next(iter(self.ports.values()), "")

    def vlan(self, vlan: steps.Vlan) -> int:
        if isinstance(vlan, str) and vlan not in self.vlans:
            raise ValueError(unknown("VLAN", vlan, self.vlans))
        return vlan if isinstance(vlan, int) else self.vlans[vlan]

    def address(self, text: str) -> Address:
        if text not in self.ports and is_mac(mac := as_mac(text)):
            return mac
        if text not in (known := [*NAMED_ADDRESSES, *self.ports]):
            raise ValueError(unknown("address", text, known))
        return NAMED_ADDRESSES.get(text) or self.port(text)

    def mode(self, setting: steps.SetPort) -> PortMode:
        if isinstance(setting, steps.SetAccess):
            return Access(self.port(setting.access), self.vlan(setting.vlan))
        native = None if setting.native is None else self.vlan(setting.native)
        return Trunk(self.port(setting.trunk), map(self.vlan, setting.vlans), native)

    def change(self, setting: steps.Setting) -> Change:
        match setting:
            case steps.SetAccess() | steps.SetTrunk():
                return self.mode(setting)
            case steps.Delete():
                return DeleteVlan(self.vlan(setting.delete_vlan))
            case steps.SetLink():
                return Link(self.port(setting.link), up=setting.up)
            case steps.SetStaticMac():
                port = self.port(setting.port) if setting.port else None
                return StaticMac(as_mac(setting.static_mac), self.vlan(setting.vlan), port)
            case steps.SetAgeing():
                return Ageing(setting.ageing)
            case steps.SetAcl():
                return Acl(self.port(setting.acl), setting.family, map(_rule, setting.rules))
            case steps.UnsetAcl():
                return RemoveAcl(self.port(setting.remove_acl))
            case steps.SetSpanningTree():
                vlan = self.vlan(setting.vlan)
                return SpanningTree(vlan, setting.spanning_tree, priority=setting.priority)
            case steps.SetBridgePriority():
                if setting.switch not in (switches := dict.fromkeys(self.ports.values())):
                    raise ValueError(unknown("switch", setting.switch, filter(None, switches)))
                return BridgePriority(setting.switch, setting.bridge_priority)
            case steps.SetStpPort():
                details = setting.model_dump(exclude={"stp_port"})
                return StpPort(self.port(setting.stp_port), **details)

    def frame(self, step: steps.Send) -> Frame:
        tagging: Tagging = UNTAGGED
        for tag in reversed(step.tags):
            tagging = Tagged(
                self.vlan(tag.vlan),
                priority=tag.priority,
                dei=tag.dei,
                tpid=SERVICE_TPID if tag.service else CUSTOMER_TPID,
                inner=tagging,
            )
        return Frame(
            self.address(step.to),
            tagging,
            source=self.address(step.source) if step.source else None,
            packet=_packet(step.packet) if step.packet else None,
            size=step.size,
        )


def _rule(rule: steps.AclRule) -> Rule:
    kind = Permit if rule.action == "permit" else Deny
    return kind(**rule.model_dump(exclude={"action"}))


def _packet(headers: steps.Headers) -> Packet:
    given = headers.model_dump(exclude={"family"}, exclude_none=True)
    return replace(DEFAULT_PACKETS[headers.family], **given)
