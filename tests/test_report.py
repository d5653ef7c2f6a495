"""The report, what it says made it, and the comparison with thresholds, without a browser."""

import hashlib
import random
from io import BytesIO

import pytest
from bs4 import BeautifulSoup

import miner
from miner.analysis import summary
from miner.analysis.versus import Versus, as_in_the_paper
from miner.engine.version import VERSION
from miner.export import report as reporting
from miner.export.provenance import methods, provenance


@pytest.fixture(autouse=True)
def without_plotlys_script(monkeypatch):
    monkeypatch.setattr(reporting, "get_plotlyjs", str)


def read_report(analysis):
    answer = analysis.run()
    return answer, BeautifulSoup(reporting.report(analysis, answer), "html.parser")


def upload(text, name="baskets.csv"):
    file = BytesIO(text.encode())
    file.name = name
    return file


@pytest.mark.parametrize(
    "settings",
    [
        {"sample": "groceries"},
        {"sample": "groceries", "question": "partners", "focus": "ham"},
        {"sample": "groceries", "question": "partners", "avoid": True},
        {"sample": "titanic"},
        {"sample": "titanic", "question": "ms", "class_rules": True},
        {"sample": "yeast", "max_antecedent": 1},
    ],
    ids=str,
)
def test_the_report_leads_with_the_findings_and_their_lattice(settings):
    answer, page = read_report(miner.Analysis(**settings))
    assert page.h1.text == summary.headline(answer)
    lines = [[cell.text for cell in line.find_all("td")] for line in page.table.tbody.find_all("tr")]
    assert [line[0] for line in lines] == answer.findings.in_words(50)["if"].tolist()
    diagram = page.find("h2", string="The lattice of the leading findings").find_next("script").text
    assert f"★ {answer.findings.table['count'].iloc[0]:,}" in diagram.replace("\\u2605", "★")


def test_a_report_on_noise_says_first_that_nothing_beats_chance():
    rng = random.Random(0)
    rows = "".join(
        ",".join(rng.sample(["ab", "cd", "ef", "gh", "ij", "kl"], rng.randint(1, 3))) + "\n"
        for _ in range(80)
    )
    answer, page = read_report(miner.Analysis(file=upload(rows), layout="baskets"))
    assert page.h1.text == "Nothing here beats chance"
    assert page.find("h2", string=f"All {len(answer.rules)} rules, of which 0 beat chance")
    assert "★" not in str(page).replace("\\u2605", "★")


def test_the_report_says_what_made_it_and_keeps_names_as_text():
    rows = "</script><img src=x>,tea\n" * 30 + "oat,jam\n" * 30 + "oat\n"
    analysis = miner.Analysis(
        file=upload(rows, "<i>.csv"), layout="baskets", without=["jam"], lattice_support=3
    )
    answer, page = read_report(analysis)
    assert not page.find_all(["img", "i"])
    table = page.find("h2", string="What made this report").find_next("table")
    facts = [tuple(cell.text for cell in line.find_all("td")) for line in table.find_all("tr")]
    assert {
        ("Made by", f"Skyminer {VERSION}"),
        ("File", f"<i>.csv (SHA-256 {hashlib.sha256(rows.encode()).hexdigest()})"),
        ("Setting: Exclude", "jam"),
        ("Note", answer.data.notes[0]),
    } <= set(facts)
    assert "Setting: Least support" not in dict(facts)  # the Lattice page's, which shaped nothing here
    assert "61 baskets with 3 items" in dict(facts)["For a methods section"]


@pytest.mark.parametrize("days", [1, 10])
def test_the_report_warns_when_its_leading_finding_rests_on_one_day(days):
    lines = [f"{n},2024-03-{1 + n % days:02},{item}" for n in range(20) for item in ("hat", "scarf")]
    lines += [
        f"{n},2024-03-{1 + n % 20:02},{item}" for n in range(20, 100) for item in ("tea", f"bun {n % 9}")
    ]
    file = upload("\n".join(["Order,Date,Item", *lines]))
    _, page = read_report(miner.Analysis(file=file, layout="long", question="partners"))
    warning = "Not steady. All 20 baskets behind it come from one day, 2024-03-01."
    assert [found.text for found in page.find_all(class_="warning")] == [warning] * (days == 1)


def test_a_stopped_search_is_marked_in_the_report_and_the_methods():
    answer, page = read_report(miner.Analysis(sample="mushroom", question="ms", depth=20, time_limit=0))
    assert page.find(class_="warning").text.startswith("Incomplete")
    assert "stopped early" in methods(answer)


@pytest.mark.parametrize(("table", "method"), [("classes", "Prince"), ("patterns", "ClosedSky")])
def test_a_table_without_rules_says_what_made_it(table, method):
    analysis = miner.Analysis(sample="prince", table=table)
    words = provenance(analysis, analysis.run())["Value"].iloc[-1]
    assert method in words and "Fisher" not in words


def headline(versus, **settings):
    return versus.headline(miner.threshold_rules(versus.data, *versus.thresholds(miner.Analysis(**settings))))


def test_thresholds_start_where_they_find_every_finding():
    answer = miner.Analysis(sample="titanic").run()
    versus, findings = Versus.of(answer), answer.findings.to_frame()
    assert (versus.support, float(versus.confidence)) == (findings["count"].min(), findings.confidence.min())
    rivals = miner.threshold_rules(versus.data, versus.support, versus.confidence).to_frame()
    to_the_class = rivals[rivals.consequents.map(lambda items: "survived = yes" in items)]
    assert set(findings.antecedents) <= set(to_the_class.antecedents)
    assert headline(versus) == f"{len(findings)} findings instead of {len(rivals)} rules"
    assert f"miss {(findings['count'] < 200).sum()} of the" in headline(versus, threshold_support=200)


def test_the_headline_claims_no_win_that_was_not_seen():
    versus = Versus.of(miner.Analysis(sample="groceries").run())
    stopped = miner.threshold_rules(versus.data, versus.support, 0.9, time_limit=0)
    assert (len(stopped), versus.headline(stopped)) == (0, "Versus thresholds")
    paper = as_in_the_paper(miner.Analysis(sample="groceries", include=["ham"]))
    assert (
        headline(Versus.of(miner.Analysis(**paper.given()).run()))
        == "Thresholds do as well here, with 2 rules"
    )
