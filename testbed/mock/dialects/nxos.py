"""Cisco NX-OS: its prompts, its error messages, and the commands that belong to no feature."""

from testbed.mock.cli import CliSession, CommandTable, FeatureCli, number, port_fields
from testbed.mock.cli.dialect import MockDialect
from testbed.mock.cli.grammar import Ambiguous, CliSyntaxError, Incomplete
from testbed.mock.cli.show import PORTS_PLACE, config_sections, date, port_config, show_log
from testbed.mock.port_names import long_name

VERSION = "9.3(0)MOCK"
_VERSION = """\
Cisco Nexus Operating System (NX-OS) Software
This is the hil mock: a simulation, with no Cisco software or hardware in it.

Software
  BIOS: version 00.00
  NXOS: version {version}

Hardware
  cisco Nexus9000 HIL-MOCK Chassis
  Processor Board ID {serial}

  Device name: {name}
Kernel uptime is {days} day(s), {up.hour} hour(s), {up.minute} minute(s), {up.second} second(s)

Last reset
  Reason: Unknown
"""
_STATUS_HEADER = f"""
{"-" * 80}
Port          Name               Status    Vlan      Duplex  Speed   Type
{"-" * 80}"""
_ONE_PARAGRAPH = range(20, PORTS_PLACE)  # No empty line parts the sections in these places.


def _show_version(session: CliSession) -> str:
    return _VERSION.format(
        version=VERSION,
        serial=session.bridge.address.hex().upper(),
        name=session.hostname,
        days=int(session.bridge.clock.now() // 86400),
        up=date(session),
    )


def _show_status(session: CliSession, *ports: str) -> str:
    rows = [_status_row(session, port) for port in ports or session.settings.interfaces]
    return "\n".join([_STATUS_HEADER, *rows])


def _show_config(session: CliSession) -> str:
    paragraphs: list[list[str]] = []
    previous = None
    for place, lines in config_sections(session, _port_section):
        if place in _ONE_PARAGRAPH and previous in _ONE_PARAGRAPH:
            paragraphs[-1] += lines
        else:
            paragraphs.append([*lines])
        previous = place
    return _listing(session, "", paragraphs)


def _show_port_config(session: CliSession, port: str) -> str:
    return _listing(session, f" interface {long_name(port)}", [_port_section(session, port)])


def _status_row(session: CliSession, port: str) -> str:
    interface, fields = session.settings.interfaces[port], port_fields(session, port)
    duplex, speed = ("full", "10G") if interface.is_up else ("auto", "auto")
    return (
        f"{port:<13} {interface.description or '--':<18.18} {fields['Status']:<9.9} "
        f"{fields['Vlan']:<9} {duplex:<7} {speed:<7} 10Gbase-SR"
    )


def _listing(session: CliSession, subject: str, sections: list[list[str]]) -> str:
    head = [f"\n!Command: show running-config{subject}", f"!Time: {date(session).ctime()}"]
    parts = [head, [f"version {VERSION} Bios:version"], *sections]
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _port_section(session: CliSession, port: str) -> list[str]:
    # As on a Nexus whose ports are switched, and up, by default.
    return port_config(session, port, ("shutdown", "no switchport", "switchport"), indent=2)


def _prompt(session: CliSession) -> str:
    return f"{session.hostname}{session.mode_label}# "


def _syntax_error(error: CliSyntaxError, line: str, indent: int) -> str:
    problem = "Invalid value/range" if line[error.column :][:1].isdigit() else "Invalid command"
    match error:
        case Ambiguous():
            problem = "Ambiguous command"
        case Incomplete():
            problem = "Incomplete command"
    return f"{' ' * (indent + error.column)}^\n% {problem} at '^' marker."


_EXEC: CommandTable = {
    "end": lambda s: None,
    "terminal dont-ask": lambda s: None,  # The mock never asks.
    "show interface [PORT] status": _show_status,
    "show logging last 100": show_log,
    "show running-config": _show_config,
    "show running-config interface PORT": _show_port_config,
    "show version": _show_version,
}
NXOS = MockDialect(
    title="NX-OS",
    port_kinds=("Eth",),
    port_layout="Eth1/{}",
    port_examples="Eth1/1 or Ethernet1/1",
    core=FeatureCli("nxos", exec_commands=_EXEC, arguments={"SIZE": number(range(512))}),
    prompt=_prompt,
    syntax_error=_syntax_error,
    log_layout="{date:%Y %b} {date.day:>2} {date:%X} {host} {text}\n",
    has_user_mode=False,
    runs_exec_anywhere=True,
    separator=" ; ",
)
