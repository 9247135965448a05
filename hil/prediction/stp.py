"""What the spanning tree steps of a scenario give."""

from collections.abc import Mapping
from dataclasses import replace

from hil import oracle, steps
from hil.bpdu import Bpdu
from hil.frames import Frame, broadcast
from hil.oracle import changes
from hil.oracle import tree as stp
from hil.prediction import outcomes
from hil.prediction.names import Names
from hil.prediction.outcomes import Outcome
from testbed.acl import Acl, RemoveAcl
from testbed.stp import HELLO, Standing
from testbed.vocabulary import Port


def hear(step: steps.Hear, bridge: oracle.Bridge, names: Names) -> tuple[Outcome, oracle.Bridge]:
    if step.bpdu and step.echo_of:
        raise ValueError("give a `bpdu` or `echo_of`, not both")
    port, echo = names.port(step.hear), names.port(step.echo_of) if step.echo_of else None
    said = Bpdu(**step.bpdu.model_dump()) if step.bpdu else echo
    return outcomes.Heard(port, said), oracle.hear(bridge, port, said)


def settle(
    step: steps.Settle, bridge: oracle.Bridge, names: Names
) -> tuple[Outcome, oracle.Bridge]:
    tree, config = bridge.tree, bridge.config
    if not (standings := stp.settled(tree, config)):
        raise ValueError("no port takes part in a tree yet")
    for name, role in step.roles.items():
        if (actual := standings.get(names.port(name), [None])[0]) != role:
            raise ValueError(f"by IEEE 802.1D, the role of {name} is {actual}")
    if tree.delay[1] > HELLO and _shape(standings) == _shape(tree.before):
        raise ValueError("no port changes, so nothing would show when the old word has expired")
    if step.settle == "learning" and (stopped := stp.must_stop(tree, config)):
        standings |= dict.fromkeys(stopped, ("designated", "learning"))
    elif step.settle != "forwarding":
        were = {port: tree.before.get(port, [None])[-1] for port in standings}
        climbing = [p for p in standings if standings[p][1] == "forwarding" != were[p]]
        if not climbing or not all(
            were[port] in ("blocking", "disabled") and _waits(bridge, port, standings[port], step)
            for port in climbing
        ):
            raise ValueError(
                f"only a stopped port that waits on timers is sure to be {step.settle}"
            )
        standings |= {port: (standings[port][0], step.settle) for port in climbing}
    windows = [stp.time_to(tree, config, port, how) for port, how in standings.items()]
    window = max(soonest for soonest, _ in windows), max(latest for _, latest in windows)
    unchanged = standings == tree.before and all(how[0] != "root" for how in standings.values())
    # Roles wait on no timer but that of the old word.
    is_prompt = tree.before and not (tree.wavers or config.peers) and tree.delay[1] < window[1]
    outcome = outcomes.Settled(
        standings,
        None if unchanged and not tree.delay[1] else window,
        tree.delay[1] if is_prompt else None,
    )
    return outcome, replace(bridge, tree=replace(tree, now=standings))


def listen(step: steps.Listen, bridge: oracle.Bridge, names: Names) -> Outcome:
    port, tree, config = names.port(step.listen), bridge.tree, bridge.config
    if port not in tree.now or port in config.peers or config.stp is None:
        raise ValueError("listen on a tester port in the tree, once that has settled")
    (role, state), said = tree.now[port], tree.heard.get(port)
    legacy = config.stp.mode == "stp" or (isinstance(said, Bpdu) and said.legacy)
    root, cost, root_port = stp.paths(tree, config)[port.switch]
    if role == "designated" and state != "blocking":
        flags = _flags(bridge, port, root_port, legacy)
    elif role in ("root", "alternate") and stp.purpose(said) == "proposal":
        flags = {"agrees": True}
    elif config.stp.mode == "stp" and changes.must_notify(tree, config, port):
        return outcomes.Notifying(port)
    elif config.stp.mode == "stp" or role == "disabled":
        return outcomes.Advertised(port, None)
    else:
        raise ValueError("an RSTP port that is not designated may or may not send BPDUs")
    fields: dict[str, object] = {
        "root": root if root_port else None,
        "cost": cost,
        "legacy": legacy,
    }
    if root_port and isinstance(word := tree.heard.get(root_port), Bpdu):
        fields["age"] = word.age + 1
        fields |= stp.timers(word)._asdict() if stp.timers(word) != stp.OWN_TIMERS else {}
    return outcomes.Advertised(port, fields | ({} if legacy else {"role": role}) | flags)


