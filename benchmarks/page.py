"""What a user waits for on the page. Each time is one run, with the browser on the same cores."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page

from benchmarks.reference import SHARED
from benchmarks.server import ROOT, STREAMLIT, open_chromium, serve

Timings = Iterator[tuple[str, float]]
PLOTTED = "Times the usual (lift)"
SEARCH_THREADS = 2
WATCHED_SECONDS = 3


class Stopwatch:
    def __init__(self, page: Page) -> None:
        self.page = page
        page.set_default_timeout(120_000)

    def until(self, text: str, action: Callable[[], Any], since: float | None = None) -> float:
        """From the `action`, or from `since`, until the `text` appears."""
        start = since or time.perf_counter()
        action()
        self.page.wait_for_function("text => document.body.innerText.includes(text)", arg=text, polling=20)
        seconds = time.perf_counter() - start
        self.page.wait_for_timeout(1000)
        return seconds

    def press(self, label: str, text: str) -> float:
        return self.until(text, self.page.get_by_text(label, exact=True).locator("visible=true").first.click)

    def upload(self, path: Path, text: str) -> float:
        self.press("Open a file", "Open your own data")
        return self.until(text, lambda: self.page.locator("input[type=file]").first.set_input_files(path))


def on_the_page(folder: Path) -> Timings:
    cache: dict[str, Any] = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    with open_chromium() as browser:
        watch = Stopwatch(browser.new_page(viewport={"width": 1280, "height": 800}))
        start = time.perf_counter()
        with serve(STREAMLIT, ROOT, folder / "log", **cache) as (url, _):
            yield (
                "first start, with compiling, to a plot",
                watch.until(PLOTTED, lambda: watch.page.goto(url), start),
            )
            yield "first partners, with compiling", watch.press("What goes with each item?", "items go with")
        watch.page.goto("about:blank")
        start = time.perf_counter()
        with serve(STREAMLIT, ROOT, folder / "log") as (url, process):
            yield "a later start, to a plot", watch.until(PLOTTED, lambda: watch.page.goto(url), start)
            yield "Groceries: Show more", watch.press("Show more", "Show fewer")
            yield "Groceries: the Patterns page", watch.press("Patterns", "Baskets (log scale)")
            yield "Groceries: the Lattice page", watch.press("Lattice", "★ 466")
            yield from _online_retail(watch, psutil.Process(process))


def _online_retail(watch: Stopwatch, server: psutil.Process) -> Timings:
    yield (
        "Online Retail: upload and read",
        watch.upload(SHARED / "data/files/online_retail.csv.gz", "In use: online"),
    )
    yield "Online Retail: findings", watch.press("See the rules", "32 findings")
    yield "Online Retail: partners", watch.press("What goes with each item?", "items go with")
    yield "Online Retail: bundles", watch.press("Which are worth most?", "most valuable first")
    yield "Online Retail: Mr", watch.press("Mr", "10 skypatterns")
    yield "Online Retail: Ms, to its best so far", watch.press("Ms", "the best so far")
    yield "CPU seconds a second that waiting costs the server", _waiting_cost(server)
    yield "Stop", watch.press("Stop", "Incomplete.")
    watch.press("Compare", "What differs")
    yield "Online Retail: a comparison", watch.press("Try", "Python")


def _waiting_cost(server: psutil.Process) -> float:
    """The processor time of every thread but those that search."""
    before = {thread.id: thread.user_time + thread.system_time for thread in server.threads()}
    time.sleep(WATCHED_SECONDS)
    spent = sorted(
        thread.user_time + thread.system_time - before.get(thread.id, 0) for thread in server.threads()
    )
    return sum(spent[:-SEARCH_THREADS]) / WATCHED_SECONDS
