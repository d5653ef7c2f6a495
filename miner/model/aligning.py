"""Matching the items of two datasets, so that what was found in one can be counted in the other."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from pandas.api.types import is_numeric_dtype

from miner.engine.itemsets import Itemsets
from miner.model.dataset import Dataset
from miner.model.gene_facts import GeneFacts


def with_items_of(data: Dataset, other: Dataset) -> Dataset:
    """`data`, with the items that only `other` has. No row holds them, and they bring their labels along."""
    absent = other.item_table.index.difference(data.item_table.index)
    if absent.empty:
        return data
    names = data.item_table.index.union(absent)
    wider = replace(data, item_table=data.item_table.reindex(names))
    wider = replace(wider, rows=renumbered(data.rows, data, wider))
    if not other.labels:
        return wider
    column = data.roles.label or other.roles.label or "label"
    return wider.with_item_columns({column: {**other.labels, **data.labels}}, label=column)


def with_ontology_of(data: Dataset, other: Dataset) -> Dataset:
    """`data`, in which each term implies what it does in `other`."""
    if data.ancestors == other.ancestors:
        return data
    return replace(data, genes=replace(data.genes or GeneFacts(), ancestors=other.ancestors))


def new_numbers(data: Dataset, wider: Dataset) -> np.ndarray:
    """For each item of `data`, its number in `wider`, which must have them all."""
    return wider.item_table.index.get_indexer(data.item_table.index).astype(np.int32)


def renumbered(itemsets: Itemsets, data: Dataset, wider: Dataset) -> Itemsets:
    """Itemsets of `data` in the numbers of `wider`. Both number their items by name, so the order holds."""
    return Itemsets(itemsets.offsets, new_numbers(data, wider)[itemsets.items])


def unlike_columns(a: Dataset, b: Dataset) -> list[str]:
    """The columns of two tables whose items do not mean the same in both.

    Either one table lacks the column, or each has cut its numbers into ranges of its own.
    """
    if a.roles.attribute is None or b.roles.attribute is None:
        return []
    columns = sorted({column for data in (a, b) for column in data.item_table[data.roles.attribute].dropna()})
    return [
        column
        for column in columns
        if (column in a.row_table) != (column in b.row_table) or _is_cut_differently(a, b, column)
    ]


def items_from(data: Dataset, columns: list[str]) -> list[str]:
    """The items that are values of these columns of a table."""
    if data.roles.attribute is None:
        return []
    return data.item_table.index[data.item_table[data.roles.attribute].isin(columns)].tolist()


def _is_cut_differently(a: Dataset, b: Dataset, column: str) -> bool:
    """Whether two items of different names stand for numbers that overlap."""
    if not all(column in data.row_table and is_numeric_dtype(data.row_table[column]) for data in (a, b)):
        return False
    spans = set()
    for data in (a, b):
        numbers = data.row_table[column].to_numpy(float, na_value=np.nan)
        for item in data.numbers(items_from(data, [column])):
            held = numbers[data.columns[item]]
            if len(held := held[~np.isnan(held)]):
                spans.add((held.min(), held.max(), data.items[item]))
    return any(
        name != next_name and next_low <= high
        for (_, high, name), (next_low, _, next_name) in pairwise(sorted(spans))
    )
