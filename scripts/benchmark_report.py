"""Times the report of a large set in Chromium. The folder's cases are repeated under new ids until there are enough.

python scripts/benchmark_report.py out/medqa --cases 10178
"""

import argparse
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from convert.dataset.folder import read_cases
from convert.reporting.report import Report

ROUNDS = 5
# Notes when the first case is drawn and when all are loaded, in milliseconds since the page was asked for.
WATCH = """new MutationObserver(() => {
  if (document.querySelector(".facts")) window.first ??= performance.now();
  if (document.body?.classList.contains("loaded")) window.all ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributes: true })"""
# Reading a height makes the browser lay the page out.
TIMED = """(action) => {
  const search = document.getElementById("search"), start = performance.now();
  if (action === "accept") document.querySelector("[data-name=accept]").click();
  else (search.value = action), search.dispatchEvent(new Event("input"));
  return document.body.offsetHeight && performance.now() - start;
}"""


def write_page(folder: Path, count: int, path: Path) -> None:
    cases = [replace(case, id=f"{case.id}-{at}") for at, case in enumerate(islice(cycle(read_cases(folder)), count))]
    report, started = Report(), time.process_time()
    for case in cases:
        report.add(case)
    report.write(path, "Benchmark", source_name="benchmark")
    print(
        f"{count:,} cases: {path.stat().st_size / 1e6:.1f} MB, written in {time.process_time() - started:.1f} s of CPU"
    )


def time_page(path: Path) -> None:
    rounds = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(ROUNDS):
            page = browser.new_page()
            page.add_init_script(WATCH)
            meter = page.context.new_cdp_session(page)
            meter.send("Performance.enable", {"timeDomain": "threadTicks"})
            page.goto(path.as_uri())
            page.wait_for_selector("body.loaded", timeout=120_000)
            times = {"first case shown": page.evaluate("first"), "all cases loaded": page.evaluate("all")}
            metrics = {one["name"]: one["value"] for one in meter.send("Performance.getMetrics")["metrics"]}
            times["CPU of the page's thread until then"] = metrics["TaskDuration"] * 1000
            rounds.append(times | {action: page.evaluate(TIMED, action) for action in ("accept", "chest pain")})
            page.close()
    for name in rounds[0]:
        print(f"{name}: {statistics.median(times[name] for times in rounds):,.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, default=10_178)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as place:
        write_page(options.folder, options.cases, Path(place, "report.html"))
        time_page(Path(place, "report.html"))


if __name__ == "__main__":
    main()
