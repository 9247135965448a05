"""The released path and names of `testbed.mock.features.stp.legacy`."""

from testbed.mock.features.stp.legacy import LegacyTree as LegacyTree
