"""Ranking, evidence, verdicts and figures: what stands between a result and a page."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from oracle import subsets
from random_cases import pairs, random_data, random_search

import miner
from miner.plots.rules import rule_plot
from miner.plots.style import plain, scale
from miner.rules.evidence import Evidence
from miner.rules.implied import implied_thresholds
from miner.rules.ranking import HANDFUL, Ranking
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


def test_doubtful_rules_come_last_and_filters_keep_their_side():
    rules = miner.sky_rules(miner.skypatterns(miner.sample("groceries"), miner.MR_LIFT, depth=3))
    ranking, frame = Ranking.of(rules), rules.to_frame()
    doubtful = ((frame["count"] < HANDFUL) | (frame.lift <= 1))[ranking.table.index]
    assert doubtful.is_monotonic_increasing and doubtful.nunique() == 2
    assert doubtful.equals(ranking.table.doubt != "")
    on_right = frame.index[frame.consequents.map(lambda items: "whole milk" in items)]
    assert set(ranking.with_items(["whole milk"], left=False).table.index) == set(on_right)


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
