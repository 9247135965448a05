"""The gate against a scenario that could upset a lab, or hold it for long."""

from generators.gates.requirement_words import numbers_in, squeezed
from hil.frames import is_group
from hil.scenario import Scenario
from hil.scenario.core_steps import Sent
from hil.scenario.prediction import predict
from testbed.documents import FieldError
from testbed.lab import load_lab

MOST_STEPS = 200
MOST_SECONDS = 1800


def check_size(scenario: Scenario) -> None:
    if len(scenario.steps) > MOST_STEPS:
        raise FieldError(f"a scenario has at most {MOST_STEPS} steps", "steps")


def check_safety(scenario: Scenario) -> None:
    steps, lab = predict(scenario).steps, load_lab("mock")
    if (
        wait := sum(step.effort(outcome, lab).seconds for step, outcome, _ in steps)
    ) > MOST_SECONDS:
        raise FieldError(
            f"it waits {wait:.0f} s, and may wait {MOST_SECONDS}: shorten a timer", "steps"
        )
    if scenario.requirement is None:
        return
    text = scenario.requirement.text
    for index, name in enumerate(scenario.named_ports):
        if squeezed(name) not in squeezed(text):
            problem = f"the requirement does not name the port {name}: list it under `ports`"
            raise FieldError(problem, "named_ports", index)
    for index, (_, outcome, _) in enumerate(steps):
        for address in (
            (outcome.frame.to, outcome.frame.source) if isinstance(outcome, Sent) else ()
        ):
            if (
                isinstance(address, str)
                and _is_burnt_in(address)
                and address not in numbers_in(text)
            ):
                problem = f"{address} may be a real device's: use one that starts with 02:"
                raise FieldError(problem, "steps", index)


def _is_burnt_in(mac: str) -> bool:
    return not is_group(mac) and not int(mac[:2], 16) & 2 and mac != "00:00:00:00:00:00"
