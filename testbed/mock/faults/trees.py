"""The released path of `TreeFault`."""

from testbed.mock.features.stp.faults.trees import TreeFault

__all__ = ["TreeFault"]
