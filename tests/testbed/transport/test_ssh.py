"""The transport through real netmiko, against the mock behind servers on loopback."""

import select
import socket
import subprocess
from contextlib import ExitStack, closing, suppress
from threading import Event, Lock

import paramiko
import pytest

from testbed.errors import BenchError
from testbed.lab import SwitchSpec
from testbed.mock import MockConsole, MockOptions, MockSwitch, VirtualClock
from testbed.mock.cli.session import CoreMode
from testbed.mock.dialects import DIALECTS
from testbed.mock.served import ssh as server
from testbed.mock.served.listener import listening
from testbed.mock.served.terminal import MockTerminal, Nuisances
from testbed.platforms import platform_named
from testbed.serving.server import PLATFORMS
from testbed.transport import ssh
from testbed.transport.connect import trust
from testbed.transport.ssh import SshTransport

PASSWORD, SECRET, JUMP_PASSWORD = "planted-password", "planted-secret", "planted-jump"
KEY, JUMP_KEY, OTHER_KEY = (paramiko.ECDSAKey.generate() for _ in range(3))
LONG_NAME = "a-switch-with-a-name-too-long-for-its-prompt.example.net"


class Bastion(paramiko.ServerInterface):
    """It forwards to one port on loopback, and to no other."""

    def __init__(self, port):
        self.destination = ("127.0.0.1", port)
        self.logins = self.forwards = 0

    def check_auth_password(self, username, password):
        self.logins += 1
        return paramiko.AUTH_SUCCESSFUL if password == JUMP_PASSWORD else paramiko.AUTH_FAILED

    def check_channel_direct_tcpip_request(self, number, origin, destination):
        is_allowed = destination == self.destination
        return paramiko.OPEN_SUCCEEDED if is_allowed else paramiko.OPEN_FAILED_CONNECT_FAILED

    def attend(self, wire):
        with suppress(paramiko.SSHException), closing(paramiko.Transport(wire)) as jump:
            jump.add_server_key(JUMP_KEY)
            jump.start_server(server=self)
            if near := jump.accept(10):
                self.forwards += 1
                with socket.create_connection(self.destination) as far:
                    while data := (end := select.select([near, far], [], [])[0][0]).recv(4096):
                        (far if end is near else near).sendall(data)


class Site:
    """A mock behind SSH or telnet, perhaps a jump host, and the lab file's keys for them."""

    def __init__(self, stack, folder, dialect="ios", protocol="ssh", jump=False, **habits):
        self.stack, self.known_hosts = stack, folder / "new" / "known_hosts"
        self.ports = [DIALECTS[dialect].port_layout.format(n) for n in range(1, 31)]
        options = MockOptions(dialect=dialect, startup=[f"hostname {LONG_NAME}"])
        self.mock = MockSwitch("sw1", self.ports, options, VirtualClock())
        self.habits, self.turn, self.wires = Nuisances(**habits), Lock(), []
        self.left_in, self.logged_out = None, Event()
        port = stack.enter_context(listening(0, getattr(self, protocol)))
        self.keys = {
            "platform": PLATFORMS[dialect],
            "protocol": protocol,
            "host": "127.0.0.1",
            "port": port,
            "username": "tester",
            "password": PASSWORD,
            "secret": self.habits.secret,
            "known_hosts": self.known_hosts,
            "ports": {port: f"eth{n}" for n, port in enumerate(self.ports)},
        }
        if jump:
            self.bastion = Bastion(port)
            port = stack.enter_context(listening(0, self.bastion.attend))
            login = {"username": "hopper", "password": JUMP_PASSWORD}
            self.keys["jump"] = {"host": "127.0.0.1", "port": port, **login}

    def terminal(self, stream):
        return MockTerminal(stream, self.mock, self.turn, self.habits)

    def ssh(self, wire):
        self.wires.append(wire)
        server.attend(KEY, server.Account("tester", PASSWORD, OTHER_KEY), self.terminal, wire)

    def telnet(self, wire):
        def answer(question):
            wire.sendall(question)
            return wire.recv(100).strip().decode()

        self.wires.append(wire)
        wire.sendall(b"\xff\xfb\x01")  # IAC WILL ECHO
        assert wire.recv(3) == b"\xff\xfe\x01"
        if (answer(b"\r\nUsername: "), answer(b"\r\nPassword: ")) == ("tester", PASSWORD):
            terminal = self.terminal(wire)
            if self.left_in:
                terminal._session.mode = self.left_in
            terminal.converse()
            self.logged_out.set()

    def spec(self, **keys):
        return SwitchSpec(**{k: v for k, v in (self.keys | keys).items() if v is not None})

    def transport(self, **keys):
        spec = self.spec(**keys)
        transport = SshTransport(spec, platform_named(spec.platform).terminal, socket.socket)
        return self.stack.enter_context(closing(transport))

    def trusted(self, **keys):
        trust(self.spec())
        return self.transport(**keys)


