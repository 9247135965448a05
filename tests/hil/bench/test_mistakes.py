"""A newcomer's mistakes get an answer, and what they would naturally type works."""

from unittest.mock import Mock

import pytest
import yaml
from scapy.layers.inet import IP
from scapy.layers.l2 import ARP, Ether

from hil import Access, Acl, AnyOf, Deny, Link, Rewritten, Trunk, broadcast, ipv4
from hil.scenario.core_steps import Headers
from hil.scenario.settings import spec_of
from testbed.errors import BenchError
from testbed.features.acl import Rule
from testbed.transport import packet_tester
from testbed.vocabulary import Port


@pytest.mark.parametrize("typed", ["telnet", "Telnet", "23", 23])
def test_a_port_may_be_the_name_of_its_service(typed):
    assert Deny(protocol="TCP", source_port=typed) == Deny(protocol="tcp", source_port=23)
    assert ipv4(destination_port=typed) == ipv4(destination_port=23)
    assert Headers(family="ipv4", destination_port=typed).build() == ipv4(destination_port=23)


@pytest.mark.parametrize(
    ("typed", "ports"), [("telnet", 23), ("20-21", (20, 21)), ("[ftp-data, ftp]", (20, 21))]
)
def test_so_may_a_port_in_the_rule_of_a_scenario(typed, ports):
    rule = yaml.safe_load(f"{{action: deny, protocol: tcp, destination_port: {typed}}}")
    assert spec_of(Rule).model_validate(rule).destination_port == ports


def expecting(copy):
    return lambda bench, a: bench.send(a, broadcast(packet=ipv4())).arrives({a: copy})


MISTAKES = [
    (lambda bench, a: ipv4(source_port="telent"), "did you mean 'telnet'"),
    (lambda bench, a: ipv4(dport=23), "known: .*destination_port"),
    (lambda bench, a: Deny(protocol="tcp", source_port=[80, 443]), "a rule of its own"),
    (lambda bench, a: Deny(protocol="tcp", source_port=(21, 20)), "first and last"),
    (lambda bench, a: Acl(a, "ipv4", Deny()), "rules are a list"),
    (lambda bench, a: Acl(a, "ipv4", [Deny(source="any")]), "leave it out"),
    (lambda bench, a: Trunk(a, "10,20"), "VLANs are a list"),
    (lambda bench, a: bench.ports("2"), "`count` is a whole number"),
    (lambda bench, a: bench.configure(Access("Gi1/0/1", 10)), "is a port from bench.ports"),
    (lambda bench, a: bench.configure(Link(a, up="down")), "True or False"),
    (lambda bench, a: bench.mac_table.lists(a, "10", on=None), "`vlan` is a whole number"),
    (lambda bench, a: bench.mac_table.lists("a", 10, on=None), "not a MAC address"),
    (lambda bench, a: bench.send(a, ipv4()), r"broadcast\(packet=ipv4"),
    (lambda bench, a: bench.send(a, IP()), "put Ether"),
    (lambda bench, a: bench.send(a, b"short"), "too few"),
    (lambda bench, a: bench.send(a, Ether() / IP(ttl=(1, 5))), "a range or a list"),
    (lambda bench, a: bench.send(a, broadcast(packet=IP())), "sent whole"),
    (lambda bench, a: bench.capture(a, "arp"), "scapy layer"),
    (lambda bench, a: list(bench.capture(a, ARP)), "still open"),
    (lambda bench, a: AnyOf([a]), r"AnyOf\(\*ports\)"),
    (expecting(Rewritten({"ttl": 63})), "IP.ttl"),
    (expecting(Rewritten({"IP.ttl": 300})), "IP.ttl cannot be 300"),
    (expecting([]), r"Tagged\(vlan\) or Untagged\(\)"),
]


def test_each_mistake_gets_an_answer(judge):
    answered = []

    def test(bench):
        (a,) = bench.ports(1)
        for mistake, answer in MISTAKES:
            with pytest.raises((TypeError, ValueError), match=answer):
                mistake(bench, a)
            answered.append(answer)

    assert judge(test)[0] == "error"  # The frames and the capture were never checked.
    assert len(answered) == len(MISTAKES)


@pytest.mark.parametrize(("first", "advised"), [(1500, ["eth1", "eth2"]), (9000, ["eth2"])])
def test_a_long_frame_needs_room_on_every_interface(monkeypatch, first, advised):
    mtus = {"eth1": first, "eth2": 1500}
    monkeypatch.setattr(packet_tester, "_Interface", lambda _, name: Mock(mtu=lambda: mtus[name]))
    a, b = Port("sw1", "p1"), Port("sw1", "p2")
    tester = packet_tester.PacketTester({a: "eth1", b: "eth2"}, Mock())
    tester.send(a, bytes(12) + b"\x81\0" + bytes(1504))
    with pytest.raises(BenchError) as error:
        tester.send(a, bytes(9014))
    commands = str(error.value).split("\n  ")[1:]
    assert commands == [f"ip link set dev {name} mtu 9000" for name in advised]
