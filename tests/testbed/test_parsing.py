"""The TextFSM layer under every platform."""

import sys
from concurrent.futures import ThreadPoolExecutor

from testbed.platforms.parsing import parse


def test_threads_that_parse_at_once_each_get_their_own_rows():
    def macs_in(vlan):
        macs = [f"02:00:00:00:{vlan:02x}:{host:02x}" for host in range(200)]
        lines = [" port  VLAN  MAC                Age", *(f"    1  {vlan}  {m}    0" for m in macs)]
        rows = parse("ovs_fdb_show", "fdb/show", "\n".join(lines))
        return [row["mac"] for row in rows] == macs

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(macs_in, range(1, 41)))
    finally:
        sys.setswitchinterval(usual)
