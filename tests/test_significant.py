"""Significant rules and partners against their definitions, and against the reference results."""

import json
import math
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from threading import Event

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, hypergeom

import miner
from miner.model import covers
from miner.model.gene_facts import GeneFacts
from miner.rules.significant import quick_length, search


@cache
def upper_tail(both, left, right, rows):
    ways = (math.comb(right, k) * math.comb(rows - right, left - k) for k in range(both, left + 1))
    return Fraction(sum(ways), math.comb(rows, left))


class Definitions:
    """Every rule is tried, in exact arithmetic. A cover is an integer with a bit per row."""

    def __init__(self, data, target=None, antecedent=None, consequent=None, alpha=0.05, **required):
        def bits(flags):
            return sum(1 << row for row in np.flatnonzero(flags).tolist())

        self.data, self.alpha = data, Fraction(str(alpha))
        self.covers = {item: bits(data.holds([item])) for item in data.items}
        self.rows = bits(data.classes.notna() if target else np.ones(len(data)))
        self.left = sorted(data.items if antecedent is None else antecedent)
        self.right = [target] if target else sorted(data.items if consequent is None else consequent)
        self.right_ways = 1 if target else 2 * len(self.right)
        self.sets = [{item} for item in required.get("include", ())] + [*required.get("include_any", ())]
        if target:
            self.covers[target] = bits(data.classes == target)

    def cover(self, items, rows):
        for item in items:
            rows &= self.covers[item]
        return rows

    def table(self, conditions, then, rows):
        sides = (*conditions, then), conditions, [then], []
        return tuple(self.cover(side, rows).bit_count() for side in sides)

    def adjusted(self, conditions, then, rows, avoid=False):
        both, left, right, total = self.table(conditions, then, rows)
        p = 1 - upper_tail(both + 1, left, right, total) if avoid else upper_tail(both, left, right, total)
        return p * math.comb(len(self.left), len(conditions)) * 2 ** len(conditions) * self.right_ways

    def allowed(self, conditions, then):
        above = self.data.ancestors
        related = any(
            then in (item, *above.get(item, ())) or item in above.get(then, ()) for item in conditions
        )
        return not related and all(set(wanted) & {*conditions, then} for wanted in self.sets)

    def productive(self, conditions, then):
        tables = (
            self.table([item], then, self.cover(set(conditions) - {item}, self.rows)) for item in conditions
        )
        return len(conditions) == 1 or all(
            upper_tail(*table) * len(self.left) <= self.alpha for table in tables
        )

    def drivers(self, rules, then):
        rows, picked = self.rows, []
        while rules:
            p, _, conditions = min((self.adjusted(each, then, rows), len(each), each) for each in rules)
            if p > self.alpha:
                break
            picked.append(conditions)
            rows &= ~self.cover(conditions, rows)
        return picked

    def significant(self, longest):
        """For each rule: its count, whether it is among the best, and its rank as a driver."""
        found = {}
        for then in self.right:
            rules = [
                conditions
                for length in range(1, longest + 1)
                for conditions in combinations(self.left, length)
                if self.allowed(conditions, then)
                and self.productive(conditions, then)
                and self.adjusted(conditions, then, self.rows) <= self.alpha
            ]
            tables = {conditions: self.table(conditions, then, self.rows) for conditions in rules}
            points = {
                each: (both, Fraction(both, left), -len(each)) for each, (both, left, *_) in tables.items()
            }
            ranks = {conditions: rank for rank, conditions in enumerate(self.drivers(rules, then), 1)}
            for conditions, point in points.items():
                beaten = any(
                    other != point and all(a >= b for a, b in zip(other, point, strict=True))
                    for other in points.values()
                )
                found[conditions, then] = point[0], not beaten, ranks.get(conditions, 0)
        return found

    def partners(self, top, avoid):
        found = []
        for item in sorted(self.left, key=lambda item: -self.covers[item].bit_count()):
            others = [then for then in self.right if self.allowed([item], then)]
            tested = sorted((self.adjusted([item], then, self.rows, avoid), then) for then in others)
            found += [(item, then, float(p)) for p, then in tested if p <= self.alpha][:top]
        return found


def planted(rng, rows, items):
    """Random items, then items that noisily follow from two or three earlier ones, or copy one."""
    held = rng.random((rows, items)) < rng.uniform(0.1, 0.8, items)
    for item in range(3, items):
        causes = held[:, rng.choice(item, rng.integers(1, 4), replace=False)]
        effect = rng.choice([causes.all(1), causes.any(1), causes.sum(1) % 2 == 1, held[:, item]])
        held[:, item] = effect ^ (rng.random(rows) < rng.choice([0, 0.03, 0.15]))
    labels = np.where(held[:, -1], "yes", "no").astype(object)
    labels[2:][rng.random(rows - 2) < rng.choice([0, 0.2])] = None
    labels[:2] = "yes", "no"
    names = np.array([f"i{number:02}" for number in rng.permutation(items - 1)])
    return miner.Dataset.from_transactions([names[row[:-1]] for row in held], labels)


