"""The terms that hold for a frame, for the host that it seeks, and for a port that is watched."""

from collections.abc import Iterator
from itertools import groupby

from agents.authoring.goals.scene import Scene
from agents.authoring.goals.terms import holding, valued
from hil.frames import BROADCAST, DEFAULT_SIZE, Address, is_group, name_of
from hil.oracle import UNKNOWN
from hil.oracle.relay import OVERSIZE, RESERVED_ADDRESSES
from hil.prediction.outcomes import AgedOut, Flushed, Refused, Sent
from testbed.config import Access, PortMode
from testbed.vocabulary import CUSTOMER_TPID, VLAN_IDS, Port, Tagged, Tagging, format_vlans

FULL_SIZE = 1496


def vlan_of(sent: Sent) -> int | None:
    """The VLAN that a frame asks for, whether or not it is let in."""
    tag = sent.frame.tag
    if isinstance(tag, Tagged) and tag.vlan and tag.tpid == CUSTOMER_TPID:
        return tag.vlan
    return sent.config.ports[sent.port].native


def mode_in_words(mode: PortMode) -> str:
    if isinstance(mode, Access):
        return f"an access port in VLAN {mode.vlan}"
    native = f", with native VLAN {mode.native}" if mode.native else ""
    return f"a trunk for VLANs {format_vlans(mode.vlans)}{native}"


def of_frame(scene: Scene, sent: Sent) -> set[str]:
    frame, mode, vlan = sent.frame, sent.config.ports[sent.port], vlan_of(sent)
    tags, is_access = _stack(frame.tag), isinstance(mode, Access)
    names_vlan = bool(tags and tags[0].vlan and tags[0].tpid == CUSTOMER_TPID)
    addresses = [one for one in (frame.to, frame.source) if isinstance(one, str)]
    terms = holding(
        broadcast=frame.to == BROADCAST,
        multicast=is_group(frame.to) and frame.to != BROADCAST,
        reserved_address=frame.to in RESERVED_ADDRESSES,
        group_source=frame.source and is_group(frame.source),
        untagged=not tags,
        tagged=names_vlan,
        priority_tagged=tags and not tags[0].vlan,
        with_priority=tags and tags[0].priority,
        double_tagged=len(tags) > 1,
        service_tag=tags and tags[0].tpid != CUSTOMER_TPID,
        foreign_tag=names_vlan and vlan not in mode.vlans,
        own_tag=names_vlan and is_access and vlan in mode.vlans,
        no_native_vlan=vlan is None,
        full_size=FULL_SIZE <= frame.size < OVERSIZE,
        oversize=frame.size >= OVERSIZE,
        into_access=is_access,
        into_trunk=not is_access,
        into_native=not is_access and vlan is not None and vlan == mode.native,
        highest_vlan=vlan == VLAN_IDS[-1],
        vlan_deleted=vlan in mode.vlans and vlan not in sent.config.vlans,
    )
    terms |= valued("frame_vlan", scene.numbered([vlan])) | valued("vlan", scene.numbered([vlan]))
    terms |= valued("mac", (one for one in addresses if not name_of(one)))
    terms |= valued("size", [frame.size] * (frame.size != DEFAULT_SIZE))
    if tags:
        terms.add(f"tags={' over '.join(_tag_in_words(scene, mode, tag) for tag in tags)}")
    if vlan is not None and not is_group(frame.to):
        place = scene.bridge.whereabouts(sent.port.switch, vlan, frame.to)
        terms |= of_host(scene, frame.to, vlan) | holding(
            unknown_unicast=place == UNKNOWN,
            known_unicast=None not in place,
            host_on_same_port=place == {sent.port} or frame.to == (frame.source or sent.port),
        )
    return terms | _of_port(scene, sent.port, vlan, "into")


def of_host(scene: Scene, host: Address, vlan: int) -> set[str]:
    spoke = [one for one in scene.earlier(Sent) if (one.frame.source or one.port) == host]
    switch = scene.config.switches[0]
    places = scene.history(lambda bridge: bridge.whereabouts(switch, vlan, host))
    stays = [*groupby(port for place in places if len(place) == 1 for port in place if port)]
    homes = {port for port, _ in stays}
    is_forgotten = homes and places[-1] == UNKNOWN
    terms = holding(
        static_entry=any(scene.history(lambda bridge: bridge.pinned(switch, vlan, host))),
        host_moved=len(homes) > 1,
        host_moved_back=len(stays) > len(homes),
        host_forgotten=is_forgotten,
        known_in_other_vlan=any(vlan_of(one) != vlan for one in spoke),
        after_flush=homes and scene.earlier(Flushed),
        after_ageing=homes and scene.earlier(AgedOut),
        link_down=not all(map(scene.config.is_up, homes)),
    )
    for home in homes:
        terms |= _of_past(scene, home, vlan) & {"after_change", "after_flap"}
    return terms | valued("ageing", [scene.config.ageing])


