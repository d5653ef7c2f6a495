"""The negative border: the infrequent itemsets whose immediate subsets are all frequent generators."""

from collections.abc import Iterator

import numpy as np

from miner.engine.control import Control, Halted, TooLarge
from miner.engine.itemsets import Itemsets
from miner.lattice import structure as limits
from miner.lattice.generators import generator_levels
from miner.lattice.structure import Limits, Structure, refusal
from miner.lattice.tables import ItemsetTable


def negative_border(structure: Structure, control: Control, complete: bool) -> ItemsetTable:
    """The border of a lattice's `structure`, shortest first. If `control` halts, the lengths done by then.

    complete: whether the lattice is the one that was asked for.
    """
    data, most = structure.data, limits.LIMITS
    # Each length joins the generators that are one item shorter, so their numbers measure the progress.
    done = np.cumsum([*np.bincount(structure.generators.lengths), 0, 0]) / len(structure.generators)

    def levels(support: int, most: Limits) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for level in generator_levels(data, support, control, most.border, border=True):
            rare, length = level.counts < support, level.items.shape[1]
            yield np.sort(level.items[rare]), level.counts[rare]
            control.enter(done[length - 1], done[length])

    items, counts = [], [np.zeros(0, np.int64)]
    try:
        try:
            for level_items, level_counts in levels(structure.min_support, most):
                items.append(level_items)
                counts.append(level_counts)
        except TooLarge:
            what = f"the generators and their negative border number over {most.border:,}"
            raise refusal(data, structure.min_support, what, lambda *less: list(levels(*less))) from None
    except Halted:
        complete = False
    return ItemsetTable(data, complete, Itemsets.from_matrices(items), np.concatenate(counts))
