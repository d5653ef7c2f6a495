import random

import numpy as np
import pytest
from scipy.stats import hypergeom

import miner
from miner.engine.checks import support_rows
from miner.engine.itemsets import Itemsets
from miner.model import covers
from miner.model.fisher import log_upper_tails

DATA = miner.Dataset.from_transactions([["tea", "jam", "jam"], ["tea"], [], ["oat", "PMID:1"]])


def test_rows_items_and_covers():
    assert len(DATA) == 4
    assert DATA.items == ("PMID:1", "jam", "oat", "tea")
    assert DATA.transactions() == [{"tea", "jam"}, {"tea"}, set(), {"oat", "PMID:1"}]
    assert DATA.cover(["tea"]).to01() == DATA.cover("tea").to01() == "1100"
    assert DATA.cover([]).to01() == "1111"
    assert DATA.match("PMID:*") == ["PMID:1"]


def test_without_keeps_every_row():
    assert DATA.without(["tea"]).transactions() == [{"jam"}, set(), set(), {"oat", "PMID:1"}]


def test_an_item_or_a_list_of_rows_as_the_class():
    by_item = DATA.with_class(item="tea")
    assert list(by_item.classes) == ["yes", "yes", "no", "no"]
    assert "tea" not in by_item.items
    by_rows = DATA.with_class(rows=["2", "9"])
    assert list(by_rows.classes) == ["no", "yes", "no", "no"]
    assert "'9'" in by_rows.notes[-1]
    with pytest.raises(miner.MinerError, match="None of the listed rows"):
        DATA.with_class(rows=["9"])


def test_random_values_follow_the_seed():
    assert DATA.with_random_values(1).values == DATA.with_random_values(1).values
    assert DATA.with_random_values(1).values != DATA.with_random_values(2).values


def test_an_unknown_item_is_named():
    with pytest.raises(miner.MinerError, match=r"no item 'tee'.*'tea'"):
        DATA.cover(["tee"])


@pytest.mark.parametrize("value", [0, 0.0, -1, 101, 1.5, "200%", "many", float("nan")])
def test_impossible_supports_are_refused(value):
    with pytest.raises(miner.MinerError, match="min_support"):
        support_rows(value, 100)


def test_supports_with_items_too_rare_for_the_matrix(monkeypatch):
    monkeypatch.setattr(covers, "MATRIX_BYTES", 64)
    rng = random.Random(0)
    data = miner.Dataset.from_transactions(
        rng.sample(range(200), rng.choice([0] * 99 + [80])) for _ in range(1500)
    )
    assert (covers.covers_of(data).line_of < 0).any()
    sets = Itemsets.from_lists(rng.sample(range(len(data.items)), rng.randint(0, 4)) for _ in range(200))
    expected = [sum(items <= row for row in data.transactions()) for items in sets.named(data.items)]
    assert covers.supports(data, sets).tolist() == expected


@pytest.mark.parametrize("rows", [1, 2, 7, 300, 50_000])
def test_fisher_p_values_match_scipy(rows):
    rng = np.random.default_rng(rows)
    left, right = rng.integers(1, rows + 1, (2, 200))
    near_mean = left * right // rows + rng.integers(-30, 30, 200)
    both = np.clip(near_mean, np.maximum(1, left + right - rows), np.minimum(left, right))
    found = np.exp(log_upper_tails(both, left, right, rows))
    np.testing.assert_allclose(found, hypergeom.sf(both - 1, rows, left, right), rtol=1e-7)
