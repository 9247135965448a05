"""The fields of an access list's entry. One that is not understood whole keeps only its text."""

import re
from contextlib import suppress
from ipaddress import IPv4Address, ip_network

from testbed.platforms.parsing import Row
from testbed.vocabulary import PORT_NUMBERS

OPERANDS = {"eq": None, "neq": None, "lt": 1, "gt": 1, "range": 2}
# What may follow the destination's ports. Any other word there could be a port's name.
OPTION = re.compile(
    r"ack|fin|psh|rst|syn|urg|established|match-a(ll|ny)|log(-input)?|fragments|tracked|ttl"
    r"|hop-limit|dscp|tos|precedence|time-range|option|reflect|packet-length"
)
SEQUENCE = re.compile(r"^(?:sequence )?(\d{1,10}) +| sequence (\d{1,10})$")
MATCHES = re.compile(
    r" *(?:\((\d+) match(?:es)?\)|\[match[= ](?:\d+ bytes in )?(\d+)(?:[ ,][^\]]*)?\])"
)
DOTTED_QUAD = re.compile(r"\d+\.\d+\.\d+\.\d+")
HALF_ADDRESS = re.compile(r"(?:\d+\.){1,2}\d*|(?:\d+\.){3}|\S+[/,]")
WORDS = {"any", "host", "wildcard", "established", "log", *OPERANDS, *PORT_NUMBERS}
FIELDS = ("protocol", "source", "source_port", "destination", "destination_port", "options")


def entry(kind: str, text: str) -> Row:
    sequence, matches, words = SEQUENCE.search(text), MATCHES.search(text), _words(text)
    action = words.pop(0) if words else None
    fields = dict.fromkeys(FIELDS)
    if action in ("permit", "deny"):
        with suppress(ValueError, IndexError):
            fields |= _fields(kind, words)
    return {
        "text": text,
        "sequence": sequence and int(sequence[1] or sequence[2]),
        "action": action,
        **fields,
        "matches": matches and int(matches[1] or matches[2]) if action != "remark" else None,
    }


def is_unfinished(kind: str, text: str) -> bool:
    """Whether a rule stops before its destination, within a word that we know, or in brackets."""
    action, *words = _words(text) or [""]
    if action not in ("permit", "deny"):
        return False
    try:
        _fields(kind, list(words))
    except IndexError:
        return True
    except ValueError:
        before, last = ["", "", *words][-2:]
        is_short = last not in WORDS and any(word.startswith(last) for word in WORDS)
        if (is_short and not before.endswith("group")) or HALF_ADDRESS.fullmatch(last):
            return True
    return text.count("(") > text.count(")") or text.count("[") > text.count("]")


def _words(text: str) -> list[str]:
    return MATCHES.sub("", SEQUENCE.sub("", text)).replace(", wildcard bits", "").split()


def _fields(kind: str, words: list[str]) -> Row:
    """Take the words from the left. `IndexError` means too few, and `ValueError` unknown ones."""
    if "MAC" in kind:
        return {"source": _mac(words), "destination": _mac(words), "options": words}
    if not re.fullmatch(r"(?:(?:Standard|Extended|Reflexive|FQDN) )?IP(?:[Vv][46])?", kind):
        raise ValueError(kind)
    if words[0] in ("any", "host") or DOTTED_QUAD.match(words[0]):  # A standard list.
        if DOTTED_QUAD.fullmatch(words[0]) and not DOTTED_QUAD.match("".join(words[1:2])):
            words.insert(0, "host")
        return {"source": _address(words), "options": words}
    fields = {
        "protocol": words.pop(0),
        "source": _address(words),
        "source_port": _ports(words),
        "destination": _address(words),
        "destination_port": _ports(words),
    }
    has_ports = fields["destination_port"] or fields["protocol"] in ("tcp", "udp")
    if words and has_ports and not OPTION.fullmatch(words[0]):
        raise ValueError(words[0])
    return fields | {"options": words}


def _address(words: list[str]) -> str:
    word = words.pop(0)
    if word == "any":
        return word
    if word == "host":
        return str(ip_network(words.pop(0)))
    if "/" not in word:
        IPv4Address(word)
        wildcard = int(IPv4Address(words.pop(0)))
        if wildcard & (wildcard + 1):
            raise ValueError("a wildcard with gaps is no prefix")
        word += f"/{32 - wildcard.bit_length()}"
    return str(ip_network(word, strict=False))


def _ports(words: list[str]) -> Row | None:
    if not words or words[0] not in OPERANDS:
        return None
    operator, ports = words.pop(0), []
    while words and (words[0].isdecimal() or words[0] in PORT_NUMBERS):
        word = words.pop(0)
        ports.append(PORT_NUMBERS.get(word) or int(word))
    if not ports or len(ports) != (OPERANDS[operator] or len(ports)):
        raise ValueError(words[0])  # Or `IndexError`, if the words have run out.
    return {"operator": operator, "ports": ports}


def _mac(words: list[str]) -> str:
    word = words.pop(0)
    if word == "any":
        return word
    address, wildcard = (words.pop(0), "") if word == "host" else (word, words.pop(0))
    octets = bytes.fromhex(re.sub(r"[.:]", "", address))
    if len(octets) != 6 or wildcard.strip("0.:"):
        raise ValueError("only a single address is modelled")
    return octets.hex(":")