def with_ontology(data):
    """The second item becomes an ancestor of the first."""
    child, parent = data.items[:2]
    rows = [row | {parent} if child in row else row for row in data.transactions()]
    data = miner.Dataset.from_transactions(rows, data.classes)
    return replace(data, genes=GeneFacts(ancestors={child: frozenset([parent])}))


def random_question(rng):
    data = planted(rng, rng.integers(20, 160), rng.integers(5, 10))
    data = with_ontology(data) if rng.random() < 0.3 else data

    def some(most):
        return rng.choice(data.items, rng.integers(1, most + 1), replace=False).tolist()

    choices = {
        "antecedent": some(len(data.items)),
        "consequent": some(len(data.items)),
        "include": some(1),
        "include_any": [some(3), some(3)],
    }
    options = {name: value for name, value in choices.items() if rng.random() < 0.2}
    return data, options | {"alpha": rng.choice([0.05, 0.5, 0.9]).item()}


def as_found(rules):
    frame = rules.to_frame()
    assert (np.diff(rules.log_p_adjusted) >= 0).all()
    assert frame.driver.tolist() == (rules.driver_rank > 0).tolist()
    return {
        (tuple(sorted(rule.antecedents)), *rule.consequents): (rule.count, rule.best, rank)
        for rule, rank in zip(frame.itertuples(), rules.driver_rank, strict=True)
    }


def test_significant_rules_match_brute_force():
    lengths = set()
    for seed in range(70):
        rng = np.random.default_rng(seed)
        data, options = random_question(rng)
        options["target"], longest = rng.choice([None, "yes"]), int(rng.integers(1, 5))
        expected = Definitions(data, **options).significant(longest)
        assert as_found(miner.significant_rules(data, max_antecedent=longest, **options)) == expected, seed
        lengths |= {len(conditions) for conditions, _ in expected}
    assert lengths >= {1, 2, 3}


def test_partners_match_brute_force():
    found = 0
    for seed in range(120):
        rng = np.random.default_rng(seed)
        data, options = random_question(rng)
        top, avoid = int(rng.choice([1, 2, 50])), seed % 2 == 1
        rules = miner.partners(data, top, avoid, **options)
        frame, expected = rules.to_frame(), Definitions(data, **options).partners(top, avoid)
        pairs = [(*rule.antecedents, *rule.consequents) for rule in frame.itertuples()]
        assert (pairs, rules.avoid) == ([line[:2] for line in expected], avoid), seed
        np.testing.assert_allclose(frame.p_adjusted, [line[2] for line in expected])
        found += avoid * len(rules)
    assert found


def without_pruning(data, then, longest):
    """The antecedents of a consequent's significant rules, from dense counts and scipy's test."""
    held = np.array([data.holds([item]) for item in data.items])
    inside, size, found = data.holds([then]), len(data.items), set()
    counts = {(): (inside.sum(), len(data))}
    for length in range(1, longest + 1):
        sets = [each for each in combinations(range(size), length) if data.items.index(then) not in each]
        cover = held[np.array(sets)].all(axis=1)
        both, left = (cover & inside).sum(axis=1), cover.sum(axis=1)
        counts |= dict(zip(sets, zip(both, left, strict=True), strict=True))
        ways = math.comb(size, length) * 2**length * 2
        kept = np.flatnonzero(hypergeom.sf(both - 1, len(data), left, inside.sum()) * ways <= 0.05)
        for place in range(length if length > 1 else 0):
            others = np.array([counts[sets[i][:place] + sets[i][place + 1 :]] for i in kept]).reshape(-1, 2)
            kept = kept[hypergeom.sf(both[kept] - 1, others[:, 1], left[kept], others[:, 0]) * size <= 0.05]
        found |= {frozenset(data.items[item] for item in sets[i]) for i in kept}
    return found


@pytest.mark.parametrize("seed", range(2))
def test_pruning_loses_nothing_on_mid_size_data(seed):
    data = planted(np.random.default_rng(seed), 1500, 20)
    lengths = set()
    for then in data.items[::6]:
        frame = miner.significant_rules(data, consequent=[then], max_antecedent=4).to_frame()
        assert set(frame.antecedents) == without_pruning(data, then, 4)
        lengths |= set(map(len, frame.antecedents))
    assert max(lengths) >= 3


def test_pruning_loses_nothing_on_sparse_baskets_whose_rare_items_have_no_bits(monkeypatch):
    data = miner.sample("groceries")
    data = data.without([data.items[item] for item in data.commonest(200)[90:]])
    expected = as_found(miner.significant_rules(data))
    frame = miner.significant_rules(data, consequent="root vegetables").to_frame()
    assert set(frame.antecedents) == without_pruning(data, "root vegetables", 2)
    few_bits = covers.covers_of(data)._replace(line_of=np.full(len(data.items), -1))
    monkeypatch.setitem(covers._covers, data, few_bits)
    assert as_found(miner.significant_rules(data)) == expected


