"""Datasets that number their items alike, so that what was found in one can be counted in the other."""

from dataclasses import replace

import numpy as np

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
