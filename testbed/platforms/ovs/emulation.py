"""What an emulated Open vSwitch offers beyond a real one's commands: limits, and its clock."""

import json
import socket
from collections.abc import Iterable, Mapping
from pathlib import Path

from testbed.errors import BenchError
from testbed.platforms.base import Emulation
from testbed.transport.clock import RealClock

REPLY_SECONDS = 30


class SkippingClock(RealClock):
    """Real time, so that frames get their real deadlines, plus all that the switches skipped."""

    def __init__(self, roots: Iterable[Path]) -> None:
        self._skipped = 0.0
        self._folders = [root / "run/openvswitch" for root in roots]

    def now(self) -> float:
        return super().now() + self._skipped

    def skip(self, seconds: float) -> None:
        if milliseconds := int(seconds * 1000):
            for folder in self._folders:  # A test may have restarted the daemon.
                for control in folder.glob("ovs-vswitchd.*.ctl"):
                    _warp(control, milliseconds)
            self._skipped += milliseconds / 1000


def _warp(control: Path, milliseconds: int) -> None:
    """Requests on one connection would be served in a row, with no tick of RSTP between them."""
    request = {"id": 0, "method": "time/warp", "params": [str(milliseconds)]}
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(REPLY_SECONDS)
            connection.connect(str(control))
            connection.sendall(json.dumps(request).encode())
            reply = connection.recv(4096)
    except OSError as error:
        raise BenchError(f"Open vSwitch does not answer: {error}") from None
    if b"warped" not in reply:
        raise BenchError(f"Open vSwitch did not skip time: {reply!r}")


def _limits_script(limits: Mapping[str, int]) -> str:
    """Return a script that gives the bridge `$1` real limits of the stated sizes."""
    script = "ovs-vsctl"
    if "mac_entries" in limits:
        script += f' -- set bridge "$1" other_config:mac-table-size={limits["mac_entries"]}'
    if "acl_entries" in limits:
        script += (
            f" -- --id=@table create flow_table flow_limit={limits['acl_entries']}"
            ' overflow_policy=refuse -- set bridge "$1" flow_tables:0=@table'
        )
    return f"{script} -- show"


EMULATION = Emulation(
    script=Path(__file__).with_name("start.sh"),
    packages={"ovs-vswitchd": "openvswitch-switch"},
    limits_script=_limits_script,
    skipping_clock=SkippingClock,
)
