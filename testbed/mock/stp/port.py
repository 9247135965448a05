"""The released path and names of `testbed.mock.features.stp.port`."""

from testbed.mock.features.stp.port import *  # noqa: F403
from testbed.mock.features.stp.port import MockRole, MockState, RecordedBpdu, TreePort

State = MockState
Role = MockRole
Heard = RecordedBpdu
Port = TreePort
