import pytest
import yaml

PORTS = {"ios": "Gi1/0/{}", "nxos": "Eth1/{}", "eos": "Et{}"}
LISTS = {
    "ios": ("ip access-list extended", "10.1.0.0 0.0.255.255", "ip access-group"),
    "nxos": ("ip access-list", "10.1.0.0/16", "ip port access-group"),
    "eos": ("ip access-list", "10.1.0.0/16", "ip access-group"),
}


@pytest.fixture
def office(tmp_path):
    """Writes the lab of a mock with 1 and 2 in VLAN 10, 3 in VLAN 20, a trunk and a list on 1."""

    def write(*more, dialect="ios", rights=("isolated", "dedicated"), **options):
        port, (heading, prefix, binding) = PORTS[dialect].format, LISTS[dialect]
        startup = ["vlan 10,20", f"{heading} IN", "10 remark users"]
        startup += [f"20 deny tcp {prefix} any eq telnet", "30 permit tcp any any range 20 30"]
        startup += ["40 permit udp any any"]
        for number, vlan in (1, 10), (2, 10), (3, 20):
            startup += [f"interface {port(number)}", f"switchport access vlan {vlan}"]
        startup += [f"interface {port(4)}", "switchport mode trunk"]
        startup += ["switchport trunk allowed vlan 10,20"]
        startup += [f"interface {port(1)}", f"{binding} IN in", *more]
        switch = {
            "platform": "mock",
            "options": {"dialect": dialect, "startup": startup, **options},
            "ports": {port(number): f"eth{number}" for number in range(1, 5)},
        }
        lab = {"version": 1, "name": "office", "switches": {"sw1": switch}}
        (tmp_path / "lab.yaml").write_text(yaml.safe_dump(lab | dict.fromkeys(rights, True)))
        return tmp_path / "lab.yaml"

    return write
