"""Released platforms import these from here. They are defined in `testbed.features.stp`."""

from testbed.features.stp import (
    BRIDGE_PRIORITIES,
    DISABLED,
    FORWARD_DELAY,
    HELLO,
    MAX_AGE,
    BridgePriority,
    Mode,
    Role,
    SpanningTree,
    Standing,
    State,
    StpPort,
)

__all__ = [
    "BRIDGE_PRIORITIES",
    "DISABLED",
    "FORWARD_DELAY",
    "HELLO",
    "MAX_AGE",
    "BridgePriority",
    "Mode",
    "Role",
    "SpanningTree",
    "Standing",
    "State",
    "StpPort",
]
