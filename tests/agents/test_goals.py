"""What the terms say of scenarios: the stock suite's, and random ones."""

from random import Random

from agents.authoring.goals.goal import Goal
from agents.authoring.goals.moments import moments
from agents.authoring.goals.terms import ANY_OUTCOME, CAUSES, CONDITIONS, says
from agents.authoring.precedents import contradiction, stock
from generators.hunt.dice import FrameDice
from generators.hunt.steering import Steering
from testbed.lab import load_lab


def test_the_stock_suite_is_a_precedent_for_every_term():
    seen = {term for one in stock() for moment in one.moments for term in moment.terms}
    known = {term for terms in CONDITIONS.values() for term in terms} | ANY_OUTCOME.keys()
    assert {term for term in seen if "=" not in term} == known
    assert all(map(says, seen))


def test_no_frame_is_stopped_without_a_cause():
    traits = {
        name: one.value for name, one in load_lab("mock").under_test[1].profile().traits.items()
    }
    steering, dice = Steering(traits), FrameDice(Random(1), True, True, True)
    random = [moments(steering.scenario(f"case_{number}", dice)) for number in range(60)]
    checks = [moment for some in [*random, *(one.moments for one in stock())] for moment in some]
    stopped = [moment for moment in checks if "stopped" in moment.terms]
    assert len(stopped) > 1000
    assert [moment for moment in stopped if not moment.terms & CAUSES] == []


def test_an_outcome_needs_its_cause_to_be_named():
    assert contradiction(Goal.of(["broadcast", "other_vlan", "stopped"])) is None
    assert contradiction(Goal.of(["broadcast", "stopped"])).startswith(
        "When the frame is a broadcast, the frame comes out. See IEEE 802.1Q"
    )
