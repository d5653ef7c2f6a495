"""Generators, classes and edges together, and the limits on their size."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from miner.engine.control import Control, TooLarge
from miner.engine.errors import LimitError
from miner.engine.itemsets import Itemsets
from miner.lattice.generators import generator_levels
from miner.lattice.order import Classes, order_generators
from miner.model.covers import closures
from miner.model.dataset import Dataset
from miner.model.rules import Rules


class Limits(NamedTuple):
    """The largest sizes that are built. Past one, the support is refused as too low."""

    generators: int = 2_000_000
    closure_items: int = 100_000_000  # over all generators
    edges: int = 30_000_000
    basis_rules: int = 50_000_000
    border: int = 20_000_000
    threshold_rules: int = 250_000_000


LIMITS = Limits()
DRAWABLE_CLASSES = 40
DRAWABLE_GENERATORS = 5_000


@dataclass(frozen=True, eq=False)
class Structure:
    """The lattice without its rules, which `prince` and `threshold_rules` both start from."""

    data: Dataset
    min_support: int
    generators: Itemsets  # shortest first, so ∅ is 0
    counts: np.ndarray
    classes: Classes
    predecessors: Itemsets

    @cached_property
    def successors(self) -> Itemsets:
        """Per class, its immediate successors, most frequent first."""
        return self.predecessors.transposed(len(self.predecessors))

    @cached_property
    def informative(self) -> np.ndarray:
        """Per generator, whether its closure holds more than it and its ancestors in the ontology."""
        stated = self.data.with_ancestors(self.generators).lengths
        return stated < self.classes.closed.lengths[self.classes.class_of]

    def least_counts(self, confidence: Fraction) -> np.ndarray:
        """Per class, the least support of a rule from it that reaches this confidence."""
        distinct, position = np.unique(self.classes.counts, return_inverse=True)
        return np.array([math.ceil(confidence * count) for count in distinct.tolist()])[position]

    def rules(self, generators: np.ndarray, classes: np.ndarray, complete: bool) -> Rules:
        """The rules from each of these `generators` to the closed itemset of its entry in `classes`."""
        closed, counts = self.classes.closed, self.classes.counts
        return Rules(self.data, complete, self.generators, self.counts, closed, counts, generators, classes)


def build(data: Dataset, min_support: int, control: Control, limits: Limits) -> Structure:
    """The structure of `data` at `min_support` rows. Past the `limits`, it raises `TooLarge`."""
    items, counts = [np.zeros((1, 0), np.int32)], [np.array([len(data)])]
    control.enter(0, 0.1)
    for level in generator_levels(data, min_support, control, limits.generators - 1):
        length = level.items.shape[1]
        items.append(level.items)
        counts.append(level.counts)
        # How many lengths there will be is unknown, so each takes a fifth of the progress left up to 0.5.
        control.enter(0.5 - 0.4 * 0.8 ** (length - 1), 0.5 - 0.4 * 0.8**length)
    control.enter(0.5, 0.7)
    closed = closures(data, Itemsets.from_matrices(items), control, limits.closure_items)
    generators = Itemsets.from_matrices([np.sort(level) for level in items])
    control.enter(0.7, 0.9)
    supports = np.concatenate(counts)
    order = order_generators(generators, supports, closed, len(data.items), control, limits.edges)
    control.enter(0.9, 1)
    return Structure(data, min_support, generators, supports, *order)


def lowest_support(too_low: int, rows: int, fits: Callable[[int], bool], tolerance: float = 0) -> int:
    """The lowest support above `too_low`, and up to `rows`, for which `fits` is true.

    tolerance: stop bisecting when the answer is known to within this share.
    """
    enough = rows
    while enough - too_low > max(1, tolerance * too_low):
        middle = (too_low + enough) // 2
        too_low, enough = (too_low, middle) if fits(middle) else (middle, enough)
    return enough


def drawable_support(data: Dataset) -> int:
    """The lowest support at which the lattice is small enough to draw."""

    def fits(support: int) -> bool:
        try:
            structure = build(data, support, Control(), LIMITS._replace(generators=DRAWABLE_GENERATORS))
        except TooLarge:
            return False
        return len(structure.classes.counts) <= DRAWABLE_CLASSES

    return lowest_support(0, len(data), fits)


def refusal(
    data: Dataset, min_support: int, what: str, attempt: Callable[[int, Limits], object]
) -> LimitError:
    """The error for a support that is too low, with one at which `attempt` is seen to work.

    The attempts run under a tenth of the limits, which makes them quick and the suggestion comfortable.
    """

    def fits(support: int) -> bool:
        try:
            attempt(support, Limits(*(max(1, limit // 10) for limit in LIMITS)))
        except TooLarge:
            return False
        return True

    support = lowest_support(min_support, len(data), fits, tolerance=0.05)
    return LimitError(
        f"A support of {min_support:,} is too low for this data: {what}. "
        f"A min_support of {support:,} {data.row_noun} ({100 * support / len(data):.3g}%) works.",
        "min_support",
        support,
    )
