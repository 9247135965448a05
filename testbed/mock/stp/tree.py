"""The released path and names of `testbed.mock.features.stp.tree`."""

from testbed.mock.features.stp.tree import MockTree, TreeHost

Host = TreeHost
Tree = MockTree
