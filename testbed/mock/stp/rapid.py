"""The released path and names of `testbed.mock.features.stp.rapid`."""

from testbed.mock.features.stp.rapid import RapidTree as RapidTree
