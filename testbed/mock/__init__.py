"""A switch in software: frame bytes, a vendor's command line and a virtual clock.

`features` has one folder for each feature, and `base` the classes that they derive from.
`cli` and `dialects` are the command line, and `served` offers it over SSH.
"""

from testbed.mock.clock import VirtualClock
from testbed.mock.options import MockOptions
from testbed.mock.switch import MockConsole, MockSwitch
from testbed.mock.tester import MockTester

__all__ = ["MockConsole", "MockOptions", "MockSwitch", "MockTester", "VirtualClock"]
