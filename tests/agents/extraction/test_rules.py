"""What programs check of a proposed fact, whatever the model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.extraction import wording
from agents.extraction.merger import Comparison
from agents.extraction.rules import Fault, Passage, Proposal, check, warning
from agents.extraction.workflow import EntityNames, Opinion, Proposals
from generators.graph.schema import ManualQuote, Relation, Statement

TIMERS = "Timer | Default | Range\nHello time | 2 | 1-10\nMax age | 20 | 6-40"


def checked(text, fact, quote=None, heading="Spanning tree"):
    subject, relation, value = fact.split("/")
    proposal = Proposal(quote=quote or text, subject=subject, relation=relation, value=value)
    return check(proposal, Passage(heading=heading, text=text))


@pytest.mark.parametrize(
    ("text", "fact", "says"),
    [
        ("An ACL holds up to 2,000 rules.", "ACL/capacity/2000", "acl.acl_rules capacity 2000"),
        (
            "Up to 16K MAC addresses.",
            "MAC addresses/capacity/16K",
            "fdb.mac_entries capacity 16384",
        ),
        ("The MAC table has 8-64 rows.", "MAC table/range/8-64", "fdb.table_size range 8 to 64"),
        (
            "Port priority: 0x80 by default.",
            "priority/default/128",
            "stp.port_priority default 128",
        ),
        ("An ACL holds 90 rules.", "ACLs/capacity/90", "acl.acl_rules capacity 90"),
        ("It holds 9 ACL tables.", "ACL/capacity/9", "acl.lists capacity 9"),
        ("Max hops is between 1 and 40.", "max hops/range/1, 40", "stp.max_hops range 1 to 40"),
        ("The mode is 1 to 3.", "mode/range/1-3", "stp.mode_setting range 1 to 3"),
        (
            "VLANs 1002-1005 are reserved.",
            "VLANs/reserved/1002-1005",
            "vlan.id reserved 1002 to 1005",
        ),
        ("每个ACL最多支持2000条规则。", "ACL/capacity/2000", "acl.acl_rules capacity 2000"),
        (
            "老化时间的取值范围是10至630秒。",
            "老化时间/range/10至630",
            "fdb.ageing_time range 10 to 630",
        ),
        (
            "ACLs cannot be used with STP.",
            "ACLs/incompatible_with/STP",
            "acl incompatible with stp",
        ),
        (
            "A port goes from blocking to forwarding.",
            "port/transition/blocking to forwarding",
            "stp.stp_state transition blocking to forwarding",
        ),
    ],
)
def test_a_stated_fact_passes_under_the_graphs_name(text, fact, says):
    assert checked(text, fact).assertion.says == says


@pytest.mark.parametrize(
    ("text", "fact", "quote", "reason"),
    [
        ("An ACL holds 90 rules.", "ACL/capacity/90", "An ACL takes 90 rules", "not in the text"),
        ("An ACL holds 900 rules.", "ACL/capacity/90", "holds 90", "not in the quote"),
        ("An ACL holds 9 rules. Ours has 5.", "ACL/capacity/5", "holds 9", "not in the quote"),
        ("For example, an ACL holds 5 rules.", "ACL/capacity/5", "holds 5", "only an example"),
        ("ARP ageing is 60 by default.", "ageing/default/60", None, "not about VLANs"),
        ("Max age is 20 by default.", "hello time/default/20", None, "does not name"),
        ("See hello time. Max age is 6-40.", "hello time/range/6-40", "6-40", "another subject"),
        ("A VLAN ID is 1 to 9999.", "VLAN ID/range/1-9999", None, "too great"),
        ("Hello time is 10 to 1.", "hello time/range/10-1", None, "lesser number comes first"),
        ("An ACL needs an ACL.", "ACL/depends_on/ACL", None, "two features"),
        ("Hello time is 1-10.", "hello time/depends_on/1-10", None, "a number is a range"),
        ("Frames are flooded.", "frames/default/flooded", None, "no value"),
        (TIMERS, "hello time/default/20", "Max age | 20", "another subject"),
    ],
)
def test_a_wrong_fact_is_turned_down_with_the_reason(text, fact, quote, reason):
    with pytest.raises(Fault, match=reason):
        checked(text, fact, quote)


def warning_of(text, fact, quote=None):
    found = checked(text, fact, quote, heading="ACL")
    evidence = ManualQuote(source="guide", quote=found.quote, manual="guide", chunk="1")
    return warning(Statement(**dict(found.assertion), evidence=(evidence,), source="guide"))


@pytest.mark.parametrize(
    ("text", "fact", "quote"),
    [
        ("Hello time is 1-10 (default 2).", "hello time/default/10", None),
        ("Cost, in steps of 16 (default 32).", "cost/default/16", None),
        ("Hello time is 1-10 (default 2).", "hello time/range/2-10", None),
        ("Add 3 rules to the ACL.", "ACL/capacity/3", None),
        ("An ACL does not support 5 rules.", "ACL/capacity/5", "support 5"),
        (TIMERS, "max age/default/6", "Max age | 20"),
        ("ACL tables | 256", "ACL tables/capacity/256", None),
        ("Counters are polled every 10 seconds.", "counters/default/10", None),
    ],
)
def test_a_fact_with_no_cue_word_passes_with_a_warning(text, fact, quote):
    assert f"gives this as `{fact.split('/')[1]}`" in warning_of(text, fact, quote)


@pytest.mark.parametrize(
    ("written", "ends"),
    [
        ("[0..65535]", "0 to 65535"),
        ("[0..FFFF]", "0 to 65535"),
        ("[0..3f]", "0 to 63"),
        ("0x600..FFFF", "1536 to 65535"),
        ("0x0..0xFF", "0 to 255"),
        ("00-FFh", "0 to 255"),
        ("1...4094", "1 to 4094"),
        ("1 .. 4094", "1 to 4094"),
        ("1\u20264094", "1 to 4094"),
        ("[1,100]", "1 to 100"),
        ("64..1518B", "64 to 1518"),
        ("1-99, e.g. 10", "1 to 99"),
    ],
)
def test_a_range_is_read_however_it_is_written(written, ends):
    text = f"MATCH_FIELD | uint16_t | Unsigned integer {written}"
    for value in ends, written.partition(", e.g.")[0]:
        fact = f"MATCH_FIELD/range/{value}"
        assert checked(text, fact, heading="ACL").assertion.says == f"acl.match_field range {ends}"
        assert warning_of(text, fact) is None
    with pytest.raises(Fault):
        checked(text, "MATCH_FIELD/range/0 to 77", heading="ACL")


@pytest.mark.parametrize("reply", [EntityNames, Proposals, Opinion, Comparison])
def test_each_reply_has_a_strict_schema(reply):
    schema = reply.model_json_schema()
    for one in schema, *schema.get("$defs", {}).values():
        assert one["additionalProperties"] is False
        assert one["required"] == list(one["properties"])
        for field in one["properties"].values():
            assert field["type"] != "object"
            assert not field.keys() & {"prefixItems", "default"}


def test_a_cell_is_quoted_with_its_row():
    assert checked(TIMERS, "max age/default/20", "Max age | 20").quote == "Max age | 20 | 6-40"


def test_a_quote_grows_to_whole_sentences_and_to_the_one_with_its_value():
    text = "Intro. Sets the **hello**  time. The default is 2. Enjoy."
    found = checked(text, "hello time/default/2", "sets the hello time")
    assert found.quote == "Sets the **hello** time. The default is 2."


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("In release 2.1 it holds 9.", ("2.1", ())),
        ("Before release 2.1 it held 9.", (None, ("before release 2.1",))),
        ("It holds 9 in hardware mode, for IP version 6.", (None, ("in hardware mode",))),
        ("It holds 9 in hardware mode and 5 in software mode.", (None, ())),
    ],
)
def test_a_sentence_gives_its_own_scope(text, scope):
    assert wording.scope_in(text) == scope


WORDS = "ACL rules default up to 0 7 1,024 0x 0xF 9k 1-2 reserved root learning STP . | 。 ٣ \x00 İ"
TEXTS = st.lists(st.sampled_from([*WORDS.split(), "\n", "9" * 5000]), max_size=12).map(" ".join)


@settings(max_examples=300)
@given(TEXTS, TEXTS, st.sampled_from(Relation.__args__), TEXTS, st.slices(40))
def test_whatever_passes_quotes_the_text(text, subject, relation, value, part):
    proposal = Proposal(quote=text[part], subject=subject, relation=relation, value=value or text)
    try:
        found = check(proposal, Passage(heading="ACL", text=text))
    except Fault:
        return
    assert wording.plain(found.quote) in wording.plain(text.replace("\x00", ""))


def test_an_outer_heading_can_name_the_feature():
    row = "ETHER_TYPE | Hexadecimal [0..FFFF]"
    passage = Passage(heading="Schema > Matches", text=row, above=("Design", "ACL design"))
    proposal = Proposal(quote=row, subject="ETHER_TYPE", relation="range", value="0..FFFF")
    assert check(proposal, passage).assertion.says == "acl.ether_type range 0 to 65535"
