"""A restart of the daemon of the emulated Open vSwitch: `hil run examples --lab ovs`."""

import pytest

from hil import Access, Cli, Untagged, broadcast

# One line that ignores a hang-up, so that the daemon comes back even if this test is killed.
RESTART = r"""
    trap '' HUP; pid=$(cat $OVS_RUNDIR/ovs-vswitchd.pid); ovs-appctl exit; \
    while [ -e $OVS_RUNDIR/ovs-vswitchd.$pid.ctl ]; do sleep 0.1; done; \
    ovs-vswitchd --enable-dummy --disable-system --pidfile --detach -vconsole:err
"""
PID = "cat /run/openvswitch/ovs-vswitchd.pid"


@pytest.mark.needs(ports=3, vlans=2)
def test_vlans_outlast_a_restart(bench):
    a, b, other = bench.ports(3)
    red, blue = bench.vlans(2)
    bench.configure(Access(a, red), Access(b, red), Access(other, blue))
    bench.send(a, broadcast()).arrives({b: Untagged()})
    old_pid = bench.show(PID)

    with bench.reconnecting(within=30):
        bench.configure(Cli(RESTART, undo=[]))

    assert bench.show(PID) != old_pid
    bench.send(a, broadcast()).arrives({b: Untagged()})
