"""What is refused before any command is sent."""

import pytest

from hil import Access, Acl, Ageing, Deny, Link, SpanningTree, StaticMac, Trunk
from testbed.config import Config
from testbed.errors import BenchError, Lacking
from testbed.vocabulary import Port
from tests.testbed.safety.world import Mishap, World

A = Port("sw1", "Gi1/0/1")
MANY_RULES = [Deny(source=f"192.0.2.{host}") for host in range(100)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (Access(Port("sw1", "Gi1/0/9"), 100), "sw1 Gi1/0/9 is not a port in the lab file"),
        (Link(Port("sw1", "Gi1/0/1 - 9"), up=False), "is not a port in the lab file"),
        (Acl(Port("sw1", "Gi1/0/1\nreload"), "mac", [Deny()]), "is not a port in the lab file"),
        (Access(A, 1), "VLAN 1 is in use, reserved or not in the lab file"),
        (Trunk(A, [100], native=20), "VLAN 20 is in use"),
        (StaticMac("02:00:00:00:00:01", 1000, A), "VLAN 1000 is in use"),
        (SpanningTree(20, "rstp"), "VLAN 20 is in use"),
        (SpanningTree(100, "rstp"), "`isolated: true`"),
        (Ageing(20), "`dedicated: true`"),
        (Acl(A, "ipv4", MANY_RULES), "`dedicated: true`"),
    ],
)
def test_a_change_outside_the_lab_file_sends_nothing(change, message):
    world, wire = World(dedicated=False, isolated=False), Mishap()
    with world.session(wire) as runner:
        wire.lines.clear()
        with pytest.raises((BenchError, Lacking), match=message):
            runner.session.switch.apply(Config().changed(change))
        assert all(line.startswith("show ") for line in wire.lines)


@pytest.mark.parametrize("line", ["write memory", "wr", "do copy run start", " Reload in 5"])
def test_no_driver_can_save_or_reload(line):
    with World().session() as runner, pytest.raises(BenchError, match="would outlast the run"):
        runner.session.switch.platform.send(line)


@pytest.mark.parametrize("text", ["100\nreload", "100; reload", "$(reload)"])
def test_text_never_passes_for_a_vlan_or_in_an_acl(text):
    for make in lambda: Access(A, text), lambda: Trunk(A, [text]), lambda: Acl(A, text, [Deny()]):
        with pytest.raises((TypeError, ValueError)):
            make()


def test_a_vtp_server_with_a_domain_is_left_alone():
    world, wire = World(startup=["vtp mode server", "vtp domain campus"]), Mishap()
    with pytest.raises(BenchError, match="throughout the domain campus"):
        world.session(wire).__enter__()
    assert all(line.startswith("show ") for line in wire.lines)
