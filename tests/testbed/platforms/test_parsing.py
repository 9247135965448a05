"""The TextFSM layer under every platform."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from testbed.platforms.parsing import Unreadable, parse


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


def test_textfsm_still_shows_its_state_so_that_output_that_is_cut_off_is_refused(tmp_path):
    """The state is a private attribute. The template is outside the package."""
    template = "Value n (\\d+)\n\nStart\n  ^begin -> UntilEnd\n\nUntilEnd\n  ^${n} -> Record\n"
    (tmp_path / "list.textfsm").write_text(f"{template}  ^end -> Start\n")
    assert parse(str(tmp_path / "list"), "show", "begin\n7\nend") == [{"n": "7"}]
    with pytest.raises(Unreadable, match="cut off after '7'"):
        parse(str(tmp_path / "list"), "show", "begin\n7")
