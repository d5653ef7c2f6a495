"""The dashboard in real Chromium."""

import random
import re
import subprocess
import sys
import time

import openpyxl
import pandas as pd
import psutil
import pytest
from browser import Tab
from playwright.sync_api import expect

from benchmarks.server import ROOT, STREAMLIT, serve

PAGES = ["Rules", "Patterns", "Lattice", "Comparison", "Data", "Genes", "Export", "How it works"]
MARKUP = [
    "<b>x</b>",
    "![a](http://127.0.0.1:9/b)",
    "=1+1",
    "</script><img src=x onerror=document.title='run'>",
    ":red[$y$]",
]


@pytest.fixture(scope="module")
def server(chromium, tmp_path_factory):
    with serve(STREAMLIT, ROOT, tmp_path_factory.mktemp("server") / "log") as running:
        yield running


@pytest.fixture
def tab(context, server):
    return Tab(context, server[0])


def write(folder, name, rows):
    (folder / name).write_text("\n".join(",".join(row) for row in rows) + "\n")
    return folder / name


def read_report(tab, folder):
    page = tab.page.context.new_page()
    page.goto(tab.go("Export").download("Report (HTML)", folder).as_uri())
    assert page.locator(".js-plotly-plot .main-svg:first-child").count() >= 4
    expect(page.get_by_role("heading", name="The lattice")).to_be_visible()
    return page


def assert_python_lines_reproduce(tab, folder, download="Rules (CSV)", name="rules"):
    shown = tab.go("Export").download(download, folder).read_bytes()
    lines = tab.main.locator("code").inner_text()
    save = f"\nfrom miner.export.tables import *\nopen('again.csv', 'wb').write(as_bytes(write_csv, {name}))"
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{lines}{save}"],
        cwd=folder,
        check=True,
    )
    assert shown.count(b"\n") > 1
    assert (folder / "again.csv").read_bytes() == shown


def test_the_analyst_with_groceries(tab, tmp_path):
    tab.open().shows("46 rules from 21 skypatterns")
    assert len(pd.read_csv(tab.download("CSV", tmp_path))) == 46

    tab.press("Filter and sort").choose("With any of these items", "white bread").press("In “then”")
    tab.page.keyboard.press("Escape")
    tab.shows("The filter leaves 4 of 46 rules").shows(
        "Of the 256 baskets with ham, 50 also have white bread: 4.6 times the usual rate."
    )
    assert len(pd.read_csv(tab.download("50 baskets (CSV)", tmp_path))) == 50

    tab.press("Open the lattice of these items").shows("Only the items of your rule: ham + white bread")
    tab.shows("The chosen class has 256 baskets")
    expect(tab.plot("lattice-plot")).to_contain_text("★ 50")

    tab.go("Patterns").choose("Name the items of a pattern that you expected", "soda").shows(
        "It is too short"
    )
    tab.choose("Name the items of a pattern that you expected", "yogurt").shows("It is beaten")
    expect(
        read_report(tab, tmp_path).get_by_role("row").filter(has_text="white bread").first
    ).to_contain_text("ham")


def test_plots_and_table_share_their_selection(tab):
    tab.open()
    tab.click_on(tab.plot("lift-plot").locator(".trace").nth(1).locator(".point").last)
    tab.shows("the 2 rules that you picked").shows(
        "Of the 1,903 baskets with other vegetables, 736 also have whole milk"
    )
    table = tab.page.locator("[class*=st-key-rule-table] canvas").first
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    tab.page.mouse.click(box["x"] + 16, box["y"] + 82, delay=50)
    tab.shows("Of the 2,513 baskets with whole milk, 736 also have other vegetables")
    tab.press("List all again").press("Group rules").press("Network")
    expect(tab.plot("network")).to_contain_text("mayonnaise")


