"""Port isolation on the mock and on real software, also with ports that were found isolated."""

import pytest

from hil import Access, DeleteVlan, Isolated
from testbed.config import Config
from testbed.emulated.lab import missing_packages, start_switch
from testbed.emulated.namespace import PATH, namespace
from testbed.errors import Lacking
from testbed.lab import load_lab
from testbed.platforms.linux import vlan as linux_vlan
from testbed.session.opening import connect
from testbed.vocabulary import Port
from tests.support import HIL, command, hil, missing, mock_lab, need_open_vswitch, script

THEIR_LAB = """\
version: 1
name: theirs
switches:
  edge:
    platform: {}
    host: 127.0.0.1
    port: 2222
    username: tester
    key_file: /run/lab/key
    known_hosts: /run/lab/known_hosts
    options: {{bridge: lab-br}}
    vlans: 100-199
    ports: {{swp1: t1, swp2: t2, swp3: t3}}
"""
SET_AND_SHOW = {
    "ovs": ("ovs-vsctl set port {} protected=true", "ovs-vsctl get port {} protected", "true"),
    "linux": ("bridge link set dev {} isolated on", "bridge -d link show dev {}", "isolated on"),
}
FOUND_ISOLATED = """
    def test_it(bench):
        a, b, c = bench.ports(3)
        (red,) = bench.vlans(1)
        bench.configure(*(Access(port, red) for port in (a, b, c)))
        bench.send(a, broadcast()).arrives({b: Untagged(), c: Untagged()})
        bench.configure(Isolated(a), Isolated(b))
        bench.send(a, broadcast()).arrives({c: Untagged()})
        bench.send(c, broadcast()).arrives({a: Untagged(), b: Untagged()})
        bench.configure(Isolated(a, enabled=False))
        bench.send(b, broadcast()).arrives({a: Untagged(), c: Untagged()})
"""
PROTECTED = [line for n in (1, 3) for line in (f"interface Gi1/0/{n}", "switchport protected")]


def test_the_stock_cases_kill_every_fault(tmp_path):
    done = hil("mutate", "-m", "isolation", "--fault", "isolation", "--min-score=100", cwd=tmp_path)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("lab", ["mock-nxos", "mock-eos"])
def test_a_platform_without_protected_ports_gives_a_reason_to_skip(lab):
    with connect(load_lab(lab)) as session:
        (switch,) = session.switches
        with pytest.raises(Lacking, match="needs a driver for Isolated"):
            switch.require(Isolated(switch.ports[0]))


def test_a_failure_says_which_ports_are_isolated(tmp_path):
    done = hil("run", script(tmp_path, FOUND_ISOLATED), "--fault=isolation_ignored", cwd=tmp_path)
    assert "Gi1/0/2  access 100, isolated  nothing   untagged  <- leak" in done.stdout


def test_ports_found_protected_on_ios_are_tested_and_left_so(tmp_path):
    lab = mock_lab(tmp_path, options={"startup": PROTECTED})
    done = hil("run", script(tmp_path, FOUND_ISOLATED), "--lab", lab, cwd=tmp_path)
    assert done.returncode == 0, done.stdout

    with connect(load_lab(str(lab))) as session:
        (switch,) = session.switches
        a, b, *_ = switch.ports

        def protected():
            shown = (switch.platform.send(f"sh int {p.name} switchport") for p in switch.ports)
            return ["Protected: true" in text for text in shown]

        switch.apply(Config().changed(Access(a, 10), Access(b, 10), Isolated(b)))
        assert protected() == [False, True, True, False]
        switch.restore()
        assert protected() == [True, False, True, False]


@pytest.mark.parametrize("platform", ["ovs", "linux"])
def test_ports_found_isolated_on_real_software_are_tested_and_left_so(tmp_path, platform):
    need_open_vswitch()
    if packages := missing_packages(platform):
        missing(platform, f"apt-get install {' '.join(packages)}")
    (tmp_path / "lab.yaml").write_text(THEIR_LAB.format(platform))
    (isolate, show, word), ports = SET_AND_SHOW[platform], ["swp1", "swp2", "swp3"]
    with namespace() as host:
        for n, port in enumerate(ports, 1):
            host.ip(f"link add t{n} up type veth peer name {port}", f"link set {port} up")
        host.ip("link set lo up")
        start_switch(host, platform, "lab-br", ports)
        host.run(f"{isolate.format('swp1')}; {isolate.format('swp3')}")
        inside = ["env", f"PATH={PATH}", *host.enter("--net", "--mount", f"--wd={tmp_path}")]

        done = command(*inside, HIL, "run", script(tmp_path, FOUND_ISOLATED), "--lab", "lab.yaml")

        assert done.returncode == 0, done.stdout
        shown = [command(*inside, *show.format(port).split()).stdout for port in ports]
        assert [word in text for text in shown] == [True, False, True]


def test_open_vswitch_reads_it_back_and_keeps_a_port_in_no_vlan_protected():
    need_open_vswitch()
    with connect(load_lab("ovs")) as session:
        (switch,) = session.switches
        a, b, *_ = switch.ports
        config = Config().changed(Access(a, 10), Access(b, 11), Isolated(a), Isolated(b))
        switch.apply(config)
        assert switch.unmet() == []
        switch.platform.send(f"ovs-vsctl set port {a.name} protected=false")
        assert "protected=true" in switch.unmet()[0]

        switch.apply(config.changed(DeleteVlan(11), Isolated(b, enabled=False)))
        assert switch.platform.snapshot()[b.name]["protected"] == "true"


def test_a_kernel_without_the_flag_is_a_reason_to_skip(monkeypatch):
    need_open_vswitch()
    monkeypatch.setattr(linux_vlan, "_flags", lambda row: {"learning": "on"})
    with connect(load_lab("linux")) as session:
        (switch,) = session.switches
        port = switch.ports[0]
        with pytest.raises(Lacking, match="needs isolated ports"):
            switch.apply(Config().changed(Access(port, 10), Isolated(port)))


def test_a_setting_with_no_clear_meaning_is_refused():
    port = Port("sw1", "a")
    with pytest.raises(ValueError, match="make a an access port or a trunk before"):
        Config().check(Isolated(port))
    with pytest.raises(TypeError, match="takes one port"):
        Isolated([port, port])
    with pytest.raises(TypeError, match="True or False, not 'no'"):
        Isolated(port, enabled="no")
