"""The oracle for VLANs: which VLAN a frame is in, which ports carry it, and with what tag."""

from dataclasses import replace

from hil.oracle import Arrival, FeatureOracle, OracleState
from testbed.features.vlan import Access
from testbed.vocabulary import CUSTOMER_TPID, Port, Tagged, Tagging


def _classify(bridge: OracleState, port: Port, tagging: Tagging) -> Tagged | None:
    mode = bridge.config.mode(port)
    if mode is None:
        return None
    if not isinstance(tagging, Tagged) or not _is_vlan_tag(bridge, tagging):
        return None if mode.native is None else Tagged(mode.native, inner=tagging)
    if tagging.vlan == 0:
        return None if mode.native is None else replace(tagging, vlan=mode.native)
    if tagging.vlan not in mode.vlans:
        return None
    if isinstance(mode, Access) and not bridge.has("access_accepts_own_tag"):
        return None
    return tagging


def _is_vlan_tag(bridge: OracleState, tag: Tagged) -> bool:
    return tag.tpid == CUSTOMER_TPID or bridge.has("service_tag_selects_vlan")


def _is_member(bridge: OracleState, arrival: Arrival, port: Port) -> bool:
    return bridge.config.carries(port, arrival.tag.vlan)


def _untag_native(bridge: OracleState, port: Port, tag: Tagging) -> Tagging:
    if isinstance(tag, Tagged) and tag.vlan == bridge.config.ports[port].native:
        return tag.inner
    return tag


ORACLE = FeatureOracle(classify=_classify, egress_filter=_is_member, tag=_untag_native)
