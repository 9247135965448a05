"""Several switches: matching a case onto the lab, proving links, and keeping loops in check."""

import re
from itertools import chain

import pytest
import yaml

from hil import Access, BridgePriority, SpanningTree, StpPort, Untagged, broadcast
from hil.bench.bench import Bench
from hil.bench.case import Case
from hil.bench.needs import match_network
from hil.bench.probe import Failure
from hil.bench.session import BenchSession
from testbed.errors import BenchError, InputError, Lacking
from testbed.lab import built_in_labs, load_lab
from testbed.session.opening import connect
from tests.support import cases, hil, need_open_vswitch

RING = ["a ne nw", "b en ew", "c wn we"], ["ne en", "ew we", "wn nw"]


def ring_lab(folder, links=None, **options):
    """Write the mock ring, with other links, or with options for the switches named."""
    lab = yaml.safe_load(built_in_labs()["mock-ring"].read_text())
    lab["links"] = lab["links"] if links is None else links
    for name, chosen in options.items():
        lab["switches"][name]["options"] = chosen
    (folder / "lab.yaml").write_text(yaml.safe_dump(lab, sort_keys=False))
    return str(folder / "lab.yaml")


def close_ring(session, stp=True):
    bench = Bench(Case(session, "ring", None, lambda _: None))
    ports = bench.network(*RING[0], links=RING[1])
    a, ne, nw, b, en, ew, c, wn, we = ports
    (red,) = bench.vlans(1)
    tree = [SpanningTree(red, "rstp"), BridgePriority(a.switch, 0), BridgePriority(b.switch, 4096)]
    tree += map(StpPort, [ne, nw, en, ew, wn, we])
    bench.configure(*(Access(port, red) for port in ports), *tree * stp)
    bench.stp.reaches({we: ("alternate", "blocking"), wn: ("root", "forwarding")}, within=4)
    return bench, a, b, c


def links_up(session):
    shown = {
        p: up for s in session.switches.values() for p, up in s.platform.links.enabled().items()
    }
    return [cable for cable in session.lab.cables if all(shown[end] for end in cable)]


def test_a_case_finds_its_shape_wherever_the_lab_has_it():
    ports = match_network(load_lab("mock-ring"), ["x xy", "a b c yx"], ["xy yx"])
    assert list(map(str, ports)) == [
        *("sw2 Gi1/0/1", "sw2 Gi1/0/6"),
        *("sw1 Gi1/0/1", "sw1 Gi1/0/2", "sw1 Gi1/0/3", "sw1 Gi1/0/5"),
    ]


@pytest.mark.parametrize(
    ("links", "shape", "reason"),
    [
        ([["sw1:Gi1/0/5", "sw2:Gi1/0/5"]], RING, "needs 3 linked switches; the lab has 2"),
        (
            [["sw1:Gi1/0/5", "sw2:Gi1/0/5"], ["sw2:Gi1/0/6", "sw3:Gi1/0/6"]],
            RING,
            "needs one more link between sw3 and sw1",
        ),
        (None, (["a b c x", "d e f y"], ["x y"]), "needs one more tester port on sw2"),
    ],
)
def test_a_mismatch_says_what_is_missing(tmp_path, links, shape, reason):
    with pytest.raises(Lacking, match=f"^{reason}$"):
        match_network(load_lab(ring_lab(tmp_path, links)), *shape)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (["sw1:Gi1/0/1", "sw2:Gi1/0/5"], "sw1 Gi1/0/1 already has a cable"),
        (["sw1:Gi1/0/5", "sw1:Gi1/0/6"], "two different switches"),
        (["sw1:Gi1/0/5; reload", "sw2:Gi1/0/5"], "is not a name"),
    ],
)
def test_a_wrong_link_is_named(tmp_path, link, message):
    with pytest.raises(InputError, match=rf"lab.yaml:\d+: links\[0\]: .*{message}"):
        load_lab(ring_lab(tmp_path, [link]))


