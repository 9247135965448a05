"""report.html in a real Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import missing


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        missing("Chromium", "apt-get install chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags).new_page()


def shown(page):
    return page.locator(".case:not([hidden]) .title b").all_text_contents()


def test_an_engineer_finds_and_reads_a_failure(runs, page):
    """One test, since a browser is slow to start."""
    requests, surprises = [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in "dialog", "pageerror", "console":
        page.on(event, lambda what: surprises.append(what))
    page.goto(address := (runs / "faulty/report.html").as_uri())
    assert page.inner_text("h1").splitlines() == [
        "4 problems: the bench had 1 error, and the switch failed 3 cases",
        "Not tested: 1 skipped",
    ]
    failed = ["test_capacity", "test_isolation", "test_quotes_the_switch"]
    assert shown(page) == [*failed, "test_errs", "test_tree", "test_skips"]
    assert page.locator("#coverage tr").all_text_contents() == ["stp1 of 1", "vlan0 of 1"]

    leak = page.locator(".case").nth(1)
    leak.locator("summary").first.click()
    row = leak.locator("tr.wrong").first.locator("th, td").all_text_contents()
    assert row == ["sw1 Gi1/0/3", "access 20", "nothing", "untagged", "leak"]
    assert leak.locator(".socket.wrong .name").all_text_contents() == ["Gi1/0/3", "Gi1/0/4"]
    assert "ff:ff:ff:ff:ff:ff" in leak.locator(".frame.wrong").first.inner_text()
    assert "IPv4" in page.locator(".case").first.locator(".frame dl").first.text_content()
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
