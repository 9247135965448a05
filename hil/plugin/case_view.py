"""What the reports draw of a case: its ports, the frame that went wrong, and its spanning tree."""

from collections.abc import Iterator, Mapping, Sequence

from hil.bench.case import Case
from hil.bench.data_plane import CapturedFrame
from hil.bench.probe import Probe
from hil.events import CaseView, RawFrame, Span
from hil.features.acl.oracle import acl_verdict
from hil.oracle import OracleState, UnstatedTrait
from hil.plugin.conditions import conditions
from testbed.acl import Acl, Permit, Rule
from testbed.config import Access
from testbed.stp import HELLO, Standing
from testbed.vocabulary import CUSTOMER_TPID, Port, Tagged

SHOWN_RULES = 12


def case_view(case: Case, frames: Sequence[CapturedFrame], began: float) -> CaseView:
    failure = case.findings.first_failure()
    probe = failure.probe if failure else None
    config = probe.config if probe else case.config
    own = [one for one in frames if one.original is probe.sent] if probe else []
    distinct = dict.fromkeys((one.port, one.data, one.is_sent) for one in own)
    rule = _deciding_rule(case, probe) if probe else None
    return CaseView(
        ports=case.ports,
        configured=[(port, config.describe(port)) for port in config.ports if port in case.ports],
        acls=[(port, list(_rules(acl))) for port, acl in config.acls.items()],
        rows=failure.rows if failure else (),
        frames=[RawFrame(port=port, data=data.hex()) for port, data, _ in distinct],
        spans=_spans(case.polls, began),
        windows=[
            one._replace(start=round(one.start - began, 2), end=round(one.end - began, 2))
            for one in case.windows
        ],
        deciding_rule=rule,
        entry_fault=_entry_fault(case, probe, rule) if probe else "",
        conditions=conditions(case, probe),
    )


def _deciding_rule(case: Case, probe: Probe) -> tuple[int | None, str] | None:
    traits = {name: trait.value for name, trait in case.session.profile.traits.items()}
    try:
        is_let_in, index = acl_verdict(OracleState(probe.config, traits), probe.port, probe.frame)
    except (UnstatedTrait, ValueError):  # Switches differ on this frame.
        return None
    if index is None:
        return None if is_let_in else (None, "deny all else")
    acl = probe.config.acls[probe.port]
    return index + 1, _rule(acl, acl.rules[index])


def _entry_fault(case: Case, probe: Probe, rule: tuple[int | None, str] | None) -> str:
    """Say why the port that the frame entered is at fault, and not those that it left or missed."""
    mode, tag = probe.config.mode(probe.port), probe.frame.tag
    action = rule[1].partition(" ")[0] if rule else None
    if not probe.sent.seen:
        is_acl = action == "permit" and _has_working_path(case, probe)
        return "dropped a frame that its ACL permits" if is_acl else ""
    if any(probe.allowed):
        return ""
    if action == "deny":
        return "let in a frame that its ACL denies"
    if case.polls and case.polls[-1][1].get(probe.port, ("", "forwarding"))[1] != "forwarding":
        return "let a frame in, though spanning tree last showed it stopped"
    vlan = tag.vlan if isinstance(tag, Tagged) and tag.tpid == CUSTOMER_TPID else None
    if mode is None or (vlan or mode.native) not in mode.vlans:
        return "let in a frame of a VLAN that it does not carry"
    return ""


def _has_working_path(case: Case, lost: Probe) -> bool:
    """Whether a lost frame's way is known to work: by another frame, or as the cables' proof."""
    reached = {port for probe in case.probes if probe.port == lost.port for port in probe.sent.seen}
    return any(
        delivery.keys() <= reached
        or all(isinstance(lost.config.mode(port), Access) for port in [lost.port, *delivery])
        for delivery in lost.allowed
    )


def _rules(acl: Acl) -> Iterator[str]:
    yield from (_rule(acl, rule) for rule in acl.rules[:SHOWN_RULES])
    if len(acl.rules) > SHOWN_RULES:
        yield f"and {len(acl.rules) - SHOWN_RULES} more"


def _rule(acl: Acl, rule: Rule) -> str:
    given = [
        f"{key.replace('_', ' ')} {_range(*value) if isinstance(value, tuple) else value}"
        for key, value in vars(rule).items()
        if value is not None
    ]
    action = "permit" if isinstance(rule, Permit) else "deny"
    return f"{action} {', '.join(given) or f'all {acl.family}'}"


def _range(first: int, last: int) -> str:
    return f"{first}-{last}"


def _spans(polls: Sequence[tuple[float, Mapping[Port, Standing]]], began: float) -> list[Span]:
    """A standing lasts until the next look at the port, unless that was long in coming."""
    by_port: dict[Port, list[Span]] = {}
    for asked, standings in polls:
        now = round(asked - began, 2)
        for port, (role, state) in standings.items():
            spans = by_port.setdefault(port, [])
            if spans and now - spans[-1].end < HELLO:
                spans[-1] = spans[-1]._replace(end=now)
                if (spans[-1].role, spans[-1].state) == (role, state):
                    continue
            spans.append(Span(port, role, state, now, now))
    return [span for spans in by_port.values() for span in spans]
