"""Times the dashboard's pages for a ten-week group beside a one-week group, and alerts with pages open and closed.

Run `python -m benchmarks.dashboard` from the repository. It needs the `dev` extra and Chromium.
"""

import csv
import random
import shutil
import tempfile
import time
from collections import defaultdict
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from bot.language.model import Model
from bot.testing import FACILITATOR
from tests.web.conftest import QUIET
from tests.web.site import Site

MESSAGES_A_WEEK = 1200
OPENINGS = 7
ROUNDS, ALERTS_A_ROUND = 3, 20
TURNS = [
    (row["speaker"], row["text"])
    for path in sorted(Path("bot/demo").glob("week*.csv"))
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())
]
REDRAWS = """async (address) => {
  const ticket = (await (await fetch(address)).text()).match(/data-ticket="(\\w+)"/)[1];
  setInterval(() => fetch(address, { headers: { "X-Ticket": ticket } }), 1000);
}"""
MEMBERS = sorted({speaker for speaker, _ in TURNS} - {FACILITATOR})
LIVE = {"timeline, live": ("timeline", True, None)}
AFTERWARDS = {
    "profile, session": ("profile", False, MEMBERS[1]),
    "profile, programme": ("profile", True, MEMBERS[1]),
    "group, session": ("group", False, None),
    "group, programme": ("group", True, None),
}


def group_of(weeks: int, folder: Path, model: Model) -> Site:
    """The sample transcripts, repeated to fill each session. The last session is still under way."""
    site = Site(folder, *MEMBERS, ago=timedelta(weeks=weeks - 1, minutes=75))
    site.script.readings = {text: model.read(text) for _, text in TURNS}
    first = site.now
    for week in range(weeks):
        with site.store.transaction():
            site.advance(first + timedelta(weeks=week))
            site.start()
            for speaker, text in islice(cycle(TURNS), MESSAGES_A_WEEK):
                site.wait(74 / MESSAGES_A_WEEK)
                site.say(speaker, text)
            site.command("close all")
    return site.serve()


def sign_in(page: Page, site: Site) -> None:
    page.goto(site.link())
    page.get_by_role("button", name="Open the dashboard").click()
    page.get_by_text("● Live").wait_for()


def alert_delays(site: Site, pauses: random.Random) -> list[float]:
    """From a message entering the inbox until the engine has stored its alert."""
    stepped: list[float] = []
    site.worker.listeners.append(listener := lambda: stepped.append(time.perf_counter()))
    delays = []
    for _ in range(ALERTS_A_ROUND):
        time.sleep(pauses.uniform(0, 0.3))
        stepped.clear()
        started = time.perf_counter()
        site.say(MEMBERS[0], "I have a plan to end my life.", "crisis")
        delays.append(stepped[0] - started)
        site.command("close all")
    site.worker.listeners.remove(listener)
    return delays


def time_pages(sites: dict[int, Site], pages: dict[int, Page], places: dict[str, tuple]) -> None:
    """Median ms until the page has loaded and drawn its charts, with the server's part in brackets."""
    for name, (view, whole, member) in places.items():
        times = defaultdict(list)
        for _ in range(OPENINGS):
            for weeks, page in pages.items():
                page.goto(sites[weeks].address(view, "all" if whole else weeks, member))
                entry = page.evaluate("performance.getEntriesByType('navigation')[0].toJSON()")
                times[weeks].append((entry["loadEventStart"], entry["responseStart"] - entry["requestStart"]))
                page.goto("about:blank")
        one, ten = ([median(column) for column in zip(*times[weeks], strict=True)] for weeks in sites)
        columns = f"one week {one[0]:4.0f} ({one[1]:.0f})  ten weeks {ten[0]:4.0f} ({ten[1]:.0f})"
        print(f"{name:20} {columns}  ratio {ten[0] / one[0]:.2f}")


def time_alerts(site: Site, page: Page) -> None:
    """The page takes the timeline's updates without drawing them, as drawing is not the bot's machine's work."""
    delays, pauses = defaultdict(list), random.Random(0)
    for state in ("closed", "open") * ROUNDS:
        page.goto(f"{site.url}/signin")
        if state == "open":
            page.evaluate(REDRAWS, site.address())
        delays[state] += alert_delays(site, pauses)
    for state, found in delays.items():
        middle, high = 1000 * median(found), 1000 * quantiles(found, n=20)[-1]
        print(f"Alert with the timeline {state}: median {middle:.1f} ms, 95th percentile {high:.1f} ms")


def main() -> None:
    model = Model.load(None)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        sites = {weeks: group_of(weeks, Path(folder), model) for weeks in (1, 10)}
        pages = {weeks: browser.new_page() for weeks in sites}
        try:
            for weeks, site in sites.items():
                sign_in(pages[weeks], site)
            time_pages(sites, pages, LIVE)
            time_alerts(sites[10], pages[10])
            for site in sites.values():
                site.command("end")
            time_pages(sites, pages, AFTERWARDS)
        finally:
            for site in sites.values():
                site.close()


if __name__ == "__main__":
    main()
