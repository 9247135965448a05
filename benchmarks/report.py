"""Measures the reports of a run whose cases are repeated up to 5,000.

    python benchmarks/report.py OUT_FOLDER

It needs Chromium. The browser's figures are the CPU time of the page's main thread.
"""

import shutil
import sys
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from hil.reports.files import HTML, JUNIT, read_results, write_reports

CASES = 5000
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def main() -> None:
    results = read_results(Path(sys.argv[1]))
    many = enumerate(islice(cycle(results.cases), CASES))
    results = replace(results, cases=[c.model_copy(update={"id": f"{c.id}_{n}"}) for n, c in many])
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, began = Path(name), time.process_time()
        write_reports(results, folder)
        print(f"{results.counts}\nwrite: {time.process_time() - began:.2f} s")
        for file in HTML, JUNIT:
            print(f"{file}: {(folder / file).stat().st_size / 1e6:.1f} MB")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        actions = {  # By keyboard, since a selector would cost more than what it measures.
            "load": lambda: page.goto((folder / HTML).as_uri()),
            "search": lambda: page.keyboard.type("/q"),
            "clear the search": lambda: page.keyboard.press("Backspace"),
            "open a case": lambda: [page.keyboard.press(key) for key in ("Tab", "Enter")],
        }
        spent = 0.0
        for label, action in actions.items():
            action()
            page.evaluate(PAINTED)
            metrics = {
                m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]
            }
            print(f"{label}: {metrics['TaskDuration'] - spent:.2f} s")
            spent = metrics["TaskDuration"]


if __name__ == "__main__":
    main()
