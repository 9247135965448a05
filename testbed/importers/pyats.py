"""pyATS testbeds."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ConfigDict

from testbed.importers.inventory import TESTER, Foreign, Gap, Inventory, Keys, Secret, unread_keys
from testbed.importers.markup import expanded
from testbed.vocabulary import Port

PLATFORMS = {"ios": "cisco_ios", "iosxe": "cisco_xe", "nxos": "cisco_nxos", "eos": "arista_eos"}
HOSTS = ("linux", "server", "host", "tester")
NO_COMMAND_LINE = re.compile(r"netconf|rest|gnmi|yang", re.IGNORECASE)
NOT_A_PORT = re.compile(r"lo|vlan|tunnel|nve|mgmt|management|.*\.\d+$", re.IGNORECASE)


class Block(Foreign):
    model_config = ConfigDict(alias_generator=None)


class Credential(Block):
    username: str | None = None
    password: Any = None
    enable_password: Any = None


class Logins(Block):
    credentials: dict[str, Credential] = {}
    tacacs: Credential = Credential()
    passwords: dict[str, Any] = {}


class Connection(Logins, Credential):
    protocol: str = "ssh"
    ip: str | None = None
    host: str | None = None
    port: str | None = None
    proxy: Any = None
    login_creds: str | list[str] = "default"
    via: Any = None


class PyatsDevice(Logins):
    os: str = ""
    type: str = ""
    alias: str = ""
    connections: dict[str, Connection | str] = {}


class Testbed(Logins):
    name: str | None = None


class PyatsInterface(Block):
    link: str | None = None


class Interfaces(Block):
    interfaces: dict[str, PyatsInterface] = {}


class PyatsFile(Block):
    testbed: Testbed = Testbed()
    devices: dict[str, PyatsDevice] = {}
    topology: dict[str, Interfaces] = {}


@dataclass(frozen=True)
class DeviceView:
    """One device, and the file in which its markup is looked up."""

    file: PyatsFile
    data: dict[str, Any]
    name: str

    @property
    def device(self) -> PyatsDevice:
        return self.file.devices[self.name]

    def value(self, text: str | None, what: str) -> str | Gap:
        try:
            return expanded(text, self.data, self.name) if text else Gap(what)
        except ValueError as error:
            return Gap(f"{what} ({error})")

    def secret(self, value: Any, purpose: str) -> Secret:
        with suppress(ValueError):
            text = expanded(str(value), self.data, self.name, is_secret=True)
            # A password may itself look like ${THIS}, so make sure that the file names a variable.
            if re.fullmatch(r"\$\{\w+\}", text) and f"%ENV{text[1:]}" in str(self.data):
                return Secret(purpose, text[2:-1])
        return Secret(purpose)


def inventory(file: PyatsFile, data: dict[str, Any], default_name: str) -> Inventory:
    switches, hosts = {}, []
    dropped = unread_keys("the file", file.unread) + unread_keys("testbed", file.testbed.unread)
    for name, device in sorted(file.devices.items(), key=lambda item: item[1].alias != "uut"):
        scope = DeviceView(file, data, name)
        system = scope.value(device.os, "")
        system = system.lower().replace("-", "") if isinstance(system, str) else ""
        if system == "linux" or (not system and device.type.lower() in HOSTS):
            hosts.append(name)
        elif system and system not in PLATFORMS and "$" not in system:
            dropped.append(f"{name}: hil has no platform for the os {system!r}")
        else:
            platform = PLATFORMS.get(system) or Gap(f"one of {', '.join(PLATFORMS.values())}")
            switches[name] = {"platform": platform, **_access(scope)}
            dropped += _unused(scope)
    cables = _cables(file, data)
    reach = Counter(
        end.switch
        for cable in cables
        for end in cable
        if end.switch in hosts and any(other.switch in switches for other in cable)
    )
    tester = max(reach, key=reach.__getitem__, default=None)
    dropped += [
        f"{name}: a Linux host"
        + (", whose interfaces are taken for the tester's: run hil on it" * (name == tester))
        for name in hosts
    ]
    cables = [tuple(Port(TESTER, e.name) if e.switch == tester else e for e in c) for c in cables]
    title = DeviceView(file, data, "").value(file.testbed.name, "")
    return Inventory(title if isinstance(title, str) else default_name, switches, cables, dropped)


def _cables(file: PyatsFile, data: dict[str, Any]) -> list[tuple[Port, ...]]:
    """Ports that name the same link are joined."""
    links: dict[object, list[Port]] = {}
    for device, block in file.topology.items():
        for name, interface in block.interfaces.items():
            if not NOT_A_PORT.match(name):
                link, port = (
                    DeviceView(file, data, device).value(interface.link, ""),
                    Port(device, name),
                )
                links.setdefault(link if isinstance(link, str) else port, []).append(port)
    return list(map(tuple, links.values()))


def _connection(device: PyatsDevice) -> tuple[str, Connection]:
    """Choose the connection that is the device's default, else SSH before telnet."""
    known = {name: c for name, c in device.connections.items() if isinstance(c, Connection)}
    default = known.get("defaults", Connection()).via
    usable = [
        (name, connection)
        for name, connection in known.items()
        if (connection.ip or connection.host or connection.proxy)
        and re.match(r"(?i)(ssh|telnet)\b", connection.protocol)
        and not NO_COMMAND_LINE.search(f"{name} {getattr(connection, 'class', '')}")
    ]
    return min(
        usable,
        key=lambda pair: (pair[0] != default, pair[1].protocol.lower().startswith("telnet")),
        default=("", Connection()),
    )


