"""The Rules and Patterns pages and the sidebar, in real Chromium."""

import re

import pandas as pd
import psutil
import pytest
from browser import Tab, write_baskets
from playwright.sync_api import expect

import miner
from miner.dashboard.menu import PAGES

TITLES = [title for section in PAGES.values() for title in section.values()]
MARKUP = [
    "<b>x</b>",
    "![a](http://127.0.0.1:9/b)",
    "=1+1",
    "</script><img src=x onerror=document.title='run'>",
    ":red[$y$]",
]


def ticked(tab):
    return (
        tab.lines()
        .filter(has=tab.page.locator("[aria-selected=true]"))
        .or_(tab.page.locator("[class*=st-key-rule-table] tbody tr[aria-selected=true]"))
    )


def test_findings_and_both_plots_fill_the_first_screen_and_a_download_is_what_is_shown(tab, tmp_path):
    tab.open().shows("15 findings that beat chance").shows(
        "46 rules from 21 skypatterns, of which 30 beat chance"
    )
    for key in ("confidence-plot", "lift-plot"):
        expect(tab.plot(key)).to_be_in_viewport(ratio=1)
        expect(tab.plot(key)).to_contain_text("could be chance")

    tab.press("Filter").choose("With any of these items", "white bread").press("In “then”").escape()
    tab.shows("The filter leaves 4 of 46 rules")
    tab.shows("Of the 256 baskets with ham, 50 also have white bread: 4.6 times the usual rate.")
    tab.shows("95% interval: 14.9% to 24.9%")
    shown = pd.read_csv(tab.press("Download").download(re.compile("^This table"), tmp_path))
    assert shown.antecedents.tolist() == ["{ham}"] and tab.lines().count() == 1
    assert shown.beats_chance.all() and (shown.consequents == "{white bread}").all()
    everything = pd.read_csv(tab.download("All 46 rules", tmp_path))
    assert everything.beats_chance.tolist() == [True] * 30 + [False] * 16
    tab.escape().press("Baskets that follow it")
    assert len(pd.read_csv(tab.download("50 baskets (CSV)", tmp_path))) == 50


def test_the_table_the_plots_and_the_evidence_show_one_choice(tab):
    tab.open().click_line("rule-table", 3).shows("Of the 516 baskets with beef, 171")
    expect(ticked(tab)).to_contain_text("beef")
    tab.press("All rules (46)").shows("Of the 516 baskets with beef, 171")
    tab.click_line("rule-table", 1).shows("Of the 1,903 baskets with other vegetables, 466")
    tab.click_on(tab.plot("confidence-plot").locator(".trace").first.locator(".point").first)
    tab.shows("It could be chance.").press("Findings (15)").shows("It could be chance.")
    expect(ticked(tab)).to_have_count(0)
    expect(tab.press("Network").plot("network")).to_contain_text("mayonnaise")
    expect(tab.main).not_to_contain_text("Each point is a rule")


def test_an_emptied_limit_is_no_limit(tab):
    tab.open().press("Expert options").type("Least support, in baskets", 100).type("Most items in “if”", 1)
    tab.type("Time limit, in seconds", 50)
    common = miner.skypatterns(miner.sample("groceries"), miner.SURPRISE, min_support=100)
    tab.shows(f"{2 * len(common)} rules from {len(common)} skypatterns")
    for label in ("Least support, in baskets", "Most items in “if”", "Time limit, in seconds"):
        expect(tab.type(label, "").sidebar.get_by_label(label, exact=True).last).to_have_value("")
    tab.shows("46 rules from 21 skypatterns")


def test_the_papers_measures_are_one_click_away(tab):
    tab.open().press("Mr").shows("2 rules from 1 skypattern").press("Mr + lift").shows(
        "46 rules from 21 skypatterns"
    )
    tab.press("Ms").choose("The group", "The baskets with an item").shows("are random").go("Patterns")
    expect(tab.press("All measures").plot("parallel")).to_contain_text("Growth rate")
    tab.press("Mr").shows("1 skypattern").shows("other vegetables + whole milk")  # milk is back in the data


def test_the_papers_eisen_results(tab, shared):
    folder = shared / "data" / "benchmarks"
    tab.open("data").upload("data", folder / "eisen.dat", folder / "eisen.names").go("Rules").press("Mr")
    tab.shows("63 rules from 13 skypatterns, of which 63 beat chance")
    tab.choose("Exclude", "PMID:*").press("Forbid them instead").shows("23 rules from 8 skypatterns")


