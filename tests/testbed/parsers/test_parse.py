"""`hil parse`: on output written for these tests, and on real devices' saved output."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.errors import InputError
from testbed.parsers.read import read
from tests.support import SHARED, hil

VLANS = """\
VLAN Name                             Status    Ports
---- -------------------------------- --------- -------------------------------
1    default                          active    Gi1/0/1, Gi1/0/2
                                                Gi1/0/3
20   café staff                       suspended
30   a-name-that-is-too-long-for-its-column
                                      act/lshut Po1
1005 trnet-default                    act/unsup
"""
VLAN_ROWS = [
    {"vlan": 1, "name": "default", "status": "active", "ports": ["Gi1/0/1", "Gi1/0/2", "Gi1/0/3"]},
    {"vlan": 20, "name": "café staff", "status": "suspended", "ports": []},
    {"vlan": 30, "name": VLANS.split()[-6], "status": "act/lshut", "ports": ["Po1"]},
    {"vlan": 1005, "name": "trnet-default", "status": "act/unsup", "ports": []},
]
MACS = """\
Vlan    Mac Address       Type        Ports
----    -----------       --------    -----
  10    0200.0000.00ab    DYNAMIC     Gi1/0/1
 All    0100.0ccc.cccc    STATIC      CPU
Total Mac Addresses for this criterion: 2
"""
NXOS_MACS = """\
   VLAN     MAC Address      Type      age     Secure NTFY Ports
---------+-----------------+--------+---------+------+----+------------------
C   10     0200.0000.0001   dynamic  0         F      F    nve1(192.0.2.1)
G    -     0200.0000.0002   static   -         F      F    vPC Peer-Link(R)
    20     0100.5e00.0001   igmp     0         F      F    Po1 Po2
                                                           Eth1/1
"""
TREE = """\
{}
  Spanning tree enabled protocol rstp
  Root ID    Priority    4106
             Address     0200.0000.0001
             Cost        4
             Port        1 (Ethernet1)
             Hello Time  2  sec  Max Age 20 sec  Forward Delay 15 sec

  Bridge ID  Priority    32778  (priority 32768 sys-id-ext 10)
             Address     0200.0000.0002
             Hello Time  2  sec  Max Age 20 sec  Forward Delay 15 sec

Interface        Role {} Cost      Prio.Nbr Type
---------------- ---- --- --------- -------- --------------------------------
{}
"""
NXOS_TREE = TREE.format("VLAN0010", "Sts", "Po1   Desg BKN*4   128.4096 (vPC) P2p *ROOT_Inc")
EOS_TREE = TREE.format("VL10", "State", "Et1   alternate  discarding 2000   128.1   P2p")
EOS_PORTS = """\
Default switchport mode: access

Name: Et1
Switchport: Enabled
Administrative Mode: trunk
Operational Mode: trunk
Dot1q Vlan Tag Required (Administrative/Operational): No/No
Access Mode VLAN: 1 (default)
Trunking Native Mode VLAN: 20 (VLAN0020)
Trunking VLANs Enabled: 10,20,
                        30-39
Static Trunk Groups:
"""
NXOS_TRUNKS = """\
Port          Native  Status        Port
              Vlan                  Channel
Eth1/1        20      trnk-bndl     Po7

Port          Vlans Allowed on Trunk
Eth1/1        10,20,30-39

Port          Vlans Err-disabled on Trunk
Eth1/1        none

Port          STP Forwarding
Eth1/1        10

Port          Vlans in spanning tree forwarding state and not pruned
Feature VTP is not enabled
Eth1/1        20
"""
EOS_TRUNKS = """\
Port            Mode            Status          Native vlan
Po1             trunk           trunking        1

Port            Vlans allowed
Po1             All

Port            Vlans allowed and active in management domain
Po1             1,10

