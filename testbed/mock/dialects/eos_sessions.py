"""EOS's configuration sessions. The mock has only their commit timer."""

from testbed.mock.cli import CliSession, CommandRejected, CommandTable, CoreMode


def _enter(session: CliSession, name: str) -> None:
    _refuse_while_pending(session)
    session.move_to(CoreMode.SESSION)
    session.subject = name


def _refuse_while_pending(session: CliSession) -> None:
    if session.rollback.saved:
        raise CommandRejected(f"% Session {session.rollback.name} is pending a commit timer")


def _commit_timer(session: CliSession, name: str, duration: str) -> None:
    hours, minutes, seconds = map(int, duration.split(":"))
    seconds += hours * 3600 + minutes * 60
    if _is_pending(session, name):
        session.rollback.reset(seconds)
    else:
        _refuse_while_pending(session)
        session.rollback.start(name, seconds)
    session.move_to(CoreMode.EXEC)


def _is_pending(session: CliSession, name: str) -> bool:
    return session.rollback.saved is not None and session.rollback.name == name


def _require_pending(session: CliSession, name: str) -> None:
    if not _is_pending(session, name):
        raise CommandRejected(f"% Cannot commit non-existent session {name}")


def _extend(session: CliSession, name: str, duration: str) -> None:
    _require_pending(session, name)
    _commit_timer(session, name, duration)


def _confirm(session: CliSession, name: str) -> None:
    _require_pending(session, name)
    session.rollback.cancel()


def _abort(session: CliSession, name: str) -> None:
    if _is_pending(session, name):
        session.rollback.revert()


EXEC: CommandTable = {
    "configure session WORD": _enter,
    "configure session WORD commit": _confirm,
    "configure session WORD commit timer DURATION": _extend,
    "configure session WORD abort": _abort,
}
SESSION: CommandTable = {
    "commit timer DURATION": lambda s, duration: _commit_timer(s, s.subject, duration),
    "commit|abort": lambda s: s.move_to(CoreMode.EXEC),
}