def test_a_dead_link_is_an_error(tmp_path):
    lab = ring_lab(tmp_path, sw3={"cut": ["Gi1/0/6"]})
    done = hil("run", "--lab", lab, "-k", "no_loop", cwd=tmp_path)
    assert done.returncode == 3
    assert "dead cable on sw2 Gi1/0/5, sw3 Gi1/0/6" in done.stdout


@pytest.mark.parametrize(
    ("fault", "case", "message"),
    [
        ("stp_blocked_port_forwards", "no_loop_ring_stp", r"20 x untagged +<- duplicate"),
        ("stp_no_flush_on_change", "fail_over_ring_rstp_unicast", "does not flow again within 4 s"),
        ("vlan_leak", "across_pair_trunk", r"sw2 Gi1/0/2 +access 101 +nothing +untagged +<- leak"),
    ],
)
def test_a_faulty_switch_fails_the_network(tmp_path, fault, case, message):
    faulty = {"faults": [fault]}
    lab = ring_lab(tmp_path, sw2=faulty, sw3=faulty)
    assert hil("run", "--lab", lab, "-k", case, cwd=tmp_path).returncode == 1
    assert re.search(message, cases(tmp_path)[f"test_{case}"]["message"])


def test_no_loop_is_closed_without_a_tree():
    lab = load_lab("mock-ring")
    with connect(lab) as hardware:
        session = BenchSession(hardware, lab)
        session.prove_cables()
        with pytest.raises(ValueError, match="the links close a loop, and Gi1/0/5 is not in its"):
            close_ring(session, stp=False)
        assert links_up(session) == []


def test_a_loop_is_broken_when_its_time_is_up():
    lab = load_lab("mock-ring")
    with connect(lab) as hardware:
        session = BenchSession(hardware, lab)
        close_ring(session)
        assert len(links_up(session)) == 3
        with pytest.raises(BenchError, match="kept a loop closed for 180 s"):
            session.data_plane.sleep(200)
        assert links_up(session) == []


def test_a_real_storm_is_ended_and_fails_the_case():
    need_open_vswitch()
    lab = load_lab("ovs-ring")
    with connect(lab) as hardware:
        session = BenchSession(hardware, lab)
        session.prove_cables()
        bench, a, b, c = close_ring(session)
        for switch in session.switches.values():
            switch.platform.send("ovs-ofctl add-flow br0 dl_dst=ff:ff:ff:ff:ff:ff,actions=all")
            switch.platform.send("ovs-vsctl set bridge br0 rstp_enable=false")
        with pytest.raises(Failure, match="duplicate"):  # noqa: PT012
            bench.send(a, broadcast()).arrives({b: Untagged(), c: Untagged()})
            bench.configure()
        session.data_plane.sleep(
            2
        )  # The first duplicate fails the case; the twentieth ends the storm.
        assert links_up(session) == []


def test_a_link_comes_up_again_only_between_restored_switches():
    def configuration(switch):
        lines = switch.platform.send("show running-config").splitlines()
        return [line for line in lines if "shutdown" not in line and "bytes" not in line]

    def checked(send):
        def check(line):
            reply = send(line)
            if line == "end":
                for end in chain(*links_up(session)) if has_been_cut() else []:
                    assert configuration(session.switches[end.switch]) == found[end.switch]
                    witnessed.append(end)
            return reply

        return check

    def has_been_cut():
        counts.append(len(links_up(session)))
        return 0 in counts

    lab, counts, witnessed = load_lab("mock-ring"), [], []
    with connect(lab) as hardware:
        session = BenchSession(hardware, lab)
        found = {name: configuration(switch) for name, switch in session.switches.items()}
        close_ring(session)
        for switch in session.switches.values():
            console = switch.platform.transport.transport
            console.send = checked(console.send)
        hardware.restore()
        assert witnessed
        assert len(links_up(session)) == 3
        assert {name: configuration(switch) for name, switch in session.switches.items()} == found
