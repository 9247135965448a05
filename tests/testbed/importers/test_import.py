"""`hil import`. No test connects to anything."""

import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.errors import InputError
from testbed.importers.convert import convert
from testbed.lab import load_lab
from tests.support import SHARED, hil

PYATS = """
testbed:
  name: bench
  custom: {net: 192.0.2}
  credentials:
    default: {username: everyone, password: hunter2-a}
    enable: {password: "%ENV{ENABLE}"}
devices:
  core:
    os: nxos
    tacacs: {username: old}
    connections:
      console: {protocol: telnet, ip: 192.0.2.9, port: 2001}
      netconf: {ip: 192.0.2.2, port: 830}
      cli: {protocol: ssh, ip: "%{testbed.custom.net}.2", proxy: gate}
  edge:
    os: iosxe
    alias: uut
    credentials: {default: {username: "%{self}-user", password: "%ENC{hunter2-b}"}}
    connections:
      defaults: {via: console}
      cli: {protocol: ssh, ip: 192.0.2.1}
      console: {protocol: telnet, host: "%ENV{CONSOLES}", port: 2002}
  gate:
    os: linux
    connections: {cli: {ip: 192.0.2.8, username: ignored}}
  pc: {type: linux}
  wan: {os: junos}
topology:
  links: {up: {alias: uplink}}
  core: {interfaces: {Eth1/1: {link: up}, Eth1/2: {link: c}, Eth1/3: {link: d}}}
  edge:
    interfaces: {Gi1/0/1: {link: a}, Gi1/0/2: {link: b}, Gi1/0/3: {link: up}, Gi1/0/4: {link: lan}}
  pc:
    interfaces: {t1: {link: a}, t2: {link: b}, t3: {link: c}, t4: {link: d}, t5: {link: lan}}
  wan: {interfaces: {ge-0/0/0: {link: lan}}}
"""
CONTAINERLAB = """
name: dc
topology:
  defaults: {kind: cisco_iol, credentials: {username: everyone, password: hunter2-a}}
  kinds: {cisco_iol: {type: L2}}
  groups: {spines: {kind: cisco_n9kv, credentials: {username: spine}}}
  nodes:
    leaf:
    spine: {group: spines, mgmt-ipv4: "${SPINE:=192.0.2.2}", env: {PASSWORD: hunter2-b}}
    router: {type: router, exec: [touch executed]}
  links:
    - endpoints: ["leaf:eth1", "host:t1"]
    - {type: host, endpoint: {node: leaf, interface: eth4}, host-interface: t2}
    - endpoints: ["host:t3", "spine:eth2"]
    - endpoints: ["host:t4", "spine:Ethernet1/3"]
    - type: veth
      endpoints: [{node: leaf, interface: e0/2}, {node: spine, interface: eth1}]
    - endpoints: ["leaf:eth3", "router:eth1"]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("import")


def imported(folder, content):
    (folder / "in.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return convert(folder / "in.yaml")


def loaded(folder, text):
    """Load a lab file, with each variable set to its own name."""
    (folder / "lab.yaml").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        for name in re.findall(r"\$\{(\w+)\}", text):
            is_port = re.search(rf" port: \$\{{{name}\}}", text)
            patch.setenv(name, "arista_eos" if "PLATFORM" in name else "22" if is_port else name)
        return load_lab(str(folder / "lab.yaml"))


def test_a_whole_pyats_testbed_loads_at_once(folder):
    (folder / "in.yaml").write_text(PYATS)
    done = hil("import", folder / "in.yaml", env={"ENABLE": "hunter2-c"})
    assert done.returncode == 0
    assert "hunter2" not in done.stdout + done.stderr
    assert "${FILL_IN" not in done.stdout
    for said in "wan: hil has no platform for the os 'junos'", "it has more than two ends":
        assert said in done.stdout
        assert said in done.stderr

    lab = loaded(folder, done.stdout)
    edge, core = lab.switches.values()
    assert [(s.platform, s.protocol, s.host, s.port, s.username) for s in (edge, core)] == [
        ("cisco_xe", "telnet", "CONSOLES", 2002, "edge-user"),
        ("cisco_nxos", "ssh", "192.0.2.2", 22, "everyone"),
    ]
    secrets = edge.password, edge.secret, core.jump.password
    assert [s.get_secret_value() for s in secrets] == [
        "EDGE_PASSWORD",
        "ENABLE",
        "CORE_JUMP_PASSWORD",
    ]
    assert (core.jump.host, edge.ports) == ("192.0.2.8", {"Gi1/0/1": "t1", "Gi1/0/2": "t2"})
    assert lab.links == (("core:Eth1/1", "edge:Gi1/0/3"),)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_whole_containerlab_topology_loads_at_once(folder, encoding):
    text, notes = imported(folder, CONTAINERLAB.replace("\n", "\r\n").encode(encoding))
    assert "hunter2" not in text + str(notes)
    assert "${FILL_IN" not in text
    assert "not carried over: router: a router, not of type l2" in notes
    lab = loaded(folder, text)
    assert [(s.platform, s.host, s.username, s.ports) for s in lab.switches.values()] == [
        ("cisco_xe", "clab-dc-leaf", "everyone", {"Ethernet0/1": "t1", "Ethernet1/0": "t2"}),
        ("cisco_nxos", "192.0.2.2", "spine", {"Ethernet1/2": "t3", "Ethernet1/3": "t4"}),
    ]
    assert lab.links == (("leaf:Ethernet0/2", "spine:Ethernet1/1"),)


def test_a_name_in_any_script_survives(folder):
    text, _ = imported(folder, PYATS.replace("name: bench", 'name: "Büro: 🧪"'))
    assert loaded(folder, text).name == "Büro: 🧪"


@pytest.mark.parametrize(("prefix", "host"), [('""', "leaf"), ("__lab-name", "dc-leaf")])
def test_a_prefix_changes_a_node_s_name(folder, prefix, host):
    assert f"host: {host}\n" in imported(folder, f"prefix: {prefix}{CONTAINERLAB}")[0]


@pytest.mark.parametrize(
    ("username", "why"),
    [
        ("%CALLABLE{os.mkdir(executed)}", "%CALLABLE{} is not followed"),
        ("%{self.passwords.line}", "it refers to a password"),
        ("%{self.tacacs.username}", "its references do not end"),
        ("%{no.such.place}", "it refers to no value in this file"),
    ],
)
def test_markup_that_is_not_followed_leaves_a_gap(folder, monkeypatch, username, why):
    monkeypatch.chdir(folder)
    device = {"os": "ios", "tacacs": {"username": username}, "passwords": {"line": "${hunter2}"}}
    text, notes = imported(folder, yaml.safe_dump({"devices": {"sw": device}}))
    assert f"fill in: sw.username: the user to log in as ({why})" in notes
    assert "hunter2" not in text + str(notes)
    assert not (folder / "executed").exists()
    (folder / "lab.yaml").write_text(text)
    with pytest.raises(InputError, match=r"switches\.sw\.host: .* FILL_IN_SW_HOST is not set"):
        load_lab(str(folder / "lab.yaml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "in.yaml: it is empty"),
        ("[a, b]", "in.yaml:1: expected `key: value` pairs"),
        ("version: 1\nswitches: {}", "neither a pyATS testbed"),
        ("devices:\n  sw: {passwords: {line: *hunter2}}", "in.yaml:2: .* in quotes"),
        ("devices:\n  sw: {passwords: {line: !hunter2!x }}", "in.yaml:2: .* in quotes"),
        ("devices:\n  sw: {credentials: {default: hunter2}}", ":2: devices.sw.credentials.default"),
        ("devices: {r1: {os: iosxr}}", "no switch of a platform.*\n  r1: .* 'iosxr'"),
        (CONTAINERLAB.replace("host:t1", "t1"), r":12: topology.links\[0\].* NODE:INTERFACE"),
    ],
    ids=range(8),
)
def test_bad_input_is_explained_without_its_passwords(folder, text, message):
    with pytest.raises(InputError, match=message) as caught:
        imported(folder, text)
    assert "hunter2" not in str(caught.value)


def test_real_inventories_import(folder):
    files = sorted(SHARED.glob("inventories/*.y*ml"))
    if not files:
        pytest.skip("needs the public inventories, which are not in the repository")
    hosts = set()
    for file in files:
        text, notes = convert(file)
        assert not re.search("CSCO12345|123rcp", text + str(notes))
        for switch in loaded(folder, text).switches.values():
            assert switch.password.get_secret_value().endswith("_PASSWORD")
            hosts.add(switch.host)
    assert hosts == {"clab-iol-switch", "clab-srlceos01-ceos", "10.85.87.25", "172.25.192.90"}


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


ODD = st.sampled_from(["", "null", "a b", "a:b", "x\ny: [", "é#", "%{self}", "host", "leaf", "pc"])


@settings(max_examples=100)
@given(st.sampled_from([PYATS, CONTAINERLAB]), st.data())
def test_whatever_is_printed_loads(folder, source, data):
    document = yaml.safe_load(source)
    spots = list(places(document))
    parent, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    if isinstance(parent, dict) and data.draw(st.booleans()):
        parent[data.draw(ODD)] = parent.pop(key)
    else:
        parent[key] = data.draw(ODD | st.sampled_from([None, [], {}, ["a"], {"a": "b"}, 70000]))
    try:
        text, notes = imported(folder, yaml.safe_dump(document))
    except InputError as error:
        text, notes = "", [error]
    else:
        loaded(folder, text)
    assert "hunter2" not in text + str(notes)
