"""report.html in a real Chromium."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.hil.reports.sign_off import UPLINK
from tests.support import command, missing

BROKEN_WORDS = r"""() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/[\w.:/]+/g)) {
            const range = new Range();
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            const tops = new Set([...range.getClientRects()].map(box => box.top));
            if (tops.size > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""
FOCUS_IS_IN_SIGHT = """() => {
    const one = document.activeElement, box = one.getClientRects()[0];
    return one.contains(document.elementFromPoint(box.left + 3, box.top + 3));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        missing("Chromium", "apt-get install chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        yield context.new_page()


@pytest.fixture
def red(page, sign_off):
    """The page of the run with three faults."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((sign_off / "red/report.html").as_uri())
    yield page
    assert not errors


def opened(page):
    return page.locator(".case[open] .title b").all_text_contents()


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")


def shown(page):
    return page.locator(".case:not([hidden]) .title b").all_text_contents()


def test_an_engineer_finds_and_reads_a_failure(runs, page):
    requests, surprises = [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in "dialog", "pageerror", "console":
        page.on(event, lambda what: surprises.append(what))
    page.goto(address := (runs / "faulty/report.html").as_uri())
    assert page.inner_text("h1").splitlines() == [
        "3 problems: the bench had 1 error, and the switch failed 3 cases",
        "Not tested: 1 skipped",
    ]
    failed = ["test_isolation", "test_capacity", "test_quotes_the_switch"]
    assert shown(page) == [*failed, "test_errs", "test_tree", "test_skips"]
    assert page.locator("#coverage tr").all_text_contents() == ["stp1 of 1", "vlan0 of 1"]

    leak = page.locator(".case").first
    row = leak.locator("tr.wrong").first.locator("th, td").all_text_contents()
    assert row == ["sw1 Gi1/0/3", "access 20", "nothing", "untagged", "leak"]
    assert leak.locator(".socket.wrong .name").all_text_contents() == ["Gi1/0/3", "Gi1/0/4"]
    assert "ff:ff:ff:ff:ff:ff" in leak.locator(".frame.wrong").first.inner_text()
    assert "IPv4" in page.locator(".case").nth(1).locator(".frame dl").first.text_content()
    for link in leak.locator(".files a").all():
        assert (runs / "faulty" / link.get_attribute("href")).is_file()

    page.get_by_role("button", name="1 passed").click()
    assert shown(page) == ["test_tree"]
    states = page.locator(".case.passed .seen > span").evaluate_all(
        "gs => gs.map(g => g.classList[0])"
    )
    assert states == ["listening", "learning", "forwarding"]
    page.get_by_role("button", name="3 failed").click()
    assert shown(page) == failed

    page.keyboard.type("/ALERT(1)")
    assert shown(page) == ["test_quotes_the_switch"]
    name = page.get_by_text("<script>alert(1)</script>")
    assert not name.is_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    name.wait_for()

    light = page.evaluate(background := "getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.click("#theme")
    assert page.evaluate(background) == light
    assert (requests, surprises) == ([address], [])


@pytest.mark.parametrize(("case", "is_shown"), [("test_tree", True), ("test_other", False)])
def test_a_mutation_score_is_shown_only_for_these_cases(faulty, cli, case, is_shown):
    tally = {"killed": 2, "total": 3}
    score = {"version": 1, "mutated": "faults", "lab": "mock", "cases": [f"test_it.py::{case}"]}
    score |= {"score": tally, "features": {"stp": tally}}
    (faulty / "mutation.json").write_text(json.dumps(score))
    cli("report", faulty)
    assert ("Mutation score: 66.6%" in (faulty / "report.html").read_text()) == is_shown


def test_the_first_screen_lists_the_problems_and_each_leads_to_its_cases(red):
    problems = red.locator("#problems li")
    expect(problems).to_have_count(3)
    expect(problems.last).to_be_in_viewport(ratio=1)
    acl = problems.filter(has_text="let in a frame that its ACL denies")
    acl.get_by_role("link", name="test_range").click()
    expect(red.locator(".case[open] > summary", has_text="test_range")).to_be_in_viewport()
    acl.get_by_role("link", name="1 case").click()
    expect(red.locator("output")).to_have_text("1 shown")
    assert shown(red) == ["test_range"]
    red.click("#only")
    assert len(shown(red)) == 6


def test_a_requirement_shows_its_worst_verdict_and_leads_to_its_cases(red):
    assert red.inner_text("h1 .scope") == "Not tested: 1 skipped, 1 requirement with no test"
    rows = red.locator("#requirements tbody tr")
    ids, verdicts = (rows.locator(part).all_text_contents() for part in ("th b", ".status"))
    assert dict(zip(ids, verdicts, strict=True)) == {
        "HR-1": "failed",
        "HR-2": "failed",
        "HR-9": "no test",
        "HR-3": "passed in part",
        "vlan.port_vlan": "passed",
    }
    assert "Link to its cases: judged" in rows.first.inner_text()
    assert "IEEE 802.1Q" in rows.last.inner_text()
    rows.first.get_by_role("link", name="1 passed, 1 failed").click()
    expect(red.locator("output")).to_have_text("2 shown")
    assert shown(red) == [f"{UPLINK}[trunk]", f"{UPLINK}[access]"]


def test_a_link_back_and_reload_all_keep_the_view(red):
    red.get_by_label("Feature").select_option("acl")
    assert shown(red) == ["test_range", "test_range_too"]
    red.get_by_role("searchbox").press_sequentially("range_too")
    red.locator(".case:not([hidden]) > summary").click()
    red.reload()
    assert (shown(red), opened(red)[-1]) == (["test_range_too"], "test_range_too")
    red.go_back()
    expect(red.locator(".case.passed[open]")).to_have_count(0)
    red.go_back()
    expect(red.get_by_role("searchbox")).to_have_value("")
    assert shown(red) == ["test_range", "test_range_too"]
    red.goto(f"{red.url.partition('#')[0]}#test_it.py::{UPLINK}[access]")
    expect(red.locator(".case.passed[open]")).to_be_in_viewport()
    assert opened(red) == [f"{UPLINK}[access]"]


def test_the_again_line_is_copied_and_not_searched(red):
    red.locator(".case[open] .copy").click()
    expect(red.locator(".case[open] .copy")).to_have_text("Copied")
    copied = red.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("hil run test_it.py --lab mock --fault trunks_are_mute --fault acl")
    red.get_by_role("searchbox").fill("trunks_are_mute")
    assert shown(red) == []


def test_a_failure_marks_its_step_its_rule_its_port_and_its_miss(red):
    open_everything(red)
    acl = red.locator('[id="test_it.py::test_range"]')
    assert "port 23]" in acl.locator(".steps .wrong").text_content()
    assert acl.locator(".rules .wrong").text_content().startswith("deny protocol tcp")
    assert acl.locator(".socket.wrong .name").all_text_contents() == ["Gi1/0/1", "Gi1/0/2"]
    tree = red.locator(".case", has_text="test_cheaper_way_wins")
    assert "root" in tree.locator(".steps .wrong").text_content()
    assert tree.locator(".expected .missed").count() == 2
    assert tree.locator(".story dt").all_text_contents() == ["sw1 Gi1/0/1", "sw1 Gi1/0/2"]
    story = tree.locator(".story dd").first.text_content()
    assert re.search(r"expected alternate/blocking between \S+ and 13\.\d s: missed", story)
    assert "seen root/forwarding" in story


def test_a_measure_has_the_ports_real_name(runs, page):
    page.goto((runs / "sound/report.html").as_uri())
    assert "until sw1 Gi1/0/1 designated forwarding" in page.text_content("#cases")


def test_a_partial_run_reads_as_partial(page, sign_off):
    page.goto((sign_off / "partial/report.html").as_uri())
    assert page.inner_text("h1").splitlines() == [
        "The switch passed 1 case",
        "Partial run (-m stp): 5 left out",
    ]
    assert page.text_content("aside .command pre").endswith(" -m stp")
    assert page.locator("#coverage tr").all_text_contents() == ["vlan0 of 1"]


def test_at_400_pixels_no_word_is_broken_and_nothing_sticks_out(red):
    red.set_viewport_size({"width": 400, "height": 8000})
    open_everything(red)
    assert red.evaluate(BROKEN_WORDS) == []
    assert red.evaluate("document.documentElement.scrollWidth") == 400
    expect(red.locator(".timeline .seen").get_by_text("forwarding").first).to_be_visible()


def test_the_keyboard_reaches_everything_and_focus_stays_in_sight(red):
    red.set_viewport_size({"width": 800, "height": 400})
    open_everything(red)
    controls = red.locator(":is(a, button, summary, select, input):visible")
    controls.last.focus()
    for _ in range(controls.count() - 1):
        red.keyboard.press("Shift+Tab")
        assert red.evaluate(FOCUS_IS_IN_SIGHT), red.evaluate("document.activeElement.outerHTML")
    expect(controls.first).to_be_focused()


def test_the_pdf_is_a_whole_sign_off_whatever_the_filter(red, tmp_path):
    if not shutil.which("pdftotext"):
        missing("pdftotext", "apt-get install poppler-utils")
    red.get_by_role("button", name="2 passed").click()
    red.pdf(path=tmp_path / "report.pdf")
    text = " ".join(command("pdftotext", tmp_path / "report.pdf", "-").stdout.split())
    parts = "3 problems", "Switch and bench", "test_needs_more", "HR-9", "Rule 2 should have"
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "…" not in text
