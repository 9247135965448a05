"""What the checks came to: the reachability table, and the list of what is not proved."""

from collections.abc import Iterator

from hil.bench.probe import compared
from hil.verify.plan import Check, Plan
from hil.verify.session import AsFoundSession
from testbed.vocabulary import Port, Tagged

LEGEND = "-: not reached    ?: not proved    !: not as predicted"


def is_proved_on(port: Port, check: Check, session: AsFoundSession) -> bool:
    """Whether the decisive frames of a check, if they went as predicted, prove that of a port."""
    return (
        port != check.port
        and bool(check.decisive)
        and all(port not in one.in_doubt for one in check.decisive)
        and session.was_entered(check.port)
        and session.was_reached(port)
    )


def is_proved(check: Check, session: AsFoundSession) -> bool:
    """Whether a check passes, if its frames went as predicted.

    A rule must show on one of the ports that its frames would reach without it. A VLAN must be
    proved on each port that it reaches or, if it reaches none, on all.
    """
    reached = {port for one in check.decisive for port in one.unfiltered}
    if check.is_of_rule:
        return any(is_proved_on(port, check, session) for port in reached)
    ports = reached or set(session.ports) - {check.port}
    return all(is_proved_on(port, check, session) for port in ports)


def reachability(plan: Plan, session: AsFoundSession) -> list[str]:
    """Return a row for each port and its VLANs, with a column for each port that it may reach."""
    cells = [["into", "", *(port.name for port in plan.ports)]]
    for check in plan.vlan_checks:
        rows = (row for probe in check.probes if probe.allowed for row in compared(probe, []))
        wrong = {row.port for row in rows if row.fault}
        reached = [_cell(check, port, port in wrong, session) for port in plan.ports]
        cells.append([check.port.name, check.subject, *reached])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def _cell(check: Check, port: Port, is_wrong: bool, session: AsFoundSession) -> str:
    if port == check.port and not is_wrong:
        return ""
    if not check.decisive:
        return "!" if is_wrong else "?"
    tag = check.decisive[0].delivery.get(port)
    text = "-" if tag is None else "tagged" if isinstance(tag, Tagged) else "untagged"
    if is_wrong:
        return f"{text} !"
    return text if check.has_run and is_proved_on(port, check, session) else f"{text} ?"


def not_proved(plan: Plan, session: AsFoundSession) -> Iterator[str]:
    yield from (f"not judged: {line}" for line in plan.not_judged)
    for check in plan.rule_checks:
        if not is_proved(check, session):
            why = "no port can show what it does"
            if not check.decisive or any(one.in_doubt for one in check.decisive):
                why = "a line that is not judged could affect its frames"
            yield f"not proved: {check.port.name}: {check.subject} ({why})"
    for port in plan.ports:
        if not session.was_reached(port):
            yield f"not proved: silence on {port.name}, which no expected frame reached"
        if not session.was_entered(port):
            yield f"not proved: that frames into {port.name} are dropped, as none came out anywhere"