def test_the_biologist_with_yeast(tab, tmp_path):
    tab.open().choose("Data", "Yeast").shows("genes with carbohydrate metabolic process")
    expect(tab.main.get_by_role("link", name="carbohydrate metabolic process")).to_have_attribute(
        "href", re.compile("GO:0005975$")
    )
    expect(tab.press("Expression").plot("heat-map")).to_contain_text("HSP104")
    expect(tab.go("Genes").plot("cutoffs")).to_contain_text("heat 80 min")
    rows = read_report(tab, tmp_path).get_by_role("row")
    expect(rows.filter(has_text=re.compile(r"^\s*ribosome\s+heat 20 min_under")).first).to_contain_text(
        "96.6%"
    )
    expect(
        rows.filter(has_text=re.compile(r"^\s*carbohydrate metabolic process\s+heat 10 min_over")).first
    ).to_be_attached()
    assert_python_lines_reproduce(tab, tmp_path)

    tab.page.reload()
    tab.settle().go("Rules").shows("genes with carbohydrate metabolic process")
    tab.ask("What sets this class apart?").choose("Class", "A pasted list").shows("Paste the names")
    tab.type("Their names", "HSP104 tps2, TSL1\nNTH1 PGM2 NOSUCHGENE").shows("in the list = yes").shows(
        "'NOSUCHGENE'"
    )
    assert_python_lines_reproduce(tab, tmp_path, "Class rules (CSV)", "class_rules")


def test_what_makes_a_mushroom_poisonous(tab, tmp_path):
    tab.open().choose("Data", "Mushroom: edible").press("Show more").press("Show more")
    tab.press("Filter and sort").choose("With any of these items", "Odor=foul").page.keyboard.press("Escape")
    tab.shows("Of the 2,160 rows with Odor=foul, 2,160 also have Class = poisonous")
    tab.ask("Leave out items that all rows have")
    expect(read_report(tab, tmp_path).get_by_text("Odor=foul").first).to_be_visible()
    expect(tab.main.locator("code")).to_contain_text("without(['VeilType=partial'])")


def test_typed_names_and_open_options_are_respected(tab):
    tab.open().press("Expert options")
    tab.sidebar.get_by_role("combobox", name="Exclude").press_sequentially("ham", delay=50)
    tab.page.wait_for_timeout(500)
    tab.page.keyboard.press("Enter")
    tab.page.keyboard.press("Escape")
    expect(tab.settle().sidebar.get_by_label("Depth", exact=True)).to_be_visible()
    expect(tab.go("Export").main.locator("code")).to_contain_text("without(['ham'])")

    tab.choose("Data", "Titanic").go("Rules").press("Expert options").choose("Allowed in “if”", "sex=female")
    tab.shows("1 rule from").shows("rows with sex=female").press("Open the lattice of these items").shows(
        "Only the items"
    )
    expect(tab.choose("Exclude", "sex=female").main).not_to_contain_text("Only the items")


def test_ms_runs_on_data_without_values_or_class(tab, tmp_path):
    tab.open("patterns").ask("Which are worth most?").shows("Mid-range random value 1").choose(
        "Class", "The baskets with an item"
    )
    expect(tab.press("All measures").plot("parallel")).to_contain_text("Growth rate")
    tab.choose("Exclude", "All of: drinks").choose("At least one of", "*cheese*")
    assert_python_lines_reproduce(tab, tmp_path)


def test_the_papers_eisen_results(tab, shared):
    folder = shared / "data" / "benchmarks"
    tab.open("data").upload("data", folder / "eisen.dat", folder / "eisen.names").shows(
        "2,464 genes and 9,839 items"
    )
    tab.go("Rules").ask("What goes together strongly?").shows("63 rules from 13 skypatterns")
    for key in ("confidence-plot", "lift-plot"):
        expect(tab.plot(key).locator(".point").first).to_be_visible()
    tab.choose("Exclude", "PMID:*").press("Forbid").shows("23 rules from 8 skypatterns")
    tab.go("Patterns").shows("8 skypatterns").go("Data").go("Rules").shows("23 rules")


