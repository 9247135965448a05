"""What the recipes for spanning tree share. Port `c` takes no part, and always forwards."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from generators.recipes.parts import Steps, one_lan
from hil import SpanningTree, StpPort
from hil.features.fdb.steps import LookUp
from hil.features.stp.steps import Hear, Listen
from hil.scenario.core_steps import Configure, Send
from hil.scenario.settings import spec


def one_tree(mode: str, ports: Mapping[str, Mapping[str, Any]]) -> Configure:
    """Start a tree in red. Each port comes with the fields of its `StpPort`."""
    members = [spec(StpPort, port, **fields) for port, fields in ports.items()]
    return one_lan(spec(SpanningTree, "red", mode), *members, ports=[*ports, "c"])


class TreeProbes:
    """Makes the steps that check the ports' roles by frames and by BPDUs."""

    def __init__(self, mode: str) -> None:
        self._mode = mode
        self._new_hosts = (f"02:68:69:6c:05:{number:02x}" for number in count(1))
        self.neighbours: dict[str, Hear] = {}
        """By port, the latest step that says what its neighbour sends. The recipe keeps it."""

    def frames(self, roles: Mapping[str, str]) -> Steps:
        """Check what each port forwards and learns from a new host, and what it is sent."""
        for port in (port for port, role in roles.items() if role != "disabled"):
            yield Send(send=port, source=(host := next(self._new_hosts)))
            yield LookUp(look_up=host, vlan="red")
        yield Send(send="c")

    def bpdus(self, roles: Mapping[str, str], *, is_guarded: bool = False) -> Steps:
        """Listen on each port whose BPDUs are certain. Those of one that a guard holds are not."""
        for port, role in roles.items():
            is_certain = not is_guarded if role == "designated" else self._mode == "stp"
            if is_certain or self._hears_proposal(port):
                yield Listen(listen=port)

    def _hears_proposal(self, port: str) -> bool:
        bpdu = self.neighbours[port].bpdu if port in self.neighbours else None
        return bpdu is not None and bpdu.arguments()["purpose"] == "proposal"
