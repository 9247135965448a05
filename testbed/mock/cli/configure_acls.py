"""The commands that write access lists and bind them to ports."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from testbed.mock.acl import ANY_PORT, ICMPV6, TCP, UDP, AclId, Family, Rule, pack
from testbed.mock.cli.addresses import Match
from testbed.mock.cli.grammar import Refusal, Table
from testbed.mock.cli.session import Level, Session
from testbed.mock.settings import Settings

_LEVELS = {Family.IPV4: Level.IPV4_ACL, Family.IPV6: Level.IPV6_ACL, Family.MAC: Level.MAC_ACL}


@dataclass(frozen=True)
class AclStyle:
    """How a dialect's access lists differ."""

    lists: Mapping[Family, str]  # the words before a list's name
    bindings: Mapping[Family, str]  # with ACL for the name
    entries: Callable[[Settings], int]  # how much of the table is taken
    table_full: str
    icmpv6: str = "icmp"
    counting: str | None = None  # the command without which a list counts no matches
    duplicate_sequence: str | None = None  # the reply; None if rules are given no numbers
    waits_for_exit: bool = False


def global_commands(style: AclStyle) -> Table:
    table: Table = {}
    for family, words in style.lists.items():
        table[f"{words} ACL"] = partial(_enter, style, family)
        table[f"no {words} ACL"] = partial(_delete, family)
    return table


def port_commands(style: AclStyle) -> Table:
    table: Table = {}
    for family, pattern in style.bindings.items():
        table[pattern] = partial(_bind, style, family)
        table[f"no {pattern}"] = partial(_unbind, family)
    return table


def list_modes(style: AclStyle) -> dict[Level, Table]:
    tables: dict[Level, Table] = {}
    for family, level in _LEVELS.items():
        table = tables[level] = {}
        for pattern, build in _forms(style, family).items():
            table[pattern] = partial(_add, style, build)
            table[f"no {pattern}"] = partial(_remove, style, build)
            if style.duplicate_sequence:
                table[f"SEQUENCE {pattern}"] = partial(_insert, style, build)
        if style.duplicate_sequence:
            table["no SEQUENCE"] = partial(_remove_number, style)
        if style.counting:
            table[style.counting] = lambda s: s.change(counted=s.settings.counted | {s.acl})
            table[f"no {style.counting}"] = lambda s: s.change(counted=s.settings.counted - {s.acl})
    return tables


def _enter(style: AclStyle, family: Family, session: Session, name: str) -> None:
    def commit() -> None:
        rules, session.pending_rules = session.pending_rules, None
        _store(style, session, rules or {})

    session.move_to(_LEVELS[family])
    session.acl = AclId(family, name)
    if style.waits_for_exit:
        session.pending_rules, session.on_leaving = _rules(session), commit
    else:
        _store(style, session, _rules(session))


def _delete(family: Family, session: Session, name: str) -> None:
    settings, gone = session.settings, AclId(family, name)
    kept = {acl: rules for acl, rules in settings.acls.items() if acl != gone}
    session.change(acls=kept, counted=settings.counted - {gone})


def _bind(style: AclStyle, family: Family, session: Session, name: str) -> None:
    acls = {**session.interface.acls, family: name}
    _fit(style, session, session.settings.with_interface(session.port, acls=acls))


def _unbind(family: Family, session: Session, *_: str) -> None:
    kept = {each: name for each, name in session.interface.acls.items() if each is not family}
    session.change_interface(acls=kept)


def _rules(session: Session) -> Mapping[str, Rule]:
    pending = session.pending_rules
    return session.settings.acls.get(session.acl, {}) if pending is None else pending


def _store(style: AclStyle, session: Session, rules: Mapping[str, Rule]) -> None:
    if session.pending_rules is None:
        _fit(style, session, session.settings.with_acl(session.acl, rules))
    else:
        session.pending_rules = rules


