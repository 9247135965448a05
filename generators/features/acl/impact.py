"""The configuration lines and the cases that bear on ACLs, for `hil impact`."""

from generators.impact.meanings import HARMLESS, ON_PORT, Meaning
from hil.features.acl.steps import FillAcl

ACL = Meaning("medium", "an access list or its binding changed", ("acl",), is_ordered=True)
VLAN_ACL = Meaning(
    "high", "a filter on whole VLANs changed", ("acl",), reaches_all=True, is_ordered=True
)

_LIST = "(ip|ipv6|mac) access-list"
CONFIG_LINES = {
    rf"{_LIST} [^>]+ > (\d+ )?remark|access-list \d+ remark": HARMLESS,
    rf"{ON_PORT} > (ip|ipv6|mac) (port )?(access-group|traffic-filter)": ACL,
    r"vlan (access-map .*|filter)": VLAN_ACL,
    rf"{_LIST}( [^>]+ > (sequence )?(\d+ )?(permit|deny|statistics|counters))?": ACL,
    r"access-list|object-group .*": ACL,
}
STEPS_BY_LIMIT = dict.fromkeys(["acl_rules", "acl_entries", "acl_overhead"], FillAcl)
