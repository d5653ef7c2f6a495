"""The Lattice page, in Chromium."""

import networkx
import pandas as pd
import pytest
from playwright.sync_api import expect

import miner


def box(tab, text):
    return tab.plot("lattice-plot").locator(".bartext").filter(has_text=text).first


def details(tab):
    return tab.page.locator(".st-key-class-details")


def test_it_opens_on_the_findings_with_a_clicked_classs_details_beside_them(tab):
    tab.open("lattice")
    expect(tab.plot("lattice-plot").locator(".bartext").filter(has_text="★")).to_have_count(5)
    expect(details(tab)).to_contain_text("Of the 1,072 baskets with root vegetables, 466")
    tab.click_on(box(tab, "744"))
    expect(details(tab)).to_contain_text("744 baskets with pip fruit")
    expect(details(tab).get_by_role("tabpanel").first).to_contain_text("pip fruit ⇒ tropical fruit")
    diagram, beside = tab.plot("lattice-plot").bounding_box(), details(tab).bounding_box()
    assert beside["x"] >= diagram["x"] + diagram["width"] and diagram["y"] + diagram["height"] < 800


@pytest.mark.parametrize("sample", ["yeast", "mushroom"])
def test_labels_differ_and_keep_their_size(tab, sample):
    tab.open(f"lattice?analysis={sample}")
    for view in ("Leading findings", "Whole lattice"):
        labels = tab.press(view).plot("lattice-plot").locator(".bartext")
        drawn = labels.evaluate_all("all => all.map(text => [text.textContent, text.getCTM().a])")
        assert len({text.rstrip("0123456789,★ ") for text, _ in drawn}) == len(drawn) > 8
        assert min(scale for _, scale in drawn) == 1


def test_a_rules_lattice_opens_after_exploring_an_item(tab):
    tab.open("lattice").press("Whole lattice").choose("Show", "Those with an item").choose("Item", "berries")
    tab.shows("No class has berries, which is in 327 baskets").choose("Item", "yogurt").shows(
        "with this item"
    )
    tab.click_on(box(tab, "427")).choose("Show", "Around the chosen class")
    expect(details(tab)).to_contain_text("427 baskets with other vegetables + yogurt")
    tab.choose("Show", "Those with an item").choose("Item", "soda").choose("Show", "Around the chosen class")
    expect(details(tab)).to_contain_text("1,715 baskets with soda")  # it was on show, though never clicked

    tab.choose("Show", "Those with an item").go("Rules").click_line("rule-table", 3).press("Open its lattice")
    expect(tab.plot("lattice-plot").locator(".bartext")).to_have_count(4)
    expect(box(tab, "★ 171")).to_contain_text("beef")


def test_a_class_rule_is_in_its_lattice_and_its_rows_are_whole(tab, tmp_path):
    tab.open("?analysis=titanic").press("Open its lattice")
    expect(box(tab, "★ 344")).to_contain_text("survived = yes")
    expect(details(tab)).to_contain_text("status=")
    rows = pd.read_csv(tab.download("344 rows (CSV)", tmp_path))
    assert len(rows) == 344 and rows["items"].str.contains("age=.*sex=female.*status=").all()


def test_tables_are_sorted_over_all_their_rules(tab):
    tab.open("lattice").press("Whole lattice").type("Least support, in baskets", 50).shows("first 1,000 of")
    rules = miner.prince(miner.sample("groceries"), 50, 0.1).approximate_rules.to_frame()
    assert rules.lift.idxmax() > 1000
    first = tab.main.locator("table tbody tr").first
    expect(first).to_contain_text("white bread")
    expect(first).to_contain_text(f"{rules.lift.max():.1f}")


def test_the_papers_example_and_its_files(tab, tmp_path):
    tab.open("lattice?analysis=prince").shows("Showing all 9 classes").click_on(box(tab, "A | F"))
    expect(details(tab)).to_contain_text("A ⇒ C + D + E + F")
    tab.press("Negative border").shows("4 itemsets")
    assert set(pd.read_csv(tab.download("This table (CSV)", tmp_path)).itemsets) == {
        "{A, B}",
        "{B, F}",
        "{B, G}",
        "{B, C, D}",
    }
    assert networkx.read_graphml(tab.download("The lattice (GraphML)", tmp_path)).size() == 12


def test_after_an_early_end_the_stars_and_the_files_are_marked(tab, tmp_path):
    tab.open("lattice").press("Expert options").type("Time limit, in seconds", 0)
    tab.shows("Incomplete. The search was stopped early").press("Whole lattice")
    tab.shows("Incomplete. It was stopped, so this is only the part")
    assert tab.download("The lattice (GraphML)", tmp_path).name == "lattice-incomplete.graphml"
    assert tab.download("This table (CSV)", tmp_path).name == "approximate-rules-incomplete.csv"