@pytest.fixture
def site(tmp_path):
    with ExitStack() as stack:
        yield lambda *args, **keys: Site(stack, tmp_path, *args, **keys)


def refusal(transport, message):
    with pytest.raises(BenchError, match=message) as caught:
        transport.send("show version")
    assert "planted" not in str(caught.value)


def rows(text):
    return [row for row in text.splitlines() if row]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_replies_are_the_consoles_own_under_every_nuisance(site, dialect):
    secret = None if dialect == "nxos" else SECRET
    lab = site(dialect, syslog=True, paging=True, delay=0.002, secret=secret)
    transport, twin = lab.trusted(), MockConsole(site(dialect).mock)
    twin.send("terminal width 511")
    for port in lab.ports[:12]:
        change = ["configure terminal", f"interface {port}", "description why? 100%", "oops", "end"]
        for line in [*change, "show running-config", "show vlan", ""]:
            assert rows(transport.send(line)) == rows(twin.send(line)), line
    assert transport.local_address == "127.0.0.1"


def test_pages_are_turned_if_paging_comes_back(site):
    lab = site()
    transport = lab.trusted()
    whole = transport.send("show running-config")
    transport.send("terminal length 5")
    assert transport.send("show running-config") == whole


def test_a_dropped_connection_is_reported_and_made_again(site):
    lab = site()
    transport = lab.trusted()
    transport.send("configure terminal")
    transport.send("interface Gi1/0/1")
    transport.send("description kept")
    lab.wires[-1].shutdown(socket.SHUT_RDWR)
    refusal(transport, "SSH to 127.0.0.1 port .*closed")
    assert "description kept" in transport.send("show running-config")


def test_a_late_reply_is_never_taken_for_the_next(site, monkeypatch):
    lab = site()
    transport = lab.trusted()
    transport.send("")
    with lab.turn, monkeypatch.context() as patch:
        patch.setattr(ssh, "REPLY_SECONDS", 0.1)
        refusal(transport, "no prompt within 0.1 s of `show version`")
    assert rows(transport.send("show archive")) == [" Archive feature not enabled"]


@pytest.mark.parametrize("character", ["\n", "\r", "\t", "\x1a", "\x7f", "\x85", "\u2028"])
def test_a_control_character_is_never_sent(site, character):
    lab = site()
    with pytest.raises(BenchError, match="not sent, as it holds a control character"):
        lab.transport().send(f"show version{character}configure terminal")
    assert not lab.wires


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"password": "planted-wrong"}, "the login of tester was refused"),
        ({"secret": "planted-wrong"}, "`enable` was refused; check `secret`"),
        ({"secret": None}, "`enable` asks for a password; give it as `secret`"),
        ({"secret": "planted\nline"}, "the enable secret holds a control character"),
    ],
    ids=["password", "secret", "no secret", "two lines"],
)
def test_a_failed_login_is_explained(site, keys, message):
    refusal(site(secret=SECRET).trusted(**keys), message)


