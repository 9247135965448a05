"""The configuration lines and the cases that bear on VLANs, for `hil impact`."""

from generators.impact.dependence import kinds_in
from generators.impact.meanings import ON_PORT, Meaning
from hil import DeleteVlan, Trunk
from hil.scenario import Scenario
from hil.scenario.core_steps import Send

VLAN = Meaning("medium", "VLANs or their ports changed", ("vlan",))
ALL_VLANS = Meaning("high", "a setting for all VLANs changed", ("vlan",), reaches_all=True)

CONFIG_LINES = {
    rf"{ON_PORT} > switchport (access vlan|voice vlan|trunk|mode (access|trunk|dynamic)"
    r"|nonegotiate)": VLAN,
    r"vlan [\d,-]+( > (state|shutdown|trunk group)|$)": VLAN,
    r"vtp|vlan (dot1q tag native|internal)|system (vlan|default switchport)"
    r"|switchport default": ALL_VLANS,
}


def is_used_by(case: Scenario) -> bool:
    """Return whether a case needs more than access ports in one VLAN, which every case has."""
    has_tags = any(isinstance(step, Send) and step.tags for step in case.steps)
    return has_tags or len(case.vlans) > 1 or bool(kinds_in(case) & {Trunk, DeleteVlan})
