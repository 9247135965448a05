"""The configuration lines and the cases that bear on spanning tree, for `hil impact`."""

from generators.impact.dependence import kinds_in
from generators.impact.meanings import ON_PORT, Meaning
from hil import SpanningTree
from hil.features.stp.steps import Hear
from hil.scenario import Scenario
from hil.scenario.core_steps import Send

STP = Meaning("high", "spanning tree changed, where a mistake makes a loop", ("stp",))
ALL_TREES = Meaning("high", "spanning tree changed for every port", ("stp",), reaches_all=True)

CONFIG_LINES = {
    rf"{ON_PORT} > spanning-tree(?! mode|.* default)": STP,
    r"spanning-tree ((vlan(-id)?|mst) [\d,-]+ )?(priority|root|hello-time|forward-time|max-age)"
    r"|spanning-tree pathcost": STP,
    r"spanning-tree .*": ALL_TREES,
}


def is_used_by(case: Scenario) -> bool:
    """Return whether a case runs a tree, or sends to an address of the bridge protocols."""
    return bool(kinds_in(case) & {SpanningTree, Hear}) or any(
        isinstance(step, Send) and step.to.lower().startswith("01:80:c2") for step in case.steps
    )
