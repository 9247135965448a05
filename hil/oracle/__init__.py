"""The oracle: pure functions from configuration and history to what a switch may do."""

from hil.oracle.forwarding import acl_verdict, flood, forward
from hil.oracle.state import (
    UNKNOWN,
    OracleState,
    UnstatedTrait,
    age_out,
    calm,
    flush,
    hear,
    lose_track,
    reconfigure,
)

__all__ = [
    "UNKNOWN",
    "OracleState",
    "UnstatedTrait",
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
