"""Files as people save and type them give the same result as clean ones, or name the cause."""

import json
import re
from textwrap import indent

import pytest
import yaml

from agents.requirements import read_requirements
from generators.graph.knowledge_files import built_in, overlaid
from generators.impact.configs import read_config
from generators.imported_tests.sheets import read_cases
from hil.bench.needs import port_named
from hil.scenario.files import load_scenario, looks_like_a_scenario
from hil.scenario.script import write_script
from testbed.errors import InputError, Lacking
from testbed.formats.files import MAX_BYTES, read_text
from testbed.importers.convert import convert
from testbed.lab import load_lab
from testbed.parsers.read import read
from testbed.vocabulary import Port

SAMPLES = {
    "lab.yaml": """\
version: 1
name: café
quiet: 2
isolated: true
switches:
  sw1:
    platform: cisco_ios
    protocol: telnet
    host: 192.0.2.1
    username: tester
    password: hunter2
    vlans: 10,20-30
    limits: {acl_rules: 2000}
    ports: {Gi1/0/1: eth1, Gi1/0/2: eth2}
  sw2: {platform: ovs, host: h, username: u, vlans: 10, ports: {p1: eth3, p2: eth4}}
links: [[sw1:Gi1/0/5, sw2:p5]]
""",
    "scenario.yaml": """\
version: 1
id: typed
feature: acl
claim: The café is kept out.
author: {person: the lab team}
ports: [a, b]
steps:
  - configure:
      - {access: a, vlan: 10}
      - {trunk: b, vlans: [10, 20, 21, 22]}
      - {ageing: 120}
      - {static_mac: "02:00:00:00:00:01", vlan: 10, port: b}
      - {acl: b, family: mac, rules: [{action: deny, source: "02:00:00:00:00:0a"}]}
      - {link: a, up: true}
  - {send: a, to: "02:00:00:00:00:01", reaches: [b]}
""",
    "knowledge.yaml": """\
version: 1
feature: acl
source: The café manual
release: '2.10'
parameters:
  acl_rules: {capacity: 100, status: approved}
""",
    "pyats.yaml": """\
testbed:
  name: café
devices:
  sw1: {os: iosxe, connections: {cli: {ip: 192.0.2.1}}}
""",
    "clab.yaml": "name: café\ntopology:\n  nodes:\n    sw1: {kind: ceos}\n",
    "cases.csv": "ID,Title,Steps\nC1,The café VLAN,Send a frame\nC2,Trunks,Tag it\n",
    "show.txt": """\
VLAN Name                             Status    Ports
---- -------------------------------- --------- -------------------------------
1    default                          active    Gi1/0/1
20   café                             active
1005 trnet-default                    act/unsup
""",
    "config.txt": "interface Gi1/0/1\n description café\n switchport access vlan 10\n",
    "needs.txt": "The café must not reach VLAN 20.\nA trunk must tag VLAN 10.\n",
    "needs.md": "# Needs\n\n- The café must not reach VLAN 20.\n- A trunk must tag VLAN 10.\n",
    "needs.feature": """\
Feature: Trunks
  Scenario: Foreign tags
    Given a trunk to the café
    When a frame tagged 30 enters it
    Then it is dropped
""",
}
SAVINGS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "blanks at line ends": lambda text: text.replace("\n", " \t\n").encode(),
    "blank lines around": lambda text: f"\n{text}\n\n".encode(),
    "no last line break": lambda text: text.rstrip().encode(),
}