Port            Vlans in spanning tree forwarding state
Po1             None
"""
STATUS = """\
Port      Name               Status       Vlan       Duplex  Speed Type
Gi1/0/1   was connected 1    notconnect   20           auto   auto 10/100/1000BaseTX
"""
EOS_ACLS = """\
IP Access List edge
        counters per-entry
        10 remark not an IP Access List heading
        20 deny udp any any eq 69 [match 128 bytes in 2 packets, 0:00:07 ago]
"""


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    path = tmp_path_factory.mktemp("parse") / "out.txt"

    def parse(platform, command, content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(platform, command, path)[0]

    return parse


def test_the_command_prints_json_or_names_the_line(tmp_path):
    def run(text):
        (tmp_path / "out.txt").write_text(text)
        options = "--platform", "cisco_xe", "--command", "sh mac add"
        return hil("parse", *options, "out.txt", cwd=tmp_path)

    first = {"vlan": 10, "mac": "02:00:00:00:00:ab", "type": "DYNAMIC", "ports": ["Gi1/0/1"]}
    assert json.loads(run(MACS).stdout)[0] == first
    failed = run("sw1#sh mac add\n" + MACS.replace("0100.0ccc.cccc    STATIC      CPU", "what?"))
    assert (failed.returncode, failed.stdout) == (2, "")
    assert failed.stderr == (
        "hil: out.txt:5: cannot read `show mac address-table` of cisco_xe: "
        "unexpected line 'All    what?'\n"
    )


SAMPLES = [
    ("cisco_ios", "sh vl br", VLANS, VLAN_ROWS[-1]),
    ("cisco_ios", "show mac-address-table", MACS, {"vlan": "All", "ports": ["CPU"]}),
    (
        "cisco_nxos",
        "show mac address-table dynamic",
        NXOS_MACS,
        {"ports": ["Po1", "Po2", "Eth1/1"]},
    ),
    ("cisco_xe", "sh int status", STATUS, {"name": "was connected 1", "vlan": 20}),
    (
        "cisco_nxos",
        "show mac address-table",
        f"Legend:\n  TL - True Learned, PS - Peer Sync\n{NXOS_MACS}",
        {"vlan": 20},
    ),
    (
        "cisco_ios",
        "show interfaces status",
        f"{STATUS}Gi1/0/9   spare   notconnect:   7   a-full  a-100 10/100BaseTX\n",
        {"name": "spare", "vlan": 7},
    ),
    ("cisco_nxos", "show span vlan 10", NXOS_TREE, {"port": "Po1", "state": "BKN", "cost": 4}),
    ("arista_eos", "SHOW  spanning-tree", EOS_TREE, {"root_mac": "02:00:00:00:00:01"}),
    ("arista_eos", "show interface Et 1 sw", EOS_PORTS, {"allowed_vlans": "10,20,30-39"}),
    ("cisco_nxos", "sh int trunk", NXOS_TRUNKS, {"channel": "Po7", "forwarding_vlans": "10"}),
    ("arista_eos", "sh int tr", EOS_TRUNKS, {"allowed_vlans": "1-4094", "forwarding_vlans": ""}),
    ("arista_eos", "show ip access-list edge", EOS_ACLS, {"notes": ["counters per-entry"]}),
]


@pytest.mark.parametrize(
    ("platform", "command", "text", "last"), SAMPLES, ids=lambda v: str(v)[:20]
)
def test_a_command_as_it_is_typed_gives_its_values(parse, platform, command, text, last):
    row = parse(platform, command, text)[-1]
    assert {key: row[key] for key in last} == last


def test_a_root_bridge_takes_nothing_from_the_instance_before(parse):
    root = re.sub(r" +Cost +4\n.*\n", "  This bridge is the root\n", NXOS_TREE)
    rows = parse("cisco_nxos", "show spanning-tree", NXOS_TREE + root.replace("0010", "0020"))
    assert [(row["instance"], row["root_port"]) for row in rows] == [
        ("VLAN0010", "Ethernet1"),
        ("VLAN0020", None),
    ]


def before_vlan_20(debris):
    return VLANS.replace("\n20 ", f"\n{debris}20 ")


SAVED = {
    "bom and crlf": VLANS.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": VLANS.replace("\n", "\r\r\n").encode("utf-16"),
    "cp1252": VLANS.encode("cp1252"),
    "indented": re.sub(r"(?m)^", "    ", VLANS),
    "session": f"Welcome\nsw1>en\nsw1#sh clock\n10:00\nsw1#show vlx\b \ban brief\n{VLANS}sw1#exit",
    "ios pager": before_vlan_20(" --More-- " + "\b" * 9 + " " * 8 + "\b" * 9),
    "ansi pager": before_vlan_20("\x1b[7m--More--\x1b[m\r\x1b[K"),
    "pasted pager": before_vlan_20(" --More--\n"),
    "syslog": before_vlan_20("\n000012: *Mar  1 00:01:02.345: %LINK-3-UPDOWN: Gi1/0/1 is up\n"),
    "prompt again": "sw1#sh vlan brief\n" + before_vlan_20("%SYS-5-CONFIG_I: done\nsw1#\n"),
}


@pytest.mark.parametrize("way", SAVED)
def test_how_it_was_saved_makes_no_difference(parse, way):
    assert parse("cisco_ios", "show vlan brief", SAVED[way]) == VLAN_ROWS


def until(text, word):
    return text[: text.index(word)]


@pytest.mark.parametrize(
    ("platform", "command", "text", "message"),
    [
        ("cisco_ios", "show vlan", "", "it is empty"),
        ("cisco_ios", "show access-lists", "", "it is empty"),
        ("cisco_nxos", "sh ver", "  ^\n% Invalid command at '^' marker.", ':2: .* answered "% Inv'),
        ("cisco_ios", "show vlan", until(VLANS, "1005"), "VLAN 1005.* is missing"),
        ("cisco_nxos", "show vlan brief", until(VLANS, "act/lshut"), ":6: .* cut off after '30 "),
        ("cisco_nxos", "show vlan brief", until(VLANS, " Gi1/0/2"), "cut off"),
        ("cisco_nxos", "sh vl br", until(VLANS, "20 ") + " --More-- \nsw1#", ":5: .* at --More--"),
        ("cisco_ios", "show mac address-table", until(MACS, "Total"), "cut off"),
        ("cisco_nxos", "sh mac add", until(NXOS_MACS, "+--------+"), "cut off after '-----"),
        ("cisco_nxos", "sh mac add", until(NXOS_MACS, "-Link"), "cut off after 'G "),
        ("cisco_nxos", "sh mac add", NXOS_MACS + "Legend:\n", "cut off after 'Legend"),
        ("arista_eos", "sh ip acc", until(EOS_ACLS, "69") + "tft", "the rule is not complete"),
        ("cisco_ios", "sh mac add", MACS.replace(": 2", ": 3"), "2 addresses, but its total is 3"),
        ("cisco_nxos", "show spanning-tree", NXOS_TREE + until(NXOS_TREE, "Po1"), "cut off"),
        ("arista_eos", "sh int sw", EOS_PORTS + until(EOS_PORTS[32:], "Static"), "cut off"),
        ("arista_eos", "sh int trunk", EOS_TRUNKS[:-22], "Po1 is not in every table"),
        ("arista_eos", "sh ip acc", until(EOS_ACLS, " any eq"), "the rule is not complete"),
        ("arista_eos", "sh ip acc", EOS_ACLS.partition("\n")[2], "unexpected line 'counters"),
        ("arista_eos", "show vlan | json", '{"vlans": {"1": {', "cut off, or not JSON"),
        ("arista_eos", "show vlan | json", '{"errors": ["no"]}', "has no key 'vlans'"),
        ("cisco_ios", "sh vlan", f"a#sh vlan\n{VLANS}b#sh vlan\n{VLANS}", "from lines 2, 11"),
        ("cisco_ios", "sh vlan", f"a#sh vlan | exclude act\n{VLANS}", "may have dropped lines"),
        ("cisco_ios", "show vlan | include 10", VLANS, "a filter drops lines"),
        ("cisco_ios", "show vtp status", "", "unsupported command 'show vtp status': hil reads"),
        ("cisco-nxos", "show vlan", "", "did you mean 'cisco_nxos'"),
    ],
    ids=lambda value: value[:16],
)
def test_what_is_not_whole_is_refused(parse, platform, command, text, message):
    with pytest.raises(InputError, match=message):
        parse(platform, command, text)


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("show access-lists", "sw1#show access-lists\nsw1#"),
        ("show spanning-tree", "No spanning tree instance exists.\n"),
        ("show mac address-table", until(MACS, "  10")),
    ],
)
def test_an_empty_table_is_no_error(parse, command, text):
    assert parse("cisco_ios", command, text) == []


def test_a_last_line_that_may_be_cut_short_is_pointed_out(tmp_path):
    for text, count in (STATUS, 0), (STATUS[:-3], 1), (STATUS + "sw1#", 0):
        (tmp_path / "out.txt").write_text(text)
        assert len(read("cisco_ios", "show interfaces status", tmp_path / "out.txt")[1]) == count


def ports(operator, *numbers):
    return {"operator": operator, "ports": list(numbers)}


ANY = {"source": "any", "destination": "any"}
RULES = {
    "permit tcp any any eq www": {"protocol": "tcp", **ANY, "destination_port": ports("eq", 80)},
    "deny udp any range 5 9 any gt 1023 log": {
        "protocol": "udp",
        **ANY,
        "options": ["log"],
        "source_port": ports("range", 5, 9),
        "destination_port": ports("gt", 1023),
    },
    "deny ip 10.0.0.1 0.0.0.0 0.0.0.0 255.255.255.255 (7 matches)": {
        "protocol": "ip",
        "source": "10.0.0.1/32",
        "destination": "0.0.0.0/0",
        "matches": 7,
    },
    "deny   10.1.0.0, wildcard bits 0.0.255.255": {"source": "10.1.0.0/16"},
    "permit 10.1.2.3 log": {"source": "10.1.2.3/32", "options": ["log"]},
    "permit ip 10.0.0.0 0.255.0.255 any": {},
    "permit tcp object-group A any eq 22": {},
    "permit tcp any any eq 22 a-name-of-a-port": {},
    "remark permit ip any any (3 matches)": {},
}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_has_the_right_fields_or_only_its_text(parse, rule):
    (acl,) = parse("cisco_ios", "show access-lists", f"Extended IP access list a\n  10 {rule}\n")
    known = {key: value for key, value in acl["entries"][0].items() if value}
    assert known == {"text": f"10 {rule}", "sequence": 10, "action": rule.split()[0], **RULES[rule]}


def test_mac_and_ipv6_rules(parse):
    text = (
        "Extended MAC access list m\n  deny   host 0200.0000.00AB any\n"
        "IPv6 access list six\n  permit tcp host 2001:DB8::1 any (1 match) sequence 20\n"
    )
    mac, six = (acl["entries"][0] for acl in parse("cisco_ios", "show access-lists", text))
    assert (mac["source"], mac["destination"]) == ("02:00:00:00:00:ab", "any")
    assert (six["source"], six["sequence"], six["matches"]) == ("2001:db8::1/128", 20, 1)


# A line of each row, found in a way that shares nothing with the templates. The first that fits.
ROW_MARKS = {
    r"mac.*json": r'"macAddress"',
    r"vlan.*json": r'"status"|"vlanshowbr-vlanid"',
    r"mac": r"^(?!.*#.*show).*\b\w{4}\.\w{4}\.\w{4}\b",
    r"acc": r"^[\s\d]*(?:permit|deny|remark)\b|^\s*(?:\S+ ){1,2}(?:[Aa]ccess [Ll]ist|ACL) \S",
    r"status": r"^\s*[A-Za-z]+\d[\d/]*\s",
    r" sw": r"^\s*Name: ",
    r" tr": r"trunking|trnk-bndl",
    r"detail": r" of \w+ is ",
    r"root|summary": r"^(?:VLAN|MST)\d+ ",
    r"span": r" (?:FWD|BLK|LIS|LRN|BKN|discarding)\b",
    r"vl": r"\s(?:active|suspended|act/\w+|sus/\w+)\b",
    r"version": r"[Uu]ptime(?: is|:)",
}


def counted(command, text):
    mark = next(mark for key, mark in ROW_MARKS.items() if re.search(key, command))
    return sum(bool(re.search(mark, line)) for line in text.splitlines())


def size(rows):
    return len(rows) + sum(len(row.get("entries", [])) for row in rows)


def captures():
    files = sorted(SHARED.glob("captures/*/*/*.raw"))
    if not files:
        pytest.skip("needs the public captures of real devices, which are not in the repository")
    for file in files:
        command = file.parent.name.replace("_json", " | json").replace("_", " ")
        yield file.parents[1].name, command, file


def test_real_output_loses_no_row():
    refused = {}
    for platform, command, file in captures():
        try:
            rows, _ = read(platform, command, file)
        except InputError as error:
            refused[command] = re.search("unsupported command|device answered|$", str(error))[0]
            if command != "show vtp status" and "% Invalid" not in file.read_text():
                raise
        else:
            assert size(rows) == counted(command, file.read_text()) > 0, file
    assert refused == {
        "show vtp status": "unsupported command",
        "show vlan all-ports": "device answered",
    }


def test_real_output_loses_no_port():
    for platform, command, file in captures():
        if re.fullmatch(r"show (vlan( brief)?|mac address-table)", command):
            table = re.split(r"VLAN +Type", file.read_text())[0]
            table = re.sub(r".*show .*|.* \w{4}\.\w{4}\.", "", table)  # A VLAN may be a port.
            listed = " ".join(p for row in read(platform, command, file)[0] for p in row["ports"])
            name = r"[A-Za-z]+\d+/[\d/]+|\b[Pp]o\d+"
            assert re.findall(name, listed) == re.findall(name, table), file


def test_an_edited_table_is_read_with_a_warning():
    (file,) = (f for p, c, f in captures() if (p, c) == ("arista_eos", "show mac address-table"))
    assert read("arista_eos", "show mac address-table", file)[1] == [
        "'jenn.3057.8423' is no MAC address",
        "it lists 23 addresses, but its total is 25",
    ]


@pytest.fixture(scope="module", params=["samples", "captures"])
def outputs(request):
    if request.param == "samples":
        return [sample[:3] for sample in SAMPLES]
    texts = [
        (p, c, file.read_text()) for p, c, file in captures() if not re.search("vtp|ver|json", c)
    ]
    return [one for one in texts if len(one[2]) < 5000]


@settings(max_examples=500)
@given(st.data())
def test_damaged_output_is_refused_or_loses_no_row(parse, outputs, data):
    platform, command, text = outputs[data.draw(st.integers(0, len(outputs) - 1))]
    lines = text.splitlines(keepends=True)
    at, other = (data.draw(st.integers(0, len(lines) - 1)) for _ in range(2))
    damaged = data.draw(
        st.sampled_from(
            [
                lines[:at] + lines[at + 1 :],
                [*lines[:at], lines[other], *lines[at:]],
                [*lines[:at], lines[at][:other] + "\n", *lines[at + 1 :]],
                [*lines[:at], lines[at][:other]],
                lines[at:],
            ]
        )
    )
    try:
        rows = parse(platform, command, "".join(damaged))
    except InputError:
        return
    # An echo that is moved down starts the output anew.
    output = re.split(r"(?m)^\s*(?:\S+# ?)?sh(?:ow)? .*", "".join(damaged))
    assert size(rows) in [counted(command.lower(), part) for part in output]


@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES), st.integers(0, 600), st.binary(max_size=6) | st.text().map(str.encode)
)
def test_no_bytes_crash_it(parse, sample, at, noise):
    platform, command, text, _ = sample
    try:
        json.dumps(parse(platform, command, text.encode()[:at] + noise + text.encode()[at:]))
    except InputError as error:
        assert "out.txt" in str(error)  # noqa: PT017
