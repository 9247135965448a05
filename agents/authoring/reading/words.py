"""Picks out the words of a requirement that matter: ports, VLANs, verbs and negations."""

import re
from dataclasses import dataclass

from testbed.errors import InputError
from testbed.vocabulary import parse_vlans

_NUMBER = r"[0-9]+\b(?![/.][0-9])"
_LIST = rf"{_NUMBER}(?:(?:\s*[-,&]\s*|,?\s+(?:and|or)\s+){_NUMBER})*"
_VLAN = r"(?:vlan|vid)s?(?:[ -]ids?)?[ -]?"
_PORT = r"[a-z][a-z-]*[0-9][a-z0-9]*(?:[/.:][0-9]+)*"

# The first pattern that matches at a place decides what is there.
_KINDS = {
    "noise": r"(?:no|without a) native(?: vlan)?|802\.1q|dot1q|layer[ -]2|l2|each other",
    "native": rf"native(?: {_VLAN}| )(?:is |of )?{_NUMBER}"
    rf"|{_VLAN}{_NUMBER} \(?(?:(?:as|is) )?(?:(?:its|the) )?native(?: vlan)?",
    "vlan": rf"(?:only )?(?:{_VLAN}|(?:carr|allow)(?:ies|ying|s|ing) (?:only )?){_LIST}",
    "foreign": r"[mr]?stp|spanning|bpdus?|acls?|access[ -]lists?|tcp|udp|ip(?:v[46])?|icmp|ping\w*"
    r"|arp|dhcp|dns|https?|ssh|telnet|snmp|lldp|lacp|igmp|poe|qos|rout(?:e|ed|er|es|ing)|mac"
    r"|priorit\w+|rate|speed|latency|bandwidth|mtu|jumbo|storm|mirror\w*|private|unicasts?"
    r"|multicasts?|(?:un)?tag(?:s|ged)?|qinq|native|after|before|until|unless|except|only|within"
    r"|mov(?:e|es|ed|ing)|(?:delet|remov|reboot|disabl)\w+|down|shut\w*"
    rf"|(?:not|\w+n't) (?:in|a member|carry\w*|allow(?:ing)?)|{_PORT} ?(?:-|through|\.\.) ?{_PORT}",
    "port": _PORT,
    "number": r"[0-9]\S*",
    "trunk": r"trunk ports|trunk(?:s|ed|ing)?",
    "joins": r"reach\w*|talk\w*|communicat\w+|see[ns]?|hears?|heard|receiv\w+|send\w*|sent|leak\w*"
    r"|forward\w*|flood\w*|arriv\w+|pass\w*|cross\w*|exchang\w+|deliver\w+|gets?|flows?|go(?:es)?"
    r"|appears?|visible|connectivity|access(?= to\b)",
    "parts": r"isolat\w+|separat\w+|segregat\w+|block\w*|prevent\w*|drop\w*|apart|den(?:y|ied)"
    r"|forbid\w*|prohibit\w*|unable|unreachable|invisible|fails?",
    "not": r"not?|never|cannot|\w+n't|neither|none|nothing|nobody",
    "stop": r"but|while|whereas|yet|(?:al)?though|so"
    r"|and(?= (?:must|sh(?:all|ould)|can|cannot|may|not|never|they)\b)",
    "and": r"and|or|nor",
    "to": r"to|from",
    "between": r"between|among",
    "respectively": r"respectively",
}
_WORD = re.compile(
    "|".join(rf"\b(?P<{kind}>{pattern})\b" for kind, pattern in _KINDS.items())
    + r"|(?P<end>[;.!]|,(?= not\b))|(?P<comma>,)",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Word:
    kind: str
    text: str

    @property
    def vlans(self) -> frozenset[int]:
        if self.kind not in ("vlan", "native"):
            return frozenset()
        try:
            return parse_vlans(",".join(re.findall(r"[0-9]+(?: ?- ?[0-9]+)?", self.text)))
        except ValueError as error:
            raise InputError(str(error)) from None


def words(sentence: str) -> list[Word]:
    """Raise an `InputError` for a word that asks for more than a test of reach would show."""
    found, spellings = [], dict[str, str]()
    for match in _WORD.finditer(sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")):
        kind, text = str(match.lastgroup), match[0]
        if kind == "foreign":
            raise InputError(f"cannot test {text!r}, only which listed ports reach which by VLAN")
        if kind == "number":
            raise InputError(f"{text!r} is neither a port, such as p3, nor a VLAN, such as VLAN 30")
        if kind == "port":
            text = spellings.setdefault(text.lower(), text)
        found.append(Word({"end": "stop", "comma": "and"}.get(kind, kind), text))
    return found
