"""Reaching a switch's port, through a jump host if it has one, and knowing hosts by their keys."""

import logging
import re
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import paramiko
from netmiko.exceptions import NetmikoAuthenticationException, NetmikoBaseException
from paramiko.hostkeys import InvalidHostKey
from pydantic import SecretStr

from testbed.errors import BenchError, Disconnected
from testbed.interfaces import OpenSocket
from testbed.lab import JumpHost, SwitchSpec
from testbed.transport.algorithms import ClientTransport

CONNECT_SECONDS = 10
TELNET_PORT = 23
_NO_COMMON_ALGORITHM = r"no acceptable (?:kex algorithm|host key)|Unable to agree on a pubkey \w+"

# Or it would print a traceback beside each error that we explain.
logging.getLogger("paramiko").addHandler(logging.NullHandler())


class Route(NamedTuple):
    stream: Any
    """A socket, or a channel through the jump host."""
    local_address: str


def connect_to(spec: SwitchSpec, open_socket: OpenSocket, stack: ExitStack) -> Route:
    """Connect to the switch. Closing `stack` hangs up."""
    if spec.jump is None:
        return _connect(spec, open_socket, stack)
    with explained(spec, spec.jump):
        route = _connect(spec.jump, open_socket, stack)
        client = stack.enter_context(paramiko.SSHClient())  # It refuses a host it does not know.
        if known_hosts(spec).is_file():
            client.load_system_host_keys(str(known_hosts(spec)))
        client.connect(
            spec.jump.host,
            spec.jump.port,
            spec.jump.username,
            reveal(spec.jump.password) or None,
            key_filename=spec.jump.key_file and str(spec.jump.key_file),
            look_for_keys=has_no_credentials(spec.jump),
            allow_agent=has_no_credentials(spec.jump),
            sock=route.stream,
            timeout=CONNECT_SECONDS,
            transport_factory=partial(ClientTransport, legacy_ssh=spec.jump.legacy_ssh),
        )
    try:
        channel = client.get_transport().open_channel(
            "direct-tcpip", (spec.host, _port(spec)), ("127.0.0.1", 0), timeout=CONNECT_SECONDS
        )
    except paramiko.SSHException as error:
        raise OSError(f"the jump host {spec.jump.host} could not reach it: {error}") from None
    return route._replace(stream=channel)


def trust(spec: SwitchSpec, open_socket: OpenSocket = socket.socket) -> dict[str, str]:
    """Add the keys of a switch and its jump host to `known_hosts`; return their fingerprints.

    They are given by host. A key that has changed is refused, and a telnet console has none.
    """
    fingerprints = {}
    if spec.jump:
        with explained(spec, spec.jump), ExitStack() as stack:
            route = _connect(spec.jump, open_socket, stack)
            fingerprints[_entry(spec.jump)] = _record(spec.jump, route, known_hosts(spec))
    if spec.protocol == "ssh":
        with explained(spec, spec), ExitStack() as stack:
            route = connect_to(spec, open_socket, stack)
            fingerprints[_entry(spec)] = _record(spec, route, known_hosts(spec))
    return fingerprints


@contextmanager
def explained(spec: SwitchSpec, host: SwitchSpec | JumpHost) -> Iterator[None]:
    """Turn trouble with the switch, or with its jump host, into a `BenchError`."""
    try:
        yield
    except InvalidHostKey as error:
        raise BenchError(f"{known_hosts(spec)}: cannot read the line {error.line:.60}") from None
    except (OSError, EOFError, paramiko.SSHException, NetmikoBaseException) as error:
        said = " ".join(str(error).split())
        kind: type[BenchError] = BenchError
        if "not found in known_hosts" in said:
            said = (
                f"its host key is not in {known_hosts(spec)}; add it with `hil check --trust`, "
                "and compare the fingerprint with the host's own"
            )
        elif "does not match" in said:
            said = (
                f"its host key is not the one in {known_hosts(spec)}; if you know why it changed, "
                f"remove the old one with `ssh-keygen -f {known_hosts(spec)} -R '{_entry(host)}'`"
            )
        elif not host.legacy_ssh and (unmet := re.search(_NO_COMMON_ALGORITHM, said)):
            where = "the switch" if host is spec else "`jump`"
            said = (
                f"{unmet[0]}; if it is old and offers only SHA-1, "
                f"set `legacy_ssh: true` for {where} in the lab file"
            )
        elif isinstance(error, NetmikoAuthenticationException | paramiko.AuthenticationException):
            said = f"the login of {host.username} was refused"
        elif isinstance(error, OSError | EOFError) or "protocol banner" in said:
            kind = Disconnected
        way = {"ssh": "SSH to", "telnet": "telnet to"}[spec.protocol]
        way = way if host is spec else "SSH to the jump host"
        raise kind(f"{way} {host.host} port {_port(host)}: {said}") from None


def known_hosts(spec: SwitchSpec) -> Path:
    return spec.known_hosts or Path("~/.ssh/known_hosts").expanduser()


def has_no_credentials(host: SwitchSpec | JumpHost) -> bool:
    return host.password is None and host.key_file is None


def reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""


def _connect(host: SwitchSpec | JumpHost, open_socket: OpenSocket, stack: ExitStack) -> Route:
    failure = OSError("no address")
    found = socket.getaddrinfo(host.host, _port(host), type=socket.SOCK_STREAM)
    for family, kind, _, _, address in found:
        route = stack.enter_context(open_socket(family, kind))
        try:
            route.settimeout(CONNECT_SECONDS)
            route.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            route.connect(address)
        except OSError as error:
            failure = error
        else:
            return Route(route, route.getsockname()[0])
    raise failure


def _record(host: SwitchSpec | JumpHost, route: Route, path: Path) -> str:
    known = paramiko.HostKeys(str(path) if path.is_file() else None).lookup(_entry(host)) or {}
    with closing(ClientTransport(route.stream, legacy_ssh=host.legacy_ssh)) as ssh:
        # A host has keys of several types: ask first for one that is known.
        offer = ssh.get_security_options()
        offer.key_types = sorted(offer.key_types, key=lambda kind: _key_type(kind) not in known)
        ssh.start_client(timeout=CONNECT_SECONDS)
        key = ssh.get_remote_server_key()
    if not known:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        ends_mid_line = path.is_file() and path.read_bytes()[-1:] not in (b"", b"\n")
        with path.open("a") as file:
            if ends_mid_line:
                file.write("\n")
            file.write(f"{_entry(host)} {key.get_name()} {key.get_base64()}\n")
    elif key not in known.values():
        raise paramiko.SSHException("its key does not match")
    return str(key.fingerprint)


def _key_type(algorithm: str) -> str:
    return "ssh-rsa" if algorithm.startswith("rsa-sha2") else algorithm


def _entry(host: SwitchSpec | JumpHost) -> str:
    return str(host.host) if host.port == 22 else f"[{host.host}]:{host.port}"


def _port(host: SwitchSpec | JumpHost) -> int:
    is_telnet = isinstance(host, SwitchSpec) and host.protocol == "telnet"
    return TELNET_PORT if is_telnet and "port" not in host.model_fields_set else host.port
