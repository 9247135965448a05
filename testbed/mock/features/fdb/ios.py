"""Commands and output for the MAC address table in the IOS dialect."""

from testbed.mock.cli import CliSession, CommandTable, FeatureCli
from testbed.mock.dialects.ios import LAST_LINES_PLACE
from testbed.mock.features.fdb import common

_MAC_HEADER = """\
          Mac Address Table
-------------------------------------------

Vlan    Mac Address       Type        Ports
----    -----------       --------    -----"""
_AGEING = """\
Global Aging Time: {seconds:>4}
Vlan    Aging Time
----    ----------"""


def _show_table(session: CliSession, vlan: int | None = None) -> str:
    return _addresses(common.rows(session, vlan))


def _show_static(session: CliSession, vlan: int | None = None) -> str:
    return _addresses([entry for entry in common.rows(session, vlan) if entry.age is None])


def _show_ageing(session: CliSession) -> str:
    return _AGEING.format(seconds=session.settings.ageing_seconds)


def _addresses(entries: list[common.MacRow]) -> str:
    rows = [
        f"{vlan:>4}    {mac}    {'STATIC' if age is None else 'DYNAMIC':<8}    {port}"
        for vlan, mac, port, age in entries
    ]
    total = [f"Total Mac Addresses for this criterion: {len(rows)}"] if rows else []
    return "\n".join([_MAC_HEADER, *rows, *total])


_SHOW: CommandTable = {
    "show mac address-table static": _show_static,
    "show mac address-table static vlan VLAN": _show_static,
    "show mac address-table aging-time": _show_ageing,
}
CLI = FeatureCli(
    "ios",
    exec_commands=common.exec_commands(_show_table) | _SHOW,
    global_commands=common.GLOBAL_COMMANDS,
    arguments=common.ARGUMENTS,
    config_sections=lambda session: [(LAST_LINES_PLACE, list(common.config_lines(session)))],
)
