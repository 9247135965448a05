"""Wrong settings of the MAC table: a static address on another port, and slower ageing."""

from hil.frames import Frame
from hil.mutation.feature import Alterations, ConfigEntry, FeatureMutation
from testbed.config import Config
from testbed.vocabulary import Port

SLOWER_AGEING = 4


def _altered(config: Config, entry: ConfigEntry, value: Port | int) -> Alterations:
    if isinstance(value, Port):
        members = [port for port in config.ports if config.carries(port, entry.key[0])]
        return [(f"on {port} for {value}", port) for port in members if port != value][:1]
    return [(f"{SLOWER_AGEING} times as long", SLOWER_AGEING * value)]


def _frames(port: Port, one: Config, other: Config) -> list[Frame]:
    return [Frame(mac) for _, mac in {*one.static_macs, *other.static_macs}]


MUTATION = FeatureMutation(
    members={"static_macs": "static address {0[1]} in VLAN {0[0]}", "ageing": "ageing time"},
    altered=_altered,
    frames=_frames,
    visible_state=lambda config: config.ageing,
)
