"""Random scenarios, steered toward the situations that have come up least."""

from collections import Counter
from collections.abc import Iterator, Mapping

from pydantic import TypeAdapter

from generators.hunt.random_steps import COLOURS, Dice
from generators.recipes.parts import PORTS
from hil import oracle
from hil.features.stp.bpdu_steps import Heard
from hil.features.stp.roles import settled
from hil.features.stp.steps import Settle
from hil.frames import name_of
from hil.scenario import Author, Scenario
from hil.scenario.core_steps import Configured, Send, Sent
from hil.scenario.names import Names
from hil.scenario.prediction import predict_step
from hil.scenario.step import AnyStep, StepContext
from testbed.vocabulary import Tagged

STEPS = 16
CANDIDATES = 3
_STEP: TypeAdapter[AnyStep] = TypeAdapter(AnyStep)

Played = tuple[AnyStep, object, oracle.OracleState]


class Steering:
    def __init__(self, traits: Mapping[str, bool]) -> None:
        self.seen = Counter[object]()
        """How often each situation has come up."""
        self._traits = traits

    def scenario(self, name: str, dice: Dice) -> Scenario:
        colours = COLOURS if dice.feature == "vlan" else COLOURS[:1]
        names = Names(dict.fromkeys(PORTS, ""), {c: vlan for vlan, c in enumerate(colours, 2)})
        steps = [_STEP.validate_python(dice.start())]
        start = StepContext(oracle.OracleState(traits=self._traits), names)
        change, bridge = predict_step(steps[0], start)
        while len(steps) < STEPS or not isinstance(steps[-1], Send):
            candidates = _sensible_steps(dice, steps[-1], bridge, names)
            drawn = [next(candidates) for _ in range(CANDIDATES)]
            step, outcome, after = min(drawn, key=lambda one: self._staleness(one, change, dice))
            self.seen[_situation(outcome, change, after)] += 1
            steps.append(step)
            bridge = after
            if isinstance(outcome, Configured):
                change = outcome
        return Scenario(
            version=1,
            id=name,
            feature=dice.feature,
            claim="The switch does what the oracle allows.",
            author=Author(recipe="hunt"),
            assumes=self._traits,
            ports=PORTS,
            vlans=colours,
            steps=steps,
        )

    def _staleness(self, played: Played, change: object, dice: Dice) -> float:
        """Only frames and BPDUs have many situations; other steps would lose every draw to them."""
        _, outcome, bridge = played
        if isinstance(outcome, Sent | Heard):
            return self.seen[_situation(outcome, change, bridge)]
        return dice.rng.choice([-1, float("inf")])


def _sensible_steps(
    dice: Dice, last: AnyStep, bridge: oracle.OracleState, names: Names
) -> Iterator[Played]:
    while True:
        step = _STEP.validate_python(dice.step(last))
        try:
            outcome, after = predict_step(step, StepContext(bridge, names))
            if after.config.stp and not after.tree.now:
                # Or no step could follow.
                predict_step(Settle(settle="forwarding"), StepContext(after, names))
        except (ValueError, oracle.UnstatedTrait):
            continue
        yield step, outcome, after


def _situation(outcome: object, change: object, bridge: oracle.OracleState) -> object:
    """What a step puts the switch through, names aside, after the latest change."""
    if isinstance(outcome, Heard) and bridge.config.stp:
        new = settled(bridge.tree, bridge.config)
        moves = sorted((old[0], new[port][0]) for port, old in bridge.tree.before.items())
        return bridge.config.stp.mode, outcome.said is None, *moves
    after = type(change.changes[-1]) if isinstance(change, Configured) else None
    if not isinstance(outcome, Sent):
        return type(outcome), after
    frame, config = outcome.frame, outcome.config
    mode, acl, tag = config.mode(outcome.port), config.acls.get(outcome.port), frame.tag
    return (
        after,
        mode and (type(mode), mode.native is None),
        isinstance(tag, Tagged) and (tag.vlan == 0, isinstance(tag.inner, Tagged)),
        name_of(frame.to) or type(frame.to),
        acl and (acl.family, frame.packet and frame.packet.family),
        tuple(min(len(delivery), 2) for delivery in outcome.allowed),
    )