def meaning(path):
    match path.stem:
        case "lab":
            return load_lab(str(path))
        case "scenario":
            assert looks_like_a_scenario(path)
            return write_script(load_scenario(path))
        case "knowledge":
            return [node for node in overlaid(built_in(), [path]) if node.origin == path.name]
        case "pyats" | "clab":
            return convert(path)
        case "cases":
            return read_cases(path)
        case "show":
            return read("cisco_ios", "show vlan brief", path)[0]
        case "config":
            return [line.path for line in read_config(path)]
        case "needs":
            return [one.text for one in read_requirements(str(path)).found]


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def opened(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return meaning((tmp_path / name).relative_to(tmp_path))

    return opened


def retyped(name, old, new):
    assert old in SAMPLES[name]
    return SAMPLES[name].replace(old, new)


@pytest.mark.parametrize("name", SAMPLES)
def test_how_a_file_was_saved_makes_no_difference(opened, name):
    clean = opened(name, SAMPLES[name])
    assert "café" in str(clean)
    for way, saved in SAVINGS.items():
        assert opened(name, saved(SAMPLES[name])) == clean, way


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("password: pässword\n", "cp1252"),
        ("name: Büro München\n", "cp1252"),
        ("The port\u2019s tag\n", "cp1252"),
        ("name: 实验室\n", "gb18030"),
        ("version: 1 # 版本\n", "gb18030"),
        ("version: 1\n", "utf-32"),
    ],
)
def test_short_texts_are_decoded(tmp_path, text, encoding):
    (tmp_path / "file").write_text(text, encoding)
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".yaml")])
def test_yaml_may_be_laid_out_in_any_way(opened, name):
    text = SAMPLES[name]
    for layout in (
        f"---\n{text}...\n",
        f"{text}---\n",
        "# pasted\n" + indent(text, "    "),
        text.replace(": ", ":\t"),
        json.dumps(yaml.safe_load(text)),
    ):
        assert opened(name, layout) == opened(name, text), layout


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("lab.yaml", "10,20-30", "10, 20 - 30"),
        ("lab.yaml", "10,20-30", "010; 20\N{EN DASH}30;"),
        ("lab.yaml", "10,20-30", "[10, 20-30]"),
        ("lab.yaml", "quiet: 2", "quiet: 2s"),
        ("lab.yaml", "quiet: 2", "quiet: 2000 MS"),
        ("lab.yaml", "true", "Yes"),
        ("lab.yaml", "telnet", "Telnet"),
        ("lab.yaml", "cisco_ios", "Cisco_IOS"),
        ("lab.yaml", "tester", "tester\xa0"),
        ("lab.yaml", "username: tester", "<<: [{username: tester}, {username: other}]"),
        ("lab.yaml", "[[sw1:Gi1/0/5, sw2:p5]]", "[sw1:Gi1/0/5, sw2:p5]"),
        ("scenario.yaml", "vlan: 10", "vlan: 010"),
        ("scenario.yaml", "[10, 20, 21, 22]", "[10, 20-22]"),
        ("scenario.yaml", "[10, 20, 21, 22]", "'10, 20-22'"),
        ("scenario.yaml", "120", "120s"),
        ("scenario.yaml", "120", "2 min"),
        ("scenario.yaml", '"02:00:00:00:00:01"', "02:00:00:00:00:01"),
        ("scenario.yaml", '"02:00:00:00:00:01"', "020000000001"),
        ("scenario.yaml", '"02:00:00:00:00:01"', "0200.0000.0001"),
        ("scenario.yaml", '"02:00:00:00:00:0a"', "02-00-00-00-00-0A"),
        ("scenario.yaml", "deny", "DENY"),
        ("scenario.yaml", "feature: acl", "feature: ACL"),
        ("scenario.yaml", "up: true", "up: on"),
        ("knowledge.yaml", "'2.10'", "2.10"),
        ("knowledge.yaml", "100", "0100"),
        ("knowledge.yaml", "approved", "Approved"),
        ("pyats.yaml", "iosxe", "IOS-XE"),
        ("clab.yaml", "ceos", "cEOS"),
        ("cases.csv", ",", ";"),
        ("cases.csv", ",", "\t"),
        ("cases.csv", "ID,Title,Steps", "Our cases,,\n\nid, TITLE ,steps"),
        ("show.txt", "20   café", "20\xa0\xa0\xa0café"),
        ("config.txt", "\n ", "\n\t"),
        ("config.txt", "description", "\x1b[32mdescription\x1b[0m"),
        ("needs.md", "- ", "-\xa0"),
        ("needs.feature", "When ", "When\xa0"),
    ],
)
def test_how_a_value_was_typed_makes_no_difference(opened, name, old, new):
    assert opened(name, retyped(name, old, new)) == opened(name, SAMPLES[name])


