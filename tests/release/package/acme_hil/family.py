"""A platform with a command line like that of IOS."""

from pathlib import Path

from testbed.platforms.base import Terminal
from testbed.platforms.ios_family.dialect import AclSyntax, Dialect, StpSyntax
from testbed.platforms.ios_family.platform import PROMPT, IosFamily


def network(prefix):
    first = str(prefix.network_address).upper()
    if prefix.num_addresses == 1:
        return f"host {first}"
    return f"{first} {prefix.hostmask}" if prefix.version == 4 else f"{first}/{prefix.prefixlen}"


class AcmeFamily(IosFamily):
    profile = Path(__file__).with_name("profile.yaml")
    terminal = Terminal(device_type="cisco_ios", prompt=PROMPT)
    dialect = Dialect(
        name="AcmeOS",
        templates="cisco_ios",
        refusal="%|Command rejected",
        notice=r"%\s*(?:Warning|Portfast|Access VLAN does not exist)",
        negotiates_trunks=True,
        stp=StpSyntax(modes={"stp": "pvst", "rstp": "rapid-pvst"}, default_mode="pvst"),
        acl=AclSyntax(
            lists={
                "mac": "mac access-list extended",
                "ipv4": "ip access-list extended",
                "ipv6": "ipv6 access-list",
            },
            bindings={
                "mac": "mac access-group {} in",
                "ipv4": "ip access-group {} in",
                "ipv6": "ipv6 traffic-filter {} in",
            },
            mac=lambda address: "host " + bytes.fromhex(address.replace(":", "")).hex(".", 2),
            network=network,
        ),
    )
