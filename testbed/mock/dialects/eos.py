"""Arista EOS: its prompts, its error messages, and the commands that belong to no feature."""

from testbed.mock.cli import (
    CliSession,
    CommandTable,
    CoreMode,
    FeatureCli,
    number,
    port_fields,
    words,
)
from testbed.mock.cli.dialect import MockDialect
from testbed.mock.cli.grammar import Ambiguous, CliSyntaxError, Incomplete
from testbed.mock.cli.modes import set_length, set_width
from testbed.mock.cli.show import config_sections, port_config, show_log
from testbed.mock.dialects import eos_sessions

VERSION = "4.30.0MOCK"
_VERSION = """\
Arista HIL-MOCK
Hardware version: 00.00
Serial number: {serial}
System MAC address: {address}

Software image version: {version}
Architecture: python

Uptime: {minutes} minutes
Total memory: 524288 kB
Free memory: 262144 kB
"""
_DURATION_SHAPE = "[0-9]{1,2}:[0-5][0-9]:[0-5][0-9]"
_STATUS_ROW = "{:<10} {:<{width}} {:<12} {:<8} {:<6} {:<6} {:<15} {}"
_STATUS_HEADER = (
    "Port",
    "Name",
    "Status",
    "Vlan",
    "Duplex",
    "Speed",
    "Type",
    "Flags Encapsulation",
)


def _show_version(session: CliSession) -> str:
    bridge = session.bridge
    return _VERSION.format(
        serial=bridge.address.hex().upper(),
        address=bridge.address.hex(".", 2),
        version=VERSION,
        minutes=int(bridge.clock.now() // 60),
    )


def _show_status(session: CliSession, *ports: str) -> str:
    """Return the table of ports, whose column of names is as wide as the longest name."""
    shown = ports or session.settings.interfaces
    rows = [_STATUS_HEADER, *(_status_row(session, port) for port in shown)]
    width = max(6, *(len(row[1]) for row in rows))
    return "\n".join(_STATUS_ROW.format(*row, width=width) for row in rows)


def _show_config(session: CliSession) -> str:
    head = [
        "! Command: show running-config",
        f"! device: {session.hostname} (HIL-MOCK, EOS-{VERSION})",
    ]
    sections = [lines for _, lines in config_sections(session, _port_section)]
    return "\n!\n".join("\n".join(lines) for lines in [head, *sections, ["end"]])


def _show_port_config(session: CliSession, port: str) -> str:
    return "\n".join(_port_section(session, port))


def _status_row(session: CliSession, port: str) -> tuple[str, ...]:
    name, fields = session.settings.interfaces[port].description, port_fields(session, port)
    link = fields["Status"].replace("-", "")
    return port, name, link, fields["Vlan"], "full", "10G", "10GBASE-SR", ""


def _port_section(session: CliSession, port: str) -> list[str]:
    return port_config(session, port, ("shutdown", "switchport", "no switchport"), indent=3)


def _prompt(session: CliSession) -> str:
    return session.hostname + session.mode_label + (">" if session.mode is CoreMode.USER else "#")


def _syntax_error(error: CliSyntaxError, line: str, indent: int) -> str:
    match error:
        case Ambiguous():
            return "% Ambiguous command"
        case Incomplete():
            return "% Incomplete command"
    return "% Invalid input"


def _set_length(session: CliSession, lines: int) -> str:
    set_length(session, lines)
    return f"Length set to {lines} lines." if lines else "Pagination disabled."


def _set_width(session: CliSession, columns: int) -> str:
    set_width(session, columns)
    return f"Width set to {columns} columns."


_EXEC: CommandTable = {
    "configure": lambda s: s.move_to(CoreMode.GLOBAL),
    "configure terminal": lambda s: s.move_to(CoreMode.GLOBAL),
    "terminal length SIZE": _set_length,
    "terminal width SIZE": _set_width,
    "show interfaces [PORT] status": _show_status,
    "show logging 100": show_log,
    "show running-config": _show_config,
    "show running-config interfaces PORT": _show_port_config,
    "show version": _show_version,
}
EOS = MockDialect(
    title="EOS",
    port_kinds=("Et",),
    port_layout="Et{}",
    port_examples="Et1, Ethernet1 or Et3/1",
    core=FeatureCli(
        "eos",
        exec_commands=_EXEC | eos_sessions.EXEC,
        modes={CoreMode.SESSION: eos_sessions.SESSION},
        arguments={"SIZE": number(range(32768)), "DURATION": words(_DURATION_SHAPE)},
        prompts={CoreMode.INTERFACE: "config-if-{port}", CoreMode.SESSION: "config-s-{subject:.6}"},
    ),
    prompt=_prompt,
    syntax_error=_syntax_error,
    log_layout="{date:%b} {date.day:>2} {date:%X} {host} Ebra: {text}\n",
    starts_unprivileged=True,
    runs_exec_anywhere=True,
)
