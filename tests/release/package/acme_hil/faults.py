"""Faults that use the types in the signatures of `Bridge`."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import replace

from testbed.mock.acl import AclId, Family, Packet, Rule
from testbed.mock.bridge import Policy
from testbed.mock.clock import VirtualClock
from testbed.mock.faults import Bridge, fault
from testbed.mock.faults.trees import TreeFault
from testbed.mock.frames import Frame
from testbed.mock.mac_table import Entry
from testbed.mock.settings import Settings
from testbed.mock.stp.bpdu import Bpdu, Vector
from testbed.mock.stp.port import Port, Role, State
from testbed.mock.stp.rapid import RapidTree
from testbed.mock.stp.tree import Tree


@fault("acme_never_tags", "vlan", hint="Check the tags at a trunk.")
class NeverTags(Bridge):
    """Every frame leaves untagged."""

    def tags(self, port: str, frame: Frame, vlan: int) -> bool:
        return False


@fault("acme_forgets_static", "fdb", "Send to a static address.", source="https://example.com/1")
class ForgetsStatic(Bridge):
    """Static addresses never reach the hardware."""

    def program(self, settings: Settings) -> None:
        super().program(replace(settings, static_macs={}))


@fault("acme_loses_first_rule", "acl", "Probe the first rule of an IPv4 list.")
class LosesFirstRule(Bridge):
    """An IPv4 list loses its first rule."""

    def compile(self, acl: AclId) -> Sequence[Rule]:
        rules = super().compile(acl)
        return rules[1:] if acl.family is Family.IPV4 else rules


@fault("acme_claims_root", "stp", "Offer a better root, and listen on another port.")
class ClaimsRoot(Bridge):
    """Each BPDU names its sender as the root."""

    def send_bpdu(self, port: str, vlan: int, message: Bpdu) -> None:
        own = Vector(message.vector.bridge, 0, *message.vector[2:])
        super().send_bpdu(port, vlan, message._replace(vector=own))


@fault("acme_never_blocks", "stp", "Offer a second path to the root.")
class NeverBlocks(TreeFault):
    """Under RSTP, a port that should be an alternate is designated."""

    class Part(RapidTree):
        def _role(self, port: Port) -> Role:
            role = super()._role(port)
            return Role.DESIGNATED if role is Role.ALTERNATE else role


@fault("acme_harmless", "vlan", "No test can tell.")
class Harmless(TreeFault):
    """It reads the state of the bridge, and changes no decision."""

    def __init__(self, name: str, settings: Settings, policy: Policy, clock: VirtualClock) -> None:
        super().__init__(name, settings, replace(policy), clock)

    def program(self, settings: Settings) -> None:
        for name, port in settings.interfaces.items():
            settings = settings.with_interface(name, acls=port.acls, portfast=port.portfast)
        super().program(settings.with_vlans({}).without_vlans(frozenset()))

    def permits(self, port: str, packet: Packet) -> bool:
        return not self.hardware.interfaces[port].acls or super().permits(port, packet)

    def port_of(self, vlan: int, address: bytes) -> str | None:
        static = self.hardware.static_macs.get((vlan, address))
        return self.hardware_macs.port_of(vlan, address) or static

    def listed_addresses(self) -> list[Entry]:
        return [Entry(*entry) for entry in super().listed_addresses()]

    def port_state(self, port: str, vlan: int) -> State:
        return self.spanning_tree.state(port, vlan)

    def guards_root(self, port: Port) -> bool:
        return port.config.root_guard

    class Part(Tree, ABC):
        def _next_hello(self) -> float:
            return super()._next_hello()
