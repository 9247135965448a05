"""A feature in another package brings a driver for a built-in platform."""

import os
import subprocess
import sys

import pytest

SETTINGS = """
from dataclasses import dataclass

from testbed.conformance.sample import Sample
from testbed.setting import Setting
from testbed.vocabulary import Port


@dataclass(frozen=True)
class Cost(Setting):
    key = "cost", "port"

    port: Port
    cost: int

    def sentence(self):
        return "{port} costs {cost}"


def samples(lab):
    return [Sample("a cost", [Cost(lab.b, 7)]), Sample("another cost", [Cost(lab.b, 8)])]
"""
DRIVERS = """
from testbed.platforms.ios_family.cli import IosDriver, configuring
from testbed.platforms.PLATFORM

from toy.settings import Cost

COST = "spanning-tree cost"


class Costs(IosDriver):
    platforms = (Driven,)
    setting_types = (Cost,)

    def snapshot(self):
        return {
            port.name: {"line": line for line in self._cli.running(port) if COST in line}
            for port in self._cli.ports
        }

    def settings(self, config):
        return {one.port.name: {"line": f"{COST} {one.cost}"} for one in config.settings_of(Cost)}

    def render(self, old, new):
        changed = [port for port in new if new[port] != old[port]]
        edits = [(f"interface {port}", new[port].get("line", f"no {COST}")) for port in changed]
        return configuring([line for edit in edits for line in edit])
"""


@pytest.mark.parametrize(
    ("platform", "lab", "line"),
    [
        ("mock import Mock", "mock", "passed    another cost\n"),
        ("arista_eos import AristaEos", "mock-eos", "passed    another cost\n"),
        ("cisco_ios import CiscoIos", "mock-eos", "skipped   a cost: needs a driver for Cost"),
    ],
)
def test_it_conforms_where_it_has_a_driver_and_skips_elsewhere(tmp_path, platform, lab, line):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/__init__.py").touch()
    (tmp_path / "toy/settings.py").write_text(SETTINGS)
    (tmp_path / "toy/drivers.py").write_text(DRIVERS.replace("PLATFORM", f"{platform} as Driven"))
    (info := tmp_path / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[hil.features]\ntoy = toy\n")
    program = f"from testbed.conformance.command import conform; conform({lab!r})"
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", program],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert line in ran.stdout, ran.stderr
    assert "passed    all is as it was found" in ran.stdout
    assert "failed" not in ran.stdout
