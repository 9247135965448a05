"""Hides the secrets in a switch's configuration."""

import re

from testbed.platforms.base import Configuration

MASK = "<secret>"
# Vendors put a secret at different places after its keyword, so the rest of the line goes.
_SECRET = re.compile(
    r"(?i)((?:passw(?:or)?d|passphrase|secret|community|token|credentials?|snmp-server host \S+"
    r"|(?<![a-z])(?:key|key-string|psk|md5|sha\d*|auth|authentication|priv))[ =:]+)\S.*"
    r"|(://)[^/\s]+(?=@)"
)


def masked(configuration: Configuration) -> Configuration:
    """Hide what follows a word such as `password`, `community` or `key`, and a URL's login."""
    sections: dict[str, list[str]] = {}
    for heading, lines in configuration.items():
        sections.setdefault(masked_line(heading), []).extend(map(masked_line, lines))
    return sections


def masked_line(line: str) -> str:
    return _SECRET.sub(lambda found: (found[1] or found[2]) + MASK, line)
