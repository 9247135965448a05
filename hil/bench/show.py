"""Reads the switch with a command of the test's own, as text or as TextFSM rows."""

from io import StringIO
from pathlib import Path
from textwrap import dedent

import textfsm

from hil.bench.case import Case
from testbed.errors import BenchError, abridged
from testbed.platforms.parsing import Row, Unreadable
from testbed.safety.masking import masked_line
from testbed.session.switch import Switch


def show(case: Case, switch: Switch, command: str) -> str:
    """Return a read-only command's output. The transcript has it with its secrets masked."""
    __tracebackhide__ = True
    rules = switch.unrecorded.command_line
    if not (command.isprintable() and rules.is_read_only(command)):
        raise BenchError(
            f"not sent, as it is not known to be read-only: {abridged(repr(command))}; "
            f"bench.show takes {rules.read_only}, and a change is a Cli"
        )
    switch.renew()
    case.has_shown = True
    case.log(f"read `{abridged(command)}`")
    output = rules.show(command)
    case.session.tap_reply(switch.name, command, _masked(output))
    return output


def rows_of(command: str, output: str, template: str | Path) -> list[Row]:
    """Parse output with a TextFSM template, given as a file's path or as its text."""
    is_text = isinstance(template, str) and "\n" in template
    name = "the template" if is_text else f"the template {template}"
    try:
        text = dedent(str(template)).lstrip() if is_text else Path(template).read_text("utf-8-sig")
        rows: list[Row] = textfsm.TextFSM(StringIO(text)).ParseTextToDicts(output)
    except OSError as error:
        raise BenchError(f"cannot read {name}: {error.strerror}") from None
    except (textfsm.TextFSMTemplateError, UnicodeError) as error:
        raise BenchError(f"{name} is not valid TextFSM: {error}") from None
    except textfsm.TextFSMError as error:
        raise Unreadable(command, masked_line(str(error)), _masked(output)) from None
    return rows


def _masked(output: str) -> str:
    return "\n".join(map(masked_line, output.splitlines()))
