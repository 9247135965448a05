"""The bench needs no driver for the MAC table, though it makes use of one."""

import pytest

from hil import Access, Untagged, broadcast, unicast
from testbed.errors import BenchError, Lacking
from testbed.platforms.base import Platform


@pytest.fixture(autouse=True)
def no_mac_table(monkeypatch):
    def lacking(platform):
        raise Lacking("needs the MAC table's driver")

    monkeypatch.setattr(Platform, "mac_table", property(lacking))


def test_frames_are_judged_and_only_a_check_of_the_table_skips(judge):
    def test(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        bench.send(a, broadcast()).arrives({b: Untagged()})
        bench.send(b, unicast(a)).arrives({a: Untagged()})
        with pytest.raises(Lacking):
            bench.mac_table.lists(a, 10, a)

    assert judge(test)[0] == "passed"


def test_a_dead_cable_is_named_with_no_claim_about_the_table(judge):
    with pytest.raises(BenchError, match="dead cable on sw1 Gi1/0/3") as raised:
        judge(lambda bench: None, options={"cut": ["Gi1/0/3"]})
    assert "learned" not in str(raised.value)
