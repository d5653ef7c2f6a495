"""What a user waits for in Python, at the command line and on the page."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import miner
from benchmarks import synthetic
from benchmarks.measuring import benchmark_set, best_time, verify
from benchmarks.reading import write_orders
from benchmarks.reference import SHARED
from benchmarks.server import ROOT, STREAMLIT, open_chromium, serve
from miner.export import tables as export
from miner.plots.rules import rule_plot
from miner.rules.ranking import Ranking

SETS = SHARED / "data" / "benchmarks"


def in_python(folder: Path) -> Iterator[tuple[str, float]]:
    sky = miner.skypatterns(benchmark_set("chess"), depth=20)
    seconds, rules = best_time(lambda: miner.sky_rules(sky))
    yield f"chess at depth 20: {len(rules):,} rules", seconds
    steps: dict[str, Callable[[], object]] = {
        "as a frame": lambda: miner.sky_rules(sky).to_frame(),
        "ranked and plotted": lambda: rule_plot(Ranking.of(rules), "lift"),
        "as CSV": lambda: export.as_bytes(export.write_csv, rules),
        "as xlsx": lambda: export.as_bytes(export.write_xlsx, {"rules": rules}),
    }
    for name, work in steps.items():
        yield f"those rules {name}", best_time(work, runs=2)[0]
    yield "refusing Prince on chess at 1", best_time(lambda: _refused(sky.data), runs=2)[0]


def _refused(data: miner.Dataset) -> None:
    try:
        miner.prince(data, 1)
    except miner.LimitError:
        return
    verify(False, "chess at 1 was not refused")


def at_the_command_line(folder: Path) -> Iterator[tuple[str, float]]:
    write_orders(synthetic.retail_like(1_000_000), folder / "orders.csv")
    commands = {
        "rules, Groceries": ["rules", ROOT / "sample_data/groceries.csv", "--measures", "Mr+lift"],
        "rules, Eisen": ["rules", SETS / "eisen.dat"],
        "patterns, connect under Mr + lift": ["patterns", SETS / "connect.dat", "--measures", "Mr+lift"],
        "lattice, mushroom at 8: 360,166 exact rules": [
            "lattice",
            SETS / "mushroom-119.dat",
            "--min-support",
            "8",
            "--table",
            "exact_rules",
        ],
        "rules, a million baskets as a CSV of orders": [
            "rules",
            folder / "orders.csv",
            "--measures",
            "Mr+lift",
        ],
    }
    for name, arguments in commands.items():
        run = partial(
            subprocess.run,
            [sys.executable, "-m", "miner", *map(str, arguments)],
            check=True,
            capture_output=True,
        )
        yield name, best_time(run, runs=2)[0]


def on_the_page(folder: Path) -> Iterator[tuple[str, float]]:
    """Each is one run, from the action until the text appears. The browser shares the two cores."""
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    with open_chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(90_000)

        def until(text: str, action: Callable[[], Any], since: float | None = None) -> float:
            start = since or time.perf_counter()
            action()
            page.wait_for_function("text => document.body.innerText.includes(text)", arg=text, polling=20)
            seconds = time.perf_counter() - start
            page.wait_for_timeout(1000)
            return seconds

        def press(text: str) -> Callable[[], None]:
            return page.get_by_text(text, exact=True).locator("visible=true").first.click

        def upload(path: Path) -> None:
            page.locator("input[type=file]").first.set_input_files(path)

        plotted = "Lift: times the usual rate"
        start = time.perf_counter()
        with serve(STREAMLIT, ROOT, folder / "log", **cache) as (url, _):
            yield "first start, with compiling, to a plot", until(plotted, lambda: page.goto(url), start)
            yield "first lattice, with compiling", until("★ 736", press("Lattice"))
        page.goto("about:blank")
        start = time.perf_counter()
        with serve(STREAMLIT, ROOT, folder / "log", **cache) as (url, _):
            yield "a later start, to a plot", until(plotted, lambda: page.goto(url), start)
            yield "Groceries: Show more", until("Show fewer", press("Show more"))
            yield "Groceries: the Patterns page", until("Support (log scale)", press("Patterns"))
            yield "Groceries: the Lattice page", until("★ 736", press("Lattice"))
            until("Open your own data", page.get_by_role("link", name="Data", exact=True).click)
            yield "uploading chess", until("3,196 baskets", lambda: upload(SETS / "chess.dat"))
            until(plotted, press("Rules"))
            press("Expert options")()
            depth = page.get_by_label("Depth", exact=True)
            depth.fill("20")
            rules = miner.sky_rules(miner.skypatterns(benchmark_set("chess"), miner.MR_LIFT, depth=20))
            listed = f"of {len(rules):,} rules"
            yield f"chess at depth 20: {len(rules):,} rules", until(listed, lambda: depth.press("Enter"))
            write_orders(synthetic.long_rows(length=300), folder / "endless.csv")
            until("Open your own data", page.get_by_role("link", name="Data", exact=True).click)
            until("2,000 baskets", lambda: upload(folder / "endless.csv"))
            until("Searching…", press("Rules"))
            yield "Stop", until("Incomplete.", press("Stop and show the best so far"))


INTERFACES = {"Python": in_python, "command": at_the_command_line, "page": on_the_page}


def waits(interface: str) -> list[dict]:
    with TemporaryDirectory() as folder:
        return [
            {"interface": interface, "work": work, "s": seconds}
            for work, seconds in INTERFACES[interface](Path(folder))
        ]
