"""What Open vSwitch and the Linux bridge say of ports that someone else has changed."""

import re

import pytest

from testbed.config import Access, Ageing, Config
from testbed.errors import Lacking
from testbed.lab import load_lab
from testbed.session.opening import connect
from testbed.stp import SpanningTree
from testbed.transport.clock import attempts
from tests.support import need_open_vswitch


@pytest.fixture(autouse=True)
def _emulation():
    need_open_vswitch()


@pytest.mark.parametrize(
    ("lab", "spoil", "trouble"),
    [
        ("ovs", "ovs-ofctl mod-port br0 p2 down", "it is shut"),
        ("linux", "ip link set p2 down", "it is shut"),
        ("linux", "ip link set p2 nomaster", "it is no port of br0"),
    ],
)
def test_the_command_that_a_trouble_names_mends_it(lab, spoil, trouble):
    with connect(load_lab(lab)) as hardware:
        platform = hardware.switches[0].platform
        platform.send(spoil)
        ((port, said),) = platform.troubles().items()
        assert (port.name, said.partition(":")[0]) == ("p2", trouble)
        platform.send(re.search("`(.*)`", said)[1])
        assert any(not platform.troubles() for _ in attempts(hardware.clock, 5))


def test_a_bridge_found_without_a_forward_delay_gets_that_back():
    with connect(load_lab("linux")) as hardware:
        switch = hardware.switches[0]
        switch.platform.send("ip link set br0 type bridge forward_delay 0")
        switch.begin()  # So that this is how it is found.
        found = switch.platform.stp.snapshot()
        access = (Access(port, 10) for port in switch.ports)
        switch.apply(Config().changed(*access, SpanningTree(10, "stp")))
        switch.restore()
        assert switch.platform.stp.snapshot() == found


def test_open_vswitch_does_not_age_while_others_have_static_addresses():
    with connect(load_lab("ovs")) as hardware:
        switch = hardware.switches[0]
        switch.platform.send("ovs-appctl fdb/add br0 br0 5 02:00:00:00:00:05")
        with pytest.raises(Lacking, match="others' static addresses"):
            switch.apply(Config().changed(Ageing(20)))
