"""The released path and names of `testbed.mock.features.acl.matching`."""

from testbed.mock.features.acl.matching import *  # noqa: F403
from testbed.mock.features.acl.matching import MockFamily, MockPacket, MockRule

Family = MockFamily
Rule = MockRule
Packet = MockPacket
