"""Released platforms import these from here. They are defined in `testbed.features.acl`."""

from testbed.features.acl import Acl, Deny, Family, Permit, Ports, RemoveAcl, Rule, span

__all__ = ["Acl", "Deny", "Family", "Permit", "Ports", "RemoveAcl", "Rule", "span"]
