"""The comparison with thresholds, in Chromium."""

import pandas as pd
from playwright.sync_api import expect

DOWNLOAD = "The best threshold rules (CSV)"


def test_it_opens_on_the_users_question_with_mr_a_click_away(tab, tmp_path):
    tab.open("thresholds").shows("15 findings instead of 146,189 rules")
    expect(tab.plot("comparison-lift")).to_contain_text("best by thresholds")
    assert tab.download(DOWNLOAD, tmp_path).name == "threshold-front.csv"
    tab.type("Least support, in baskets", 100).shows("and miss 9 of the 15 findings")
    tab.type("Least support, in baskets", "").shows("15 findings instead of 146,189 rules")
    tab.type("Least confidence, %", 90).press("Mr, as in the paper").shows("Thresholds do as well here")


def test_a_stopped_comparison_marks_its_download(tab, tmp_path):
    tab.open("thresholds?analysis=mushroom").press("Mr, as in the paper").shows("24 rules instead of 98,324")
    tab.type("Least confidence, %", 0).type("Least support, in rows", 8, wait=False)
    tab.shows("Picking the best of them").press("Stop").shows("Incomplete.")
    file = tab.download(DOWNLOAD, tmp_path)
    assert file.name == "threshold-front-incomplete.csv"
    assert set(pd.read_csv(file).complete) == {False}