def calm(bridge: oracle.Bridge) -> tuple[Outcome, oracle.Bridge]:
    tree, config = bridge.tree, bridge.config
    if config.peers or not tree.now or tree.now != stp.settled(tree, config):
        raise ValueError("wait for calm on one switch, once its tree has settled")
    within = changes.time_to_calm(tree, config)
    outcome = outcomes.Calmed(within, changes.told(tree, config), changes.sends(tree, config))
    return outcome, oracle.calm(bridge)


def stream(
    step: steps.Stream, bridge: oracle.Bridge, names: Names
) -> tuple[Outcome, oracle.Bridge]:
    port, to = names.port(step.stream), names.port(step.to)
    frame = Frame(to) if step.unicast else broadcast()
    allowed, bridge = oracle.forward(bridge, port, frame)
    if not all(to in delivery for delivery in allowed):
        raise ValueError(f"frames from {port.name} may miss {to.name} even now")
    return outcomes.Streaming(port, frame, to), bridge


def stream_after(
    streaming: outcomes.Streaming, outcome: Outcome, bridge: oracle.Bridge
) -> outcomes.Streaming:
    is_hitless = (
        streaming.is_hitless
        and bridge.config.stp is None
        and isinstance(outcome, outcomes.Configured)
        and all(isinstance(change, Acl | RemoveAcl) for change in outcome.changes)
        and all(
            streaming.to in to for to in oracle.forward(bridge, streaming.port, streaming.frame)[0]
        )
    )
    return replace(streaming, is_hitless=is_hitless)


def recover(streaming: outcomes.Streaming, bridge: oracle.Bridge) -> Outcome:
    tree, config = bridge.tree, bridge.config
    if streaming.to not in oracle.forward(bridge, streaming.port, broadcast())[0][0]:
        raise ValueError(f"there is no way left from {streaming.port.name} to {streaming.to.name}")
    if streaming.is_hitless and config.stp is None:
        return outcomes.Recovered(None)
    in_use = [(port, how) for port, how in tree.now.items() if not _faces_a_block(bridge, port)]
    latest = max((stp.time_to(tree, config, *each)[1] for each in in_use), default=0)
    # In 802.1D, stale addresses go only once news of the change has been to the root and back.
    return outcomes.Recovered(latest + 2 * HELLO * bool(config.stp and config.stp.mode == "stp"))


def _flags(
    bridge: oracle.Bridge, port: Port, root_port: Port | None, legacy: bool
) -> dict[str, bool]:
    """Those of a designated port that are certain."""
    tree, config, flags = bridge.tree, bridge.config, {}
    if stp.purpose(tree.heard.get(port)) == "notification":
        flags["acknowledges"] = True
    if not legacy and (state := tree.now[port][1]) in ("learning", "forwarding"):
        flags["forwards" if state == "forwarding" else "proposes"] = True
    # 802.1D copies the topology change flag from the root port. RSTP times its own.
    if root_port and root_port in tree.heard and config.stp and config.stp.mode == "stp":
        flags["changes"] = stp.purpose(tree.heard[root_port]) == "change"
    return flags


def _faces_a_block(bridge: oracle.Bridge, port: Port) -> bool:
    peer = bridge.config.peers.get(port)
    return peer is not None and bridge.state(peer) == "blocking"


def _waits(bridge: oracle.Bridge, port: Port, standing: Standing, step: steps.Settle) -> bool:
    config = bridge.config
    if port in config.peers or config.stp_ports[port].edge or config.stp is None:
        return False
    unanswered = standing[0] == "designated" and port not in bridge.tree.heard
    return config.stp.mode == "stp" or (unanswered and step.settle == "learning")


def _shape(standings: Mapping[Port, Standing]) -> object:
    return {port: (role, state == "blocking") for port, (role, state) in standings.items()}
