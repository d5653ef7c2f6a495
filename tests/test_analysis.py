"""One analysis gives one answer: from Python, the command, its own Python lines, and a saved file."""

import pickle
import random
import shlex
from io import BytesIO

import pandas as pd
import pytest
from scipy.stats import fisher_exact

import miner
from benchmarks.server import ROOT
from miner import Analysis, MinerError
from miner.analysis import summary
from miner.analysis.preparing import read
from miner.analysis.sources import with_source
from miner.cli import main
from miner.export.tables import as_bytes, write_csv

GENES = {"expression": "yeast_heat_shock.tsv", "annotations": "yeast.gaf.gz", "ontology": "yeast_go.obo.gz"}
GENE_FLAGS = "--expression yeast_heat_shock.tsv --annotations yeast.gaf.gz --ontology yeast_go.obo.gz"
CHAPERONES = ["HSP104", "SSA1", "HSP82", "HSP26", "HSP42", "HSP78", "SSA4", "SSE2"]
# The same analysis as a command line, and as keywords.
CASES = {
    "findings groceries.csv": {"file": "groceries.csv"},
    "findings groceries.csv --all-rules --find '*milk' --find-side then --least-lift 1.6 --order count": {
        "file": "groceries.csv",
        "all_rules": True,
        "find": "*milk",
        "find_side": "then",
        "least_lift": 1.6,
        "order": "count",
    },
    "findings --sample groceries --question mr_lift "
    "--without group:drinks --include-any *cheese ham --depth 2": {
        "sample": "groceries",
        "question": "mr_lift",
        "without": ["group:drinks"],
        "include_any": [["*cheese", "ham"]],
        "depth": 2,
    },
    "findings groceries.csv --item-table groceries_categories.csv --level category --across department": {
        "file": "groceries.csv",
        "item_table": "groceries_categories.csv",
        "level": "category",
        "across": "department",
    },
    "findings groceries.csv --question partners --focus yogurt --forbid curd": {
        "file": "groceries.csv",
        "question": "partners",
        "focus": "yogurt",
        "forbid": ["curd"],
    },
    "findings --sample journey --question worth": {"sample": "journey", "question": "worth"},
    "findings titanic.csv --class-column survived --where status!=crew": {
        "file": "titanic.csv",
        "class_column": "survived",
        "where": [miner.Segment("status", values=["crew"], negated=True)],
    },
    "findings titanic.csv --class-segment status=first,second": {
        "file": "titanic.csv",
        "class_segment": "status=first,second",
    },
    "findings titanic.csv --question ms --class-item sex=female "
    "--without sex=* --random-values 3 --all-rules": {
        "file": "titanic.csv",
        "question": "ms",
        "class_item": "sex=female",
        "without": "sex=*",
        "random_values": 3,
        "all_rules": True,
    },
    f"findings {GENE_FLAGS} --discretise fold --min-term-size 5 --max-term-size 200 --max-antecedent 1": {
        **GENES,
        "discretise": "fold",
        "min_term_size": 5,
        "max_term_size": 200,
        "max_antecedent": 1,
    },
    f"findings --sample yeast --class-rows {' '.join(CHAPERONES)}": {
        "sample": "yeast",
        "class_rows": CHAPERONES,
    },
    "findings --sample yeast --question surprising": {"sample": "yeast", "question": "surprising"},
    "rules mushroom.csv.gz --class-column Class --target edible --measures support growth_rate "
    "--class-rules --steps growth_rate=2 --min-support 5%": {
        "file": "mushroom.csv.gz",
        "class_column": "Class",
        "question": "own",
        "target": "edible",
        "measures": ["support", "growth_rate"],
        "class_rules": True,
        "steps": {"growth_rate": 2},
        "min_support": "5%",
        "table": "rules",
    },
    "patterns groceries.csv --measures Surprise --include ham": {
        "file": "groceries.csv",
        "question": "own",
        "measures": miner.SURPRISE,
        "include": "ham",
        "table": "patterns",
    },
    "significant groceries.csv --consequent 'whole milk' --alpha 0.01": {
        "file": "groceries.csv",
        "question": "significant",
        "consequent": "whole milk",
        "alpha": 0.01,
        "max_antecedent": 2,
        "table": "rules",
    },
    "partners mushroom.csv.gz --avoid --top 2": {
        "file": "mushroom.csv.gz",
        "question": "partners",
        "avoid": True,
        "top": 2,
        "table": "rules",
    },
    "lattice prince.csv --min-support 2 --table exact_rules": {
        "file": "prince.csv",
        "lattice_support": 2,
        "table": "exact_rules",
    },
    "compare titanic.csv --segment sex=female": {
        "file": "titanic.csv",
        "segment": "sex=female",
        "table": "differing_items",
    },
}


