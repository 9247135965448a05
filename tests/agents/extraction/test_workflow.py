"""Each way through the workflow, with scripted replies."""

import pytest

from agents import files
from agents.coverage import coverage, never_used
from agents.extraction.rules import Passage
from agents.extraction.workflow import WORKFLOW, Reading, new_reading
from agents.model import ModelFailure
from agents.model.prompts import messages_for
from agents.workflow import run
from tests.support import ROOT

PASSAGE = Passage(heading="ACLs", text="An ACL holds up to 90 rules.")
NAMES, NOTHING, FAILURE = {"names": ["rules"]}, {"facts": []}, ModelFailure("no luck")
RIGHT, WRONG = (
    {"facts": [{"quote": "holds up to", "subject": "rules", "relation": "capacity", "value": n}]}
    for n in ("90", "900")
)
AGREES, DIFFERS = {"answer": "90 rules"}, {"answer": "none"}

# The replies in turn, the end, and whether the fact is found.
FOUR_ROLES = {
    "at once": ([NAMES, RIGHT, AGREES], "done", True),
    "mended": ([NAMES, WRONG, RIGHT, AGREES], "done", True),
    "wrong twice": ([NAMES, WRONG, WRONG], "done", False),
    "doubted, and not put to the validator again": ([NAMES, RIGHT, DIFFERS, RIGHT], "done", False),
    "withdrawn": ([NAMES, WRONG, NOTHING], "done", False),
    "invented names": ([{"names": ["fan speed"]}], "done", False),
    "no entities": ([FAILURE], "failed", False),
    "no relations": ([NAMES, FAILURE], "failed", False),
    "no validator": ([NAMES, RIGHT, FAILURE], "failed", False),
}
ONE_PROMPT = {
    "right": ([RIGHT], "done", True),
    "wrong": ([WRONG], "done", False),
    "nothing": ([NOTHING], "done", False),
    "no extractor": ([FAILURE], "failed", False),
}


def read(name, folder):
    replies, prompts = list((FOUR_ROLES | ONE_PROMPT)[name][0]), []

    def ask(call):
        prompts.append(messages_for(call, 4096)[-1]["content"])
        if isinstance(reply := replies.pop(0), ModelFailure):
            raise reply
        return call.shape.model_validate(reply)

    job = new_reading(name, PASSAGE, one_prompt=name in ONE_PROMPT)
    job = run(WORKFLOW, job, [{"quote": "q", "wrong": "w", "right": "r"}], ask, folder)
    assert not replies
    return job, prompts


@pytest.mark.parametrize("name", FOUR_ROLES | ONE_PROMPT)
def test_a_fact_is_found_only_if_all_agree(tmp_path, name):
    _, end, is_found = (FOUR_ROLES | ONE_PROMPT)[name]
    job, _ = read(name, tmp_path)
    assert job.stage == end
    assert [one.assertion.says for one in job.findings] == ["acl.acl_rules capacity 90"] * is_found


def test_a_chunk_is_sent_back_with_the_reason(tmp_path):
    assert "rules capacity 900, as the value is not in the quote" in read("mended", tmp_path)[1][2]


def test_every_branch_tool_and_optional_part_is_used(tmp_path):
    trace = [step for name in FOUR_ROLES | ONE_PROMPT for step in read(name, tmp_path)[0].trace]
    assert never_used(coverage(WORKFLOW, trace)) == []


@pytest.mark.parametrize(("sample", "above"), [("version_1/agents", ()), ("version_2", ("Guide",))])
def test_a_stored_checkpoint_opens(sample, above):
    job = files.load(Reading, ROOT / "tests/formats" / sample / "reading.json")
    assert (job.passage.above, job.findings[0].assertion.value) == (above, ("90",))
