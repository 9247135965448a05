"""What a platform owns: its drivers, its forbidden commands and its transaction."""

from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from hil import Access, Acl, Ageing, Deny, Link
from testbed.config import Config
from testbed.errors import BenchError, Lacking, Rejected
from testbed.features.acl import AclDriver
from testbed.mock import MockConsole, MockOptions, MockSwitch, VirtualClock
from testbed.platforms import platform_named
from testbed.platforms.base import PROFILES, Driver, Platform
from testbed.platforms.cisco_ios import CiscoIos
from testbed.session.switch import require_support
from testbed.setting import Setting, VlanId
from testbed.vocabulary import Port
from tests.support import private_switch
from tests.testbed.safety.world import World, scenario

A, B = Port("sw1", "Gi1/0/1"), Port("sw1", "Gi1/0/2")


@dataclass(frozen=True)
class Mirror(Setting):
    key = "mirror", "to"

    to: Port
    sources: tuple[Port, ...] = ()
    vlan: VlanId | None = None

    def sentence(self):
        return "{sources} are copied to {to}"


class Idle(Driver):
    def snapshot(self):
        return {}

    def settings(self, config):
        return {}

    def render(self, old, new):
        return []


def switch_of(kind):
    console = MockConsole(MockSwitch("sw1", [A.name, B.name], MockOptions(), VirtualClock()))
    return private_switch(kind(console, [A, B], None), range(100, 200))


def test_a_setting_that_no_driver_declares_is_lacking():
    switch = switch_of(CiscoIos)
    with pytest.raises(Lacking, match="needs a driver for Mirror"):
        require_support([switch], Mirror(A))
    with pytest.raises(Lacking, match="needs a driver for Mirror"):
        switch.apply(Config().changed(Access(A, 100), Mirror(A)).on("sw1"))
    assert 100 not in switch.platform.vlans_in_use()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (Mirror(Port("sw1", "Gi1/0/9")), "Gi1/0/9 is not a port in the lab file"),
        (Mirror(A, (B, Port("sw1", "Gi1/0/9"))), "Gi1/0/9 is not a port in the lab file"),
        (Mirror(A, vlan=20), "VLAN 20 is in use, reserved or not in the lab file"),
    ],
)
def test_any_setting_that_reaches_outside_the_lab_is_refused(setting, message):
    with pytest.raises(BenchError, match=message):
        switch_of(CiscoIos).apply(Config().changed(setting))


def test_a_port_of_an_unknown_switch_is_refused():
    with pytest.raises(BenchError, match="sw9 p1 is not a port in the lab file"):
        require_support([switch_of(CiscoIos)], Link(Port("sw9", "p1"), up=False))


def test_a_setting_replaces_one_with_the_same_key_and_stays_on_its_switch():
    far = Mirror(Port("sw2", "p1"))
    config = Config().changed(Mirror(A), far, Mirror(A, (B,)))
    assert config.on("sw1").settings_of(Mirror) == [Mirror(A, (B,))]
    assert config.with_setting(Mirror, A, None).settings_of(Mirror) == [far]


def test_a_driver_is_optional():
    class Plain(CiscoIos):
        lineage = ()

    switch = switch_of(Plain)
    assert switch.apply(Config().changed(Access(A, 100)))
    for setting in Acl(A, "mac", [Deny()]), Ageing(20), Link(A, up=False):
        with pytest.raises(Lacking, match="needs a driver"):
            switch.require(setting)
    with pytest.raises(Lacking, match="AclDriver"):
        switch.platform.driver(AclDriver)
    switch.restore()
    assert 100 not in switch.platform.vlans_in_use()


def test_a_driver_that_comes_last_is_not_taken_for_the_links():
    class Extended(CiscoIos):
        @property
        def drivers(self):
            return super().drivers | {"extra": Idle()}

    assert "shutdown" in switch_of(Extended).shut([A])


def test_the_drivers_have_the_keys_of_released_journals():
    keys = list(switch_of(CiscoIos).platform.drivers)
    assert keys[:5] == ["vlans", "stp", "mac_table", "acls", "links"]


class Candidate(CiscoIos):
    """Sends nothing until the commit."""

    refuses = False

    @contextmanager
    def transaction(self, send):
        commands = []
        yield commands.extend
        if self.refuses:
            raise Rejected("commit", "error")
        self.commits = [*getattr(self, "commits", []), commands]
        send(commands)


def test_one_change_is_one_transaction():
    switch = switch_of(Candidate)
    sent = switch.apply(Config().changed(Access(A, 100), Ageing(20), Link(A, up=False)))
    assert switch.platform.commits == [sent]
    assert {"vlan 100", "mac address-table aging-time 20", "shutdown"} <= set(sent)
    switch.restore()
    assert "no vlan 100" in switch.platform.commits[2]


def test_a_refused_commit_is_not_taken_as_made():
    switch, config = switch_of(Candidate), Config().changed(Access(A, 100))
    switch.platform.refuses = True
    with pytest.raises(Rejected):
        switch.apply(config)
    switch.platform.refuses = False
    assert "vlan 100" in switch.apply(config)


@pytest.mark.parametrize(
    ("name", "forbidden", "allowed"),
    [
        (
            None,
            ["wr", "relo", "sudo reboot", "request system reboot", "delete flash:vlan.dat"],
            ["delete interfaces ge-0/0/1.0 disable", "delete vlans v100", "wrr-queue"],
        ),
        (
            "cisco_ios",
            ["relo", "do wr mem", "del vlan.dat", "era nvram:", "format flash:"],
            ["description a ; reload", "default interface Gi1/0/1", "show reload"],
        ),
        ("cisco_nxos", ["show clock ; copy run start", "run bash"], ["description a; copy"]),
        ("arista_eos", ["bash sudo reboot", "write"], ["configure session hil-1 commit"]),
        (
            "linux",
            ["sudo reboot", "true && sudo -u root /sbin/shutdown -r now", "systemctl -i poweroff"],
            ["sudo -n ip link set dev p1 alias reboot", "ip link set p1 alias 'a; reboot'"],
        ),
        ("ovs", ['sudo --non-interactive reboot; echo "$?"'], ["ovs-vsctl del-port p1"]),
    ],
)
def test_each_platform_has_its_own_forbidden_commands(name, forbidden, allowed):
    platform = platform_named(name) if name else Platform
    assert list(filter(platform.forbids, forbidden + allowed)) == forbidden


@pytest.mark.parametrize("name", ["arista_eos", "cisco_ios", "cisco_nxos", "linux", "mock", "ovs"])
def test_the_released_folder_still_has_each_profile(name):
    assert (PROFILES / f"{name}.yaml").read_text() == platform_named(name).profile.read_text()


def test_a_platform_with_no_optional_driver_passes_vlan_cases_and_skips_others(monkeypatch):
    monkeypatch.setattr(CiscoIos, "lineage", ())
    with World(startup=["interface {1}", "no shutdown"]).session() as runner:
        runner.try_out(scenario("deleted_vlan_native"))
        with pytest.raises(Lacking, match=r"needs (a|the) driver"):
            runner.try_out(scenario("static_survives_flush"))
