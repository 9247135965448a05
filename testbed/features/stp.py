"""Spanning tree: IEEE 802.1D and RSTP."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Literal, get_args

from testbed.conformance.sample import Sample, SampleLab
from testbed.features.vlan import Access
from testbed.platforms.driver import Driver
from testbed.setting import Right, Setting, SwitchName, VlanId, with_item
from testbed.vocabulary import Port

if TYPE_CHECKING:
    from testbed.config import Config

RANK = 4

Mode = Literal["stp", "rstp"]
Role = Literal["root", "designated", "alternate", "backup", "disabled"]
State = Literal["disabled", "blocking", "listening", "learning", "forwarding"]
"""RSTP's discarding counts as blocking."""
Standing = tuple[Role, State]

DISABLED: Standing = ("disabled", "disabled")
BRIDGE_PRIORITIES = range(0, 1 << 16, 4096)
# The shortest that IEEE 802.1D allows with the hello time that RSTP fixes.
HELLO, MAX_AGE, FORWARD_DELAY = 2, 6, 4
_RIGHTS: Mapping[Right, str] = {"isolated": "for STP", "dedicated": "to change its spanning tree"}


@dataclass(frozen=True)
class SpanningTree(Setting):
    """Run 802.1D ("stp") or 802.1w ("rstp") in a VLAN that ports are in.

    The bridge priority is a multiple of 4096, and the lowest wins. The timers are fixed: a hello
    time of 2 s, a maximum age of 6 s and a forward delay of 4 s.
    """

    key = "spanning_tree", "mode"

    vlan: VlanId
    mode: Mode
    _: KW_ONLY
    priority: int = 32768

    def __post_init__(self) -> None:
        if self.mode not in get_args(Mode):
            raise ValueError(f"a spanning tree's mode is stp or rstp, not {self.mode!r}")
        _require_priority(self.priority)

    def check(self, config: "Config") -> None:
        if type(self.vlan) is not int or self.vlan not in config.vlans:
            raise ValueError("spanning tree runs in a VLAN that the case created")

    def rights(self) -> Mapping[Right, str]:
        return _RIGHTS

    def applied_to(self, config: "Config") -> "Config":
        return replace(config, stp=self)

    def sentence(self) -> str:
        return (
            "the switch runs {mode} in VLAN {vlan} with the bridge priority {priority} "
            f"(hello time {HELLO} s, max age {MAX_AGE} s, forward delay {FORWARD_DELAY} s)"
        )


@dataclass(frozen=True)
class BridgePriority(Setting):
    """Give one of several switches a bridge priority of its own."""

    key = "bridge_priority", "priority"

    switch: SwitchName
    priority: int

    def __post_init__(self) -> None:
        _require_priority(self.priority)

    def check(self, config: "Config") -> None:
        if not config.stp or self.switch not in config.switches:
            raise ValueError(f"{self.switch!r} is no switch of this case with a spanning tree")

    def rights(self) -> Mapping[Right, str]:
        return _RIGHTS

    def applied_to(self, config: "Config") -> "Config":
        return replace(config, priorities=with_item(config.priorities, self.switch, self.priority))

    def sentence(self) -> str:
        return "the switch {switch} has the bridge priority {priority}"


@dataclass(frozen=True)
class StpPort(Setting):
    """Put an access port of the tree's VLAN in the tree. A port outside the tree always forwards.

    The cost is 1-65535, and the priority a multiple of 16. `edge` is also known as PortFast, and
    is sure to take effect only when the link next comes up.
    """

    key = "stp_port", "port"

    port: Port
    _: KW_ONLY
    cost: int = 100
    priority: int = 128
    edge: bool = False
    bpdu_guard: bool = False
    root_guard: bool = False

    def __post_init__(self) -> None:
        if type(self.cost) is not int or self.cost not in range(1, 1 << 16):
            raise ValueError(f"a port's cost is 1 to 65535, not {self.cost!r}")
        if type(self.priority) is not int or self.priority not in range(0, 256, 16):
            raise ValueError(f"a port's priority is a multiple of 16, not {self.priority!r}")

    def check(self, config: "Config") -> None:
        if not config.stp or config.ports.get(self.port) != Access(self.port, config.stp.vlan):
            raise ValueError(f"{self.port.name} is no access port in a VLAN with a spanning tree")

    def rights(self) -> Mapping[Right, str]:
        return _RIGHTS

    def applied_to(self, config: "Config") -> "Config":
        return replace(config, stp_ports=with_item(config.stp_ports, self.port, self))

    def sentence(self) -> str:
        return "{port} is in the spanning tree, with the cost {cost} and the priority {priority}"


def _require_priority(priority: int) -> None:
    if type(priority) is not int or priority not in BRIDGE_PRIORITIES:
        raise ValueError(f"a bridge priority is a multiple of 4096, not {priority!r}")


class StpDriver(Driver):
    """Sets up a spanning tree, and reads its ports' roles and states."""

    setting_types = SpanningTree, BridgePriority, StpPort

    @abstractmethod
    def standings(self, tree: SpanningTree) -> Mapping[Port, Standing]:
        """Read each port's role and state. One that is not in the tree is disabled."""

    def port_states(self, tree: SpanningTree) -> Mapping[Port, Standing]:
        """Read each port's role and state. A driver implements it as `standings`."""
        return self.standings(tree)

    def contract_breaches(self, config: "Config", ports: Sequence[Port]) -> Iterator[str]:
        if config.stp and self.standings(config.stp).keys() != set(ports):
            yield "not every port has a role and a state in the tree"


def samples(lab: SampleLab) -> list[Sample]:
    a, b, red, _ = lab
    return [
        Sample("802.1D", [SpanningTree(red, "stp", priority=4096), StpPort(a, priority=64)]),
        Sample("RSTP", [SpanningTree(red, "rstp"), StpPort(a, cost=7), StpPort(b, edge=True)]),
        Sample("BPDU guard", [StpPort(a, bpdu_guard=True)]),
        Sample("root guard", [StpPort(b, root_guard=True)]),
    ]
