"""A feature in another package joins the mock with no edit to it."""

import json
import os
import subprocess
import sys

import pytest

FEATURE = '''
from dataclasses import dataclass

from testbed.mock.base.pipeline import BaseBridge
from testbed.mock.base.settings import BasePortSettings, BaseSwitchSettings
from testbed.mock.cli import FeatureCli, sets
from testbed.mock.faults import Bridge, fault


@dataclass(frozen=True)
class ToyPort(BasePortSettings):
    protected: bool = False


@dataclass(frozen=True)
class ToySwitch(BaseSwitchSettings):
    motto: str = ""


class ToyBridge(BaseBridge):
    def separates(self, *ports):
        return all(self.hardware.interfaces[port].protected for port in ports)

    def may_forward(self, ingress, egress, frame, vlan):
        allowed = super().may_forward(ingress, egress, frame, vlan)
        return allowed and not self.separates(ingress, egress)


@fault("toy_leaks", "toy", "Send between two protected ports.")
class Leaks(ToyBridge, Bridge):
    """Protected ports reach each other."""

    def separates(self, *ports):
        return False


IOS = FeatureCli(
    "ios",
    global_commands={"motto WORD": lambda session, word: session.change(motto=word)},
    port_commands={"switchport protected": sets(protected=True)},
    config_sections=lambda session: [(5, [f"motto {session.settings.motto}"])],
    switchport_lines=lambda port: ["switchport protected"] if port.protected else [],
    port_fields=lambda settings, port: {
        "Protected": str(settings.interfaces[port].protected).lower()
    },
)
'''
PROGRAM = """
import json
from testbed.mock import MockConsole, MockOptions, MockSwitch, VirtualClock
from testbed.mock.faults import FAULTS

STARTUP = ["motto hello"]
for port in (1, 2):
    STARTUP += [f"interface Gi1/0/{port}", "switchport protected"]

def build(*faults):
    ports = [f"Gi1/0/{port}" for port in (1, 2, 3)]
    return MockSwitch("sw1", ports, MockOptions(startup=STARTUP, faults=faults), VirtualClock())

def flood(switch):
    seen = []
    switch.listen(lambda port, data: seen.append(port[-1]))
    switch.inject("Gi1/0/1", bytes.fromhex("ffffffffffff 020000000001 88b5"))
    return "".join(seen)

console = MockConsole(build())
eos = MockConsole(MockSwitch("sw2", ["Et1"], MockOptions(dialect="eos"), VirtualClock()))
eos.send("configure")
faults = ["", "toy_leaks", "duplicates_floods", "duplicates_floods toy_leaks"]
print(json.dumps({
    "config": console.send("show running-config"),
    "switchport": [console.send(f"show interfaces Gi1/0/{port} switchport") for port in (1, 3)],
    "eos": eos.send("motto hello"),
    "floods": [flood(build(*names.split())) for names in faults],
    "faults": list(FAULTS),
}))
"""


def run_with(feature, folder):
    (folder / "toy").mkdir()
    (folder / "toy" / "__init__.py").touch()
    (folder / "toy" / "mock.py").write_text(feature)
    (info := folder / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[hil.features]\ntoy = toy\n")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    ran = run_with(FEATURE, tmp_path_factory.mktemp("outside"))
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_its_settings_are_shown_in_their_places(seen):
    assert "hostname sw1\n!\nmotto hello\n!\nvtp mode" in seen["config"]
    assert "1/0/2\n switchport protected\n!\ninterface GigabitEthernet1/0/3\n!" in seen["config"]
    assert "\nProtected: true\n" in seen["switchport"][0]
    assert "\nProtected: false\n" in seen["switchport"][1]


def test_another_dialect_rejects_its_commands(seen):
    assert seen["eos"] == "% Invalid input"


def test_it_decides_on_frames_alone_and_with_faults(seen):
    assert seen["floods"] == ["3", "23", "33", "2323"]


def test_its_faults_follow_the_built_in_ones(seen):
    assert (seen["faults"][0], seen["faults"][-1]) == ("vlan_leak", "toy_leaks")


def test_an_unknown_dialect_is_refused(tmp_path):
    ran = run_with(FEATURE.replace('"ios"', '"iso"'), tmp_path)
    assert "a feature of the mock: unknown dialect 'iso'" in ran.stderr