@pytest.fixture(autouse=True)
def among_the_samples(monkeypatch):
    monkeypatch.chdir(ROOT / "sample_data")


def as_csv(result):
    write_csv(result, file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("line", CASES, ids=range(len(CASES)))
def test_every_way_to_run_it_agrees(line, tmp_path, capsysbinary, monkeypatch):
    analysis = Analysis(**CASES[line])
    answer = analysis.run()
    assert len(answer) > 0

    assert main([*shlex.split(line), "--save", str(tmp_path / "command.skyminer")]) == 0
    assert capsysbinary.readouterr().out == as_csv(answer.table)

    exec(answer.code, names := {})
    capsysbinary.readouterr()
    mined = {"rules": answer.ranking and answer.rules, "sky": answer.sky, "lattice": answer.lattice}
    mined["difference"] = answer.difference
    for name, result in mined.items():
        if result is not None:
            ours, theirs = (each.items if name == "difference" else each for each in (result, names[name]))
            pd.testing.assert_frame_equal(ours.to_frame(), theirs.to_frame())

    analysis.save(tmp_path / "python.skyminer")
    monkeypatch.chdir(tmp_path)  # away from the source files
    assert (
        Analysis.load("python.skyminer")
        == analysis
        == pickle.loads(pickle.dumps(Analysis.load("python.skyminer")))
    )
    for saved in ("python.skyminer", "command.skyminer"):
        assert main(["run", saved]) == 0
        assert capsysbinary.readouterr().out == as_csv(answer.table)


def test_the_default_answer_on_groceries():
    answer = Analysis(sample="groceries").run()
    assert (len(answer.rules), answer.ranking.table.beats_chance.sum(), len(answer.findings)) == (46, 30, 15)
    assert summary.headline(answer) == "15 findings that beat chance"
    download = pd.read_csv(BytesIO(as_bytes(write_csv, answer.listed)))
    assert download.beats_chance.all() and download.p_adjusted.is_monotonic_increasing


def test_the_default_answer_on_real_files(shared):
    files = shared / "data" / "files"
    orders = Analysis(file=files / "online_retail.csv.gz").run()
    assert (len(orders.rules), orders.ranking.table.beats_chance.sum(), len(orders.findings)) == (111, 65, 32)

    noise = Analysis(
        file=files / "Groceries_dataset.csv", basket=["Member_number", "Date"], item="itemDescription"
    ).run()
    assert (summary.headline(noise), len(noise.findings)) == ("Nothing here beats chance", 0)
    assert "larger baskets" in summary.lead(noise)[1]

    churn = Analysis(file=files / "telco_churn.csv.gz", class_column="Churn").run().to_frame()
    assert churn.antecedents[0] == {"Contract=Month-to-month"}
    (fibre,) = churn[(churn["count"] == 382) & (churn.antecedent_count == 498)].itertuples()
    assert fibre.best and {"InternetService=Fiber optic", "OnlineSecurity=No"} < fibre.antecedents


def test_a_group_is_set_aside_by_a_question_that_has_no_use_for_it():
    with_group = Analysis(sample="groceries", class_item="whole milk")
    assert with_group.run().question == "group"
    assert (
        with_group.replace(question="mr")
        .run()
        .to_frame()
        .equals(Analysis(sample="groceries", question="mr").run().to_frame())
    )


def test_filtering_by_the_item_that_makes_the_group_keeps_its_rules():
    analysis = Analysis(sample="groceries", class_item="whole milk", all_rules=True)
    assert len(analysis.replace(find="whole milk").run()) == len(analysis.run()) > 0


def test_a_random_half_of_the_customers_has_nothing_that_sets_it_apart():
    households = miner.sample("journey").row_table["household"].unique().tolist()
    by_rows = by_customers = 0
    for seed in range(10):
        half = miner.Segment("household", values=random.Random(seed).sample(households, len(households) // 2))
        answer = Analysis(sample="journey", class_segment=half, max_antecedent=2).run()
        by_rows, by_customers = by_rows + bool(answer.rules), by_customers + bool(answer.findings)
    assert by_rows >= 8 and by_customers <= 1

    answer = Analysis(sample="journey", class_segment="home=with children", max_antecedent=2).run()
    assert answer.findings and "the habits of a few" in summary.lead(answer)[-1]
    data, rule = (
        answer.data,
        next(answer.ranking.where(answer.ranking.table.length == 2).to_frame().itertuples()),
    )
    rows = pd.DataFrame(
        {"group": data.classes, "has": data.holds(rule.antecedents), "who": data.row_table["household"].array}
    )
    customers = rows.dropna().groupby(["group", "who"], observed=True)["has"].any().reset_index()
    p = fisher_exact(pd.crosstab(customers["group"], customers["has"]), alternative="greater").pvalue
    assert rule.p_by_customer == pytest.approx(min(1, p * rule.p_adjusted / rule.p_value))


def test_an_item_in_focus_that_may_only_follow_gets_what_leads_to_it():
    analysis = Analysis(sample="yeast", question="partners", focus="heat 20 min_over")
    assert analysis.run().combinations and not analysis.run().caveats
    assert "not tested" in analysis.replace(forbid="heat 20 min_over").run().caveats[0]


def test_a_lookup_table_that_was_left_out_is_asked_for_and_not_dropped():
    analysis = Analysis(file="groceries.csv", item_table="groceries_categories.csv", level="category")
    again = Analysis.load(BytesIO(analysis.to_bytes(with_data=False))).with_data("groceries.csv")
    with pytest.raises(MinerError, match=r"needs groceries_categories\.csv"):
        again.run()
    assert again.replace(item_table="groceries_categories.csv") == analysis


def test_a_rule_exactly_at_the_filters_confidence_is_kept(tmp_path):
    (tmp_path / "a.csv").write_text("tea,jam\n" * 7 + "tea\n" * 93 + "oat\n")
    assert len(Analysis(file=tmp_path / "a.csv", all_rules=True, least_percent=7).run()) == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"dept": 2}, "Did you mean 'depth'"),
        ({"depth": 0}, "1 or more"),
        ({"depth": "2"}, "whole number"),
        ({"time_limit": float("nan")}, "a number"),
        ({"question": "why"}, "no question 'why'"),
        ({"file": 3}, "a path or an open file"),
        ({"include": "hamm"}, "Did you mean 'ham'"),
        ({"include": "ham", "without": "h*"}, "both included and left out"),
        ({"question": "group"}, "which baskets are the group"),
        ({"class_item": "ham", "class_rows": ["1"]}, "exactly one"),
        ({"layout": "long"}, "does not apply to a sample"),
    ],
)
def test_mistakes_are_sentences(settings, message):
    with pytest.raises(MinerError, match=message):
        Analysis(sample="groceries", **settings).run()


