"""`bench.limits`: the capacities that the switch should have."""

from hil.bench.checks import Checks
from hil.features.acl.capacity import acl_limit
from testbed.errors import Lacking


class Limits(Checks):
    """The capacities that the switch should have. The two properties are released members."""

    @property
    def acl_rules(self) -> int:
        """How many rules one ACL holds. Where that is not stated, it is found by trying."""
        return acl_limit(self._case)

    @property
    def mac_entries(self) -> int:
        """How many addresses the MAC table holds."""
        if "mac_entries" not in (limits := self._case.session.profile.limits):
            raise Lacking("needs the size of the MAC table: state mac_entries under `limits:`")
        return limits["mac_entries"]

    def at_least(self, name: str, count: int) -> int:
        """Return `count`, or skip the case if the lab states a smaller limit of this name."""
        if shortfall := self._case.session.profile.shortfall({name: count}):
            raise Lacking(shortfall)
        return count
