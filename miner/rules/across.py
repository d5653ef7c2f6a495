"""Rules that join different categories, and not just the pink and blue versions of one product."""

import re
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd

from miner.engine.itemsets import Itemsets
from miner.model.categories import categories_of, levels
from miner.model.dataset import Dataset
from miner.model.rules import Rules

# Stands in for a column where a file has no categories: items are of a kind if their names are alike.
SIMILAR_NAMES = "similar names"

# Words that say which version of a product it is, or nothing at all.
VERSION_WORDS = """
black white grey gray red pink orange yellow green blue purple brown cream ivory gold silver
mini small medium large big xs xl xxl set pack assorted design and with for of in on the
"""
IGNORED = frozenset(VERSION_WORDS.split())
MOST_WORDS = 8  # of a name; the pairs grow with the square of this
SAMPLE = 2_000  # names that show whether a data set has versions of products
LEAST_ALIKE = 0.1  # the share of them that must be like another


def across_choices(data: Dataset) -> list[str]:
    """The columns to offer for `across_categories`: `data`'s levels, and `SIMILAR_NAMES` if it helps."""
    if data.genes or data.roles.attribute:  # terms and column=value share words for other reasons
        return levels(data)
    marks = [_marks(data.label(data.items[item])) for item in data.commonest(SAMPLE)]
    uses = Counter(mark for of_one in marks for mark in of_one)
    alike = sum(any(uses[mark] > 1 for mark in of_one) for of_one in marks)
    return levels(data) + [SIMILAR_NAMES] * (alike > LEAST_ALIKE * len(marks))


def across_categories(rules: Rules, column: str) -> np.ndarray:
    """A flag per rule, set where no category stands on both of its sides.

    rules: any rules. A class is in no category, and nor is an item with no value in the column.
    column: a column of the item table, or "similar names". Two names are similar if they share two words,
        or have just one and share that. Numbers, and English words for colours and sizes, do not count.
    """
    return np.concatenate([_across(batch, column) for batch in rules.batches()])


def _across(rules: Rules, column: str) -> np.ndarray:
    sides = rules.antecedents, rules.consequents
    used = np.unique(np.concatenate([side.items for side in sides]))
    kinds, count = _kinds(rules.data, column, used)
    on_side = (side.unions(kinds, count) for side in sides)
    left, right = (side.owners.astype(np.int64) * count + side.items for side in on_side)
    return np.bincount(np.intersect1d(left, right, assume_unique=True) // count, minlength=len(rules)) == 0


def _kinds(data: Dataset, column: str, used: np.ndarray) -> tuple[Itemsets, int]:
    """The categories of each item that is `used`, as numbers, and a number greater than all of those."""
    if column == SIMILAR_NAMES and column not in data.item_table:
        names = pd.Series([_marks(data.label(data.items[item])) for item in used], used, object).explode()
    else:
        names = categories_of(data, column).reset_index(drop=True)[used]
    names = names.dropna()
    kind, distinct = pd.factorize(names)
    count = len(distinct) + 1
    return Itemsets.from_pairs(names.index.to_numpy(np.int64), kind, len(data.items), count), count


def _marks(name: str) -> list[str]:
    """What another name must share with this one to be similar.

    >>> _marks("JUMBO BAG PINK POLKADOT"), _marks("Blue mug, 2 pack")
    (['bag jumbo', 'bag polkadot', 'jumbo polkadot'], ['mug'])
    """
    found = dict.fromkeys(re.findall(r"\b[^\W\d_]{2,}\b", name.casefold()))
    words = sorted({word.removesuffix("s") for word in found if word not in IGNORED})[:MOST_WORDS]
    is_numbered = len(found) == 1 and bool(re.search(r"\d", name))  # "item 7" is no version of "item 8"
    return [" ".join(pair) for pair in combinations(words, 2)] or ([] if is_numbered else words)
