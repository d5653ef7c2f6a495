"""SKY4MNR and generators where there are many patterns, and most items are too rare for a line of bits."""

import random
import tracemalloc

from oracle import Oracle
from random_cases import pairs

import miner
from benchmarks.shapes import unique_text
from miner.model import covers
from miner.rules import sky4mnr


def test_many_patterns_of_rare_items_agree_with_brute_force(monkeypatch):
    monkeypatch.setattr(covers, "MATRIX_BYTES", 0)
    monkeypatch.setattr(sky4mnr, "PAIRS", 50)
    rng = random.Random(0)
    baskets = [[*(f"r{rng.randrange(700)}" for _ in range(2)), rng.choice("abc")] for _ in range(400)]
    rows = [*baskets, *(basket[: rng.randint(1, 3)] for basket in baskets[:200])]
    data, oracle = miner.Dataset.from_transactions(rows), Oracle(rows)
    sky = miner.skypatterns(data, miner.SURPRISE, depth=1000)
    assert len(sky) > 5 * 64
    assert pairs(miner.sky_rules(sky)) == oracle.sky_rules(sky.to_frame().itemsets)
    assert set(miner.prince(data, 1).generators.to_frame().itemsets) == oracle.generators(1)


def test_memory_grows_with_the_patterns_not_with_their_square():
    def peak(rows):
        sky = miner.skypatterns(unique_text(rows), miner.SURPRISE)
        covers.covers_of(sky.data)
        tracemalloc.start()
        try:
            assert len(miner.sky_rules(sky)) >= 2 * rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    miner.sky_rules(
        miner.skypatterns(unique_text(10), miner.SURPRISE)
    )  # the compiler's memory is not the point
    assert peak(20_000) < 5 * peak(5_000)
