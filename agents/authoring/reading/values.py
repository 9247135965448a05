"""The addresses, ports and numbers that a requirement spells out, as terms."""

import re
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_network

from agents.authoring.goals.goal import AnyOf
from testbed.vocabulary import VLAN_IDS, format_vlans, parse_vlans

PORT = r"\b(?:p\d{1,2}|(?:eth(?:ernet)?|gi\w*?|te\w*?|fa\w*?|swp)\d+(?:/\d+)*)\b"
SERVICES = {"ssh": 22, "telnet": 23, "http": 80, "https": 443}
_IDS = r"\d{1,4}(?:(?: ?[-,] ?|,? and )\d{1,4})*"
MAC = r"\b[0-9a-f]{2}(?::[0-9a-f]{2}){5}\b"
_IP = r"\b\d+(?:\.\d+){3}(?:/\d+)?|\b[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){2,7}(?:/\d+)?"
_WAY_IN = r"(?i)\b(?:from|into|enter\w*|(?:receiv|arriv)\w+ (?:on|at))(?: \w+ port| port)? $"
_WAY_OUT = r"(?i)\b(?:to|out of|leav\w+|reach\w*|(?:deliver|transmitt)ed on)(?: \w+ port| port)? $"
_FROM_A_PORT = r"\b(?:from|source|src)(?: tcp| udp)? ports?\b"
_VLAN = r"(?:vlan|vid)s?(?: ids?)?[ -]?"


class Words:
    """A clause, from which each reader takes the words that it understands."""

    def __init__(self, text: str) -> None:
        self.left = " ".join(text.split())

    def take(self, pattern: str | re.Pattern[str]) -> list[re.Match[str]]:
        if isinstance(pattern, str):
            pattern = re.compile(pattern, re.IGNORECASE)
        found = list(pattern.finditer(self.left))
        self.left = pattern.sub(lambda match: "_" * len(match[0]), self.left)
        return found


def values(words: Words, feature: str) -> Iterator[AnyOf]:
    for number, port in enumerate(words.take(PORT)):
        lead = port.string[: port.start()]
        is_way_in = re.search(_WAY_IN, lead) or (feature == "acl" and number == 0)
        side = "into" if is_way_in else "at" if re.search(_WAY_OUT, lead) else "port"
        yield (f"{'port' if feature == 'stp' else side}={port[0]}",)
    yield from {"acl": _of_rules, "stp": _of_tree}.get(feature, _of_hosts)(words)
    yield from _of_vlans(words)


def _of_rules(words: Words) -> Iterator[AnyOf]:
    for match in words.take(rf"(?:{MAC}|{_IP})"):
        address = match[0].lower()
        with suppress(ValueError):
            network = ip_network(address, strict=False)
            address = str(network[0] if network.num_addresses == 1 else network)
        lead = re.findall(
            r"\b(from|source\w*|to|towards?|destin\w+)\b", match.string[: match.start()]
        )
        end = (
            "" if not lead else "_source" if lead[-1].startswith(("from", "s")) else "_destination"
        )
        yield (f"rule{end}={address}",)
    ports = r"(?:(?<=ports )|(?<=port )|(?<=range )|(?<=tcp[ /])|(?<=udp[ /]))"
    numbers = words.take(rf"{ports}(\d+)(?:(?: ?- ?| to | through )(\d+))?\b")
    for match in numbers:
        yield (f"rule_port={'-'.join(filter(None, match.groups()))}",)
    services = [word for word in re.findall(r"\w+", words.left.lower()) if word in SERVICES]
    yield from ((f"rule_port={SERVICES[one]}",) for one in ([] if numbers else services))
    if (numbers or services) and not re.search(_FROM_A_PORT, words.left, re.IGNORECASE):
        yield ("by_destination_port",)


def _of_tree(words: Words) -> Iterator[AnyOf]:
    for match in words.take(r"(?:bridge |root )?priority (?:of |is |to )?(0|\d{4,5})\b"):
        yield (f"priority={match[1]}",)
    for match in words.take(r"(?<=cost )(?:of |is |to )?(\d+)\b"):
        yield (f"cost={match[1]}",)


def _of_hosts(words: Words) -> Iterator[AnyOf]:
    for match in words.take(MAC):
        yield (f"mac={match[0].lower()}",)
        if match[0].lower().startswith("01:80:c2:00:00:0"):
            yield ("reserved_address",)
    if re.search(r"\bage?ing\b", words.left, re.IGNORECASE):
        yield from ((f"ageing={m[1]}",) for m in words.take(r"\b(\d+)[ -]?s(?:ec(?:ond)?s?)?\b"))


def _of_vlans(words: Words) -> Iterator[AnyOf]:
    natives = words.take(rf"(?<=native )(?:{_VLAN})?(?:is |of |set to )?(\d+)\b")
    yield from ((f"native={match[1]}",) for match in natives)
    carried: set[int] = set()
    for match in words.take(
        rf"(?:carr|allow|permit)(?:y|ies|ying|s|ing|ting)? (?:only )?{_VLAN}({_IDS})\b"
    ):
        with suppress(ValueError):
            carried |= (ids := parse_vlans(re.sub(r",? and ", ",", match[1])))
            yield (f"trunk={format_vlans(ids)}",)
    single = words.take(rf"(?:{_VLAN}|(?<=tagged )|(?<=tagged with ))([1-9]\d*)\b")
    ids_named = list(dict.fromkeys(int(match[1]) for match in single))
    for vlan in ids_named:
        yield (f"vlan={vlan}",)
        if vlan not in VLAN_IDS:
            yield ("invalid_vlan", "foreign_tag")
    if len(ids_named) > 1 or (carried and {*ids_named} - carried - {int(m[1]) for m in natives}):
        yield ("other_vlan", "foreign_tag") if carried or "tag" in words.left else ("other_vlan",)
