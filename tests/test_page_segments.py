"""Filters, levels, lookup tables and steadiness in Chromium."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from miner.analysis.samples import FOLDER


@pytest.fixture(scope="module")
def baskets():
    lines = pd.read_parquet(FOLDER / "journey.parquet")
    return lines.drop_duplicates("basket").assign(date=lambda frame: pd.to_datetime(frame["date"]))


def pick(tab, label, text):
    """As `choose`, without the Escape, which would empty a menu that can be emptied."""
    field = tab.page.get_by_role("combobox", name=re.compile(f"(^|\\. ){label}$"))
    field.click()
    field.fill(text)
    tab.page.get_by_role("option").filter(has_text=text).first.click()
    field.blur()
    tab.settle()


def test_filters_narrow_every_page_and_survive_a_reload(tab, baskets):
    weekend = baskets[baskets["date"].dt.day_of_week >= 5]
    tab.open("?analysis=journey").press("Which baskets")
    pick(tab, "Filter the baskets by", "date: weekend")
    pick(tab, "Filter the baskets by: values", "weekend")
    expect(tab.sidebar).to_contain_text(f"{len(weekend):,} of 25,000 baskets")
    pick(tab, "And by", "home")
    pick(tab, "And by: values", "without children")
    tab.press("All but these baskets")
    left = ((baskets["date"].dt.day_of_week < 5) & (baskets["home"] == "without children")).sum()
    tab.page.reload()
    expect(tab.sidebar).to_contain_text("Only where date is not on a weekend, and home is without children.")
    tab.settle().go("Patterns")
    expect(tab.sidebar).to_contain_text(f"{left:,} of 25,000 baskets")
    tab.press("Which baskets").press("Use all baskets")
    expect(tab.sidebar).not_to_contain_text("of 25,000")


def test_a_range_of_days_and_a_change_of_mind(tab, baskets):
    tab.open("?analysis=journey").press("Which baskets")
    pick(tab, "Filter the baskets by", "a range of days")
    month = tab.page.get_by_role("spinbutton", name="month, To")
    month.press_sequentially("03")
    tab.press("Filter the baskets by")
    expect(tab.sidebar).to_contain_text(f"{(baskets['date'] < '2017-04-01').sum():,} of 25,000 baskets")
    pick(tab, "Filter the baskets by", "store")
    expect(tab.sidebar).not_to_contain_text("Only where")
    pick(tab, "Filter the baskets by: values", "367")
    expect(tab.sidebar).to_contain_text(f"{(baskets['store'] == 367).sum():,} of 25,000 baskets")


def test_roll_up_and_back(tab):
    tab.open().choose("Level", "By department")
    expect(tab.sidebar).to_contain_text("9,835 baskets, 10 items")
    tab.choose("Level", "By category")
    expect(tab.sidebar).to_contain_text("55 items")
    tab.choose("Level", "Single items")
    expect(tab.sidebar).to_contain_text("169 items")


def test_a_lookup_table_adds_a_level_and_a_wrong_one_loses_nothing(tab, tmp_path):
    (tmp_path / "wrong.csv").write_text("sku,colour\n17,red\n")
    (tmp_path / "shelves.csv").write_text(
        "item,shelf\nham,<b>cold</b>\nyogurt,<b>cold</b>\nflour,dry\nsugar,dry\n"
    )
    tab.open("data").press("Names, categories and prices").upload("lookup", tmp_path / "shelves.csv").shows(
        "Joined shelves.csv"
    )
    tab.upload("lookup", tmp_path / "wrong.csv").shows("must name items").shows("Joined shelves.csv")
    tab.choose("Level", "By shelf")
    expect(tab.sidebar).to_contain_text("9,835 baskets, 2 items")
    tab.press("Remove the lookup table").shows("set aside")
    expect(tab.sidebar).to_contain_text("169 items")


def test_a_weekend_finding_that_sold_on_one_day(tab, tmp_path):
    days = pd.date_range("2024-01-01", periods=60).repeat(10)
    lines = pd.DataFrame({"order": range(len(days)), "date": days, "item": ["bread", "tea"] * 300})
    shirts = pd.DataFrame({"order": range(1000, 1030), "date": pd.Timestamp("2024-02-03"), "item": "T-shirt"})
    pd.concat([lines, lines.assign(item="cake")[::3], shirts]).to_csv(tmp_path / "bakery.csv", index=False)
    tab.open("data").upload("data", tmp_path / "bakery.csv").go("Rules")
    pick(tab.ask("What sets this group apart?"), "The group", "A segment")
    tab.shows("All 30 baskets behind it come from one day, 2024-02-03.")
    tab.press("Is it steady?").shows("It rests on 1 of 60 days.").plot("steady-time")
