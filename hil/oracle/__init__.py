"""The oracle: pure functions from configuration and history to what a switch may do."""

from hil.oracle.history import (
    UNKNOWN,
    Bridge,
    OpenChoice,
    age_out,
    calm,
    flush,
    hear,
    lose_track,
    reconfigure,
)
from hil.oracle.relay import acl_verdict, flood, forward

__all__ = [
    "UNKNOWN",
    "Bridge",
    "OpenChoice",
    "acl_verdict",
    "age_out",
    "calm",
    "flood",
    "flush",
    "forward",
    "hear",
    "lose_track",
    "reconfigure",
]
