"""Long searches, in real Chromium."""

import random
import re
import time

import pandas as pd
import psutil
from browser import Tab, write_baskets


def start_endless_search(tab, folder):
    rng = random.Random(0)
    rows = ([f"p{i}" for i in range(200) if rng.random() < 0.9] for _ in range(2000))
    tab.open("data").upload("data", write_baskets(folder / "endless.csv", rows)).press("Mr")
    return tab.go("Rules", wait=False).shows("Still running: this is the best so far")


def comes_to_rest(pid):
    deadline = time.monotonic() + 30
    return any(
        psutil.Process(pid).cpu_percent(1) < 20 for _ in iter(lambda: time.monotonic() < deadline, False)
    )


def test_the_best_so_far_survives_a_reload_and_can_be_stopped_resumed_and_cancelled(tab, server, tmp_path):
    start_endless_search(tab, tmp_path).shows(re.compile(r"\d+ rules"))

    other = Tab(tab.page.context, tab.url).open().press("Download")
    for _ in range(6):
        assert len(pd.read_csv(other.download("All 46 rules", tmp_path))) == 46
    other.page.close()

    tab.page.reload()
    tab.shows("Still running").press("Stop").shows("Incomplete.").page.reload()
    download = (
        tab.settle()
        .shows("Incomplete.")
        .press("Download")
        .download(re.compile(r"^All [\d,]+ rules$"), tmp_path)
    )
    assert download.name == "rules-incomplete.csv"

    tab.escape().press("Run again", wait=False).shows("Still running")
    tab.main.get_by_role("button", name="Use a least support of").click(timeout=90_000)
    assert "Incomplete" not in tab.settle().main.inner_text()

    tab.press("Expert options").type("Least support, in baskets", "", wait=False).shows("Still running")
    tab.choose("Data", "Titanic")
    assert comes_to_rest(server[1])


def test_online_retail_goes_from_upload_to_findings_and_on_to_the_papers_measures(tab, shared):
    tab.open("data").upload("data", shared / "data" / "files" / "online_retail.csv.gz").go("Rules")
    tab.shows("32 findings that beat chance").shows("111 rules from").shows("of which 65 beat chance")
    tab.press("Mr").shows("40 rules from 10 skypatterns")
    tab.press("Ms", wait=False).shows("Still running: this is the best so far").shows("skypatterns, of which")
    tab.choose("Data", "Titanic")


def test_a_cold_start_with_a_tab_open_says_what_it_waits_for(context, own_server, tmp_path):
    with own_server(NUMBA_CACHE_DIR=str(tmp_path / "cache")) as (url, _):
        tab = Tab(context, url)
        tab.page.goto(url)
        tab.shows("Compiling the engine").shows("15 findings that beat chance")