def _access(scope: DeviceView) -> Keys:
    connection = _connection(scope.device)[1]
    keys = dict(_login(scope, connection, "password"))
    if connection.protocol.lower().startswith("telnet"):
        keys = {"protocol": "telnet"} | keys
    levels = _levels(scope, connection)
    secrets = [
        *(level.credentials.get("enable", Credential()).password for level in levels),
        *(login.enable_password for login in _logins(scope, connection, "default")),
        *(level.passwords.get("enable") for level in levels),
    ]
    if secret := next(filter(None, secrets), None):
        keys["secret"] = scope.secret(secret, "secret")
    elif "password" in keys:
        keys["secret"] = keys["password"]  # As in pyATS, where `enable` falls back to `default`.
    if connection.proxy:
        keys["jump"] = _jump(scope, connection.proxy)
    return keys


def _jump(scope: DeviceView, proxy: Any) -> Keys:
    if not isinstance(proxy, str) or proxy not in scope.file.devices:
        return {"host": Gap("the proxy's address"), "username": Gap("the proxy's user")}
    scope = replace(scope, name=proxy)
    return _login(scope, _connection(scope.device)[1], "jump_password")


def _login(scope: DeviceView, connection: Connection, purpose: str) -> Keys:
    name = connection.login_creds
    if isinstance(name, list):  # Those before the last are a terminal server's.
        name = name[-1] if name else "default"
    logins = list(_logins(scope, connection, name))
    username = next((login.username for login in logins if login.username), None)
    password = next((login.password for login in logins if login.password), None)
    keys: dict[str, str | Gap | Secret] = {
        "host": scope.value(connection.ip or connection.host, "its address, for SSH")
    }
    if connection.port:
        port = scope.value(connection.port, "its TCP port")
        is_port = isinstance(port, Gap) or re.fullmatch(r"\d{1,5}|\$\{\w+\}", port)
        keys["port"] = port if is_port else Gap("its TCP port, as a number")
    keys["username"] = scope.value(username, "the user to log in as")
    return keys | ({"password": scope.secret(password, purpose)} if password else {})


def _levels(scope: DeviceView, connection: Connection) -> list[Logins]:
    return [connection, scope.device, scope.file.testbed]


def _logins(scope: DeviceView, connection: Connection, name: str) -> Iterator[Credential]:
    """Yield where to look for a user or a password, the most particular place first."""
    levels = _levels(scope, connection)
    for key in name, "default":
        yield from (level.credentials[key] for level in levels if key in level.credentials)
    yield connection
    for level in levels:
        password = level.passwords.get("tacacs") or level.passwords.get("line")
        yield Credential(username=level.tacacs.username, password=password)


def _unused(scope: DeviceView) -> list[str]:
    name, connection = _connection(scope.device)
    others = [
        f"connection {key}" for key in scope.device.connections if key not in (name, "defaults")
    ]
    keys = [f"{name}.{key}" for key in connection.unread]
    keys += [f"the options in {name}.protocol"] if " " in connection.protocol else []
    return unread_keys(scope.name, [*others, *keys, *scope.device.unread])
