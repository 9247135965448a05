from hil.oracle import FeatureOracle
from toy.settings import muted_ports


def may_leave(bridge, arrival, port):
    return port not in muted_ports(bridge.config)


ORACLE = FeatureOracle(egress_filter=may_leave)