def test_what_sets_a_group_apart(tab):
    tab.open("?analysis=mushroom").shows("Class = poisonous").shows("Odor=foul: 2,160 of 2,160")
    tab.shows("234,248 possible rules of up to 3 conditions").shows("What each condition adds")
    tab.choose("The group", "Class = edible").shows("apart: Class = edible").go("Patterns").shows(
        "Growth rate"
    )
    tab.choose("Data", "Groceries").go("Rules").ask("What sets this group apart?").shows(
        "Choose which baskets"
    )
    tab.choose("The group", "The baskets with an item").choose("The item", "butter").shows("apart: butter")


def test_what_goes_with_each_item(tab, shared, tmp_path):
    tab.open("data").upload("data", shared / "data" / "files" / "BreadBasket_DMS.csv").go("Rules")
    tab.ask("What goes with each item?").press("Rarely together")
    tab.shows(re.compile(r"baskets with Coffee, 852 also have Bread: 0\.6 times"))
    tab.choose("Data", "Groceries").ask("What goes with each item?").choose("Item", "yogurt")
    expect(tab.lines().first).to_contain_text("whole milk")
    tab.click_line("combination-table", 0).shows(re.compile(r"baskets with .* \+ .* also have yogurt"))
    partners = pd.read_csv(tab.press("Download").download(re.compile("^This table"), tmp_path))
    assert (partners.antecedents == "{yogurt}").all() and partners.extra_count[0].round() == 200


def test_a_mistyped_item_can_be_taken_back_and_another_level_loses_no_setting(tab):
    tab.open().ask("What goes with each item?").choose("Item", "whole mlik").shows(
        "'whole mlik' was not tested"
    )
    tab.choose("Item", "yogurt").shows("baskets with yogurt")
    tab.choose("Level", "By department").shows("were set aside").choose("Level", "Single items")
    tab.shows("baskets with yogurt")


def test_why_a_pattern_is_missing(tab):
    label = "Name the items of a pattern that you expected"
    tab.open("patterns").choose(label, "soda").shows("It is too short").choose(label, "yogurt").shows(
        "It is beaten"
    )
    tab.press("Show more").shows("some are beaten by a few others")


def test_every_page_copes_with_no_results_and_with_contradictions(tab, tmp_path):
    tab.open("data").upload("data", write_baskets(tmp_path / "lonely.csv", ["ab", "c", "d", "a"]))
    tab.go("Rules").shows("Nothing here beats chance").shows("What could help")
    tab.choose("Must include", "c").shows("No pattern meets these settings")
    for title in TITLES:
        tab.go(title)
    tab.go("Rules").choose("Exclude", "c").shows("cannot be both included and left out")
    tab.choose("Exclude", "nothing*").shows("There is no item 'nothing*'")
    for title in TITLES:
        tab.go(title)


def test_markup_in_names_stays_text(tab, tmp_path):
    rows = [MARKUP[:2]] * 40 + [MARKUP[1:]] * 41 + [[MARKUP[0], "plain"]] * 30
    tab.open("data").upload("data", write_baskets(tmp_path / "<i>names.csv", rows))
    tab.go("Rules").shows(MARKUP[3]).shows(MARKUP[4])
    expect(tab.press("Network").plot("network")).to_contain_text("</script><img")
    tab.ask("What sets this group apart?").choose("The group", "with an item").shows(f"apart: {MARKUP[1]}")
    for title in TITLES:
        assert not tab.go(title).page.locator("img, .katex").count()
    assert tab.page.title() != "run"


def test_memory_stays_bounded_over_many_runs(context, own_server, shared):
    """On its own server: after other tests' large results, the allocator settles at a higher level."""
    with own_server() as (url, pid):
        tab = Tab(context, url).open("data").upload("data", shared / "data" / "benchmarks" / "chess.dat")
        tab.go("Rules").press("Mr + lift").press("Expert options")
        megabytes = []
        for run in range(12):  # each result takes about 50 MB
            tab.type("Depth", 19 + run % 2)
            megabytes.append(psutil.Process(pid).memory_info().rss / 2**20)
        tab.shows("186,523 rules")
    assert min(megabytes[-3:]) < max(megabytes[:4]) + 150


@pytest.mark.parametrize("path", ["patterns", "kept"])
def test_a_page_works_as_the_first_of_a_fresh_server_which_listens_on_loopback(context, own_server, path):
    with own_server() as (url, pid):
        expect(Tab(context, url).open(path).sidebar).to_contain_text("9,835 baskets")
        connections = psutil.Process(pid).net_connections()
        assert [each.laddr.ip for each in connections if each.status == "LISTEN"] == ["127.0.0.1"]
