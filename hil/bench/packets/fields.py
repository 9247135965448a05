"""A frame's fields under scapy's names, such as `IP.ttl`: read, set and compared."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from testbed.errors import unknown

if TYPE_CHECKING:
    from scapy.packet import Packet

CHECKSUMS = "chksum", "cksum"
SHOWN_BYTES = 8


def dissect(data: bytes) -> "Packet":
    """Read a frame with scapy's Ethernet and IP layers, and any that the test has imported."""
    # Imported late: they are slow to load, and most runs have no use for them.
    import scapy.layers.inet6  # noqa: F401
    from scapy.layers.l2 import Ether

    return Ether(data)


def read_fields(data: bytes) -> dict[str, Any]:
    return {name: layer.getfieldval(own) for name, (layer, own) in _places(dissect(data)).items()}


def require_fields(data: bytes, names: Collection[str]) -> None:
    known = _places(dissect(data))
    for name in names:
        if name not in known:
            meant = [one for one in known if one.lower().endswith(f".{name}".lower())]
            raise ValueError(unknown("field", str(name), meant or known))


def rewrite(data: bytes, values: Mapping[str, Any]) -> bytes:
    """Set fields of a frame. Each other checksum that was right is made right again."""
    if not values:
        return data
    packet = dissect(data)
    places = _places(packet)
    for name, (layer, own) in places.items():
        if own in CHECKSUMS and _is_right_checksum(data, name):
            delattr(layer, own)
    for name, value in values.items():
        layer, own = places[name]
        layer.setfieldval(own, value)
    return bytes(packet)


def differences(expected: bytes, seen: bytes) -> dict[str, str]:
    """Say of each field that differs what it is and should be. Checksums come last."""
    ours, theirs = read_fields(expected), read_fields(seen)
    found = {
        name: _difference(name, value, theirs[name])
        for name, value in ours.items()
        if name in theirs and value != theirs[name]
    }
    if (wanted := _layers(ours)) != (shown := _layers(theirs)):
        found = {"layers": f"the layers are {shown}, expected {wanted}"} | found
    if not found:
        found["length"] = _difference("the frame", expected, seen)
    return dict(sorted(found.items(), key=lambda item: item[0].endswith(CHECKSUMS)))


def _places(packet: "Packet") -> dict[str, tuple["Packet", str]]:
    """Return each field's layer and its name there. A second IP layer is `IP#2`."""
    places: dict[str, tuple[Packet, str]] = {}
    counts = Counter[str]()
    for layer in packet.iterpayloads():
        counts[kind := type(layer).__name__] += 1
        prefix = f"{kind}#{counts[kind]}" if counts[kind] > 1 else kind
        places |= {f"{prefix}.{field.name}": (layer, field.name) for field in layer.fields_desc}
    return places


def _is_right_checksum(data: bytes, name: str) -> bool:
    packet = dissect(data)
    delattr(*_places(packet)[name])
    return bytes(packet) == data


def _layers(fields: Collection[str]) -> str:
    names = dict.fromkeys(name.partition(".")[0] for name in fields)
    return "/".join(name for name in names if name != "Padding")


def _difference(name: str, expected: Any, seen: Any) -> str:
    if isinstance(expected, bytes) and isinstance(seen, bytes):
        if len(expected) != len(seen):
            return f"{name} has {len(seen)} bytes, expected {len(expected)}"
        at = next(at for at in range(len(seen)) if seen[at] != expected[at])
        shown, wanted = (one[at : at + SHOWN_BYTES].hex(" ") for one in (seen, expected))
        return f"{name} from byte {at} is {shown}, expected {wanted}"
    if name.endswith((*CHECKSUMS, "Ether.type")) and type(expected) is type(seen) is int:
        return f"{name} is {seen:#06x}, expected {expected:#06x}"
    return f"{name} is {seen}, expected {expected}"
