import math
import os
import random
import threading
from dataclasses import replace

import pytest
from random_cases import pairs, random_data, random_search

import miner
from miner.model.gene_facts import GeneFacts
from miner.rules import sky4mnr

SEEDS = int(os.environ.get("SKYMINER_SEEDS", 150))


def rules_of(rows, **options):
    return miner.sky_rules(miner.skypatterns(miner.Dataset.from_transactions(rows), **options))


def rule(rules, left, right):
    frame = rules.to_frame()
    return frame[(frame.antecedents == {left}) & (frame.consequents == {right})].iloc[0]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    data, oracle = random_data(rng, rng.randint(2, 40), rng.randint(1, 8))
    ranking, constraints = random_search(rng, data)
    sky = miner.skypatterns(data, **{**ranking, "target": "yes"}, **constraints)
    patterns = sky.to_frame().itemsets
    expected = oracle.sky_rules(patterns)
    rules = miner.sky_rules(sky)
    assert pairs(rules) == expected
    assert pairs(rules.front()) == oracle.front(expected)
    for row in rules.to_frame().itertuples():
        both, left, right = (oracle.support(x) / len(data) for x in (row[1] | row[2], row[1], row[2]))
        conviction = math.inf if both == left else (1 - right) / (1 - both / left)
        assert (row.support, row.confidence, row.lift, row.leverage, row.conviction) == pytest.approx(
            (both, both / left, both / left / right, both - left * right, conviction)
        )

    lefts, rights = ({item for item in data.items if rng.random() < 0.8} for _ in range(2))
    assert pairs(miner.sky_rules(sky, lefts, rights, max_antecedent=2)) == {
        (left, right) for left, right in expected if left <= lefts and right <= rights and len(left) <= 2
    }

    predictions = miner.class_rules(sky)
    assert pairs(predictions) == {(left, frozenset(["yes"])) for left in oracle.class_rules(patterns, "yes")}
    assert pairs(miner.class_rules(sky, antecedent=lefts)) == {
        rule for rule in pairs(predictions) if rule[0] <= lefts
    }
    members = oracle.class_rows("yes")
    classed = {row for row, label in enumerate(oracle.classes) if label}
    for row in predictions.to_frame().itertuples():
        cover = oracle.cover(row.antecedents)
        confidence = len(cover & members) / len(cover & classed)
        assert (row.confidence, row.lift) == pytest.approx(
            (confidence, confidence * len(classed) / len(members))
        )


def test_an_item_twice_in_a_basket_counts_once():
    # An item of every row is no generator, so tea ⇒ jam needs one basket without tea.
    assert rule(rules_of([["tea", "jam", "jam"]] * 2 + [["tea"], ["oat"]]), "tea", "jam").confidence == 2 / 3


def test_a_rule_without_exceptions_has_infinite_conviction():
    assert rule(rules_of([["tea", "jam"]] * 2 + [["jam"], ["oat"]]), "tea", "jam").conviction == math.inf


def test_no_rules_gives_an_empty_frame_with_its_columns():
    rules = rules_of(["a", "b", "c"])
    assert len(rules) == len(rules.front()) == 0
    assert list(rules.to_frame().columns) == list(rules_of(["ab", "c"]).to_frame().columns)


def test_two_long_equal_baskets():
    assert len(rules_of([range(30), range(30), ["other"]])) == 30


def test_fifty_separate_pairs():
    assert len(rules_of([[f"a{i}", f"b{i}"] for i in range(50)] * 2)) == 100


def test_too_many_rules_names_the_largest_antecedent_that_fits(monkeypatch):
    monkeypatch.setattr(sky4mnr, "MOST_RULES", 200)
    data = miner.Dataset.from_transactions([set(range(10)) - {lacking} for lacking in range(11)])
    sky = miner.skypatterns(data, ["length"])
    with pytest.raises(miner.LimitError, match="largest max_antecedent that fits is 3"):
        miner.sky_rules(sky)
    assert len(miner.sky_rules(sky, max_antecedent=3)) == 10 + 45 + 120


def test_rules_say_when_they_are_incomplete():
    sky = miner.skypatterns(miner.Dataset.from_transactions(["ab", "ab", "c"]))
    stop = threading.Event()
    assert miner.sky_rules(sky, stop=stop).complete
    assert not miner.sky_rules(replace(sky, complete=False)).complete
    stop.set()
    assert not miner.sky_rules(sky, stop=stop).complete


def test_class_rules_need_a_target():
    with pytest.raises(miner.MinerError, match="target"):
        miner.class_rules(miner.skypatterns(miner.Dataset.from_transactions(["ab"])))


def test_no_rule_restates_the_ontology():
    rows = [["child", "parent", "up"]] * 3 + [["child", "parent"], ["parent"], ["other"]]
    data = replace(
        miner.Dataset.from_transactions(rows),
        genes=GeneFacts(ancestors={"child": frozenset(["parent", "root"])}),
    )
    sky = miner.skypatterns(data, depth=10)
    lattice = miner.prince(data, 1, 0)
    for rules in (
        miner.sky_rules(sky),
        lattice.exact_rules,
        lattice.approximate_rules,
        miner.threshold_rules(data, 1, 0),
    ):
        assert len(rules) > 0
        assert all(right and not ("child" in left and "parent" in right) for left, right in pairs(rules))
    assert pairs(miner.sky_rules(sky, consequent=["up"])) == {(frozenset(["child"]), frozenset(["up"]))}
