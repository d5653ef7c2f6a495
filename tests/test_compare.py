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