def orders(folder, name, products, header="Order,Code,Product,Store"):
    lines = [
        f"{order},c{item},{item},{'north' if order % 2 else name}"
        for order in range(40)
        for item in products[order % 2 :]
    ]
    (folder / name).write_text("\n".join([header, *lines]))
    return folder / name


def opened(before, **source):
    return with_source(before, read(before).data, source)


def test_next_weeks_export_takes_the_settings_and_names_those_that_no_longer_apply(tmp_path):
    first, second = (
        orders(tmp_path, "one.csv", ["tea", "jam", "oat", "egg"]),
        orders(tmp_path, "two.csv", ["tea", "jam", "oat"]),
    )
    before = Analysis(file=first, item="Code", without=["cegg", "coat"], where=["Store=one.csv"], depth=3)
    after = opened(before, file=second)
    assert after.settings == Analysis(file=second, item="Code", without=["coat"], depth=3)
    assert after.dropped == ["Exclude: cegg", "Only the rows: Store is one.csv"]
    notes = []
    assert before.with_data(second, notes.append) == after.settings
    assert "Exclude: cegg" in notes[0]


def test_the_same_file_again_changes_nothing_and_other_data_starts_afresh(tmp_path):
    file = orders(tmp_path, "one.csv", ["tea", "jam", "oat"])
    before = Analysis(file=file, item="Code", class_segment="Store=north", min_support=3)
    assert opened(before, file=file).settings == before
    assert opened(before, file="groceries.csv").settings == Analysis(file="groceries.csv")


def test_adding_an_annotation_file_keeps_the_settings(tmp_path):
    (tmp_path / "own.gmt").write_text("\t".join(["chaperones", "", *CHAPERONES]))
    before = Analysis(**GENES, question="mr", shape="expression_to_annotations", without=["GO:0005737"])
    more = [*before["annotations"], tmp_path / "own.gmt"]
    after = opened(before, **before.source | {"annotations": more})
    assert after.has_same_files and after.settings == before.replace(annotations=more)


def test_choosing_a_class_column_asks_about_it():
    before = Analysis(file="titanic.csv", question="mr")
    assert opened(before, file="titanic.csv", class_column="survived").settings.run().question == "group"
