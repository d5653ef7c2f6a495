"""Ranking, evidence, verdicts and figures: what stands between a result and a page."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from oracle import subsets
from random_cases import pairs, random_data, random_search
from scipy.stats import binomtest

import miner
from miner.plots.rules import rule_plot
from miner.plots.style import plain, scale
from miner.rules.evidence import Evidence, share_covered
from miner.rules.implied import implied_thresholds
from miner.rules.ranking import Ranking
from miner.sky.explain import why_not


@pytest.mark.parametrize("seed", range(30))
def test_verdicts_agree_with_brute_force(seed):
    rng = random.Random(seed)
    data, oracle = random_data(rng, 12, 5)
    ranking, constraints = random_search(rng, data)
    sky = miner.skypatterns(data, **ranking, **constraints)
    candidates, best = (
        oracle.candidates(ranking["measures"], **constraints),
        oracle.skypatterns(**ranking, **constraints),
    )
    for items in filter(None, subsets(data.items)):
        reason = why_not(sky, items).reason
        assert reason.startswith("It is here") == (items in best)
        assert "stopped" not in reason
        if items in candidates and items not in best:
            assert reason.startswith("It is beaten")


def test_what_could_be_chance_comes_last_and_filters_keep_their_side():
    rules = miner.sky_rules(miner.skypatterns(miner.sample("groceries"), miner.MR_LIFT, depth=3))
    frame = rules.to_frame()
    for ranking in (Ranking.of(rules), Ranking.of(rules).sorted_by("lift")):
        by_chance = (frame.p_adjusted > 0.05)[ranking.positions]
        assert by_chance.is_monotonic_increasing and by_chance.nunique() == 2
        assert by_chance.tolist() == (~ranking.table.beats_chance).tolist()
    on_right = frame.index[frame.consequents.map(lambda items: "whole milk" in items)]
    assert set(ranking.with_items(["whole milk"], left=False).positions) == set(on_right)


@pytest.mark.parametrize("name", ["groceries", "journey", "mushroom"])
def test_findings_are_the_closed_itemsets_that_beat_chance_strongest_first(name):
    rules = miner.sky_rules(miner.skypatterns(miner.sample(name), miner.SURPRISE))
    frame, findings = rules.to_frame(), Ranking.of(rules).findings().to_frame()
    strongest = {}
    for rule in frame[frame.p_adjusted <= 0.05].sort_values("p_adjusted").itertuples():
        strongest.setdefault(rule.antecedents | rule.consequents, rule.p_adjusted)
    closed = [left | right for left, right in zip(findings.antecedents, findings.consequents, strict=True)]
    assert len(closed) == len(strongest) > 0
    assert findings.p_adjusted.tolist() == pytest.approx(
        [strongest[items] for items in closed], rel=1e-5, abs=0
    )
    assert findings.p_adjusted.tolist() == pytest.approx(list(strongest.values()), rel=1e-5, abs=0)
    confidence = {(rule.antecedents, rule.consequents): rule.confidence for rule in frame.itertuples()}
    for pair in findings.dropna(subset="reverse_confidence").itertuples():
        assert pair.confidence >= pair.reverse_confidence == confidence[pair.consequents, pair.antecedents]


def test_a_class_rules_evidence_leaves_out_the_rows_with_no_class():
    rows = ["ab"] * 50 + ["a"] * 40 + ["b"] * 40 + ["c"] * 40 + ["ab"] * 9
    classes = ["y"] * 48 + ["n"] * 2 + (["y"] * 4 + ["n"] * 36) * 2 + ["n"] * 40 + [None] * 9
    rules = miner.significant_rules(miner.Dataset.from_transactions(rows, classes), "y")
    evidence = Evidence.of(rules, 0)
    assert evidence.sentence().startswith(
        "Of the 50 rows with a + b, 48 are in the group (class = y): 2.9 times"
    )
    assert evidence.interval() == pytest.approx(tuple(binomtest(48, 50).proportion_ci()))
    assert evidence.conditions().to_numpy().tolist() == [["a", 0.96, 0.1, 40], ["b", 0.96, 0.1, 40]]
    assert share_covered(rules.head(1)) == (48 / 56, 2 / 114)


def test_evidence_counts_rows():
    data = miner.Dataset.from_transactions(["ab"] * 3 + ["a"] + ["b"] * 2 + ["c"] * 4)
    rules = miner.sky_rules(miner.skypatterns(data), antecedent=["a"])
    evidence = Evidence.of(rules, 0)
    assert evidence.sentence() == "Of the 4 rows with a, 3 also have b: 1.5 times the usual rate."
    assert evidence.two_by_two().to_numpy().tolist() == [[3, 1, 4], [2, 4, 6], [5, 5, 10]]
    assert (evidence.following.tolist(), evidence.breaking.tolist()) == ([0, 1, 2], [3])


def test_the_implied_thresholds_let_every_sky_rule_through():
    sky = miner.skypatterns(miner.sample("mushroom"))
    support, confidence = implied_thresholds(sky)
    assert isinstance(confidence, Fraction)
    assert float(confidence) == sky.to_frame().all_confidence.min()
    assert pairs(miner.sky_rules(sky)) < pairs(miner.threshold_rules(sky.data, support, confidence))


def test_rules_on_one_spot_are_one_point_that_says_so():
    rules = miner.sky_rules(miner.skypatterns(miner.Dataset.from_transactions([["<b>", "x"]] * 2 + [["y"]])))
    (hover,) = rule_plot(Ranking.of(rules), "lift").data[0].hovertext
    assert "&lt;b&gt;" in hover
    assert "1 more on this spot" in hover


def test_an_axis_holds_zero_and_infinity():
    axis = scale(np.array([0, 0.1, 5, 1000, math.inf]))
    assert np.isfinite(axis.positions).all() and (np.diff(axis.positions) > 0).all()
    assert {"0", "∞"} <= set(axis.ticks["ticktext"])


def test_a_long_name_keeps_its_end():
    assert plain("SurfaceAboveRing=smooth", 16, 1) == "SurfaceA…=smooth"
