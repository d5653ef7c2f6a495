"""Rules that reach from one category to another."""

import numpy as np
import pandas as pd

from miner.engine.itemsets import Itemsets
from miner.model.categories import categories_of
from miner.model.rules import Rules


def across_categories(rules: Rules, column: str) -> np.ndarray:
    """A flag per rule, set where no category stands on both of its sides.

    rules: any rules. A class is in no category, and nor is an item with no value in the column.
    column: one of the data's levels.
    """
    category, names = pd.factorize(categories_of(rules.data, column))

    def keys(side: Itemsets) -> np.ndarray:
        """A number for each pair of a rule and a category on this side."""
        known = category[side.items] >= 0
        return side.owners[known].astype(np.int64) * len(names) + category[side.items[known]]

    flags = []
    for batch in rules.batches():
        shared = np.intersect1d(keys(batch.antecedents), keys(batch.consequents))
        flags.append(np.bincount(shared // max(1, len(names)), minlength=len(batch)) == 0)
    return np.concatenate(flags)