def test_from_an_order_spreadsheet_to_rules(tab, shared, tmp_path):
    book = tmp_path / "online_retail_small.xlsx"
    book.write_bytes((shared / "data" / "files" / book.name).read_bytes())
    tab.open("data").upload("data", book).shows("61 baskets and 835 items")
    tab.ask("What goes together strongly?").press("Preview the file, and correct how it is read")
    tab.choose("Item", "StockCode").press("Read it again")
    expect(tab.sidebar.get_by_role("radio", name="strongly")).to_be_checked()
    tab.shows(re.compile("Read as .*StockCode")).press("See the rules").shows(
        re.compile(r"\d+ rules from \d+ skypatterns")
    )
    tab.ask("Which are worth most?").ask("Also what a pattern brings in")
    assert_python_lines_reproduce(tab, tmp_path)


def test_from_gene_files_to_named_rules(tab, shared):
    folder = shared / "data" / "genes"
    tab.open("genes").upload("expression", folder / "eisen-expression.txt").upload(
        "annotation", folder / "sgd.gaf.gz"
    )
    tab.upload("ontology", folder / "go-basic.obo.gz").press("Read the gene files").shows("2,466 genes")
    tab.press("See the rules").shows(re.compile(r"genes with .*ribosom.* also have .*_under"))


def test_an_ambiguous_file_is_a_question_and_a_bad_one_loses_nothing(tab, tmp_path):
    sales = [
        ("member", "date", "item"),
        ("1", "Mon", "tea"),
        ("1", "Mon", "jam"),
        ("1", "Tue", "tea"),
        ("2", "Mon", "oat"),
    ]
    tab.open("data").upload("data", write(tmp_path, "sales.csv", sales)).shows("9,835 baskets")
    tab.press("Read it this way").shows("sales.csv. 3 baskets and 3 items")
    (tmp_path / "empty.csv").write_bytes(b"")
    tab.upload("data", tmp_path / "empty.csv").shows("is empty").shows("sales.csv. 3 baskets")
    tab.go("Rules").shows("2 rules from 1 skypattern")


def test_the_lattice_and_the_comparison(tab, tmp_path):
    tab.open("lattice?sample=prince").shows("Showing all 9 classes")
    tab.click_on(tab.plot("lattice-plot").locator(".bartext").filter(has_text="A | F"))
    tab.shows("(its closed itemset): A + C + D + E + F").shows("Exact rules (3)")
    expect(tab.main.locator("table").first.locator("tbody tr").first).to_contain_text("C + D + E + F")
    tab.type("Least confidence, %", 70).shows("Exact rules (3)").choose(
        "Show", "Around the chosen class"
    ).shows("of the 4 at or next to the chosen one")
    assert len(pd.read_csv(tab.press("Negative border").download("This table (CSV)", tmp_path))) == 4
    assert tab.download("The lattice (GraphML)", tmp_path).read_text().count("<edge ") == 12

    tab.choose("Data", "Mushroom: edible").go("Comparison").shows("24 rules instead of")
    expect(tab.plot("comparison-lift")).to_contain_text("best by thresholds")
    tab.choose("Data", "Groceries").press("My question").shows("46 rules instead of 3,")
    rng = random.Random(0)
    dense = write(
        tmp_path, "dense.csv", ([f"p{i}" for i in range(40) if rng.random() < 0.6] for _ in range(300))
    )
    tab.go("Data").upload("data", dense).go("Comparison").type("Least support, in baskets", 1).shows(
        "out of reach"
    )
    tab.main.get_by_role("button", name="Use a support of").click()
    tab.shows(re.compile(r"^\d+ rules instead of [\d,]+$"))