def test_reference_results(shared):
    for case in json.loads((shared / "expected" / "significant.json").read_text()):
        options = dict(case["load"])
        data = miner.load(shared / "data" / options.pop("path"), **options)
        for threads in (1, 2):
            rules = miner.significant_rules(data, **case["significant_rules"], threads=threads)
            frame = rules.to_frame()
            lines = [
                [sorted(rule.antecedents), *rule.consequents, rule.count, rule.antecedent_count]
                for rule in frame.itertuples()
            ]
            found = {
                "items": len(data.items),
                "rules": len(rules),
                "by_length": np.bincount(rules.antecedents.lengths)[1:].tolist(),
                "consequents": frame.consequents.nunique(),
                "best": frame.best.sum(),
                "drivers": frame.driver.sum(),
                "weakest": lines and [*lines[-1], pytest.approx(frame.p_adjusted.iloc[-1], rel=1e-5)],
                "driver_rules": [lines[i] for i in np.flatnonzero(rules.driver)],
            }
            for name in case.keys() - {"load", "significant_rules"}:
                assert found[name] == case[name], (case["load"], name)


def test_shuffled_classes_give_a_rule_no_more_often_than_alpha_allows():
    data, rng, runs = miner.sample("titanic"), np.random.default_rng(0), 100
    shuffles = (replace(data, classes=data.classes[rng.permutation(len(data))]) for _ in range(runs))
    found = [len(miner.significant_rules(each, data.classes[0], max_antecedent=3)) for each in shuffles]
    assert np.count_nonzero(found) <= binom.ppf(0.95, runs, 0.05)
    assert len(miner.significant_rules(data, data.classes[0]))


def test_values_of_one_column_do_not_avoid_each_other():
    table = pd.DataFrame({"size": ["big", "small"] * 40, "colour": ["red", "blue"] * 40})
    frame = miner.partners(miner.Dataset.from_frame(table, layout="table"), avoid=True).to_frame()
    assert {rule.antecedents | rule.consequents for rule in frame.itertuples()} == {
        frozenset(["size=big", "colour=blue"]),
        frozenset(["size=small", "colour=red"]),
    }


def test_take_keeps_the_flags_and_tried_counts_the_space():
    rules = miner.significant_rules(miner.sample("groceries"))
    assert rules.tried == 169 * (168 + math.comb(168, 2))
    positions = np.arange(len(rules))[::-7]
    expected = rules.to_frame().iloc[positions].reset_index(drop=True)
    pd.testing.assert_frame_equal(rules.take(positions).to_frame(), expected)


@pytest.mark.parametrize(("limit", "most", "fits"), [("MOST_RULES", 700, 1), ("MOST_STEMS", 100, 1)])
def test_a_limit_names_the_length_that_fits(monkeypatch, limit, most, fits):
    monkeypatch.setattr(search, limit, most)
    data = miner.sample("groceries")
    with pytest.raises(miner.LimitError) as refusal:
        miner.significant_rules(data, max_antecedent=4)
    assert (refusal.value.option, refusal.value.fits) == ("max_antecedent", fits)
    assert miner.significant_rules(data, max_antecedent=fits).complete


def test_a_stopped_search_keeps_the_shorter_rules_and_says_so():
    data, stop = miner.sample("groceries"), Event()
    rules = miner.significant_rules(data, stop=stop, progress=lambda done: done > 0 and stop.set())
    assert not rules.complete
    assert as_found(rules).keys() == as_found(miner.significant_rules(data, max_antecedent=1)).keys()
    for call in (miner.significant_rules, miner.partners):
        nothing = call(data, time_limit=0)
        assert (len(nothing.to_frame()), nothing.complete) == (0, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 5}, "alpha must be"),
        ({"max_antecedent": 0}, "max_antecedent must be"),
        ({"target": "yes"}, "no classes"),
        ({"consequent": ["milk"]}, "no item 'milk'"),
        ({"include_any": [[]]}, "is empty"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(miner.MinerError, match=message):
        miner.significant_rules(miner.Dataset.from_transactions(["ab", "a"]), **options)


def test_a_class_with_no_rows_is_named():
    data = miner.Dataset.from_transactions(["ab", "a"], ["yes", None]).where([False, True])
    with pytest.raises(miner.MinerError, match="None of these rows has the class 'yes'"):
        miner.significant_rules(data, "yes")


def test_an_empty_side_gives_no_rules():
    data = miner.Dataset.from_transactions(["ab"] * 20 + ["c"] * 20)
    for call in (miner.significant_rules, miner.partners):
        assert len(call(data, antecedent=[]).to_frame()) == len(call(data, consequent=[]).to_frame()) == 0


def test_quick_length_falls_as_rows_get_long():
    rng = np.random.default_rng(0)
    wide = miner.Dataset.from_transactions(rng.choice(1500, 300, replace=False) for _ in range(400))
    assert quick_length(miner.sample("groceries")) == quick_length(wide, antecedent=wide.items[:20]) == 3
    assert (quick_length(wide, consequent=wide.items[:50]), quick_length(wide)) == (2, 1)
