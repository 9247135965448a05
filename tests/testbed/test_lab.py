import pytest
from hypothesis import given
from hypothesis import strategies as st

from testbed.errors import InputError
from testbed.lab import load_lab
from testbed.vocabulary import format_vlans, parse_vlans

LAB = """\
version: 1
name: bench-1
isolated: true
dedicated: yes
quiet: 250ms
switches:
  sw1:
    platform: ovs
    host: 127.0.0.1
    username: tester
    password: 010
    secret: ${LAB_SECRET}
    key_file: keys/lab
    options: {bridge: br7}
    vlans: 2-9, 20
    ports: {p1: eth1, p2: eth2}
    limits: {acl_rules: 512}
    traits: {access_accepts_own_tag: true}
    deviations: {test_refused_access_id_0: null}
links: []
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_SECRET", "hunter2")
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys/lab").touch()

    def load(content):
        (tmp_path / "lab.yaml").write_bytes(content.encode() if type(content) is str else content)
        return load_lab(str(tmp_path / "lab.yaml"))

    return load


def test_a_whole_lab_file(load, tmp_path):
    lab = load(LAB)
    switch = lab.switches["sw1"]
    assert (lab.quiet, lab.dedicated, switch.options.bridge) == (0.25, True, "br7")
    assert switch.vlans == {2, 3, 4, 5, 6, 7, 8, 9, 20}
    assert switch.key_file == tmp_path / "keys/lab"
    assert switch.password.get_secret_value() == "010"
    assert switch.secret.get_secret_value() == "hunter2"
    assert "hunter2" not in repr(lab)


def test_a_lab_file_overrides_the_profile(load):
    profile = load(LAB).switches["sw1"].profile()
    assert profile.limits == {"acl_rules": 512, "acl_overhead": 2}
    assert profile.traits["access_accepts_own_tag"].value is True
    assert "test_refused_access_id_0" not in profile.deviations
    assert "test_refused_trunk_id_0" in profile.deviations


@pytest.mark.parametrize(
    "variant",
    [
        LAB.encode("utf-8-sig"),
        LAB.encode("utf-16"),
        LAB.replace("\n", "\r\n"),
        LAB.replace("platform: ovs", "platform: OVS"),
        LAB.replace("2-9, 20", "[2-9, 20]"),
        LAB.replace("links: []", "links:"),
        LAB.replace("username: tester", "<<: {username: tester}"),
    ],
    ids=["BOM", "UTF-16", "CRLF", "case", "list", "empty key", "merge"],
)
def test_other_ways_to_write_the_same(load, variant):
    assert load(variant) == load(LAB)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("switches", "swiches", "6: swiches: unknown key 'swiches'; did you mean 'switches'?"),
        (
            ": ovs",
            ": ovss",
            "8: switches.sw1.platform: unknown platform 'ovss'; did you mean 'ovs'",
        ),
        ("bridge", "brige", "14: switches.sw1.options.brige: unknown key 'brige'; did you mean"),
        ("own_tag", "own", "18: switches.sw1.traits.access_accepts_own: unknown trait"),
        ("version: 1\n", "", "1: the key 'version' is missing"),
        ("    vlans: 2-9, 20\n", "", "7: switches.sw1: the key 'vlans' is missing"),
        ("2-9", "2-4095", "15: switches.sw1.vlans: '2-4095' is outside the VLAN ids 1-4094"),
        ("2-9", "9-2", "15: switches.sw1.vlans: the range '9-2' runs backwards"),
        ("p2: eth2", "p1: eth2", "16: switches.sw1.ports.p1: this key is given twice"),
        ("p2: eth2", "p2: eth1", "16: switches.sw1.ports.p2: eth1 is already cabled to sw1 p1"),
        (", p2: eth2", "", "16: switches.sw1.ports: list at least two ports"),
        ("p2:", "'p2; reboot':", "16: switches.sw1.ports.p2; reboot: 'p2; reboot' is not a name"),
        ("br7", "'$(reboot)'", "14: switches.sw1.options.bridge: '$(reboot)' is not a name"),
        ("LAB_SECRET", "UNSET", "12: switches.sw1.secret: the environment variable UNSET is not"),
        ("keys/lab", "keys/gone", "13: switches.sw1.key_file: there is no file"),
        ("links: []", "links: [[sw1:p5, sw2:p5]]", "20: links[0]: unknown switch 'sw2'"),
        (
            "    host",
            "\thost",
            "9: not YAML: indent with spaces",
        ),
        ("010", "[hunter2]", "11: switches.sw1.password: expected"),
        ("010", "hunter2: x", "11: not YAML"),
        ("links: []", "links: &loop [*loop]", "1: nested deeper than 50 levels"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, tmp_path, old, new, message):
    with pytest.raises(InputError) as caught:
        load(LAB.replace(old, new))
    assert str(caught.value).startswith(f"{tmp_path}/lab.yaml:{message}")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "it is empty"), (b"\xff\x00\x01", "not text in UTF-8"), ("- a", "`key: value` pairs")],
)
def test_what_is_no_lab_file(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_what_has_no_effect_is_pointed_out(load):
    second = (
        "  sw2: {platform: ovs, host: h, username: u, vlans: 2-9, ports: {p1: eth3, p2: eth4}}\n"
        "graph: k.db\nlinks"
    )
    assert load(LAB.replace("links", second)).unused == [
        "switch sw2 is not tested: it is not first, and has no link",
    ]


@given(st.sets(st.integers(1, 30) | st.integers(1, 4094), min_size=1))
def test_vlan_lists_read_back(vlans):
    assert parse_vlans(format_vlans(vlans)) == vlans
