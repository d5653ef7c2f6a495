"""p_adjusted against its definition, on real data and on shuffled data."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom, hypergeom

import miner
from miner.engine.itemsets import Itemsets
from miner.model.chance import ALPHA


def ways(items, length):
    return math.comb(items, length) * 2**length


def needed(rows, itemset):
    goal, picks = [row for row in rows if itemset <= row], 0
    while not picks or rows != goal:
        pick = min(sorted(itemset), key=lambda item: sum(item in row for row in rows))
        rows, picks = [row for row in rows if pick in row], picks + 1
    return picks


def by_definition(rows, antecedent, consequent, left_items, right_items):
    both, left, right = (
        sum(side <= row for row in rows) for side in (antecedent | consequent, antecedent, consequent)
    )
    factor = ways(left_items, len(antecedent)) * ways(right_items, needed(rows, consequent))
    return hypergeom.sf(both - 1, len(rows), left, right) * factor


def random_rows(rng, rows=40, items="abcdefg"):
    return [{item for item in items if rng.random() < 0.6} for _ in range(rows)]


def surprising(data):
    return miner.sky_rules(miner.skypatterns(data, miner.SURPRISE))


def beating_chance(rules):
    return int((rules.statistics()["p_adjusted"] <= ALPHA).sum())


@pytest.mark.parametrize("seed", range(4))
def test_every_miner_adjusts_by_the_definition(seed):
    rows = random_rows(random.Random(seed), 14)
    data = miner.Dataset.from_transactions(rows)
    sky, everything = miner.skypatterns(data, depth=5), len(data.items)
    for rules, left, right in [
        (miner.sky_rules(sky), everything, everything),
        (miner.sky_rules(sky, antecedent=list("abc"), consequent=list("bcdefg")), 3, 6),
        (miner.prince(data, 3).approximate_rules, everything, everything),
        (next(miner.threshold_rules(data, 2, 0.1).batches()), everything, everything),
    ]:
        frame = rules.to_frame()
        sides = zip(frame.antecedents, frame.consequents, strict=True)
        expected = np.array([by_definition(rows, *pair, left, right) for pair in sides])
        np.testing.assert_allclose(np.exp(rules.log_p_adjusted), expected)
        np.testing.assert_allclose(frame.p_adjusted, np.minimum(expected, 1))


def test_order_survives_underflow():
    data = miner.Dataset.from_transactions(["ab"] * 3000 + ["cd"] * 2000 + ["e"] * 4000)
    rules = next(miner.threshold_rules(data, 1, 1).batches())
    assert (rules.statistics()["p_adjusted"] == 0).all()
    assert rules.counts[np.argsort(rules.log_p_adjusted)].tolist() == [3000, 3000, 2000, 2000]


def test_rows_with_no_class_take_no_part_in_a_class_rule():
    rng = random.Random(1)
    rows = random_rows(rng, 90)
    classes = [rng.choice(["yes" if "a" in row else "no", "no", None]) for row in rows]
    data = miner.Dataset.from_transactions(rows, classes)
    frame = miner.class_rules(miner.skypatterns(data, ["support", "growth_rate"], "yes")).to_frame()
    classed = [row | {label} for row, label in zip(rows, classes, strict=True) if label]
    assert len(frame)
    for rule in frame.itertuples():
        assert rule.antecedent_count == sum(rule.antecedents <= row for row in classed)
        assert rule.support == sum(rule.antecedents | {"yes"} <= row for row in classed) / len(classed)
        expected = by_definition(classed, rule.antecedents, {"yes"}, 7, 1) / ways(1, 1)
        assert rule.p_adjusted == pytest.approx(min(1, expected))


def test_real_data(shared):
    files = shared / "data" / "files"
    for name, counts in {"groceries.csv": (46, 30), "online_retail.csv.gz": (111, 65)}.items():
        rules = surprising(miner.load(files / name))
        assert (len(rules), beating_chance(rules)) == counts
    eisen = miner.load(shared / "data" / "benchmarks" / "eisen.dat")
    assert beating_chance(miner.sky_rules(miner.skypatterns(eisen))) == 63
    made_up = miner.load(
        files / "Groceries_dataset.csv", basket=["Member_number", "Date"], item="itemDescription"
    )
    assert beating_chance(surprising(made_up)) == 0


def scattered(data, rng):
    """Each item in as many rows as before, drawn at random."""
    rows = np.concatenate([rng.choice(len(data), count, replace=False) for count in data.counts])
    return replace(data, rows=Itemsets.from_pairs(rows, data.columns.owners, len(data), len(data.items)))


def class_rules(data, target):
    measures = ["support", "growth_rate"]
    return miner.class_rules(miner.skypatterns(data, measures, target, min_length=1), max_antecedent=3)


def shuffled_baskets(data, rng):
    return surprising(scattered(data, rng))


def shuffled_classes(data, rng):
    return class_rules(replace(data, classes=data.classes[rng.permutation(len(data))]), data.classes[0])


def random_gene_list(data, rng):
    return class_rules(data.with_class(rows=rng.choice(data.row_names, 60, replace=False)), "yes")


@pytest.mark.parametrize(
    ("sample", "shuffle"),
    [("groceries", shuffled_baskets), ("titanic", shuffled_classes), ("yeast", random_gene_list)],
)
def test_shuffled_data_beats_chance_no_more_often_than_alpha_allows(sample, shuffle):
    data, rng, runs = miner.sample(sample), np.random.default_rng(0), 40
    results = [shuffle(data, rng) for _ in range(runs)]
    assert all(len(rules) for rules in results)
    assert sum(beating_chance(rules) > 0 for rules in results) <= binom.ppf(0.95, runs, ALPHA)
