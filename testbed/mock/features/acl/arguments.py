"""The arguments of a rule: addresses, protocols and ports. A bad one raises `ValueError`."""

from collections.abc import Callable
from functools import partial
from ipaddress import IPv4Address, IPv4Network, IPv6Network
from typing import NamedTuple

from testbed.mock.cli import Argument, number, words
from testbed.mock.cli.arguments import read_mac

IPV4_BITS = 2**32 - 1
MAC_BITS = 2**48 - 1
LOGGING = ("log", "log-input")
_SERVICES = {
    "ftp-data": 20,
    "ftp": 21,
    "telnet": 23,
    "smtp": 25,
    "domain": 53,
    "bootps": 67,
    "bootpc": 68,
    "tftp": 69,
    "www": 80,
    "pop3": 110,
    "ntp": 123,
    "netbios-ns": 137,
    "netbios-dgm": 138,
    "snmp": 161,
    "snmptrap": 162,
    "bgp": 179,
    "syslog": 514,
}
_SERVICE = "|".join(["[0-9]+", *_SERVICES])


class FieldMatch(NamedTuple):
    """The bits that a field must have, and how the dialect writes that."""

    text: str
    value: int = 0
    mask: int = 0
    is_enforced: bool = True
    """False for a part that the mock only stores. A rule with one matches nothing."""


ANY = FieldMatch("any")


def _mac_match(spell: Callable[[bytes], str], text: str) -> FieldMatch:
    """Read `any`, or an address and its wildcard."""
    if text.lower() == "any":
        return ANY
    address, wildcard = map(read_mac, text.split())
    mask = MAC_BITS ^ int.from_bytes(wildcard)
    return FieldMatch(f"{spell(address)} {spell(wildcard)}", int.from_bytes(address) & mask, mask)


def _ipv4_match(host: str, has_prefixes: bool, text: str) -> FieldMatch:
    """Read `any`, a host, a prefix or a wildcard. `host` is the layout of a single address."""
    match text.lower().split():
        case ["any"]:
            return ANY
        case ["object-group", _]:
            return FieldMatch(f"object-group {text.split()[1]}", is_enforced=False)
        case ["host", address]:
            mask = IPV4_BITS
        case [address, wildcard]:
            mask = IPV4_BITS ^ int(IPv4Address(wildcard))
        case _:
            address, mask = text.partition("/")[0], int(IPv4Network(text, strict=False).netmask)
    base, wild = IPv4Address(int(IPv4Address(address)) & mask), mask ^ IPV4_BITS
    if not wild:
        spelling = host.format(base)
    elif has_prefixes and not wild & (wild + 1):
        spelling = f"{base}/{mask.bit_count()}"
    else:
        spelling = f"{base} {IPv4Address(wild)}"
    return FieldMatch(spelling, int(base), mask) if mask else ANY


def _ipv6_match(host: str, case: Callable[[str], str], text: str) -> FieldMatch:
    network = IPv6Network("::/0" if text.lower() == "any" else text.split()[-1], strict=False)
    base, length = case(str(network.network_address)), network.prefixlen
    spelling = host.format(base) if length == 128 else f"{base}/{length}"
    return (
        FieldMatch(spelling, int(network.network_address), int(network.netmask)) if length else ANY
    )


def _port_range(text: str) -> range:
    bounds = [_SERVICES.get(word) or int(word) for word in text.lower().split()[1:]]
    if not bounds[0] <= bounds[-1] <= 65535:
        raise ValueError(text)
    return range(bounds[0], bounds[-1] + 1)


def _ethertype(text: str) -> FieldMatch:
    return FieldMatch(text.lower(), int(text, 16), 0xFFFF)


def mac(shape: str, spell: Callable[[bytes], str]) -> Argument:
    return words(f"any|{shape} +{shape}", partial(_mac_match, spell))


def ipv4(host: str, *, has_prefixes: bool = True) -> Argument:
    more = "[0-9.]+/[0-9]+" if has_prefixes else r"object-group +\S+"
    return words(f"any|{more}|(?:host|[0-9.]+) +[0-9.]+", partial(_ipv4_match, host, has_prefixes))


def ipv6(host: str, *, case: Callable[[str], str] = str.lower) -> Argument:
    return words("any|host +[0-9a-f:.]+|[0-9a-f:.]+/[0-9]+", partial(_ipv6_match, host, case))


COMMON = {
    "ACL": words(r"\S+"),
    "ETHERTYPE": words("0x[0-9a-f]{1,4}", _ethertype),
    "PROTOCOL": number(range(256)),
    "SEQUENCE": number(range(1, 2**32)),
    "SERVICE": words(f"(?:eq|range +(?:{_SERVICE})) +(?:{_SERVICE})", _port_range),
    "LOG": words("|".join(LOGGING), str.lower),
    "TCP_FLAGS": words("established", str.lower),
    "ICMP_TYPE": words("echo|echo-reply|unreachable|time-exceeded", str.lower),
}
