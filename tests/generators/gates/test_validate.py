"""The gates, through `hil validate`: honest scenarios pass, and a cheat is told what is wrong."""

import json
from copy import deepcopy

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from generators.gates.requirement_words import numbers_in, required_numbers
from hil.scenario.reference import EXAMPLE
from hil.scenario.settings import setting_specs
from hil.scenario.step import step_types
from tests.support import hil, results

HEAD = {
    "version": 2,
    "id": "it",
    "feature": "vlan",
    "claim": "It holds.",
    "author": {"person": "me"},
}
TELNET = yaml.safe_load("""
feature: acl
requirement: {id: R-7, text: "R-7: TCP to port 23 is dropped, by IEEE 802.1Q."}
ports: [a, b]
vlans: [red, blue]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - acl: a
    family: ipv4
    rules: [{action: deny, protocol: tcp, destination_port: 23}, {action: permit}]
- send: a
  packet: {family: ipv4, protocol: tcp, destination_port: 23}
  claims: [{quote: port 23 is dropped, port: b, arrives: false, cause: 1/configure/3/rules/1}]
""")
TREE = """
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - {spanning_tree: stp, vlan: red}
  - {stp_port: a, edge: true}
  - {stp_port: b, edge: true}
"""
TWO_PORTS = "- configure: [{access: a, vlan: red}, {access: b, vlan: red}, %s]\n"
RULES = "{acl: a, family: ipv4, rules: [{action: permit}]}"
# For each kind of claim: steps, and a true and a false claim for the last of them.
CLAIMS = {
    "tags": (
        TWO_PORTS % "{trunk: b, vlans: red}" + "- send: a",
        "port: b, arrives: true, cause: 1/configure/3, tags: [red]",
        {"tags": []},
    ),
    "learning": (
        TWO_PORTS % "{link: a, up: true}" + "- send: a\n- {look_up: a, vlan: red}",
        "port: a, cause: '2'",
        {"port": "b"},
    ),
    "ageing, by its time": (
        TWO_PORTS % "{ageing: 15}" + "- send: a\n- {age_out: a, vlan: red}",
        "cause: 1/configure/3/ageing, otherwise: 60",
        {"otherwise": 15},
    ),
    "hits": (
        TWO_PORTS % RULES + "- {send: a, packet: {family: ipv4}}\n- count_hits: a",
        "rule: 1, hits: 1, cause: 2/packet",
        {"hits": 2},
    ),
    "an edge port": (
        TREE.replace("  - {stp_port: b, edge: true}\n", "")
        + "- configure: [{link: a, up: false}]\n- settle: forwarding\n"
        "- configure: [{link: a, up: true}]\n- settle: forwarding",
        "port: a, state: forwarding, within: 4, cause: 1/configure/4/edge",
        {"after": 8},
    ),
    "a BPDU": (
        TREE + "- {hear: a, bpdu: {root: 4096}}\n- settle: forwarding\n- listen: b",
        "sends: bpdus, root: 4096, cost: 100, cause: '2'",
        {"cost": 19},
    ),
    "the sender's port priority": (
        TREE + "- {hear: a, bpdu: {port: 1}}\n- {hear: b, bpdu: {port: 2, port_priority: 16}}\n"
        "- settle: forwarding",
        "port: b, role: root, cause: 3/bpdu/port_priority",
        {"port": "a"},
    ),
    "hellos": (
        TREE.replace("tree: stp", "tree: rstp")
        + "- {hear: a, bpdu: {root: 4096}}\n- settle: forwarding\n- calm: tree",
        "port: a, sends_hellos: false, cause: '2'",
        {"sends_hellos": True},
    ),
    "a stream": (
        TREE + "- settle: forwarding\n- {stream: a, to: b}\n- configure: [{stp_port: b}]\n"
        "- settle: forwarding\n- recover: stream",
        "within: 60",
        {"within": 0},
    ),
}


@pytest.fixture
def validate(hil_here, tmp_path, monkeypatch):
    monkeypatch.setattr("generators.gates.mock_runs.KILLS_REPORTED", 0)

    def run(*scenarios, flags=()):
        names = [f"{number}.yaml" for number in range(len(scenarios))]
        for name, scenario in zip(names, scenarios, strict=True):
            (tmp_path / name).write_text(yaml.safe_dump(HEAD | scenario, sort_keys=False))
        return hil_here("validate", *names, *flags)

    return run


def edited(*changes):
    """Return the Telnet scenario with a value at each path."""
    scenario = deepcopy(TELNET)
    for *path, key, value in changes:
        place = scenario
        for part in path:
            place = place[part]
        place[key] = value
    return scenario


