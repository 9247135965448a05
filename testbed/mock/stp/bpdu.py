"""The released path and names of `testbed.mock.features.stp.bpdu`."""

from testbed.mock.features.stp.bpdu import *  # noqa: F403
from testbed.mock.features.stp.bpdu import BpduFlag, BpduTimes, BpduType, MockBpdu

Kind = BpduType
Flag = BpduFlag
Times = BpduTimes
Bpdu = MockBpdu