def test_stop_two_tabs_and_cancelling(context, server, tmp_path):
    def is_working():
        return psutil.Process(server[1]).cpu_percent(1) > 50

    def comes_to_rest():
        deadline = time.monotonic() + 30
        return any(not is_working() for _ in iter(lambda: time.monotonic() < deadline, False))

    rng = random.Random(0)
    endless = write(
        tmp_path, "endless.csv", ([f"p{i}" for i in range(200) if rng.random() < 0.9] for _ in range(2000))
    )
    first = Tab(context, server[0]).open("data").upload("data", endless)
    first.press("See the rules", wait=False).shows("Searching…")
    second = Tab(context, server[0]).open().shows("46 rules from 21 skypatterns")
    first.shows("Searching…").press("Stop and show the best so far").shows("Incomplete.").shows(
        re.compile(r"\d rules from")
    )
    assert first.download("CSV", tmp_path).name == "rules-incomplete.csv"
    second.press("Show more").shows("Show fewer")

    first.press("Run again", wait=False).shows("Searching…")
    assert is_working()
    first.choose("Data", "Titanic")
    assert comes_to_rest()
    first.sidebar.get_by_role("combobox").first.click()
    first.page.get_by_role("option").filter(has_text="endless.csv").click()
    first.shows("Searching…").page.close()
    assert comes_to_rest()


@pytest.fixture
def fresh_server(chromium, tmp_path):
    with serve(STREAMLIT, ROOT, tmp_path / "log") as running:
        yield running


def test_memory_stays_bounded_over_many_runs(context, fresh_server, shared):
    """On its own server: after other tests' large results, the allocator settles at a higher level."""
    tab = Tab(context, fresh_server[0])
    tab.open("data").upload("data", shared / "data" / "benchmarks" / "chess.dat").go("Rules").press(
        "Expert options"
    )
    megabytes = []
    for run in range(18):  # each result takes about 25 MB
        tab.type("Depth", 19 + run % 2)
        megabytes.append(psutil.Process(fresh_server[1]).memory_info().rss / 2**20)
    tab.shows("186,523 rules")
    assert min(megabytes[-3:]) < max(megabytes[:5]) + 150


def test_every_page_copes_with_no_results_and_with_contradictions(tab, tmp_path):
    tab.open("data").upload("data", write(tmp_path, "lonely.csv", "abc"))
    tab.go("Rules").shows("Loosen them in the sidebar")
    for title in PAGES:
        tab.go(title)
    assert b"0 rules" in tab.go("Export").download("Report (HTML)", tmp_path).read_bytes()
    tab.choose("Must include", "a").choose("Exclude", "a").shows("cannot be both included and left out")
    tab.choose("At least one of", "nothing*").shows("There is no item that fits 'nothing*'")
    for title in PAGES:
        tab.go(title)


def test_markup_in_names_stays_text(tab, tmp_path):
    rows = [MARKUP[:2]] * 12 + [MARKUP[1:]] * 11 + [[MARKUP[0], "plain"]] * 3
    tab.open("data").upload("data", write(tmp_path, "<i>names.csv", rows)).shows(
        "<i>names.csv. 26 baskets and 6 items"
    )
    expect(tab.plot("frequencies")).to_contain_text("<b>x</b>")
    tab.go("Rules").shows(MARKUP[3]).shows(MARKUP[4])
    expect(tab.press("Network").plot("network")).to_contain_text("</script><img")
    for title in PAGES:
        assert not tab.go(title).main.locator("img, .katex").count()
    report = read_report(tab, tmp_path)
    expect(report.get_by_role("cell", name="<b>x</b>", exact=True).first).to_be_attached()
    assert "run" not in (report.title(), tab.page.title())
    book = openpyxl.load_workbook(tab.download("Everything (Excel)", tmp_path))
    assert "{=1+1}" in [cell.value for cell in book["rules"]["A"] if cell.data_type == "s"]


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("rules", "46 rules"),
        ("patterns", "21 skypatterns"),
        ("lattice", "Showing all 40 classes"),
        ("comparison", "2 rules either way"),
        ("data", "9,835 baskets"),
        ("genes", "not about genes"),
        ("export", "46 rules"),
        ("method", "shaded corner"),
    ],
)
def test_each_page_works_as_the_first_of_a_fresh_server(context, fresh_server, path, heading):
    url, pid = fresh_server
    Tab(context, url).open(path).shows(heading)
    listening = [each.laddr.ip for each in psutil.Process(pid).net_connections() if each.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
