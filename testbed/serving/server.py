"""Serving a mock lab over SSH, with a lab file that treats it as the real thing."""

import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path
from threading import Lock
from typing import Any

import paramiko
import yaml

from testbed.errors import InputError, unknown
from testbed.formats.outputs import OutputFolder
from testbed.lab import Lab, SwitchSpec
from testbed.mock import MockSwitch, MockTester, VirtualClock
from testbed.mock.dialects import DIALECTS
from testbed.mock.remote import LOOPBACK
from testbed.mock.served.bench import serving_bench
from testbed.mock.served.listener import listening
from testbed.mock.served.ssh import Account, attend
from testbed.mock.served.terminal import MockTerminal, Nuisances
from testbed.vocabulary import Port, format_vlans

PLATFORMS = {"ios": "cisco_ios", "nxos": "cisco_nxos", "eos": "arista_eos"}
USERNAME = "tester"
LONG_HOSTNAME = "{}-in-rack-12-of-the-second-floor-lab.example.net"
_FILES = "lab.yaml", "key", "known_hosts"
_HEADING = "# Written by `hil serve`, and good while it runs.\n"


@contextmanager
def served(
    lab: Lab,
    folder: Path,
    nuisances: Nuisances,
    *,
    dialect: str | None = None,
    port: int = 0,
    password: str | None = None,
    long_hostname: bool = False,
) -> Iterator[Path]:
    """Yield the lab file. The switches listen on `port` and those after it, or on any for 0."""
    if not lab.is_mock:
        raise InputError(f"only a mock can be served, and the lab {lab.name} has none")
    lab = _in_dialect(lab, dialect) if dialect else lab
    account = Account(USERNAME, password or secrets.token_urlsafe(12), paramiko.ECDSAKey.generate())
    _check(lab, folder, account.password, nuisances.secret)
    clock, turn, host_key = VirtualClock(), Lock(), paramiko.ECDSAKey.generate()
    mocks = _power_on(lab, clock, long_hostname)
    with ExitStack() as stack:
        switches, known_hosts = {}, ""
        for index, (name, mock) in enumerate(mocks.items()):
            terminal = partial(MockTerminal, switch=mock, lock=turn, nuisances=nuisances)
            server = listening(port and port + index, partial(attend, host_key, account, terminal))
            number = stack.enter_context(server)
            known_hosts += f"[{LOOPBACK}]:{number} {host_key.get_name()} {host_key.get_base64()}\n"
            login = {"port": number, "username": USERNAME, "password": account.password}
            login |= {"secret": nuisances.secret} if nuisances.secret else {}
            switches[name] = _as_real(lab.switches[name], login)
        tester = stack.enter_context(serving_bench(MockTester(mocks, clock), clock, turn))
        keys = lab.model_dump(mode="json", exclude_unset=True, exclude={"switches"})
        keys |= {"name": f"served-{lab.name}", "served": tester, "switches": switches}
        account.key.write_private_key(key := StringIO())
        output = OutputFolder(folder, recognises=lambda file: True)  # `_check` has seen to that.
        output.clear(*_FILES)
        _write(folder / "key", key.getvalue())
        _write(folder / "known_hosts", known_hosts)
        _write(folder / "lab.yaml", _HEADING + yaml.safe_dump(keys, sort_keys=False))
        output.adopt(*_FILES)
        yield folder / "lab.yaml"


def _check(lab: Lab, folder: Path, password: str, secret: str | None) -> None:
    if not all(text.isprintable() and "${" not in text for text in (password, secret or "")):
        raise InputError("a password or a secret cannot hold `${` or a control character")
    if secret and any(spec.options.dialect == "nxos" for spec in lab.in_use.values()):
        raise InputError("NX-OS has no enable secret")
    ours = folder / "lab.yaml"
    is_ours = ours.is_file() and ours.read_bytes().startswith(_HEADING.encode())
    if not is_ours and any((folder / name).exists() for name in _FILES):
        raise InputError(
            f"{folder} has files that `hil serve` would overwrite; choose another --out"
        )


def _in_dialect(lab: Lab, dialect: str) -> Lab:
    """A switch that changes its dialect has its ports renamed, in order."""
    if dialect not in DIALECTS:
        raise InputError(unknown("dialect", dialect, DIALECTS))
    names: dict[Port, str] = {}
    switches = {}
    for name, spec in lab.in_use.items():
        ports = [port.name for port in lab.tester_ports(name) + lab.link_ports(name)]
        new = {port: DIALECTS[dialect].port_layout.format(n) for n, port in enumerate(ports, 1)}
        if spec.options.dialect == dialect:
            new = {port: port for port in ports}
        names |= {Port(name, old): port for old, port in new.items()}
        options = {"dialect": dialect} | {
            option: tuple(new.get(port, port) for port in getattr(spec.options, option))
            for option in ("cut", "unplugged")
        }
        cables = {new[port]: interface for port, interface in spec.ports.items()}
        changes = {"ports": cables, "options": spec.options.model_copy(update=options)}
        if spec.options.dialect != dialect:
            changes["traits"] = _traits_of_no_dialect(spec)
        switches[name] = spec.model_copy(update=changes)
    links = tuple(tuple(f"{end.switch}:{names[end]}" for end in cable) for cable in lab.cables)
    return lab.model_copy(update={"switches": switches, "links": links})


def _traits_of_no_dialect(spec: SwitchSpec) -> dict[str, bool]:
    """Leave out those that only repeat the old dialect's defaults."""
    usual = DIALECTS[spec.options.dialect].traits
    return {
        name: value
        for name, value in spec.traits.items()
        if value != usual.get(name) or name in spec.options.model_fields_set
    }


def _power_on(lab: Lab, clock: VirtualClock, long_hostname: bool) -> dict[str, MockSwitch]:
    mocks = {}
    for name, spec in lab.in_use.items():
        links = [port.name for port in lab.link_ports(name)]
        mock = mocks[name] = MockSwitch(name, list(spec.ports), spec.options, clock, links)
        if long_hostname:
            mock.bridge.configure(
                replace(mock.bridge.settings, hostname=LONG_HOSTNAME.format(name))
            )
    for near, far in lab.cables:
        mocks[near.switch].join(near.name, mocks[far.switch], far.name)
    return mocks


def _as_real(spec: SwitchSpec, login: Mapping[str, object]) -> dict[str, Any]:
    """State what the vendor's profile leaves open, as for a mock with no options set."""
    dialect = spec.options.dialect
    vendor = SwitchSpec(platform=PLATFORMS[dialect], ports=spec.ports).profile()
    mock = SwitchSpec(platform="mock", ports=spec.ports).profile()
    traits = {name: trait.value for name, trait in mock.traits.items()} | {
        **DIALECTS[dialect].traits
    }
    return {
        "platform": PLATFORMS[dialect],
        "host": LOOPBACK,
        **login,
        "known_hosts": "known_hosts",
        "vlans": format_vlans(spec.vlans),
        "ports": spec.ports,
        "traits": {k: v for k, v in traits.items() if k not in vendor.traits} | spec.traits,
        "limits": mock.limits | spec.limits,
        **spec.model_dump(mode="json", include={"deviations"}, exclude_unset=True),
    }


def _write(path: Path, text: str) -> None:
    """For its owner's eyes only, and whole as soon as it is there."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        draft.write_text(text)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
