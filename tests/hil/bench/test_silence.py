"""Silence counts only on a path that was proved for that kind of frame."""

import pytest

from hil import (
    Access,
    Bpdu,
    SpanningTree,
    StpPort,
    Tagged,
    Trunk,
    Untagged,
    broadcast,
    ipv4,
    ipv6,
    multicast,
    unknown_unicast,
)
from testbed.mock import MockTester
from testbed.mock.bridge import Bridge

KINDS = {
    "tagged": (broadcast(Tagged(10)), lambda data: data[12:14] == b"\x81\0"),
    "double-tagged": (
        broadcast(Tagged(10, inner=Tagged(7))),
        lambda data: data[16:18] == b"\x81\0",
    ),
    "802.1ad-tagged": (broadcast(Tagged(10, tpid=0x88A8)), lambda data: data[12:14] == b"\x88\xa8"),
    "1400-byte": (broadcast(size=1400), lambda data: len(data) > 1000),
    "tagged 1500-byte": (broadcast(Tagged(10), size=1500), lambda data: len(data) > 1514),
    "multicast": (multicast(), lambda data: data[0] == 3),
    "unicast": (unknown_unicast(), lambda data: data[0] % 2 == 0),
    "IPv4": (broadcast(packet=ipv4()), lambda data: data[12:14] == b"\x08\0"),
    "IPv6": (broadcast(packet=ipv6()), lambda data: data[12:14] == b"\x86\xdd"),
}


def stays_in_its_vlan(frame):
    def test(bench):
        a, _, c = bench.ports(3)
        bench.configure(Trunk(a, [10], native=11), Trunk(c, [20]))
        bench.send(a, frame).is_dropped()

    return test


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("way", "port"), [("into", "Gi1/0/1"), ("out of", "Gi1/0/3")])
def test_a_cable_that_loses_one_kind_of_frame_gives_no_pass(judge, lose, kind, way, port):
    frame, is_of_kind = KINDS[kind]
    assert judge(stays_in_its_vlan(frame))[0] == "passed"
    lose(way, lambda name, data: name == port and is_of_kind(data))
    verdict, message, _ = judge(stays_in_its_vlan(frame))
    assert verdict == "error"
    assert f"no {kind} frame passes {way} sw1 {port}\n" in message


def test_a_tagged_leak_is_not_hidden_by_a_bench_that_loses_tags(judge, lose):
    def test(bench):
        a, b, c = bench.ports(3)
        bench.configure(Access(a, 10), Access(b, 10), Trunk(c, [20]))
        bench.send(a, broadcast()).arrives({b: Untagged()})

    assert judge(test, 3, options={"faults": ["vlan_leak"]})[0] == "failed"
    lose("out of", lambda _, data: data[12:14] == b"\x81\0")
    assert judge(test, 3, options={"faults": ["vlan_leak"]})[0] == "error"


def test_a_case_without_tags_needs_no_proof_of_them(judge, lose):
    def test(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        bench.send(a, broadcast()).arrives({b: Untagged()})

    lose("out of", lambda _, data: data[12:14] == b"\x81\0")
    assert judge(test)[0] == "passed"


def test_a_bench_that_loses_bpdus_cannot_show_that_none_is_sent(judge, lose):
    def test(bench):
        (a,) = bench.ports(1)
        bench.configure(Access(a, 10), SpanningTree(10, "stp"), StpPort(a))
        bench.stp.hears(a, Bpdu(root=4096))
        bench.stp.advertises_nothing(a)

    assert judge(test)[0] == "passed"
    lose("out of", lambda _, data: data.startswith(b"\x01\x80\xc2"))
    verdict, message, _ = judge(test)
    assert verdict == "error"
    assert "no BPDU frame passes out of sw1 Gi1/0/1" in message


@pytest.mark.parametrize("mode", ["stp", "rstp"])
def test_a_bpdu_that_never_got_in_is_not_shown_to_be_ignored(judge, lose, mode):
    def test(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10), SpanningTree(10, mode))
        bench.configure(StpPort(a), StpPort(b))
        for port in a, b:
            bench.stp.hears(port, Bpdu(root=4096, flaw="short"))
        bench.stp.reaches({b: ("designated", "forwarding")}, within=8)

    assert judge(test)[0] == "passed"
    lose("into", lambda name, data: name == "Gi1/0/2" and data.startswith(b"\x01\x80\xc2"))
    verdict, message, _ = judge(test)
    assert verdict == "error"
    assert "no BPDU frame passes into sw1 Gi1/0/2\n" in message


@pytest.mark.parametrize("source", [None, "02:00:00:00:00:07"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:14] + bytes(len(data) - 14),
        lambda data: data[:20],
        lambda data: data[:26] + b"\0" + data[27:],
        lambda data: data[:23] + b"\x7f" + data[24:],
    ],
    ids=["zeroed", "cut short", "another frame's number", "no frame's number"],
)
def test_a_leaked_copy_with_a_damaged_payload_fails(judge, monkeypatch, damage, source):
    def test(bench):
        a, b, c = bench.ports(3)
        bench.configure(Access(a, 10), Access(b, 10), Access(c, 20))
        send = MockTester.send

        def leaking(self, port, data):
            send(self, port, data)
            self._capture(c.switch, c.name, damage(data))

        with monkeypatch.context() as patch:
            patch.setattr(MockTester, "send", leaking)
            bench.send(a, broadcast(source=source)).arrives({b: Untagged()})

    verdict, message, _ = judge(test)
    assert verdict == "failed"
    assert "untagged, bytes changed  <- leak" in message


def test_a_strangers_frame_is_no_leak(judge, monkeypatch):
    receive = Bridge.receive

    def test(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))

        def noisy(self, port, data):
            receive(self, port, data)
            receive(self, "Gi1/0/3", data[:6] + bytes.fromhex("020000000009") + bytes(48))

        monkeypatch.setattr(Bridge, "receive", noisy)
        bench.send(a, broadcast()).arrives({b: Untagged()})

    assert judge(test)[0] == "passed"