def test_a_host_is_refused_until_it_is_trusted(site):
    lab = site()
    refusal(
        lab.transport(), "its host key is not in .*known_hosts; add it with `hil check --trust`"
    )
    (fingerprint,) = trust(lab.spec()).values()
    listing = subprocess.check_output(["ssh-keygen", "-lf", lab.known_hosts], text=True)
    assert listing.split()[1:3] == [fingerprint, f"[127.0.0.1]:{lab.keys['port']}"]
    assert "HIL-MOCK" in lab.transport().send("show version")


def test_trust_adds_one_line_and_keeps_the_others(site):
    lab, other = site(), f"elsewhere {OTHER_KEY.get_name()} {OTHER_KEY.get_base64()}"
    lab.known_hosts.parent.mkdir()
    lab.known_hosts.write_text(other)
    assert trust(lab.spec()) == trust(lab.spec())
    first, second = lab.known_hosts.read_text().splitlines()
    assert (first, second.split()[-1]) == (other, KEY.get_base64())


def test_a_changed_key_is_neither_taken_nor_trusted(site):
    lab = site()
    trust(lab.spec())
    stale = lab.known_hosts.read_text().replace(KEY.get_base64(), OTHER_KEY.get_base64())
    lab.known_hosts.write_text(stale)
    refusal(lab.transport(), "its host key is not the one in .*ssh-keygen")
    with pytest.raises(BenchError, match="its host key is not the one in"):
        trust(lab.spec())
    assert lab.known_hosts.read_text() == stale


def test_a_broken_known_hosts_file_is_named(site):
    lab = site()
    lab.known_hosts.parent.mkdir()
    lab.known_hosts.write_text("elsewhere ssh-rsa A\n")
    refusal(lab.transport(), "known_hosts: cannot read the line elsewhere")


def test_a_jump_host_and_the_switch_behind_it_are_both_verified(site):
    lab = site(jump=True)
    refusal(lab.transport(), "SSH to the jump host .* its host key is not in")
    assert lab.bastion.logins == 0
    assert list(trust(lab.spec()).values()) == [JUMP_KEY.fingerprint, KEY.fingerprint]
    assert "HIL-MOCK" in lab.transport().send("show version")
    assert lab.bastion.forwards == 2
    lab.known_hosts.write_text(lab.known_hosts.read_text().splitlines()[0])
    refusal(lab.transport(), f"SSH to 127.0.0.1 port {lab.keys['port']}: its host key is not in")


def test_trouble_at_a_jump_host_is_explained(site):
    lab = site(jump=True)
    wrong = lab.keys["jump"] | {"password": "planted-wrong"}
    refusal(lab.trusted(jump=wrong), "the jump host .* the login of hopper was refused")
    lab.bastion.destination = None
    refusal(lab.transport(), "the jump host 127.0.0.1 could not reach it")


@pytest.mark.parametrize(("dialect", "jump"), [("ios", False), ("eos", True)])
def test_a_telnet_console(site, dialect, jump):
    lab = site(dialect, "telnet", jump, syslog=True, paging=True, secret=SECRET)
    transport = lab.trusted()
    expected = rows(MockConsole(lab.mock).send("show running-config"))
    for _ in range(10):
        assert rows(transport.send("show running-config")) == expected
    lab.wires[-1].shutdown(socket.SHUT_RDWR)
    refusal(transport, "telnet to 127.0.0.1 port .*closed")


def test_a_console_is_taken_out_of_configuration_mode_and_left_logged_out(site):
    lab = site("ios", "telnet")
    lab.left_in = CoreMode.GLOBAL
    transport = lab.transport()
    assert "HIL-MOCK" in transport.send("show version")
    transport.close()
    assert lab.logged_out.wait(5)


def test_a_refused_telnet_login_is_explained(site):
    transport = site("ios", "telnet").transport(password="planted-wrong")
    refusal(transport, "telnet to .* the login of tester was refused")
