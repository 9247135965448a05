"""What the commands say and leave behind, on a served mock."""

import os
import re
import signal
import subprocess
import time

import pytest
import yaml

from testbed.lab import load_lab
from testbed.mock.served.terminal import Nuisances
from testbed.safety.journal import locked_journal, open_journals
from testbed.serving.server import served
from testbed.session.opening import connect, open_connections
from tests.support import HIL, hil, script
from tests.testbed.safety.world import World, journals

DIES = """
    import os
    def test_dies(bench):
        bench.configure(Access(bench.ports(1)[0], 100))
        os._exit(9)
"""
DESCRIPTIONS = [
    "*Mar  1 00:01:02.123: %LINK-3-UPDOWN: was flapping",
    "%LINK-3-UPDOWN: seen twice",
    "wait for --More-- here",
    "--More--",
]


@pytest.fixture
def lab(tmp_path):
    with served(load_lab("mock"), tmp_path / "served", Nuisances(syslog=True)) as path:
        yield path


def typed(lab, *lines):
    with open_connections(load_lab(str(lab))) as connections:
        return [connections.transports["sw1"].send(line) for line in lines]


def configuration(lab):
    return typed(lab, "show running-config", "show vlan brief")


def test_restore_lists_the_journals_that_it_was_not_pointed_at(hil_here, lab):
    assert hil_here("restore").status == 0
    World().crash()
    for arguments in [], ["--lab", lab]:
        done = hil_here("restore", *arguments)
        assert done.status == 3
        assert "sw1 of the lab bench, at sw1.invalid port 22: the run of " in done.out
        assert str(journals()[0]) in done.out


def test_a_switch_that_has_changed_since_a_kill_waits_for_force(hil_here, lab, tmp_path):
    found = configuration(lab)
    assert hil("run", script(tmp_path, DIES), "--lab", lab, cwd=tmp_path).returncode == 9
    typed(
        lab,
        "configure terminal",
        "interface Gi1/0/1",
        "switchport access vlan 1",
        "shutdown",
        "end",
    )
    changed = configuration(lab)
    for command in "restore", "check":
        done = hil_here(command, "--lab", lab)
        assert done.status == 3
        assert re.search("(?s)no vlan 100.*hil restore --force", done.out + done.err)
    assert configuration(lab) == changed
    assert hil_here("restore", "--force", "--lab", lab).status == 0
    assert (configuration(lab), journals()) == (found, [])


def test_a_kept_labs_journal_is_listed(tmp_path):
    with locked_journal("sw1", load_lab("ovs").switches["sw1"], tmp_path, "ovs") as journal:
        journal.record.holder = "ana"
        journal.save()
    assert list(open_journals()) == [
        f"sw1 of the lab ovs, in {tmp_path}: the run of ana, in {journal.path}"
    ]


def test_a_live_runs_journal_is_not_listed():
    with World().session():
        assert (len(journals()), list(open_journals())) == (1, [])


@pytest.mark.parametrize("command", [["restore"], ["check"], ["conform"], ["hunt", "--count=1"]])
def test_a_command_that_falls_back_to_the_mock_says_so(hil_here, command):
    assert "no --lab was given, so this uses the mock" in hil_here(*command).err
    assert hil_here(*command, "--lab", "mock").err == ""


@pytest.mark.parametrize("command", ["conform", "check", "hunt"])
def test_sigterm_restores_the_switch(lab, tmp_path, command):
    found, deadline = configuration(lab), time.monotonic() + 60
    with subprocess.Popen([HIL, command, "--lab", lab], cwd=tmp_path) as process:
        while not any('"vlan ' in path.read_text() for path in journals()):
            assert time.monotonic() < deadline
            time.sleep(0.005)
        os.kill(process.pid, signal.SIGTERM)
    assert process.returncode not in (0, 1, -signal.SIGTERM)
    assert (configuration(lab), journals()) == (found, [])


def test_descriptions_come_back_as_they_were(lab):
    for number, text in enumerate(DESCRIPTIONS, 1):
        typed(lab, "configure terminal", f"interface Gi1/0/{number}", f"description {text}", "end")
    with connect(load_lab(str(lab))):
        pass
    shown = configuration(lab)[0].splitlines()
    assert [line for line in shown if "description" in line] == [
        f" description {text}" for text in DESCRIPTIONS
    ]


def test_a_lab_file_may_have_fewer_ports_than_the_served_mock(lab, tmp_path):
    content = yaml.safe_load(lab.read_text())
    for port in "Gi1/0/5", "Gi1/0/6":
        del content["switches"]["sw1"]["ports"][port]
    lab.write_text(yaml.safe_dump(content))
    # The mock sends BPDUs on the ports that the lab file leaves out, too.
    done = hil("run", "-k", "rstp_proposal", "--lab", lab, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