@pytest.mark.parametrize(
    "word", ["010", "no", "1:30", "123456", "0x1F", "1e3", "1_0", "2001-01-01"]
)
def test_a_password_stays_as_typed(opened, word):
    lab = opened("lab.yaml", retyped("lab.yaml", "hunter2", word))
    assert lab.switches["sw1"].password.get_secret_value() == word


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("lab.yaml", "hunter2", "#hunter2", "11: switches.sw1.password: it is empty: quote"),
        ("lab.yaml", "hunter2", "&hunter2", "11: switches.sw1.password: it is empty: quote"),
        ("lab.yaml", "hunter2", "!hunter2", "11: a value that starts with * or ! must be in"),
        ("lab.yaml", "hunter2", "*hunter2", "11: a value that starts with * or ! must be in"),
        ("lab.yaml", "hunter2", "@hunter2", "11: not YAML: found character that cannot start"),
        ("lab.yaml", "hunter2", "\u201chunter2\u201d", "11: switches.sw1.password: its quotes"),
        ("lab.yaml", "hunter2", '"hunter2\\q"', "11: not YAML: a backslash in double quotes"),
        ("lab.yaml", "hunter2", "hunter2\x1a", "11: take out the invisible character '\\x1a'"),
        ("lab.yaml", "quiet: 2", "quiet: 1:30", "3: quiet: '1:30' is not a time such as 2,"),
        ("lab.yaml", "quiet: 2", "quiet: 0,5", "3: quiet: '0,5' is not a time such as 2,"),
        ("lab.yaml", "2000", "2.000", "13: switches.sw1.limits.acl_rules: is .000 thousands?"),
        ("lab.yaml", "2000", "2k", "13: switches.sw1.limits.acl_rules: expected a whole number"),
        ("lab.yaml", "quiet", "Quiet", "3: Quiet: unknown key 'Quiet'; did you mean 'quiet'?"),
        ("lab.yaml", "    host", "\thost", "9: not YAML: indent with spaces, not tabs"),
        ("lab.yaml", "name: ", "name:\xa0", "2: not YAML: replace the no-break space"),
        ("lab.yaml", "\n  sw2", "\n\xa0\xa0sw2", "15: replace the no-break space"),
        ("lab.yaml", "version", "```yaml\nversion", "1: not YAML: take out the ``` lines"),
        ("lab.yaml", "links", "---\nlinks", "17: a second document"),
        ("lab.yaml", "version: 1", "version: 2\nnew: 1", "1: version: this hil reads version 1"),
        ("scenario.yaml", "ports:", "id: again\nports:", "6: id: this key is given twice"),
        ("scenario.yaml", "steps", "Steps", "7: Steps: unknown key 'Steps'; did you mean"),
        ("scenario.yaml", "120", "1:30", "11: steps[0].configure[2].ageing: '1:30' is not a"),
        ("knowledge.yaml", "capacity", "capacity: 1, capacity", "6: parameters.acl_rules.capa"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(opened, name, old, new, message):
    with pytest.raises(InputError) as caught:
        opened(name, retyped(name, old, new))
    assert str(caught.value).startswith(f"{name}:{message}")
    assert "hunter2" not in str(caught.value)


def aliased(first, levels):
    lines = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]" for n in range(levels))
    return "\n".join([f"a0: &a0 {first}", *lines])


PAST_A_LIMIT = {
    "bytes": (lambda: "#" * (MAX_BYTES + 1), "over 20 MB"),
    "brackets": (lambda: "[" * 1_000_000, "deeper than 50 levels"),
    "dashes": (lambda: "- " * 1_000_000, "deeper than 50 levels"),
    "an alias of itself": (lambda: "a: &a [*a]", "deeper than 50 levels"),
    "many aliases": (lambda: aliased("x", 9), "more than 500,000 values"),
    "aliases of a long text": (lambda: aliased("x" * 100_000, 3), "or 20 MB, aliases expanded"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(opened, limit):
    text, message = PAST_A_LIMIT[limit]
    with pytest.raises(InputError, match=re.escape(message)):
        opened("lab.yaml", text())


def test_a_port_goes_by_its_long_or_short_name():
    ports = [Port("sw1", name) for name in ("Gi1/0/1", "TwentyFiveGigE1/0/2", "ens1")]
    assert port_named("GigabitEthernet1/0/1", ports) == port_named("gig1/0/1", ports) == ports[0]
    assert port_named("Twe1/0/2", ports) == ports[1]
    for another in "Gi1/0/11", "Tw1/0/2", "eno1":
        with pytest.raises(Lacking, match=f"needs port {another}"):
            port_named(another, ports)
