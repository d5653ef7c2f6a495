import os
import random
import threading
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from oracle import Oracle
from random_cases import pairs, random_data

import miner
from miner.lattice import order, structure
from miner.model import covers, results

SEEDS = int(os.environ.get("SKYMINER_SEEDS", 150))
PAPER = miner.Dataset.from_transactions(["ACDEFG", "ABCDEF", "BDE", "BCEG", "ACDEFG"])


def counted(table):
    frame = table.to_frame()
    assert frame.itemsets.is_unique
    return dict(zip(frame.itemsets, frame["count"], strict=True))


def edges(lattice):
    closed, frame = lattice.classes.to_frame().itemsets, lattice.edges.to_frame()
    assert not frame.duplicated().any()
    return set(zip(closed[frame.lower], closed[frame.upper], strict=True))


def worst_case(n):
    return miner.Dataset.from_transactions([set(range(n)) - {lacking} for lacking in range(n + 1)])


def test_the_papers_example():
    lattice = miner.prince(PAPER, 2, 0.5)
    supports = {5: [""], 4: ["C", "D"], 3: ["A", "B", "F", "G", "CD"], 2: ["AG", "BC", "BD", "DG", "FG"]}
    assert counted(lattice.generators) == {frozenset(g): n for n, names in supports.items() for g in names}
    assert set(counted(lattice.negative_border)) == set(map(frozenset, ["AB", "BF", "BG", "BCD"]))
    sizes = lattice.classes, lattice.edges, lattice.exact_rules, lattice.approximate_rules
    assert list(map(len, sizes)) == [9, 12, 13, 14]
    assert {(frozenset(), frozenset("E")), (frozenset("AG"), frozenset("CDEF"))} <= pairs(lattice.exact_rules)
    confidence = {
        (r.antecedents, r.consequents): r.confidence
        for r in lattice.approximate_rules.to_frame().itertuples()
    }
    assert confidence[frozenset(), frozenset("CE")] == 0.8
    assert confidence[frozenset("C"), frozenset("ADEF")] == 0.75


@pytest.mark.parametrize("seed", range(SEEDS))
def test_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(covers, "MATRIX_BYTES", 0)  # so that some items have no line of bits
    monkeypatch.setattr(results, "BATCH", 50)
    rng = random.Random(seed)
    data, oracle = random_data(rng, rng.choice([2, 5, 10, 20, 40, 700]), rng.randint(1, 8))
    support, confidence = rng.choice([1, 1, 2, 1 + len(data) // 4]), rng.choice([0, 0.3, 0.5, 0.75, 1])
    lattice = miner.prince(data, support, confidence, threads=1 + seed % 2)

    generators = oracle.generators(support)
    closure = {generator: oracle.closure(generator) for generator in generators}
    assert counted(lattice.generators) == {items: oracle.support(items) for items in generators}
    assert counted(lattice.negative_border) == {
        items: oracle.support(items) for items in oracle.negative_border(support)
    }
    assert counted(lattice.classes) == {items: oracle.support(items) for items in closure.values()}
    assert {
        g: row.itemsets for row in lattice.classes.to_frame().itertuples() for g in row.generators
    } == closure
    order = oracle.edges(support)
    assert edges(lattice) == order
    assert pairs(lattice.exact_rules) == {(g, closed - g) for g, closed in closure.items() if g != closed}
    assert pairs(lattice.approximate_rules) == {
        (g, upper - g)
        for (lower, upper), g in product(order, generators)
        if closure[g] == lower and oracle.confidence(g, upper) >= Fraction(str(confidence))
    }

    rules, expected = (
        miner.threshold_rules(data, support, confidence),
        oracle.threshold_rules(support, confidence),
    )
    assert pairs(rules) == expected
    assert set().union(*map(pairs, rules.batches())) == expected
    assert pairs(rules.front()) == oracle.front(expected)


def test_a_class_with_hundreds_of_generators():
    groups = [{f"{letter}{i}" for i in range(6)} for letter in "abc"]
    rows = [set().union(*groups), *(set().union(*groups) - group for group in groups)]
    lattice = miner.prince(miner.Dataset.from_transactions(rows), 1)
    assert max(map(len, lattice.classes.to_frame().generators)) == 6**3
    assert (len(lattice.classes), len(lattice.edges)) == (8, 12)


def test_the_worst_case_is_a_cube():
    lattice = miner.prince(worst_case(15), 1, threads=3)
    assert (len(lattice.classes), len(lattice.edges)) == (2**15, 15 * 2**14)
    assert lattice.edges.to_frame().equals(miner.prince(worst_case(15), 1, threads=1).edges.to_frame())


def test_colliding_keys_are_drawn_again(monkeypatch):
    class Colliding:
        def integers(self, low, high, size):
            return np.ones(size, np.int64)

    real = np.random.default_rng
    monkeypatch.setattr(order.np.random, "default_rng", lambda seed: real(seed) if seed else Colliding())
    assert edges(miner.prince(PAPER, 2)) == Oracle(PAPER.transactions()).edges(2)


def test_without_a_threshold_it_takes_the_lowest_that_can_be_drawn():
    data = miner.sample("groceries")
    lattice = miner.prince(data)
    assert len(lattice) <= structure.DRAWABLE_CLASSES < len(miner.prince(data, lattice.min_support - 1))
    assert miner.prince(PAPER).min_support == 1


def test_thresholds_are_exact():
    data = miner.Dataset.from_transactions([["tea", "jam"]] * 7 + [["oat"]] * 93)
    assert frozenset(["tea", "jam"]) in counted(miner.prince(data, 0.07).classes)
    data = miner.Dataset.from_transactions([["tea", "jam"]] * 3 + [["tea"], ["oat"]])
    assert (frozenset(["tea"]), frozenset(["jam"])) in pairs(miner.threshold_rules(data, 1, 0.75))


@pytest.mark.parametrize(
    ("limit", "mine"),
    [
        ("generators", miner.prince),
        ("closure_items", miner.prince),
        ("edges", miner.prince),
        ("basis_rules", miner.prince),
        ("border", lambda data, support: miner.prince(data, support).negative_border),
        ("threshold_rules", lambda data, support: miner.threshold_rules(data, support, 0.5)),
    ],
)
def test_a_refusal_names_a_support_that_works(limit, mine, monkeypatch):
    monkeypatch.setattr(structure, "LIMITS", structure.LIMITS._replace(**{limit: 1000}))
    with pytest.raises(miner.LimitError, match=r"min_support of \d+ .* works") as refused:
        mine(worst_case(12), 1)
    assert mine(worst_case(12), refused.value.fits).complete


def test_stop_gives_a_smaller_lattice_that_is_right_and_says_so():
    data, oracle = random_data(random.Random(3), 200, 12)
    stop = threading.Event()
    lattice = miner.prince(data, 1, stop=stop, progress=lambda done: done > 0.1 and stop.set())
    assert lattice.min_support > 1
    assert not any(part.complete for part in (lattice, lattice.classes, lattice.exact_rules))
    assert edges(lattice) == oracle.edges(lattice.min_support)
    assert not miner.threshold_rules(data, 1, 0.5, stop=stop).complete
    assert not miner.threshold_rules(data, 1, 0.5).front(stop=stop).complete


def test_a_frame_that_would_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr(results, "MOST_FRAME_ITEMS", 10)
    with pytest.raises(miner.MinerError, match="too many for one frame"):
        miner.prince(PAPER, 2).exact_rules.to_frame()
