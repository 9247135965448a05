"""The bridge that faults derive from, as release 0.1.0 published it."""

from testbed.mock.base.pipeline import Policy
from testbed.mock.features.acl.pipeline import AclBridge
from testbed.mock.features.fdb.pipeline import FdbBridge
from testbed.mock.features.stp.pipeline import StpBridge
from testbed.mock.features.vlan.pipeline import VlanBridge

__all__ = ["Bridge", "MockBridge", "Policy"]


class MockBridge(StpBridge, AclBridge, FdbBridge, VlanBridge):
    """A bridge with the four released features. A fault overrides one of its decisions.

    Any other feature is found and mixed in by `testbed.mock.features`.
    """


Bridge = MockBridge
