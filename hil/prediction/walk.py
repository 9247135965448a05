"""Walks a scenario past the oracle: checks that it makes sense, and says what each step gives."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from hil import oracle, steps
from hil.prediction import outcomes, stp
from hil.prediction.names import Names
from hil.prediction.outcomes import Outcome
from hil.scenario import Scenario
from testbed.config import Config, invalid_ids
from testbed.documents import Mistake
from testbed.vocabulary import DEFAULT_VLAN, VLAN_IDS, peers_of


@dataclass(frozen=True)
class Prediction:
    """A scenario played on stand-ins for the ports and VLANs that a bench will hand out."""

    outcomes: tuple[Outcome, ...]
    """One for each step."""
    stand_ins: Mapping[str, int]
    """The id that plays each of the scenario's `vlans`."""
    exact_vlans: list[int]
    """The ids that the scenario needs for itself."""
    bridges: tuple[oracle.Bridge, ...]
    """Before each step, and after the last."""


def predict(scenario: Scenario) -> Prediction:
    """Raise a `Mistake` for a step that makes no sense, or whose claim the oracle denies."""
    if all(isinstance(step, steps.Configure | steps.Flush | steps.Hear) for step in scenario.steps):
        raise Mistake("nothing is checked: add a `send` or a `refuse`", "steps")
    exact = sorted(
        {v for step in scenario.steps for v in _vlans(step) if isinstance(v, int) and v in VLAN_IDS}
    )
    spare = (vlan for vlan in VLAN_IDS if vlan != DEFAULT_VLAN and vlan not in exact)
    names = Names(scenario.homes, dict(zip(scenario.vlans, spare, strict=False)))
    peers = peers_of((names.port(near), names.port(far)) for near, far in scenario.links)
    bridge, played = oracle.Bridge(Config(peers=peers), scenario.assumes), []
    stream: outcomes.Streaming | None = None
    bridges = [bridge]
    for index, step in enumerate(scenario.steps):
        try:
            if isinstance(step, steps.FillAcl | steps.FillMacTable) and scenario.steps[index + 1 :]:
                raise ValueError("filling a table is the last step, as its size is not known here")
            if stream and not isinstance(step, steps.Configure | steps.Settle | steps.Recover):
                raise ValueError("while a stream runs, only configure, settle and recover")
            outcome, bridge = play(step, bridge, names, stream)
        except oracle.OpenChoice as choice:
            message = f"switches differ here: state {choice.trait} under `assumes`"
            raise Mistake(message, "steps", index) from None
        except ValueError as error:
            raise Mistake(str(error), "steps", index) from None
        if isinstance(outcome, outcomes.Streaming | outcomes.Recovered):
            stream = outcome if isinstance(outcome, outcomes.Streaming) else None
        elif stream:
            stream = stp.stream_after(stream, outcome, bridge)
        played.append(outcome)
        bridges.append(bridge)
    if stream:
        raise Mistake("the stream is never checked: end it with `recover`", "steps")
    return Prediction(tuple(played), names.vlans, exact, tuple(bridges))


def play(
    step: steps.Step, bridge: oracle.Bridge, names: Names, stream: outcomes.Streaming | None = None
) -> tuple[Outcome, oracle.Bridge]:
    """Return what a step gives and the bridge after it, or raise a `ValueError`."""
    match step:
        case steps.Configure():
            return _configure(step.configure, bridge, names)
        case steps.Refuse():
            if not invalid_ids(mode := names.mode(step.refuse)):
                raise ValueError("a switch may accept this: it has no VLAN id outside 1-4094")
            return outcomes.Refused(mode), oracle.reconfigure(bridge, bridge.config)
        case steps.Send():
            return _send(step, bridge, names)
        case steps.LookUp():
            host, vlan = names.address(step.look_up), names.vlan(step.vlan)
            port, *or_else = bridge.whereabouts(names.first_switch, vlan, host)
            if or_else:
                raise ValueError("the switch may or may not know this host here; let it speak")
            return outcomes.Listed(host, vlan, port), bridge
        case steps.Flush():
            return outcomes.Flushed(), oracle.flush(bridge, names.first_switch)
        case steps.AgeOut():
            host, vlan = names.address(step.age_out), names.vlan(step.vlan)
            key = names.first_switch, vlan, host
            if not bridge.config.ageing or None in bridge.learned.get(key, oracle.UNKNOWN):
                raise ValueError("first configure `ageing`, and then let this host speak")
            return outcomes.AgedOut(host, vlan), oracle.age_out(bridge, *key)
        case steps.CountHits():
            port = names.port(step.count_hits)
            if not bridge.has("counts_acl_hits") or port not in bridge.hits:
                raise ValueError(
                    "hits are certain only for an unedited ACL, on a switch that counts"
                )
            return outcomes.Counted(port, bridge.hits[port]), bridge
        case steps.FillMacTable():
            on, asker = names.port(step.fill_mac_table), names.port(step.asked_from)
            return outcomes.MacTableFilled(on, asker, step.offset), bridge
        case steps.FillAcl():
            return outcomes.AclFilled(names.port(step.fill_acl), step.offset), bridge
        case steps.Hear():
            return stp.hear(step, bridge, names)
        case steps.Settle():
            return stp.settle(step, bridge, names)
        case steps.Listen():
            return stp.listen(step, bridge, names), bridge
        case steps.Calm():
            return stp.calm(bridge)
        case steps.Stream():
            return stp.stream(step, bridge, names)
        case steps.Recover():
            if stream is None:
                raise ValueError("no stream is running")
            # Its frames have taught switches along ways that cannot be told from here.
            return stp.recover(stream, bridge), oracle.lose_track(bridge, stream.port)


def _configure(
    settings: Iterable[steps.Setting], bridge: oracle.Bridge, names: Names
) -> tuple[Outcome, oracle.Bridge]:
    config, changes = bridge.config, tuple(map(names.change, settings))
    for change in changes:
        config.check(change)
        config = config.changed(change)
    config.has_loop()
    return outcomes.Configured(changes), oracle.reconfigure(bridge, config)


def _send(step: steps.Send, bridge: oracle.Bridge, names: Names) -> tuple[Outcome, oracle.Bridge]:
    port, frame, config = names.port(step.send), names.frame(step), bridge.config
    if port not in config.ports:
        raise ValueError(f"port {port.name} is not configured yet")
    config.require_tester(port)
    allowed, bridge = oracle.forward(bridge, port, frame)
    authority = "by its ACL and IEEE 802.1Q" if port in config.acls else "by IEEE 802.1Q"
    for name in step.reaches:
        if not all(names.port(name) in delivery for delivery in allowed):
            raise ValueError(f"{authority}, this frame from {port.name} misses {name}")
    for name in step.spares:
        if any(names.port(name) in delivery for delivery in allowed):
            raise ValueError(f"{authority}, this frame from {port.name} reaches {name}")
    return outcomes.Sent(port, frame, allowed, config), bridge


def _vlans(item: steps.Step | steps.Setting) -> Iterator[steps.Vlan | None]:
    match item:
        case steps.Send():
            # No test is handed VLAN 1 unasked, so its tag needs no reservation.
            yield from (tag.vlan for tag in item.tags if tag.vlan != DEFAULT_VLAN)
        case steps.Configure():
            yield from (vlan for setting in item.configure for vlan in _vlans(setting))
        case steps.Refuse():
            yield from _vlans(item.refuse)
        case steps.SetTrunk():
            yield from (*item.vlans, item.native)
        case steps.SetAccess() | steps.SetStaticMac() | steps.LookUp() | steps.AgeOut():
            yield item.vlan
