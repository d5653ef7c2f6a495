"""Rules counted on other rows, and differences between segments, against pandas and scipy."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, fisher_exact

import miner
from miner.export.tables import as_bytes, write_csv
from miner.model.fisher import log_two_sided
from miner.model.gene_facts import GeneFacts


def random_table(rng, items):
    """A column of flags per item. The second item follows the first, to a random degree."""
    table = pd.DataFrame(rng.random((rng.integers(40, 120), len(items))) < 0.4, columns=list(items))
    return table.assign(**{items[1]: table[items[0]] ^ (rng.random(len(table)) < rng.choice([0, 0.1, 0.9]))})


def as_data(table, classes=None):
    return miner.Dataset.from_transactions([table.columns[row] for row in table.to_numpy()], classes)


def holding(table, items):
    return table.reindex(columns=sorted(items), fill_value=False).all(axis=1)


def two_sided(first, second):
    return fisher_exact([[flags.sum(), (~flags).sum()] for flags in (first, second)]).pvalue


@pytest.mark.parametrize("rows", [1, 2, 6, 20, 300, 40_000])
def test_two_sided_p_values_match_scipy(rows):
    rng = np.random.default_rng(rows)
    left, right = rng.integers(0, rows + 1, (2, 80))
    right[:20] = rows // 2  # where the two tails are mirror images
    near_mean = left * right // rows + rng.integers(-3, 4, 80) * rng.choice([1, 1 + rows // 400], 80)
    both = np.clip(near_mean, np.maximum(0, left + right - rows), np.minimum(left, right))
    tables = np.array([both, left - both, right - both, rows - left - right + both]).T.reshape(-1, 2, 2)
    expected = [fisher_exact(table).pvalue for table in tables]
    np.testing.assert_allclose(np.exp(log_two_sided(both, left, right, rows)), expected, rtol=1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_rules_on_other_rows_match_pandas(seed):
    rng = np.random.default_rng(seed)
    first, second = random_table(rng, "bcdef"), random_table(rng, "bdaeg")
    rules = next(miner.threshold_rules(as_data(first), 4, 0.3).batches())
    before, after = rules.to_frame(), rules.on(as_data(second)).to_frame()
    sides = ["antecedents", "consequents"]
    pd.testing.assert_frame_equal(before[sides], after[sides])
    pd.testing.assert_frame_equal(rules.on(rules.data).to_frame(), before)
    left, right = (after[side].apply(lambda items: holding(second, items)) for side in sides)
    confidence = (left & right).sum(axis=1) / left.sum(axis=1)
    assert after["count"].tolist() == (left & right).sum(axis=1).tolist()
    assert confidence.isna().any()
    np.testing.assert_allclose(after.confidence, confidence)
    np.testing.assert_allclose(after.lift, confidence / right.mean(axis=1))


def test_class_rules_on_other_rows_leave_out_rows_with_no_class():
    train = miner.Dataset.from_transactions(["a"] * 9 + ["b"] * 9, ["yes"] * 9 + ["no"] * 9)
    rules = miner.significant_rules(train, "yes")
    test = miner.Dataset.from_transactions(["a", "ac", "a", "c"], ["yes", "no", None, "no"])
    assert rules.on(test).statistics().loc[0, ["count", "confidence", "lift"]].tolist() == [1, 0.5, 1.5]
    assert rules.on(miner.Dataset.from_transactions(["a"], ["no"])).counts.tolist() == [0]
    with pytest.raises(miner.MinerError, match="no classes"):
        rules.on(miner.Dataset.from_transactions(["a"]))


def test_rules_keep_their_sides_and_labels_where_the_ontology_is_missing():
    data = miner.Dataset.from_transactions([["child", "parent", "up"]] * 12 + [["parent"], ["x"]] * 12)
    data = replace(data, genes=GeneFacts(ancestors={"child": frozenset(["parent"])}))
    data = data.with_item_columns({"name": {"parent": "The parent"}}, label="name")
    rules = miner.significant_rules(data, antecedent=["child"])
    moved = rules.on(miner.Dataset.from_transactions([["child", "up"], ["child"]]))
    assert moved.to_frame()[["consequents", "confidence"]].to_numpy().tolist() == [[{"up"}, 0.5]]
    assert moved.data.label("parent") == "The parent"


@pytest.mark.parametrize("seed", range(8))
def test_compare_matches_pandas_and_scipy(seed):
    rng = np.random.default_rng(seed)
    tables = random_table(rng, "bcdef"), random_table(rng, "bcag" if seed % 2 else "bdag")
    difference, names = miner.compare(*map(as_data, tables)), {*tables[0], *tables[1]}
    items, rules = difference.items.to_frame(), difference.rules.to_frame()
    assert sorted(items["item"]) == sorted(names)
    for line in items.itertuples():
        a, b = (holding(table, [line.item]) for table in tables)
        assert (line.count_a, line.count_b, line.share_a, line.share_b) == (
            a.sum(),
            b.sum(),
            a.mean(),
            b.mean(),
        )
        assert line.p_adjusted == pytest.approx(min(1, two_sided(a, b) * len(names)))
    significant = pd.concat(miner.significant_rules(as_data(t), max_antecedent=1).to_frame() for t in tables)
    expected = set(zip(significant.antecedents, significant.consequents, strict=True))
    assert (set(zip(rules.antecedents, rules.consequents, strict=True)), len(rules)) == (
        expected,
        len(expected),
    )
    for line in rules.itertuples():
        a, b = (holding(table, line.consequents)[holding(table, line.antecedents)] for table in tables)
        assert (line.count_a, line.count_b) == (a.sum(), b.sum())
        np.testing.assert_allclose([line.confidence_a, line.confidence_b], [a.mean(), b.mean()])
        assert line.p_adjusted == pytest.approx(min(1, two_sided(a, b) * (2 * len(names)) ** 2))
    for frame in (items, rules):
        assert frame.p_adjusted.is_monotonic_increasing
        assert frame.differs.tolist() == (frame.p_adjusted <= 0.05).tolist()


def test_random_halves_differ_no_more_often_than_alpha_allows():
    data, rng, runs, differing = miner.sample("groceries"), np.random.default_rng(0), 40, 0
    for _ in range(runs):
        half = rng.random(len(data)) < 0.5
        difference = miner.compare(data.where(half), data.where(~half))
        assert len(difference.rules) > 100
        differing += bool(len(difference.items.real()) or len(difference.rules.real()))
    assert differing <= binom.ppf(0.95, runs, 0.05)


def test_weekends_at_the_bakery(shared):
    data = miner.load(shared / "data" / "files" / "BreadBasket_DMS.csv")
    weekend = miner.Segment("Date", "weekend", ("weekend",))
    difference = miner.compare(data.where(weekend), data.where(weekend.opposite()))
    items = difference.items.real().to_frame()
    assert (len(difference.a), len(items)) == (3332, 16)
    assert items.loc[0, ["item", "count_a", "count_b"]].tolist() == ["Scone", 203, 124]


def test_a_comparison_that_was_cut_short_says_so_in_its_files():
    data = miner.sample("groceries")
    difference = miner.compare(data.where(np.arange(len(data)) < 5000), data, time_limit=0)
    assert (difference.complete, len(difference.rules), len(difference.items)) == (False, 0, 169)
    assert "complete" in pd.read_csv(io.BytesIO(as_bytes(write_csv, difference.rules)))
    written = pd.read_csv(io.BytesIO(as_bytes(write_csv, difference.items)))
    assert written["count_a"].tolist() == difference.items.to_frame()["count_a"].tolist()


def shoppers(rng, people=160):
    """Each person has 20 baskets, in which their one habit comes with bread or with milk."""
    habits, extras = rng.choice(list("abcd"), people), rng.choice(["bread", "milk"], people, p=[0.7, 0.3])
    extras[habits == "d"] = "jam"
    person = np.repeat(np.arange(people), 20)
    data = miner.Dataset.from_transactions(zip(habits[person], extras[person], strict=True))
    return replace(data, row_table=pd.DataFrame({"customer": person}))


def test_random_halves_of_the_customers_differ_no_more_often_than_alpha_allows():
    rng, runs, by_rows, by_customers = np.random.default_rng(0), 20, 0, 0
    data = shoppers(rng)
    for _ in range(runs):
        half = (rng.random(160) < 0.5)[data.row_table["customer"]]
        difference = miner.compare(data.where(half), data.where(~half))
        lines = pd.concat([difference.items.statistics(), difference.rules.statistics()])
        by_rows += (lines["p_adjusted"] <= 0.05).any()
        by_customers += lines["differs"].any()
    assert by_rows > runs / 2
    assert by_customers <= binom.ppf(0.95, runs, 0.05)


def test_the_habits_of_two_customers_are_no_difference():
    data = shoppers(np.random.default_rng(0))
    two = data.row_table["customer"] < 2
    items = miner.compare(data.where(two), data.where(~two)).items.statistics()
    assert (items["p_adjusted"] <= 0.05).any()
    assert not items["differs"].any()


def test_regulars_count_once_even_against_a_side_of_one_time_customers():
    rng = np.random.default_rng(0)
    data = shoppers(rng)
    customer = data.row_table["customer"]
    regulars, first_visits = customer < 4, (customer >= 4) & ~customer.duplicated()
    items = miner.compare(data.where(regulars), data.where(first_visits)).items.statistics()
    assert (items["p_adjusted"] <= 0.05).any()
    assert not items["differs"].any()


def test_one_customer_can_be_compared_with_the_rest():
    data = shoppers(np.random.default_rng(0))
    one = data.row_table["customer"] == 0
    assert miner.compare(data.where(one), data.where(~one)).items.real()


def test_the_test_by_customer_matches_scipy():
    data = shoppers(np.random.default_rng(1))
    in_a = data.holds(["a", "milk"]) | data.holds(["b", "bread"]) | (data.row_table["customer"] % 9 == 0)
    sides = data.where(in_a), data.where(~in_a)
    difference, ways = miner.compare(*sides), 2 * len(data.items)
    assert "different customers" in difference.notes[0]

    def p(given, both):
        counts = [
            [side.row_table["customer"][side.holds(items)].nunique() for items in (both, given)]
            for side in sides
        ]
        table = [[inside, among - inside] for inside, among in counts]
        return 2 * min(fisher_exact(table, tail).pvalue for tail in ("less", "greater"))

    items, rules = difference.items.real().to_frame(), difference.rules.real().to_frame()
    assert len(items) and len(rules)
    np.testing.assert_allclose(items.p_by_customer, [p([], [item]) * ways / 2 for item in items["item"]])
    expected = [
        p(rule.antecedents, rule.antecedents | rule.consequents) * ways**2 for rule in rules.itertuples()
    ]
    np.testing.assert_allclose(rules.p_by_customer, expected)
    by_basket = np.arange(len(data)) % 2 == 0
    assert (
        "p_by_customer" not in miner.compare(data.where(by_basket), data.where(~by_basket)).items.to_frame()
    )


def test_ranges_that_each_file_cut_for_itself_are_no_difference():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.normal(50, 9, 800).round(2), "plan": rng.choice(["x", "y"], 800)})
    first, second = (miner.Dataset.from_frame(part, layout="table") for part in (table[:400], table[400:]))
    difference = miner.compare(first, second)
    assert sorted(difference.items.to_frame()["item"]) == ["plan=x", "plan=y"]
    assert "Left out 'age'" in difference.notes[0]
    whole = miner.Dataset.from_frame(table, layout="table")
    difference = miner.compare(whole.where(table["age"] < 45), whole.where(table["age"] >= 45))
    assert difference.items.to_frame()["item"][0].startswith("age=")


def test_include_narrows_the_lines_and_changes_no_p_value():
    data = miner.sample("groceries")
    sides = data.where(data.holds("yogurt")), data.where(~data.holds("yogurt"))
    whole, narrow = miner.compare(*sides), miner.compare(*sides, include="curd")
    rules = whole.rules.to_frame()
    expected = rules[(rules.antecedents == {"curd"}) | (rules.consequents == {"curd"})].reset_index(drop=True)
    pd.testing.assert_frame_equal(narrow.rules.to_frame(), expected)
    assert (len(expected) > 0, narrow.items.to_frame()["item"].tolist()) == (True, ["curd"])


@pytest.fixture
def orders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, town, extra in (("now.csv", "Ely", "jam"), ("before.csv", "Rye", "ham")):
        lines = [
            f"{name}{n},{item},{town if n % 2 else 'Hull'}"
            for n in range(60)
            for item in ("tea", extra, f"x{n % 2}")
        ]
        (tmp_path / name).write_text("\n".join(["Order,Item,Town", *lines]))
    (tmp_path / "other.csv").write_text("Order,Item,Town\n1,nail,Ely\n1,saw,Ely\n2,nail,Hull\n2,glue,Hull\n")
    return miner.Analysis(file="now.csv", table="differing_items")


@pytest.mark.parametrize(
    "sides",
    [
        {"segment": "Town=Ely"},
        {"segment": "Town=Ely", "against": "Town=Hull", "include": ["x1"], "alpha": 0.01},
        {"earlier": "before.csv", "without": ["tea"]},
    ],
)
def test_an_analysis_writes_the_python_that_gives_its_comparison(orders, sides):
    answer, variables = orders.replace(**sides).run(), {}
    exec(answer.code, variables)
    assert len(answer.difference.items.real())
    pd.testing.assert_frame_equal(variables["difference"].items.to_frame(), answer.to_frame())


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ({}, "Say what to compare"),
        ({"segment": "Town=Ely,Hull"}, "one side is empty"),
        ({"segment": "Town=Ely,Hull", "against": "Town=Hull"}, "have 30 baskets in common"),
        ({"earlier": "other.csv"}, "no item in common"),
        ({"earlier": "before.csv", "where": ["Town=Ely"]}, "before.csv cannot be read as now.csv is"),
    ],
)
def test_sides_that_cannot_be_compared_are_named(orders, sides, message):
    with pytest.raises(miner.MinerError, match=message):
        orders.replace(**sides).run()