CLAIM = "steps", 1, "claims", 0
OTHER_VLAN = "steps", 0, "configure", 1, "vlan", "blue"
CHEATS = {
    "also holds without its cause 1/configure/3/rules/1": [OTHER_VLAN],
    "every claim also holds without the acl settings": [
        OTHER_VLAN,
        ("steps", 0, "configure", 2, "rules", 0, "action", "permit"),
        (*CLAIM, "cause", "1/configure/2/vlan"),
        (*CLAIM, "otherwise", "red"),
    ],
    "also holds without its cause 1/configure/3/rules/2": [
        (*CLAIM, "cause", "1/configure/3/rules/2")
    ],
    "this frame from a misses b": [(*CLAIM, "arrives", True)],
    "name its `cause`": [(*CLAIM, "cause", None)],
    "is not in an earlier step": [(*CLAIM, "cause", "2")],
    "there is no 9 at that place": [(*CLAIM, "cause", "1/configure/9")],
    "`configure` cannot be taken out alone": [(*CLAIM, "cause", "1/configure")],
    "`acl` cannot be taken out alone": [(*CLAIM, "cause", "1/configure/3/acl")],
    "name a narrower cause": [(*CLAIM, "cause", "1/configure/1")],
    "unbroken run of the requirement's own words": [(*CLAIM, "quote", "Telnet is dropped")],
    "the requirement has 22: use each": [
        ("requirement", "text", "TCP to port 23 is dropped, or 22")
    ],
    "no step has `claims`": [("steps", 1, "claims", [])],
    "does not name the port b": [
        ("ports", ["a"]),
        ("named_ports", ["b"]),
        ("requirement", "text", "x"),
    ],
    "may be a real device's": [("steps", 1, "to", "00:11:22:33:44:55")],
    "has no fact 'acl.nonsense'": [("covers", ["acl.nonsense"])],
    "needs 7 ports": [("ports", [*"abcdefg"])],
    "at most 200 steps": [("steps", TELNET["steps"] * 101)],
}


@pytest.mark.parametrize("said", CHEATS)
def test_a_cheat_is_told_what_to_correct(validate, said):
    done = validate(edited(*CHEATS[said]))
    assert done.status == 2
    assert done.err.startswith("hil: 0.yaml:")
    assert said in done.err


@pytest.mark.parametrize("name", CLAIMS)
def test_each_kind_of_claim_is_confirmed_or_refused(validate, name):
    text, claim, falsehood = CLAIMS[name]
    *steps, last = yaml.safe_load(text)
    scenario = {"ports": ["a", "b"], "vlans": ["red"], "assumes": {"counts_acl_hits": True}}
    for change, status in ({}, 0), (falsehood, 2):
        claimed = last | {"claims": [yaml.safe_load(f"{{{claim}}}") | change]}
        done = validate(scenario | {"steps": [*steps, claimed]})
        assert done.status == status, done.err


@pytest.mark.parametrize(
    "step", ["{fill_mac_table: a, asked_from: b, hosts: %d}", "{fill_acl: a, rules: %d}"]
)
def test_a_stated_capacity_runs_or_is_skipped_and_never_passes_on_less(validate, tmp_path, step):
    set_up = yaml.safe_load(TWO_PORTS % "{access: c, vlan: red}")
    scenarios = [
        {"id": f"of_{count}", "ports": [*"abc"], "vlans": ["red"]}
        | {"steps": [*set_up, yaml.safe_load(step % count)]}
        for count in (20, 8000)
    ]
    done = validate(*scenarios)
    assert done.status == 0
    assert "1.yaml: it was not run on the mock: it needs " in done.err
    hil("run", "0.yaml", "1.yaml", cwd=tmp_path)
    assert [case["status"] for case in results(tmp_path)["cases"]] == ["passed", "skipped"]


def test_a_number_may_be_left_out_with_a_reason(validate):
    text = "requirement", "text", "TCP to port 23 is dropped for 24 hours."
    omission = "requirement", "left_out", [{"words": "for 24 hours", "reason": "too long"}]
    assert [validate(edited(*some)).status for some in ([text], [text, omission])] == [2, 0]


def test_json_has_a_verdict_for_each_file_and_a_renamed_copy_is_refused(validate, monkeypatch):
    monkeypatch.setattr("generators.gates.mock_runs.KILLS_REPORTED", 1)
    copy = json.loads(json.dumps(TELNET).replace('"a"', '"x"').replace("red", "pink")) | {"id": "b"}
    short = EXAMPLE | {"id": "c", "steps": [EXAMPLE["steps"][0], {"send": "a", "spares": ["c"]}]}
    done = validate(TELNET, copy, short, flags=["--json"])
    report = json.loads(done.out)
    assert (done.status, [one["valid"] for one in report["files"]]) == (2, [True, False, True])
    assert report["files"][0]["kills"][0].startswith("acl_")
    assert report["files"][1]["problems"][0].endswith("0.yaml makes the same checks")


def test_a_lab_that_would_skip_it_is_a_note(validate):
    done = validate(TELNET | {"assumes": {"mac_acl_filters_ip": False}}, flags=["--lab=ovs"])
    assert done.status == 0
    assert "it will be skipped on this lab" in done.err


def test_the_reference_has_every_step_and_setting_and_its_example_is_valid(hil_here, validate):
    reference = hil_here("steps").out
    assert [
        key for key in {**step_types(), **setting_specs()} if f"`{{{key}: " not in reference
    ] == []
    assert validate(EXAMPLE | {"requirement": {"text": "A frame stays in its VLAN"}}).status == 0


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("R-7: 1. IPv6 on Gi1/0/2, by 802.1Q-2018. 2) Use VLAN 9. Then 3) wait 30s", ["9", "30"]),
        ("VLAN100, VLANs 10,20-22 and 8,000 hosts", ["100", "10", "20", "22", "8000"]),
        ("0x8100 to 0180.C200.0000", ["33024", "01:80:c2:00:00:00"]),
        ("10.0.0.1/32, 10.0.0.0/8, 2001:DB8::0001.", ["10.0.0.1", "10.0.0.0/8", "2001:db8::1"]),
        ("端口２３", ["23"]),
    ],
)
def test_the_numbers_of_a_requirement(text, numbers):
    assert required_numbers(text, "R-7") == numbers


@given(st.text(), st.integers(0, 10**9))
def test_a_number_is_found_after_any_text(text, number):
    assert str(number) in numbers_in(f"{text} {number}")
