"""Logins to OpenSSH's sshd, old and new, on the loopback of a network namespace."""

from contextlib import closing

import pytest

from testbed.emulated.lab import missing_packages, start_switch
from testbed.emulated.namespace import namespace
from testbed.errors import BenchError
from testbed.lab import SwitchSpec
from testbed.platforms.shell import ShellPlatform
from testbed.transport.connect import trust
from testbed.transport.ssh import SshTransport
from tests.support import missing

OLD_KEX = "KexAlgorithms diffie-hellman-group14-sha1"
OLD_KEYS = "HostKeyAlgorithms ssh-rsa\nPubkeyAcceptedAlgorithms ssh-rsa"
SERVERS = {
    "old": (2301, f"{OLD_KEX}\n{OLD_KEYS}\nMACs hmac-sha1\nCiphers aes128-cbc"),
    "old key exchange": (2302, OLD_KEX),
    "old signatures": (2303, OLD_KEYS),
    "old MAC": (2304, "MACs hmac-sha1"),
    "new": (2305, ""),
}
START = """
cd /run/lab
[ -f rsa ] || ssh-keygen -q -t rsa -b 2048 -N '' -f rsa
{ printf '%s\\n' "$2" "ListenAddress 127.0.0.1:$1" "HostKey $PWD/rsa" \
    "AuthorizedKeysFile $PWD/rsa.pub"; grep -v ListenAddress sshd_config; } > "config_$1"
grep -q ^tester:.:0: /etc/passwd || become='unshare --map-user=1000 --map-group=5'
$become "$(command -v sshd)" -f "$PWD/config_$1"
until ss -Hlnt "sport = $1" | grep -q .; do sleep 0.01; done
"""


@pytest.fixture(scope="module")
def host():
    """Each server has an RSA and an Ed25519 host key, and takes the RSA key for a login."""
    if packages := missing_packages("linux"):
        missing("nftables and sshd", f"apt-get install {' '.join(packages)}")
    try:
        with namespace():
            pass
    except BenchError as error:
        missing("network namespaces", str(error))
    with namespace() as host:
        host.ip("link set lo up")
        start_switch(host, "linux", "br0", [])
        for port, options in SERVERS.values():
            host.run(START, str(port), options)
        yield host


def login(host, server):
    keys = {"host": "127.0.0.1", "username": "tester", "key_file": host.path("/run/lab/rsa")}
    return keys | {"port": SERVERS[server][0]}


@pytest.fixture
def spec(host, tmp_path):
    fixed = {"platform": "linux", "ports": {"a": "a", "b": "b"}, "known_hosts": tmp_path / "hosts"}
    return lambda server, **keys: SwitchSpec(**fixed, **login(host, server), **keys)


def logs_in(host, spec):
    with closing(SshTransport(spec, ShellPlatform.terminal, host.open_socket)) as transport:
        return transport.send("expr 6 + 7").strip() == "13"


@pytest.mark.parametrize("server", ["old", "old key exchange", "old signatures"])
def test_sha1_needs_legacy_ssh(host, spec, server):
    advice = "set `legacy_ssh: true` for the switch"
    with pytest.raises(BenchError, match=advice):
        trust(spec(server), host.open_socket)
    trust(spec(server, legacy_ssh=True), host.open_socket)
    assert logs_in(host, spec(server, legacy_ssh=True))
    with pytest.raises(BenchError, match=advice):
        logs_in(host, spec(server))


@pytest.mark.parametrize(("server", "legacy"), [("new", False), ("new", True), ("old MAC", False)])
def test_a_host_that_is_known_only_by_its_rsa_key_needs_no_sha1(host, spec, server, legacy):
    switch = spec(server, legacy_ssh=legacy)
    key = host.path("/run/lab/rsa.pub").read_text()
    switch.known_hosts.write_text(f"[127.0.0.1]:{switch.port} {key}")
    assert logs_in(host, switch)


def test_a_jump_host_has_a_key_of_its_own(host, spec):
    jump = login(host, "old")
    switch = spec("new", jump=jump | {"legacy_ssh": True})
    trust(switch, host.open_socket)
    assert logs_in(host, switch)
    with pytest.raises(BenchError, match=r"the jump host .* `legacy_ssh: true` for `jump`"):
        logs_in(host, spec("new", jump=jump, legacy_ssh=True))
