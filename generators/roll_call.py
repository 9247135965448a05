"""Ends a scenario with a broadcast in each VLAN, so that no port's setting goes unchecked."""

from collections.abc import Iterator

from hil import steps
from hil.scenario import Scenario
from hil.steps import Send, SetAccess, SetTrunk, Vlan

NOTE = "Each VLAN has just the members that it was given."


def with_roll_call(scenario: Scenario) -> Scenario:
    """Only after a frame is it sure that the switch is ready for more."""
    if not isinstance(scenario.steps[-1], Send):
        return scenario
    modes: dict[str, SetAccess | SetTrunk] = {}
    unfit = {end for link in scenario.links for end in link}
    sent: list[Send] = []
    for step in scenario.steps:
        if isinstance(step, steps.Configure):
            sent = []
            for setting in step.configure:
                match setting:
                    case SetAccess(access=port) | SetTrunk(trunk=port):
                        modes[port] = setting
                    case steps.SetAcl(acl=port) | steps.SetStpPort(stp_port=port):
                        unfit.add(port)
        elif isinstance(step, Send):
            sent.append(step.model_copy(update={"reaches": (), "spares": (), "note": None}))
    calls: dict[Vlan, list[Send]] = {}
    for port in modes.keys() - unfit:
        for vlan, call in _broadcasts(port, modes[port]):
            calls.setdefault(vlan, []).append(call)
    # A trunk would take a tagged frame in its native VLAN too, so an untagged one tells more.
    best = {vlan: [one for one in some if not one.tags] or some for vlan, some in calls.items()}
    missing = [min(some, key=str) for some in best.values() if not any(one in sent for one in some)]
    if not missing:
        return scenario
    first, *rest = sorted(missing, key=str)
    more = first.model_copy(update={"note": NOTE}), *rest
    return scenario.model_copy(update={"steps": (*scenario.steps, *more)})


def _broadcasts(port: str, mode: SetAccess | SetTrunk) -> Iterator[tuple[Vlan, Send]]:
    untagged = mode.vlan if isinstance(mode, SetAccess) else mode.native
    if untagged is not None:
        yield untagged, Send(send=port)
    for vlan in mode.vlans if isinstance(mode, SetTrunk) else ():
        if vlan != untagged:
            yield vlan, Send(send=port, tags=(steps.Tag(vlan=vlan),))
