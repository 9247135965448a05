"""Moving between modes, and the exec commands that every dialect has."""

from collections.abc import Mapping
from functools import partial

from testbed.mock.cli.feature import CliMode
from testbed.mock.cli.grammar import CommandTable
from testbed.mock.cli.session import CliSession, CoreMode

_PRIVILEGED = ("clear", "configure", "show running-config", "show archive")


def with_mode_commands(
    tables: Mapping[CliMode, CommandTable], *, has_user_mode: bool
) -> dict[CliMode, CommandTable]:
    """Add `exit` and `end` to the modes' commands, and derive user mode from exec mode."""
    result: dict[CliMode, CommandTable] = {}
    for mode, table in tables.items():
        parent = CoreMode.EXEC if mode in (CoreMode.GLOBAL, CoreMode.SESSION) else CoreMode.GLOBAL
        result[mode] = table | {"end": partial(_go, CoreMode.EXEC), "exit": partial(_go, parent)}
    result[CoreMode.EXEC] = tables[CoreMode.EXEC] | {"exit": _log_out}
    if has_user_mode:
        result[CoreMode.EXEC] |= {"enable": _enable, "disable": partial(_go, CoreMode.USER)}
        everything = result[CoreMode.EXEC].items()
        result[CoreMode.USER] = {p: h for p, h in everything if not p.startswith(_PRIVILEGED)}
    return result


def take_secret(session: CliSession, line: str) -> str:
    session.secret_tries -= 1
    if line == session.secret:
        session.secret_tries, session.mode = 0, CoreMode.EXEC
    return "% Bad secrets\n" if session.mode is CoreMode.USER and not session.secret_tries else ""


def configure_terminal(session: CliSession) -> str:
    session.move_to(CoreMode.GLOBAL)
    return "Enter configuration commands, one per line.  End with CNTL/Z."


def set_width(session: CliSession, columns: int) -> None:
    session.width = columns


def set_length(session: CliSession, lines: int) -> None:
    session.length = lines


def _go(mode: CliMode, session: CliSession) -> None:
    session.move_to(mode)


def _enable(session: CliSession) -> None:
    if session.secret and session.mode is CoreMode.USER:
        session.secret_tries = 3
    else:
        session.move_to(CoreMode.EXEC)


def _log_out(session: CliSession) -> None:
    session.is_over = True
