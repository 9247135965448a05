"""Reads the `events` of knowledge files and graphs that were written for release 0.1.

An event is a short form of some steps. New knowledge gives the steps themselves.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from generators.recipes.parts import Steps, configure, set_link
from hil import SpanningTree, StpPort
from hil.features.fdb.steps import LookUp
from hil.features.stp.steps import Calm, Hear, Settle
from hil.scenario.core_steps import Send
from hil.scenario.settings import spec
from hil.scenario.step import Step


def changes_of(event: Mapping[str, Any]) -> Steps:
    """Yield the steps that make an event happen."""
    if "link" in event:
        yield set_link("a", up=event["link"])
    if "becomes" in event:
        yield configure(spec(StpPort, "a", **event["becomes"]))
    if "forgets" in event:
        yield Send(send=event["forgets"])
        yield LookUp(look_up=event["forgets"], vlan="red")
    for port, sent in event.get("hear", {}).items():
        if port in event.get("once", {}):
            yield Hear(hear=port, bpdu=event["once"][port])
        yield Hear(hear=port, echo_of=sent) if isinstance(sent, str) else Hear(hear=port, bpdu=sent)


def phase_of(event: Mapping[str, Any], mode: str) -> Iterator[Step[Any] | str]:
    """Yield an event of a story as a phase: its changes, and then its checks."""
    roles = event["roles"]
    if "priority" in event:
        yield configure(spec(SpanningTree, "red", mode, priority=event["priority"]))
    yield from changes_of(event)
    if "until" in event:
        yield Settle(settle=event["until"], roles=roles)
        if event.get("probed"):
            yield "probe_frames"
    elif "calm" in event:
        yield Settle(settle="forwarding", roles=roles)
        yield Calm(calm="tree")
        yield Send(send="c")
        if host := event.get("remembers"):
            note = "Addresses no longer age out after the forward delay."
            yield Send(send=host)
            yield Calm(calm="tree", note=note)
            yield LookUp(look_up=host, vlan="red")
            yield Send(send="c", to=host)
    else:
        for state in [*event.get("through", {}).get(mode, []), "forwarding"]:
            yield Settle(settle=state, roles=roles)
            yield from _checks(event, state)


def _checks(event: Mapping[str, Any], state: str) -> Iterator[Step[Any] | str]:
    if host := event.get("forgets"):
        yield LookUp(look_up=host, vlan="red")
        yield Send(send="c", to=host, reaches=["a"])
    if event.get("disputed"):
        yield Send(send="a", spares=["c"])
        yield Send(send="c", spares=["a"])
    elif "stops" in event and state == "learning":
        yield Send(send="c", spares=[event["stops"]])
    else:
        if state == "learning" and event["roles"]["a"] != "disabled":
            yield Send(send="a")
            yield Send(send="c", to="a", spares=["a"])
        yield "probe_guarded" if event.get("guarded") else "probe"
