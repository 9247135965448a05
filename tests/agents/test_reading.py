"""What a program reads in a requirement, and in a file of them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.authoring.goals.terms import is_known
from agents.authoring.reading.lexicon import lexicon
from agents.authoring.reading.reach import read_reach
from agents.authoring.reading.requirement import read_requirement
from agents.authoring.reading.sources import requirements_in
from testbed.errors import InputError

APART = "hosts in VLAN 10 on p1 and p2 must not reach VLAN 20 on p3"


def read(text):
    reading = read_requirement(text)
    assert not reading.doubt
    goals = [goal.as_text() for goal in reading.goals]
    return [f"{' '.join(sorted(goal['given']))} > {goal['then']}" for goal in goals]


@pytest.mark.parametrize(
    "sentence",
    [
        APART,
        "VLAN 10 (p1, p2) and VLAN 20 (p3) must be isolated from each other",
        "Traffic from p1 or p2 in vlan10 to p3 in vlan20 must be blocked.",
        "p1 and p2 are in VLAN 10 and mustn't talk to p3, which is in VLAN 20",
        "p1, p2 in VLAN 10; p3 in VLAN 20; VLAN 10 must not have access to VLAN 20",
        "Nothing passes between VLAN 10 on p1 and p2 and VLAN 20 on p3",
    ],
)
def test_rewordings_read_alike(sentence):
    reach = read_reach(sentence)
    assert reach.ports == {"p1": {10}, "p2": {10}, "p3": {20}}
    assert [str(d) for d in reach.demands] == ["p1 must not reach p3", "p2 must not reach p3"]
    assert read(sentence) == read(APART)


@pytest.mark.parametrize(
    "sentence",
    [
        "p1 in VLAN 10 must reach p2 in VLAN 10, not p3 in VLAN 20",
        "p1 in VLAN 10 must reach p2 in VLAN 10 but must never see p3 in VLAN 20",
        "With p1 and p2 in VLAN 10 and p3 in VLAN 20, p1 reaches p2, and p1 cannot reach p3",
    ],
)
def test_each_clause_has_its_own_sense(sentence):
    demands = read_reach(sentence).demands
    assert [str(demand) for demand in demands] == ["p1 must reach p2", "p1 must not reach p3"]


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        (
            "A trunk that has no native VLAN drops whatever arrives untagged.",
            ["into_trunk|at_trunk no_native_vlan untagged > stopped"],
        ),
        (
            "Untagged traffic from an access port in VLAN 25 shall leave the trunk tagged.",
            ["at_trunk into_access untagged vlan=25 > arrives_tagged"],
        ),
        (
            "While in the learning state a port shall record source addresses but pass no frames.",
            ["port_learning > listed", "port_learning > stopped"],
        ),
        (
            "With the ageing time set to 20 seconds, a silent host is removed from the MAC table.",
            ["after_ageing ageing=20 > not_listed"],
        ),
        (
            "A deny rule on p2 must block UDP from 10.1.2.3/16 to port 53.",
            [
                "by_destination_port by_udp deny_matches into=p2 rule_port=53 "
                "rule_source=10.1.0.0/16 > stopped"
            ],
        ),
        (
            "Once the ACL is taken off, the traffic it had been blocking flows again.",
            ["acl_removed > arrives"],
        ),
        (
            "A port with BPDU guard must be out of service as soon as a BPDU is received.",
            ["bpdu_guard > is_shut"],
        ),
        (
            "Moving a port to a new VLAN cuts it off from the old one.",
            ["after_change at_former_member|foreign_tag > stopped"],
        ),
        (
            "Once its neighbour is silent, the switch takes over as root.",
            ["neighbour_silent > root_bridge"],
        ),
        (
            "A deny that comes before a matching permit wins.",
            ["deny_before_permit > arrives|stopped"],
        ),
        (
            "A broadcast must reach only ports in the same VLAN.",
            ["broadcast same_vlan > arrives", "other_vlan > stopped"],
        ),
    ],
)
def test_conditions_values_and_outcomes(text, goals):
    assert read(text) == goals


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("VLAN 10 on p1 must reach VLAN 20 on p2", "contradicts IEEE 802.1Q"),
        ("p1 and p2 in VLAN 10 must not reach each other", "contradicts IEEE 802.1Q"),
        ("A trunk shall send all of its allowed VLANs untagged.", "in fact: .* comes out tagged"),
        ("A broadcast must reach other VLANs but not its own VLAN.", "contradicts the standard"),
        ("Packets that hit a deny entry are counted but still forwarded.", "RFC 8519"),
        ("An alternate port keeps sending BPDUs under 802.1D.", "in fact: .* sends no BPDUs"),
        ("A port with BPDU guard must keep forwarding when it receives a BPDU.", "is disabled"),
        ("A packet that matches no entry is permitted.", "in fact: .* does not come out"),
        ("A trunk forwards frames regardless of its allowed list.", "contradicts the standard"),
        ("Each port shall supply 30 W of PoE.", "cannot test 'PoE'"),
        ("VLAN 10 on p1 must not reach p2", "which VLAN p2 is in"),
        ("p1 and p2 in VLANs 10 and 20 respectively are isolated", "unclear"),
        (APART + "\x1b[2J", "printable"),
    ],
)
def test_what_cannot_be_tested_is_reported(text, reason):
    with pytest.raises(InputError, match=reason):
        read_requirement(text)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("The switch is to behave itself.", "what it demands"),
        ("Frames with the DEI bit set are always discarded.", "'DEI', 'bit'"),
        ("In an ACL, the last matching entry decides.", "'last'"),
        ("An ACL's entries shall apply.", "no program can check"),
        ("An access port must accept frames that are tagged for any VLAN.", "'any VLAN'"),
        ("p1 in VLAN 10 must reach p2 in 5 ms", "'5'"),
        ("VLAN 10 on p1-p3 must not reach VLAN 20 on p4 unless it is Tuesday", "'unless'"),
        ("广播 不得 离开 VLAN", "what it demands"),
    ],
)
def test_what_a_program_cannot_check_is_in_doubt(text, doubt):
    assert doubt in read_requirement(text).doubt


def test_the_lexicon_means_only_known_terms():
    cues = [
        c for table in (lexicon().conditions, lexicon().outcomes) for f in table for c in table[f]
    ]
    said = " ".join(f"{c.means} {c.allows} {c.negated} {c.implies}" for c in cues)
    assert [term for term in said.replace("|", " ").split() if not is_known(term)] == []


WORDS = """a must not never , ; . and but only when VLAN 10 4095 99999 0 native trunk carries p1 p2
ACL deny port 23 70000 10.0.0.0/8 999.1.1.1/99 2001:db8::/32 02:00:00:00:00:01 root BPDU priority
4096 cost reach drop flood tagged untagged learn ageing 20s 20-10 from to"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_any_text_is_read_or_refused(words):
    try:
        reading = read_requirement(" ".join(words))
    except InputError:
        return
    assert reading.goals or reading.doubt
    assert all(str(goal).endswith(".") for goal in reading.goals)


