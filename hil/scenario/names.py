"""From a scenario's names to the ports, VLANs and addresses that the oracle works with."""

from collections.abc import Mapping
from dataclasses import dataclass

from hil.frames import NAMED_ADDRESSES, Address
from testbed.errors import unknown
from testbed.vocabulary import Port, as_mac, is_mac


@dataclass(frozen=True)
class Names:
    """A scenario's ports and VLANs. A name that is not among them raises a `ValueError`."""

    ports: Mapping[str, str]
    """Each with its switch."""
    vlans: Mapping[str, int]
    """Each with the id that stands in for the one that a bench will hand out."""

    @property
    def first_switch(self) -> str:
        return next(iter(self.ports.values()), "")

    def switch(self, name: str) -> str:
        if name not in (switches := dict.fromkeys(self.ports.values())):
            raise ValueError(unknown("switch", name, filter(None, switches)))
        return name

    def port(self, name: str) -> Port:
        if name not in self.ports:
            raise ValueError(unknown("port", name, self.ports))
        return Port(self.ports[name], name)

    def vlan(self, vlan: int | str) -> int:
        if isinstance(vlan, str) and vlan not in self.vlans:
            raise ValueError(unknown("VLAN", vlan, self.vlans))
        return vlan if isinstance(vlan, int) else self.vlans[vlan]

    def address(self, text: str) -> Address:
        if text not in self.ports and is_mac(mac := as_mac(text)):
            return mac
        if text not in (known := [*NAMED_ADDRESSES, *self.ports]):
            raise ValueError(unknown("address", text, known))
        return NAMED_ADDRESSES.get(text) or self.port(text)
