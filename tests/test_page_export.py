"""The Export page, in Chromium."""

import re

import pandas as pd
from browser import write_baskets
from playwright.sync_api import expect

import miner


def test_the_report_works_offline_and_the_workbook_says_what_made_it(tab, tmp_path):
    report = tab.open("export").page.context.new_page()
    report.goto(tab.download("Report (HTML)", tmp_path).as_uri())
    expect(report.locator("h1")).to_have_text("15 findings that beat chance")
    expect(report.locator(".bartext").filter(has_text="★")).to_have_count(5)
    sheets = pd.read_excel(tab.download("Everything (Excel)", tmp_path), None, engine="openpyxl")
    assert [len(sheets[name]) for name in ("findings", "all rules", "patterns")] == [15, 46, 21]
    assert {"Made by", "Date", "Sample", "For a methods section"} <= set(sheets["about"].What)


def test_the_python_lines_are_copied_and_run(tab, capsys):
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.open("export?analysis=titanic").press("Copy the lines", wait=False).shows("Copied")
    exec(tab.page.evaluate("navigator.clipboard.readText()"), {})
    assert re.search(r"sex=female.*\b344\b", capsys.readouterr().out)


def test_an_analysis_is_saved_with_and_without_its_data(tab, tmp_path):
    file = write_baskets(tmp_path / "week.csv", [["tea", "jam"]] * 30 + [["oat"]] * 30)
    tab.open("data").upload("data", file).go("Export")
    saved = tmp_path / "saved"
    whole = miner.Analysis.load(tab.download("Save with its data", saved))
    bare = miner.Analysis.load(tab.download("Save without its data", saved))
    assert len(whole.run().findings) == 1
    assert [(held.name, held.is_at_hand) for held in bare.files()] == [("week.csv", False)]


def test_every_download_of_a_stopped_search_is_marked(tab, tmp_path):
    tab.open("export").press("Expert options").type("Time limit, in seconds", 0).shows("Incomplete.")
    for label in (
        "Report (HTML)",
        "Everything (Excel)",
        "Findings (CSV)",
        "All rules (CSV)",
        "Patterns (CSV)",
    ):
        assert "-incomplete." in tab.download(label, tmp_path).name
