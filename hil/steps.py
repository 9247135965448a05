"""The steps of a scenario. Each kind is told apart by its first key."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from hil.bpdu import Flaw, Purpose
from hil.frames import DEFAULT_SIZE, SIZES, Form
from testbed.acl import Family, Ports
from testbed.documents import Document, Mistake, in_seconds, short_form
from testbed.errors import unknown
from testbed.stp import FORWARD_DELAY, MAX_AGE, Mode, Role
from testbed.vocabulary import IpProtocol, as_mac, parse_vlans


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line:
        raise ValueError("expected some text")
    if hidden := [character for character in line if not character.isprintable()]:
        raise ValueError(f"take out the invisible character {hidden[0]!a}")
    return line


def _number_or_name(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,9}", value):
        return int(value)
    if type(value) not in (int, str):
        raise ValueError("expected a VLAN's name or number")
    return value


@short_form("string", "integer")
def _with_ranges(vlans: Any) -> Any:
    """Read `10, 20-30` and `[red, 20-30]`."""
    if isinstance(vlans, str):
        vlans = re.findall(r"[^,;\s][^,;]*", vlans)
    if not isinstance(vlans, list):
        return vlans
    listed: list[Any] = []
    for one in vlans:
        one = one.strip() if isinstance(one, str) else one
        is_range = isinstance(one, str) and one[:1].isdigit() and not one.isdigit()
        listed += sorted(parse_vlans(one)) if is_range else [one]
    return listed


def _by_first_key(union: Any) -> Callable[[Any], Any]:
    kinds = {next(iter(kind.model_fields)): kind for kind in get_args(union)}

    def choose(data: Any) -> Any:
        if isinstance(data, union):
            return data
        if not isinstance(data, dict) or not data:
            raise ValueError(f"expected one of the keys {', '.join(kinds)}")
        for key, kind in kinds.items():
            if key in data:
                return kind.model_validate(data)
        first = next(iter(data))
        raise Mistake(unknown("key", first, kinds), first)

    return choose


Text = Annotated[str, AfterValidator(_one_line)]
Vlan = Annotated[int | str, BeforeValidator(_number_or_name)]
"""One of the scenario's `vlans`, or a number for exactly that id."""
RuleAddress = Annotated[str, AfterValidator(as_mac)]
Seconds = Annotated[int, BeforeValidator(in_seconds)]
Offset = Annotated[int, Field(ge=-1, le=1)]
"""From the switch's limit."""


class SetAccess(Document):
    access: str
    vlan: Vlan


class SetTrunk(Document):
    trunk: str
    vlans: Annotated[tuple[Vlan, ...], BeforeValidator(_with_ranges)] = ()
    native: Vlan | None = None


class Delete(Document):
    delete_vlan: Vlan


class SetLink(Document):
    link: str
    up: bool


class SetStaticMac(Document):
    static_mac: str
    vlan: Vlan
    port: str | None = None


class SetAgeing(Document):
    ageing: Seconds


class AclRule(Document):
    action: Literal["permit", "deny"]
    source: RuleAddress | None = None
    destination: RuleAddress | None = None
    protocol: IpProtocol | None = None
    source_port: Ports | None = None
    destination_port: Ports | None = None


class SetAcl(Document):
    acl: str
    family: Family
    rules: tuple[AclRule, ...]


class UnsetAcl(Document):
    remove_acl: str


class SetSpanningTree(Document):
    spanning_tree: Mode
    vlan: Vlan
    priority: int = 32768


class SetBridgePriority(Document):
    bridge_priority: int
    switch: str


class SetStpPort(Document):
    stp_port: str
    cost: int = 100
    priority: int = 128
    edge: bool = False
    bpdu_guard: bool = False
    root_guard: bool = False


_SetPort = SetAccess | SetTrunk
_Setting = (
    _SetPort
    | Delete
    | SetLink
    | SetStaticMac
    | SetAgeing
    | SetAcl
    | UnsetAcl
    | SetSpanningTree
    | SetBridgePriority
    | SetStpPort
)
SetPort = Annotated[_SetPort, BeforeValidator(_by_first_key(_SetPort))]
Setting = Annotated[_Setting, BeforeValidator(_by_first_key(_Setting))]


