"""Bundles against their definition, and on real orders."""

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import hypergeom
from test_chance import ways

import miner
from miner.rules.worth import bundles


def shop(rng):
    """Baskets in which a few overlapping ranges sell together. One item has no price, and one is free."""
    names = np.array(list("abcdefghijkl"))
    ranges = [rng.choice(names, rng.integers(2, 8), replace=False) for _ in range(4)]
    rows = [{*names[rng.random(len(names)) < 0.05]} for _ in range(400)]
    for row in rows[:250]:
        row.update(item for item in ranges[rng.integers(4)] if rng.random() < 0.85)
    prices = dict(zip(names[2:], rng.choice([1, 2, 2.5, 5, 11], len(names) - 2), strict=True)) | {"b": 0}
    return miner.Dataset.from_transactions(rows, values={"price": prices}), prices


def by_definition(data, prices, left, right, include):
    def count(items):
        return data.cover(items).count()

    usable = sorted(item for item in {*left, *right} if prices.get(item))
    frame = miner.partners(data, antecedent=usable, consequent=usable).to_frame()
    named = {(*rule.antecedents, *rule.consequents) for rule in frame.itertuples()}
    found = []
    for group in (set(each) for size in range(2, 8) for each in combinations(usable, size)):
        if not all((a, b) in named and prices[a] <= 5 * prices[b] for a, b in permutations(group, 2)):
            continue
        rules = [
            (count(rest), then)
            for then in group & set(right)
            if (rest := group - {then}) <= set(left)
            and hypergeom.sf(count(group) - 1, len(data), count(rest), count([then]))
            <= 0.05 / ways(len(left), len(rest)) / ways(len(right), 1)
        ]
        if rules and set(include) <= group:
            found.append((count(group) * sum(prices[item] for item in group), group, min(rules)[1]))
    kept = []
    for takings, group, then in sorted(found, key=lambda line: -line[0]):
        if not any(group <= other or other <= group for _, other, _ in kept):
            kept.append((takings, group, then))
    return kept


@pytest.mark.parametrize("seed", range(8))
def test_bundles_match_their_definition(seed):
    data, prices = shop(np.random.default_rng(seed))
    left, right = (data.items, data.items) if seed % 2 else (data.items[:9], data.items[5:])
    include = [*bundles(data).to_frame().consequents.iloc[-1]] if seed == 3 else []
    frame = bundles(data, antecedent=left, consequent=right, include=include).to_frame()
    found = [
        (rule.takings, rule.antecedents | rule.consequents, *rule.consequents) for rule in frame.itertuples()
    ]
    expected = by_definition(data, prices, left, right, include)
    assert frame.takings.is_monotonic_decreasing
    assert found
    assert {(*line[::2], *sorted(line[1])) for line in found} == {
        (*line[::2], *sorted(line[1])) for line in expected
    }


def test_prices_are_asked_for():
    data = miner.Dataset.from_transactions(["ab", "a"])
    with pytest.raises(miner.MinerError, match="need prices"):
        bundles(data)
    with pytest.raises(miner.MinerError, match="no column of item values 'cost'"):
        bundles(data, "cost")
    assert bundles(data.with_item_columns({"cost": {"a": 1.0}}), "cost").to_frame().empty


def test_real_orders_lead_with_products(shared):
    frame = bundles(miner.load(shared / "data" / "files" / "online_retail.csv.gz")).to_frame()
    groups = [rule.antecedents | rule.consequents for rule in frame.head(30).itertuples()]
    assert "REGENCY CAKESTAND 3 TIER" in groups[0]
    assert not any("POSTAGE" in item for group in groups for item in group)
    assert (frame.p_adjusted <= 0.05).all()
