"""VLANs in the reports: the kind of each port, and frames that it should not have admitted."""

from hil.bench.case import Case
from hil.bench.probe import Probe
from hil.plugin.feature_view import FeatureView, has_leaked
from testbed.config import Config
from testbed.features.vlan import Access
from testbed.vocabulary import CUSTOMER_TPID, Port, Tagged


def _entry_fault(case: Case, probe: Probe) -> str | None:
    mode, tag = probe.config.mode(probe.port), probe.frame.tag
    vlan = tag.vlan if isinstance(tag, Tagged) and tag.tpid == CUSTOMER_TPID else None
    if has_leaked(probe) and (mode is None or (vlan or mode.native) not in mode.vlans):
        return "let in a frame of a VLAN that it does not carry"
    return None


def _port_kind(config: Config, port: Port) -> str:
    mode = config.mode(port)
    if mode is None:
        return "a port in no VLAN"
    return "an access port" if isinstance(mode, Access) else "a trunk"


VIEW = FeatureView(entry_fault=_entry_fault, port_kind=_port_kind)
