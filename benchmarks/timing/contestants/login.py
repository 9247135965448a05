"""The peers' way to the switch: netmiko, with its defaults."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import yaml
from netmiko import BaseConnection, ConnectHandler

VLAN_CASE = {"p1": "tag=100", "p2": "tag=[] trunks=100,101", "p3": "tag=101"}


@contextmanager
def logged_in(device_type: str) -> Iterator[BaseConnection]:
    switch = yaml.safe_load(Path("lab.yaml").read_text())["switches"]["sw1"]
    wanted = switch.keys() & {"host", "port", "username", "password", "key_file"}
    keys = {key: switch[key] for key in wanted}
    connection = ConnectHandler(device_type=device_type, use_keys="key_file" in keys, **keys)
    try:
        yield connection
    finally:
        connection.paramiko_cleanup()  # `disconnect` would wait 10 s to leave a root shell.


def set_ports(switch: BaseConnection, ports: Mapping[str, str]) -> None:
    """As one command. Without the purge, cached flows would forward in the old way."""
    changes = " ".join(f"-- set port {port} {setting}" for port, setting in ports.items())
    command = f"ovs-vsctl {changes} && ovs-appctl revalidator/purge; echo status=$?"
    # Told what to wait for, netmiko neither asks for the prompt first nor waits for the echo.
    reply = switch.send_command(command, expect_string=r"status=\d+\s+[#$]", cmd_verify=False)
    assert re.search(r"status=0\b", reply), reply


def reset_ports(switch: BaseConnection, ports: Mapping[str, str]) -> None:
    set_ports(switch, dict.fromkeys(ports, "tag=1 trunks=[]"))
