"""Recipes for a ring of switches. A link's end is named by its switch, and then the far one."""

from generators.derive.outlines import Outline
from generators.recipes.parts import Steps, one_lan, set_link
from hil import BridgePriority, SpanningTree, StpPort
from hil.features.stp.steps import Recover, Settle, StartStream
from hil.scenario.core_steps import Send
from hil.scenario.settings import spec

RING_LINKS = ("ne", "en", "ew", "we", "wn", "nw")
WHOLE_RING = {"en": "root", "wn": "root", "ew": "designated", "we": "alternate"}


def ring(outline: Outline) -> Steps:
    """A broadcast from each switch reaches the other two, once."""
    yield from _whole_ring(outline)
    for port in "abc":
        yield Send(send=port, reaches=[other for other in "abc" if other != port])
    yield Send(send="c", to="b", reaches=["b"])


def fail_over(outline: Outline) -> Steps:
    """The way from west to east is through the root, until its link to the east fails."""
    yield from _whole_ring(outline)
    for up, roles in (False, {"ew": "root", "we": "designated"}), (True, WHOLE_RING):
        yield Send(send="b", note="The host speaks once, and is silent from then on.")
        yield StartStream(stream="c", to="b", unicast=outline.values["traffic"])
        yield set_link("ne", up=up)
        yield Settle(settle="forwarding", roles=roles)
        yield Recover(recover="stream")


def _whole_ring(outline: Outline) -> Steps:
    yield one_lan(
        spec(SpanningTree, "red", outline.values["mode"]),
        spec(BridgePriority, "north", 4096),
        spec(BridgePriority, "east", 8192),
        *(spec(StpPort, port) for port in RING_LINKS),
        ports=["a", "b", "c", *RING_LINKS],
    )
    yield Settle(settle="forwarding", roles=WHOLE_RING)
