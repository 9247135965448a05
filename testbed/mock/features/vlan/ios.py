"""VLAN and VTP commands in the IOS dialect."""

import re
from functools import partial

from testbed.mock.cli import CliSession, CommandRejected, CommandTable, FeatureCli, sets
from testbed.mock.cli.grammar import Argument, Handler
from testbed.mock.features.vlan import common, ios_show
from testbed.mock.features.vlan.common import VlanCliMode
from testbed.mock.features.vlan.settings import SwitchportMode, VtpMode
from testbed.vocabulary import DEFAULT_VLAN, VLAN_IDS

_LIST_SHAPE = re.compile(r"[^\s,]*(?:, *[^\s,]*)*")
# These are for FDDI and Token Ring: they always exist, and never carry Ethernet.
_LEGACY_VLANS = {
    1002: "fddi-default",
    1003: "token-ring-default",
    1004: "fddinet-default",
    1005: "trnet-default",
}


def _vlan_list(text: str) -> frozenset[int]:
    def bad(index: int, problem: str) -> CommandRejected:
        return CommandRejected(
            f"Command rejected: Bad VLAN list - character #{index + 1} {problem}"
        )

    text = text.replace(" ", "")
    if stray := re.search(r"[^0-9,-]", text):
        raise bad(stray.start(), f"is a non-numeric\ncharacter ('{stray[0]}').")
    for digits in re.finditer(r"(?:^|(?<=[,-]))[0-9]*", text):
        end = digits.end()
        if not 0 < len(digits[0]) < 10 or int(digits[0]) not in VLAN_IDS:
            mark = f"'{text[end]}'" if end < len(text) else "EOL"
            raise bad(end, f"({mark}) delimits a VLAN\nnumber which is out of the range 1..4094.")
    vlans: set[int] = set()
    for part in re.finditer(r"[^,]+", text):
        try:
            vlans |= common.read_vlans(part[0], VLAN_IDS)
        except ValueError:
            raise bad(part.end(), "delimits a VLAN range\nwhich is not valid.") from None
    return frozenset(vlans)


def _unless_client(handler: Handler, session: CliSession, vlans: frozenset[int]) -> str | None:
    if session.settings.vtp_mode is VtpMode.CLIENT:
        raise CommandRejected("VTP VLAN configuration not allowed when device is in CLIENT mode.")
    return handler(session, vlans)


def _set_vtp_mode(session: CliSession, mode: VtpMode) -> str:
    session.change(vtp_mode=mode)
    return f"Setting device to VTP {mode.title()} mode for VLANS."


def _set_vtp_domain(session: CliSession, name: str) -> str:
    old = session.settings.vtp_domain or "NULL"
    session.change(vtp_domain=name)
    return f"Changing VTP domain name from {old} to {name}"


def _set_negotiation(session: CliSession, mode: SwitchportMode, nonegotiate: bool) -> None:
    if mode.is_dynamic and nonegotiate:
        raise CommandRejected(
            "Command rejected: Conflict between 'nonegotiate' and 'dynamic' status"
            f" on this interface: {session.port}"
        )
    session.change_interface(mode=mode, nonegotiate=nonegotiate)


def _set_mode(session: CliSession, mode: SwitchportMode) -> None:
    _set_negotiation(session, mode, session.interface.nonegotiate)


def _set_access_vlan(session: CliSession, vlan: int) -> str | None:
    if session.settings.vtp_mode is VtpMode.CLIENT:
        session.change_interface(access_vlan=vlan)
    elif common.join_vlan(session, vlan):
        return f"% Access VLAN does not exist. Creating vlan {vlan}"
    if vlan in session.settings.dormant_vlans:
        return "% Warning: port will be inactive in non-ethernet VLAN"
    return None


_SHOW: CommandTable = {
    "show interfaces [PORT] switchport": ios_show.switchport,
    "show vlan": ios_show.vlan,
    "show vlan brief": ios_show.vlan_brief,
    "show vtp status": ios_show.vtp_status,
}
_GLOBAL: CommandTable = {
    "vlan LIST": partial(_unless_client, common.enter_vlans),
    "no vlan LIST": partial(_unless_client, common.delete_vlans),
    **{f"vtp mode {mode}": partial(_set_vtp_mode, mode=mode) for mode in VtpMode},
    "vtp domain NAME": _set_vtp_domain,
}
_INTERFACE: CommandTable = {
    **{f"switchport mode {mode}": partial(_set_mode, mode=mode) for mode in SwitchportMode},
    "no switchport mode [access|trunk]": partial(_set_mode, mode=SwitchportMode.AUTO),
    "no switchport mode dynamic [auto|desirable]": partial(_set_mode, mode=SwitchportMode.AUTO),
    "switchport access vlan VLAN": _set_access_vlan,
    "switchport nonegotiate": lambda s: _set_negotiation(s, s.interface.mode, nonegotiate=True),
    "no switchport nonegotiate": sets(nonegotiate=False),
}
CLI = FeatureCli(
    "ios",
    exec_commands=_SHOW,
    global_commands=_GLOBAL,
    port_commands=common.SWITCHPORT_COMMANDS | _INTERFACE,
    modes={VlanCliMode.VLAN: common.VLAN_MODE_COMMANDS},
    arguments=common.ARGUMENTS | {"LIST": Argument(_LIST_SHAPE, _vlan_list)},
    prompts={VlanCliMode.VLAN: "config-vlan"},
    factory={
        "vlan_names": {DEFAULT_VLAN: "default"} | _LEGACY_VLANS,
        "dormant_vlans": frozenset(_LEGACY_VLANS),
    },
    factory_port={"mode": SwitchportMode.AUTO},
    traits={"access_accepts_own_tag": False},
    config_sections=ios_show.sections,
    switchport_lines=ios_show.switchport_lines,
    port_fields=ios_show.fields,
)