MARKDOWN = """# Edge switches

This page lists what we need.

1. A broadcast **must** stay in
   its VLAN.
2. Trunks tag `VLAN 10`.

| Id | Requirement |
|---|---|
| R3 | A deny rule shall drop packets. |

```
this must be code
```
"""
GHERKIN = """Feature: Trunks
  Background:
    Given a trunk carries VLANs 10, 20

  Scenario Outline: Foreign tags
    When a frame tagged <vlan> enters the trunk
    Then it is dropped

    Examples:
      | vlan |
      | 30   |
      | 40   |
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_markdown(tmp_path, capsys, encoding):
    (path := tmp_path / "spec.md").write_text(MARKDOWN, encoding, newline="\r\n")
    assert requirements_in(str(path)) == [
        "A broadcast must stay in its VLAN.",
        "Trunks tag VLAN 10.",
        "A deny rule shall drop packets.",
    ]
    assert capsys.readouterr().err == f"note: {path}:3: left out, as it demands nothing\n"


def test_gherkin(tmp_path):
    (path := tmp_path / "trunks.feature").write_text(GHERKIN)
    trunk = "into_trunk into_trunk|at_trunk other_vlan|foreign_tag tagged trunk=10,20"
    assert [read(text) for text in requirements_in(str(path))] == [
        [f"{trunk} vlan={v} > stopped"] for v in (30, 40)
    ]
    path.write_text(GHERKIN.replace("    Then", "    Than"))
    with pytest.raises(InputError, match=r"trunks.feature: not Gherkin: \(7:5\)"):
        requirements_in(str(path))
