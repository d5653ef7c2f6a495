"""What casts doubt on a comparison, though its tests cannot see it."""

import numpy as np
import pandas as pd

from miner.engine.errors import quoted
from miner.engine.itemsets import Itemsets
from miner.model.dataset import Dataset
from miner.model.fisher import log_two_sided
from miner.model.words import counted
from miner.rules.steadiness import customer_column


def few_shared_items(a: Dataset, b: Dataset) -> list[str]:
    """A note if most items of the side with fewer are not on the other side."""
    shared = len(a.item_table.index.intersection(b.item_table.index))
    if 2 * shared >= min(len(a.items), len(b.items)):
        return []
    return [
        f"The sides have only {counted(shared, 'items')} in common. An item that is spelt in two ways "
        "counts as two, and so differs."
    ]


def separate_customers(a: Dataset, b: Dataset, differing: np.ndarray, limit: float) -> list[str]:
    """A note if the sides are mostly different people, whose habits make even a random split of them differ.

    a, b: the sides, with the same items.
    differing: the numbers of the items that differ.
    limit: the logarithm of alpha.
    """
    in_a, in_b = customer_column(a), customer_column(b)
    if in_a is None or in_b is None or not len(differing):
        return []
    on_both_sides = in_a.dropna().isin(in_b).sum() + in_b.dropna().isin(in_a).sum()
    if 2 * on_both_sides > in_a.count() + in_b.count():
        return []
    (buyers_a, all_a), (buyers_b, all_b) = _buyers(a, in_a), _buyers(b, in_b)
    log_p = log_two_sided(buyers_a[differing], (buyers_a + buyers_b)[differing], all_a, all_a + all_b)
    names = [a.label(a.items[item]) for item in differing[log_p + np.log(len(a.items)) <= limit]]
    still = f"these still differ: {quoted(names, 3)}" if names else "no item differs"
    return [
        "The sides are mostly different customers, so the habits of a few can pass for a difference. "
        f"With each customer counted once ({all_a:,} against {all_b:,}), {still}."
    ]


def _buyers(data: Dataset, customers: pd.Series) -> tuple[np.ndarray, int]:
    """How many of the known customers ever had each item, and how many there are."""
    codes, known = pd.factorize(customers)
    buyer = codes[data.columns.items]
    items = data.columns.owners[buyer >= 0]
    return Itemsets.from_pairs(items, buyer[buyer >= 0], len(data.items), len(known)).lengths, len(known)
