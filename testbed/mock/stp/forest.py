"""The released path and names of `testbed.mock.features.stp.instances`."""

from testbed.mock.features.stp.instances import SpanningTrees

Forest = SpanningTrees
