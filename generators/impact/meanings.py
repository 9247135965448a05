"""What a line of an IOS, NX-OS or EOS configuration bears on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from generators.features import declared
from generators.impact.findings import Risk


@dataclass(frozen=True)
class Meaning:
    """What a change to a line can do."""

    risk: Risk
    reason: str
    features: tuple[str, ...] | None
    """None: any of them."""
    reaches_all: bool = False
    """Whether it can also change what happens in cases that do not use its features."""
    is_ordered: bool = False
    """Whether it matters where the line is among its like."""


UNKNOWN = Meaning("high", "a line is not understood, so every case is run", None, is_ordered=True)
HARMLESS = Meaning("low", "only names and management changed", ())
SOFTWARE = Meaning("high", "the software or the use of the hardware changed", None)
PORT = Meaning("medium", "a port's link changed, which every feature uses", None)

ON_PORT = r"interface (?!vlan|loopback|tunnel|nve|vxlan|mgmt|management)\S+"
# Each is matched with whole words at the start of `section > line`, less any `no`. The first wins.
# Only `.*` takes in the lines below, so that an odd indent cannot hide one under a harmless line.
# The `CONFIG_LINES` of each feature's `impact.py` follow these.
_CONFIG_LINES = {
    r"(interface|vlan) [^>]+ > (description|name|logging event|snmp trap|load-interval)": HARMLESS,
    r"hostname|switchname|banner|alias|clock|ntp|logging|snmp-server|username|enable"
    r"|tacacs-server|ip (domain\S*|name-server|ssh|http)|dns domain|boot-(start|end)-marker"
    r"|aaa (authentication (login|enable)|authorization (exec|commands)|accounting|root)"
    r"|service (timestamps|password-encryption)|feature (ssh|telnet|nxapi|scp-server)": HARMLESS,
    r"(line|tacacs|archive|call-home|crypto pki|management (api|ssh|console))( .*)?": HARMLESS,
    r"version|boot|! device:|! boot system|sdm prefer|hardware|system (jumbo)?mtu": SOFTWARE,
    rf"{ON_PORT}( > (shutdown|speed|duplex|mtu|channel-group|flowcontrol|switchport$)|$)": PORT,
}


def meaning(path: Sequence[str]) -> Meaning:
    """Return the meaning of a line, given with the sections that it is in."""
    line = " > ".join(part.removeprefix("no ").replace(">", "") for part in path)
    return next((means for pattern, means in _patterns() if pattern.fullmatch(line)), UNKNOWN)


@cache
def _patterns() -> list[tuple[re.Pattern[str], Meaning]]:
    tables: list[Mapping[str, Meaning]] = [
        _CONFIG_LINES,
        *declared("impact", "CONFIG_LINES").values(),
    ]
    return [
        (re.compile(f"({start})( [^>]*)?", re.I), means)
        for table in tables
        for start, means in table.items()
    ]
