"""The configuration archive, and the timed rollback that needs it."""

from testbed.mock.cli import CliSession, CommandRejected, CommandTable, CoreMode
from testbed.mock.cli.modes import configure_terminal
from testbed.mock.cli.rollback import MockRollbackTimer

_ARCHIVE = """\
The maximum archive configurations allowed is 10.
The next archive file will be named {path}-<timestamp>-{count}
 Archive #  Name
"""


def _show(session: CliSession) -> str:
    if not (path := session.settings.archive_path):
        return " Archive feature not enabled"
    slots = "\n".join(f"   {slot:<9}" for slot in range(1, 11))
    return _ARCHIVE.format(path=path, count=session.rollback.count) + slots


def _set_path(session: CliSession, path: str) -> None:
    session.change(archive_path=path)


def _start(session: CliSession, minutes: int) -> str:
    if not session.settings.archive_path:
        raise CommandRejected("%Turn config archive on before using Rollback Confirmed Change")
    if session.rollback.saved:
        raise CommandRejected("%Rollback Confirmed Change is already activated on a config")
    name = f"{session.settings.archive_path}-{session.rollback.count}"
    session.rollback.start(name, minutes * 60)
    return (
        f"Rollback Confirmed Change: Backing up current running config to {name}\n\n"
        + configure_terminal(session)
    )


def _pending(session: CliSession) -> MockRollbackTimer:
    if not session.rollback.saved:
        raise CommandRejected("%No Rollback Confirmed Change pending")
    return session.rollback


def _revert(session: CliSession) -> str:
    _pending(session).revert()
    return f"Rollback Confirmed Change: rolling to:{session.rollback.name}"


EXEC: CommandTable = {
    "show archive": _show,
    "configure terminal revert timer MINUTES": _start,
    "configure revert timer MINUTES": lambda s, minutes: _pending(s).reset(minutes * 60),
    "configure revert now": _revert,
    "configure confirm": lambda s: _pending(s).cancel(),
}
GLOBAL: CommandTable = {
    "archive": lambda s: s.move_to(CoreMode.ARCHIVE),
    "no archive": lambda s: _set_path(s, ""),
}
ARCHIVE: CommandTable = {
    "path WORD": _set_path,
    "no path [WORD]": lambda s, *_: _set_path(s, ""),
}
