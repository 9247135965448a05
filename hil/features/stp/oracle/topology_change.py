"""Which ports of one switch must signal a topology change, and for how long."""

from hil.features.stp.bpdu import Bpdu, Purpose
from hil.features.stp.oracle.roles import (
    OWN_TIMERS,
    Tree,
    Window,
    is_disputed,
    purpose,
    root_port,
    timers,
)
from testbed.config import Config
from testbed.features.stp import DISABLED, HELLO
from testbed.vocabulary import Port

MOST_IN_A_BURST = 10
"""The highest transmit hold count. After so many BPDUs, a port sends one a second."""


def must_notify(tree: Tree, config: Config, port: Port) -> bool:
    """Whether an 802.1D switch has seen a change that its root port must report."""
    waits = port == root_port(tree.now) and not _has_received(tree, "acknowledgement")
    return waits and not config.peers and bool(_legacy_causes(tree, config))


def time_to_calm(tree: Tree, config: Config) -> int:
    """Return the most seconds for which a port may still signal a topology change."""
    if any(purpose(bpdu) in ("change", "notification") for bpdu in tree.received.values()):
        raise ValueError("a neighbour still tells of a topology change")
    root = root_port(tree.now)
    if root and not _is_rapid(config) and purpose(tree.received.get(root)) != "acknowledgement":
        raise ValueError("in 802.1D, the root port may send TCNs until it hears an acknowledgement")
    return sum(tree.slowest) + HELLO


def tc_windows(tree: Tree, config: Config) -> dict[Port, Window | None]:
    """Return how long each port sends TC flags or TCNs, or None if it sends none.

    A port is left out unless that is certain, which needs just one event since the last `calm`.
    """
    if tree.is_calm:
        return dict.fromkeys(tree.now)
    # A neighbour that sends one such BPDU then goes back to its hellos.
    is_sent_once = (
        len(tree.events) == 2 and _notified_ports(tree) and tree.received == tree.received_before
    )
    unheeded = {p for p, why in tree.events if why in ("change", "notification")} - _notified_ports(
        tree
    )
    was_calm = tree.was_calm and any(state == "forwarding" for _, state in tree.before.values())
    if unheeded or not was_calm or not (len(tree.events) == 1 or is_sent_once):
        return {}
    # A new way to the root can stop and start any port, and move the port that must signal.
    root = root_port(tree.now)
    if root and (
        root != root_port(tree.before) or tree.received[root] != tree.received_before[root]
    ):
        return {}
    if _has_received(tree, "dispute"):
        return {}
    return _rapid_windows(tree, config) if _is_rapid(config) else _legacy_windows(tree, config)


def bpdu_counts(tree: Tree, config: Config) -> dict[Port, tuple[int, int]]:
    """How many BPDUs each port sends in three hellos of a calm tree."""
    hurried = {
        p for p, bpdu in tree.received.items() if isinstance(bpdu, Bpdu) and bpdu.per_hello > 1
    }
    counts = {}
    for port, how in tree.now.items():
        if how == ("designated", "forwarding") or is_disputed(tree, port, how):
            # 802.1D answers each worse BPDU, as far as its hold time lets it. RSTP may.
            least = 4 if port in hurried and not _is_rapid(config) else 2
            counts[port] = (
                least,
                MOST_IN_A_BURST + 3 * HELLO if hurried or port in tree.received else 4,
            )
        elif how[0] != "designated" and purpose(tree.received.get(port)) != "proposal":
            counts[port] = 0, int(_is_rapid(config))  # RSTP may owe one from before.
    return counts


def _legacy_windows(tree: Tree, config: Config) -> dict[Port, Window | None]:
    """The root sets a flag, and any other switch notifies the root (802.1D-1998, 8.6.14)."""
    if _legacy_causes(tree, config) != 1:
        return {}
    if root := root_port(tree.now):
        return {
            port: (0, HELLO) if port == root else None
            for port in tree.now
            if port == root or port not in _notified_ports(tree)
        }
    lasts = sum(OWN_TIMERS)
    return {
        port: (lasts - 2 * HELLO, lasts) if how == ("designated", "forwarding") else None
        for port, how in tree.now.items()
        if how != ("designated", "blocking")
    }


def _rapid_windows(tree: Tree, config: Config) -> dict[Port, Window | None]:
    """Each port that forwards to a bridge passes the change on (802.1D-2004, 17.31)."""
    root, notified = root_port(tree.now), _notified_ports(tree)
    causes = len(_now_forwarding(tree, config)) + len(notified)
    if causes > 1 or root != root_port(tree.before):
        return {}
    if any(config.stp_ports[port].edge for port in tree.ever_received | tree.no_edges):
        return {}  # It may or may not be an edge port still.
    lasts = sum(timers(tree.received.get(root) if root else None))
    windows: dict[Port, Window | None] = {}
    for port, (_, state) in tree.now.items():
        bpdu = tree.received.get(port)
        is_origin = (port, "change") in tree.events
        if not causes or state != "forwarding" or is_origin:
            windows[port] = None
        elif config.stp_ports[port].edge:
            continue  # The setting need not take effect until its link next comes up (17.25).
        elif purpose(bpdu) == "acknowledgement":
            continue  # It may come before the first TCN is due.
        elif isinstance(bpdu, Bpdu) and bpdu.legacy:
            windows[port] = lasts - 2 * HELLO, lasts
        elif bpdu or port not in tree.ever_received:  # Or it may still speak 802.1D.
            windows[port] = 0, 2 * HELLO
    return windows


def _legacy_causes(tree: Tree, config: Config) -> int:
    """How many topology changes 802.1D is sure to have seen in the last change."""
    before, now = tree.before, tree.now
    is_designated = any(role == "designated" for role, _ in now.values())
    blocked = [
        p for p in now if now[p][0] == "alternate" and before.get(p, DISABLED)[1] == "forwarding"
    ]
    notified = [p for p in _notified_ports(tree) if (p, "notification") in tree.events]
    became_root = bool(root_port(before) and not root_port(now))
    return (
        len(_now_forwarding(tree, config)) * is_designated
        + len(blocked)
        + len(notified)
        + became_root
    )


def _now_forwarding(tree: Tree, config: Config) -> list[Port]:
    return [
        port
        for port, (_, state) in tree.now.items()
        if port in tree.before and state == "forwarding" != tree.before[port][1]
        if not config.stp_ports[port].edge
    ]


def _notified_ports(tree: Tree) -> set[Port]:
    """Return the ports that received a TC flag or a TCN in a role that acts on it."""
    heeded_by = {"notification": "designated", "change": "root"}
    return {
        port
        for port, why in tree.events
        if port and tree.before.get(port) == (heeded_by.get(why or ""), "forwarding")
    }


def _has_received(tree: Tree, why: Purpose) -> bool:
    return why in map(purpose, [*tree.received.values(), *tree.received_before.values()])


def _is_rapid(config: Config) -> bool:
    return config.stp is not None and config.stp.mode == "rstp"
