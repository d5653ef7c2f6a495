"""The Compare page in Chromium."""

import pandas as pd
from playwright.sync_api import expect


def open_tab(tab, name):
    tab.page.get_by_role("tab", name=name).click()
    return tab.settle()


def choose_column(tab, text):
    """Unlike `Tab.choose`, this presses no Escape, which would empty the menu again."""
    tab.page.locator("[class*=st-key-segment-column]").get_by_role("combobox").click()
    tab.page.get_by_role("option").filter(has_text=text).first.click()
    return tab.settle()


def test_weekends_against_the_rest(tab, shared, tmp_path):
    tab.open("data").upload("data", shared / "data" / "files" / "BreadBasket_DMS.csv")
    tab.go("Compare").press("Try").shows("16 items").shows("(3,332 baskets)")
    tab.shows("Scone is in 6.09% of A's baskets (203), against 2% of B's (124).")
    tab.shows("Tshirt: All 21 baskets behind it come from one day")
    expect(tab.plot("difference-items").locator(".point")).to_have_count(95)
    listed = pd.read_csv(tab.download("Download", tmp_path))
    assert (len(listed), listed["item"][0], listed["differs"].all()) == (16, "Scone", True)
    tab.press("Also list the 79 that could be chance")
    assert len(pd.read_csv(tab.download("Download", tmp_path))) == 95

    # Side B follows side A to another column, and both survive a reload.
    choose_column(tab.press("Another segment"), "day of the week")
    tab.page.reload()
    tab.shows("B: Date is a Tuesday").shows("No difference beats chance").settle()
    open_tab(tab, "Rules").shows("No rule differs by more than a random split")
    open_tab(tab, "Python").shows("miner.compare(a, b)")


def test_an_earlier_file(tab, tmp_path):
    marked = "<b>*jam*</b>"
    files = {
        "now.csv": f"tea,{marked}\ncoffee,cake\n" * 40,
        "before.csv": f"tea,cake\ncoffee,{marked}\n" * 40,
        "wrong.csv": "nail,saw\nglue,saw\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    tab.open("data").upload("data", tmp_path / "now.csv").go("Compare").shows(
        "only be compared with another file"
    )
    tab.upload("earlier", tmp_path / "wrong.csv").shows("wrong.csv has no item in common with now.csv")
    tab.press("Choose another").upload("earlier", tmp_path / "before.csv")
    tab.shows("8 rules differ").shows("No item differs")
    open_tab(tab, "Rules").shows(
        f"with {marked}, the share with coffee is 0% in A (0 of 40), against 100% in B"
    )
    expect(tab.plot("difference-rules").locator(".point")).to_have_count(8)
    assert len(pd.read_csv(tab.download("Download", tmp_path))) == 8
