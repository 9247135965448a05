"""Parsers that others wrote for real switches read from the mock what it was told."""

import pytest
from ntc_templates.parse import parse_output

PLATFORMS = {"ios": "cisco_ios", "nxos": "cisco_nxos", "eos": "arista_eos"}
RULES = ["permit tcp host 192.0.2.1 any eq 5000", "deny ip 198.51.100.0 0.0.0.255 any"]
STATIC, LEARNED = "0200.0000.00aa", "0200.0000.0001"
LIST = "ip access-list extended red"


@pytest.fixture(scope="module")
def read(new_switch):
    def read(dialect, command, fields):
        port = new_switch(dialect=dialect).port
        switch = new_switch(
            *("vlan 10", "name red", "vlan 20", "hostname bench"),
            *(f"interface {port(1)}", "switchport access vlan 10", "description to the tester"),
            *(f"interface {port(2)}", "switchport mode trunk", "switchport trunk native vlan 20"),
            *("switchport trunk allowed vlan 10,20-22", f"interface {port(3)}", "no switchport"),
            f"mac address-table static {STATIC} vlan 20 interface {port(2)}",
            *(LIST if dialect == "ios" else LIST.replace(" extended", ""), *RULES),
            *(["vtp domain lab", "archive", "path flash:old"] if dialect == "ios" else []),
            dialect=dialect,
            unplugged=[port(4)],
        )
        switch.send(1)
        switch.console.send("terminal width 511")
        rows = parse_output(PLATFORMS[dialect], command, switch.console.send(command))
        values = [[row[field] for field in fields.split()] for row in rows]
        return ["|".join(" ".join(v) if isinstance(v, list) else v for v in row) for row in values]

    return read


VLANS = "vlan_id vlan_name status interfaces"
STATUS = "port name status vlan_id"
SWITCHPORT = "interface mode access_vlan native_vlan trunking_vlans"
LEGACY = ["1002|fddi", "1003|token-ring", "1004|fddinet", "1005|trnet"]
CASES = {
    ("ios", "show vlan", VLANS): [
        *("1|default|active|Gi1/0/4", "10|red|active|Gi1/0/1", "20|VLAN0020|active|"),
        *(f"{vlan}-default|act/unsup|" for vlan in LEGACY),
    ],
    ("nxos", "show vlan", VLANS): [
        *("1|default|active|Eth1/4", "10|red|active|Eth1/1 Eth1/2", "20|VLAN0020|active|Eth1/2"),
    ],
    ("eos", "show vlan", VLANS): [
        *("1|default|active|", "10|red|active|Et1 Et2", "20|VLAN0020|active|Et2"),
    ],
    ("ios", "show interfaces status", STATUS): [
        *("Gi1/0/1|to the tester|connected|10", "Gi1/0/2||connected|trunk"),
        *("Gi1/0/3||connected|routed", "Gi1/0/4||notconnect|1"),
    ],
    ("nxos", "show interface status", STATUS): [
        *("Eth1/1|to the tester|connected|10", "Eth1/2|--|connected|trunk"),
        *("Eth1/3|--|connected|routed", "Eth1/4|--|notconnec|1"),
    ],
    ("eos", "show interfaces status", STATUS): [
        *("Et1|to the tester|connected|10", "Et2||connected|trunk"),
        *("Et3||connected|routed", "Et4||notconnect|1"),
    ],
    ("ios", "show interfaces switchport", SWITCHPORT): [
        *("Gi1/0/1|static access|10|1|ALL", "Gi1/0/2|trunk|1|20|10 20-22"),
        *("Gi1/0/3||||", "Gi1/0/4|down|1|1|ALL"),
    ],
    ("nxos", "show interface switchport", SWITCHPORT): [
        *("Ethernet1/1|access|10|1|1-4094", "Ethernet1/2|trunk|1|20|10,20-22"),
        "Ethernet1/4|access|1|1|1-4094",
    ],
    ("ios", "show mac address-table", "vlan_id destination_address type destination_port"): [
        *(f"10|{LEARNED}|DYNAMIC|Gi1/0/1", f"20|{STATIC}|STATIC|Gi1/0/2"),
    ],
    ("nxos", "show mac address-table vlan 10", "vlan_id mac_address type ports"): [
        f"10|{LEARNED}|dynamic|Eth1/1"
    ],
    ("nxos", "show mac address-table vlan 20", "vlan_id mac_address type ports"): [
        f"20|{STATIC}|static|Eth1/2"
    ],
    ("eos", "show mac address-table", "vlan_id mac_address type destination_port"): [
        *(f"10|{LEARNED}|DYNAMIC|Et1", f"20|{STATIC}|STATIC|Et2"),
    ],
    ("nxos", "show access-lists", "name sn action protocol source destination modifier"): [
        *("red|10|permit|tcp|192.0.2.1/32|any|eq 5000", "red|20|deny|ip|198.51.100.0/24|any|"),
    ],
    ("eos", "show ip access-lists", "name sn action protocol source destination modifier"): [
        *("red|10|permit|tcp|host 192.0.2.1|any|eq 5000", "red|20|deny|ip|198.51.100.0/24|any|"),
    ],
    ("ios", "show spanning-tree", "vlan_id interface role status cost port_priority"): [
        *("10|Gi1/0/1|Desg|FWD|4|128", "10|Gi1/0/2|Desg|FWD|4|128", "20|Gi1/0/2|Desg|FWD|4|128"),
    ],
    ("ios", "show vtp status", "domain mode existing_vlan_count"): ["lab|Transparent|7"],
    ("ios", "show version", "hostname version hardware"): ["bench|15.0(2)MOCK|HIL-MOCK"],
    ("nxos", "show version", "hostname os platform"): ["bench|9.3(0)MOCK|HIL-MOCK"],
    ("eos", "show version", "image model"): ["4.30.0MOCK|HIL-MOCK"],
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case[:2]))
def test_values(read, case):
    assert read(*case) == CASES[case]