def of_watcher(scene: Scene, sent: Sent, port: Port) -> set[str]:
    mode, vlan = sent.config.ports[port], vlan_of(sent)
    place = scene.bridge.whereabouts(port.switch, vlan or 0, sent.frame.to)
    is_member, is_access = vlan in mode.vlans, isinstance(mode, Access)
    terms = holding(
        at_access=is_access,
        at_trunk=not is_access,
        at_native=not is_access and is_member and vlan == mode.native,
        same_vlan=is_member,
        at_former_member=not is_member and any(vlan in one.vlans for one in _modes(scene, port)),
        other_vlan=not is_member,
        on_another_switch=port.switch != sent.port.switch,
        at_host=place == {port},
        at_bystander=is_member and not place & {port, None, sent.port},
        link_down=not sent.config.is_up(port),
    )
    copies = [delivery.get(port) for delivery in sent.allowed]
    if all(copies):
        is_flooded = place == UNKNOWN and all(len(delivery) > 1 for delivery in sent.allowed)
        has_others = sum(sent.config.carries(one, vlan or 0) for one in sent.config.ports) > 2
        terms |= holding(
            arrives=True,
            arrives_tagged=vlan != mode.native,
            arrives_untagged=vlan == mode.native,
            flooded=is_flooded,
            only_to_host=place == {port} and has_others,
        )
    return terms | holding(stopped=not any(copies)) | _of_port(scene, port, vlan, "at")


def _of_port(scene: Scene, port: Port, vlan: int | None, side: str) -> set[str]:
    mode = scene.config.ports[port]
    terms = scene.named(side, port) | scene.named("port", port) | _of_past(scene, port, vlan)
    if not isinstance(mode, Access) and mode.native:
        terms.add(f"{side}_kind=a native VLAN")
    if (numbers := scene.numbered(mode.vlans)) == sorted(mode.vlans):
        terms.add(f"{side}_mode={mode_in_words(mode)}")
    if isinstance(mode, Access):
        return terms | valued("vlan", numbers)
    tagged = [one for one in numbers if one != mode.native]
    lists = (format_vlans(some) for some in (numbers, tagged) if some)
    return terms | valued("trunk", lists) | valued("native", scene.numbered([mode.native]))


def _modes(scene: Scene, port: Port) -> list[PortMode]:
    return [mode for mode in scene.history(lambda bridge: bridge.config.ports.get(port)) if mode]


def _of_past(scene: Scene, port: Port, vlan: int | None) -> set[str]:
    modes = _modes(scene, port)
    links = scene.history(lambda bridge: port in bridge.config.shut)
    terms = holding(after_change=len(modes) > 1, after_flap=links[-2:] == [True, False])
    past = [*_standings(modes, vlan)] if len(modes) > 1 else []
    past += ["refused a setting" for one in scene.earlier(Refused) if one.mode.port == port][:1]
    return terms | valued("was", [", then ".join(past) or None])


def _standings(modes: list[PortMode], vlan: int | None) -> Iterator[str]:
    def standing(mode: PortMode) -> str:
        kind = "an access port" if isinstance(mode, Access) else "a trunk"
        if vlan not in mode.vlans:
            return f"{kind} outside the VLAN"
        return f"{kind} with the VLAN {'untagged' if vlan == mode.native else 'tagged'}"

    return (words for words, _ in groupby(map(standing, modes)))


def _tag_in_words(scene: Scene, mode: PortMode, tag: Tagged) -> str:
    if scene.numbered([tag.vlan]):
        vlan = f"VLAN {tag.vlan}"
    elif tag.vlan in mode.vlans:
        vlan = f"the port's {'untagged' if tag.vlan == mode.native else 'tagged'} VLAN"
    else:
        vlan = "a VLAN of other ports" if tag.vlan in scene.config.vlans else "a VLAN of no port"
    return vlan + f" at priority {tag.priority}" * bool(tag.priority) + " (DEI)" * tag.dei


def _stack(tagging: Tagging) -> list[Tagged]:
    return [tagging, *_stack(tagging.inner)] if isinstance(tagging, Tagged) else []