class Tag(Document):
    vlan: Vlan
    priority: int = Field(0, ge=0, le=7)
    dei: bool = False
    service: bool = False
    """An 802.1ad tag (0x88a8)."""

    @model_validator(mode="before")
    @classmethod
    @short_form("string", "integer")
    def _from_bare_vlan(cls, data: Any) -> Any:
        return {"vlan": data} if isinstance(data, str | int) else data


class Headers(Document):
    family: Literal["ipv4", "ipv6"]
    source: str | None = None
    destination: str | None = None
    protocol: IpProtocol | None = None
    source_port: int | None = None
    destination_port: int | None = None
    form: Form | None = None


class Configure(Document):
    configure: tuple[Setting, ...] = Field(min_length=1)
    note: Text | None = None


class Refuse(Document):
    """Try a setting that the switch must refuse."""

    refuse: SetPort
    note: Text | None = None


class Send(Document):
    """Send a frame into a port. `reaches` and `spares` are claims that the oracle must confirm."""

    send: str
    to: str = "broadcast"
    source: str | None = None
    tags: tuple[Tag, ...] = Field((), max_length=8)
    """Outermost first."""
    packet: Headers | None = None
    size: int = Field(DEFAULT_SIZE, ge=SIZES[0], le=SIZES[-1])
    reaches: tuple[str, ...] = ()
    spares: tuple[str, ...] = ()
    note: Text | None = None


class LookUp(Document):
    """Check where the MAC table has a host."""

    look_up: str
    vlan: Vlan
    note: Text | None = None


class Flush(Document):
    flush: Literal["mac_table"]
    note: Text | None = None


class AgeOut(Document):
    age_out: str
    vlan: Vlan
    note: Text | None = None


class FillMacTable(Document):
    """Teach the switch as many hosts behind a port as it should hold, and reach each."""

    fill_mac_table: str
    asked_from: str
    offset: Offset = 0
    note: Text | None = None


class CountHits(Document):
    count_hits: str
    note: Text | None = None


class FillAcl(Document):
    """Load as many rules on a port as the switch should hold, and probe each."""

    fill_acl: str
    offset: Offset = 0
    note: Text | None = None


class Saying(Document):
    root: int = 4096
    cost: int = 0
    bridge: int | None = None
    port: int = 1
    purpose: Purpose = "hello"
    legacy: bool = False
    flaw: Flaw | None = None
    age: Seconds = 0
    max_age: Seconds = MAX_AGE
    forward_delay: Seconds = FORWARD_DELAY
    longer: bool = False
    per_hello: int = 1


class Hear(Document):
    """A neighbour on a port starts to send a BPDU, or to echo another port, or falls silent."""

    hear: str
    bpdu: Saying | None = None
    echo_of: str | None = None
    note: Text | None = None


class Settle(Document):
    """Wait until the ports that are to forward are in this state. `roles` is a claim."""

    settle: Literal["listening", "learning", "forwarding"]
    roles: dict[str, Role] = {}
    note: Text | None = None


class Listen(Document):
    """Check the BPDUs that a port sends."""

    listen: str
    note: Text | None = None


class Calm(Document):
    """Wait until no port tells of a topology change, and check which did, and for how long."""

    calm: Literal["tree"]
    note: Text | None = None


class Stream(Document):
    """Start numbered broadcasts into a port, or unicasts to the host of `to`."""

    stream: str
    to: str
    unicast: bool = False
    note: Text | None = None


class Recover(Document):
    """Time how long the last change held up the stream, and end it."""

    recover: Literal["stream"]
    note: Text | None = None


_Step = (
    Configure
    | Refuse
    | Send
    | LookUp
    | Flush
    | AgeOut
    | FillMacTable
    | CountHits
    | FillAcl
    | Hear
    | Settle
    | Listen
    | Calm
    | Stream
    | Recover
)
Step = Annotated[_Step, BeforeValidator(_by_first_key(_Step))]