def _fit(style: AclStyle, session: Session, new: Settings) -> None:
    if style.entries(new) > max(session.bridge.acl_capacity(), style.entries(session.settings)):
        raise Refusal(style.table_full)
    session.bridge.configure(new)


def _add(style: AclStyle, build: Callable[..., Rule], session: Session, *fields: object) -> None:
    _insert(style, build, session, _last_number(_rules(session)) + 10, *fields)


def _insert(
    style: AclStyle, build: Callable[..., Rule], session: Session, number: int, *fields: object
) -> None:
    rules, rule = _rules(session), replace(build(*fields), sequence=number)
    if rule.text in rules:  # a duplicate is ignored
        return
    longer = {**rules, rule.text: rule}
    if number <= _last_number(rules):
        if any(other.sequence == number for other in rules.values()):
            raise Refusal(style.duplicate_sequence)
        longer = dict(sorted(longer.items(), key=lambda item: item[1].sequence))
    session.bridge.matches.pop((session.acl, rule.text), None)  # those of an earlier life
    _store(style, session, longer)


def _last_number(rules: Mapping[str, Rule]) -> int:
    assert isinstance(rules, dict)  # which can be read from its end
    last: Rule | None = next(reversed(rules.values()), None)
    return last.sequence if last else 0


def _remove(style: AclStyle, build: Callable[..., Rule], session: Session, *fields: object) -> None:
    rules = dict(_rules(session))
    if rules.pop(build(*fields).text, None):
        _store(style, session, rules)


def _remove_number(style: AclStyle, session: Session, number: int) -> None:
    _store(style, session, {t: r for t, r in _rules(session).items() if r.sequence != number})


def _forms(style: AclStyle, family: Family) -> dict[str, Callable[..., Rule]]:
    """Each pattern of a rule, and what builds the rule from its arguments."""
    icmp = {1: "icmp"} if family is Family.IPV4 else {ICMPV6: style.icmpv6}
    names, address = icmp | {TCP: "tcp", UDP: "udp"}, family.name
    forms: dict[str, Callable[..., Rule]] = {}
    for action in ("permit", "deny"):
        if family is Family.MAC:
            forms[f"{action} STATION STATION [ETHERTYPE]"] = partial(_mac_rule, action)
            continue
        build = partial(_ip_rule, family, names, action)
        forms[f"{action} {family} {address} {address}"] = partial(build, None)
        forms[f"{action} PROTOCOL {address} {address}"] = build
        for number, name in names.items():
            end = f"{address} [SERVICE]" if number in (TCP, UDP) else address
            forms[f"{action} {name} {end} {end}"] = partial(build, number)
    return forms


def _rule(text: str, protocol: Match, source: Match, destination: Match, *ports: range) -> Rule:
    value = pack(protocol.value, source.value, destination.value)
    mask = pack(protocol.mask, source.mask, destination.mask)
    return Rule(text.strip(), 0, text.startswith("permit"), value, mask, *ports)


def _mac_rule(action: str, source: Match, destination: Match, *ethertypes: Match) -> Rule:
    ethertype = ethertypes[0] if ethertypes else Match("")
    text = f"{action} {source.text} {destination.text} {ethertype.text}"
    return _rule(text, ethertype, source, destination)


def _ip_rule(
    family: Family,
    names: Mapping[int, str],
    action: str,
    number: int | None,
    *fields: Match | range,
) -> Rule:
    protocol = Match(family)
    if number is not None:
        protocol = Match(names.get(number, str(number)), number, 0xFF)
    words, addresses, ports = [action, protocol.text], [], [ANY_PORT, ANY_PORT]
    for field in fields:
        if isinstance(field, Match):
            addresses.append(field)
            words.append(field.text)
        else:
            ports[len(addresses) - 1] = field
            words.append(f"eq {field[0]}" if len(field) == 1 else f"range {field[0]} {field[-1]}")
    source, destination = addresses
    return _rule(" ".join(words), protocol, source, destination, *ports)
