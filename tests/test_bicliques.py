"""The stages that only a long search reaches, made to run on small data."""

import random

import pytest
from random_cases import random_data, random_search
from test_skypatterns import SEEDS, patterns

import miner
from miner.sky import problem, stages


def area_search(rng, data):
    ranking, constraints = random_search(rng, data)
    others = ["support", "length", "all_confidence", "all_lift"]
    measures = ["area", *(measure for measure in others if rng.random() < 0.6)]
    rng.shuffle(measures)
    steps = {measure: rng.choice([0.1, 0.3, 1, 2, 7]) for measure in measures if rng.random() < 0.15}
    if "all_lift" in measures:
        constraints["min_length"] = max(2, constraints["min_length"])
    if rng.random() < 0.5:
        constraints = {}
    return {**ranking, "measures": measures, "steps": steps}, constraints


def in_stages(monkeypatch, rng, data, **search):
    with monkeypatch.context() as patch:
        patch.setattr(problem, "DENSITY", rng.choice([0, 2]))
        patch.setattr(stages, "EFFORT", 3000)
        patch.setattr(stages, "QUICK_EFFORT", rng.choice([0, 0, 3000]))
        patch.setattr(stages, "FEW_ROWS", rng.choice([4, 128, 128]))
        return miner.skypatterns(data, **search, threads=rng.choice([1, 2]))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_agrees_with_brute_force(seed, monkeypatch):
    rng = random.Random(seed)
    data, oracle = random_data(rng, rng.randint(2, 30), rng.randint(3, 9))
    ranking, constraints = area_search(rng, data)
    sky = in_stages(monkeypatch, rng, data, **ranking, **constraints)
    assert patterns(sky) == oracle.skypatterns(**ranking, **constraints), (ranking, constraints)
    if ranking["target"]:
        covers = map(oracle.cover, sky.to_frame().itemsets)
        assert sky.inside.tolist() == [len(cover & oracle.class_rows("yes")) for cover in covers]


@pytest.mark.parametrize("seed", range(SEEDS // 3))
def test_agrees_with_closedsky_alone(seed, monkeypatch):
    """The shapes are wide, square and tall, and some sides pass one word or one block of bits."""
    rng = random.Random(seed)
    rows, items, chances = rng.choice(
        [(10, 900, [0.3, 0.9]), (25, 90, [0.1, 0.3, 0.6]), (80, 40, [0.1, 0.3, 0.5]), (1300, 18, [0.1, 0.6])]
    )
    data, _ = random_data(rng, rows, items, chances)
    ranking, constraints = area_search(rng, data)
    if items > 100:  # where ties abound
        ranking |= {"measures": rng.choice([miner.MR, ["support", "area"]]), "steps": {}}
    sky = in_stages(monkeypatch, rng, data, **ranking, **constraints)
    monkeypatch.setattr(stages, "QUICK_EFFORT", 10**15)
    assert sky.to_frame().equals(miner.skypatterns(data, **ranking, **constraints).to_frame())


def test_a_search_that_is_stopped_early_has_the_best_pairs(monkeypatch):
    """The planted pair is the rarest, so its root comes last, after hours of others."""
    rng = random.Random(0)
    rows = [[item for item in range(200) if rng.random() < 0.9] for _ in range(2000)]
    data = miner.Dataset.from_transactions([*rows, *[["tea", "jam"]] * 5])
    monkeypatch.setattr(stages._Stages, "postponed_roots", lambda _: False)
    sky = miner.skypatterns(data, miner.MR_LIFT)
    assert not sky.complete
    assert frozenset(["tea", "jam"]) in patterns(sky)
