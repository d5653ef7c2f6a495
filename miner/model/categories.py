"""The levels of the item table: coarser ways to name items, such as category and department."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from miner.engine.checks import as_name
from miner.engine.errors import MinerError, quoted, unknown
from miner.engine.itemsets import Itemsets
from miner.model.roles import Roles

if TYPE_CHECKING:
    from miner.model.dataset import Dataset

# Real product tables file a few items under a second department, and exports have a few stray cells.
NEARLY_ALL = 0.95
# A column with more distinct values per item than this is a second id, not a level.
MOST_VALUES_PER_ITEM = 0.9


def levels(data: Dataset) -> list[str]:
    """The columns of `data`'s item table that are worth rolling up to, the finest first."""
    sizes = {}
    kinds = data.roles.group if data.genes else None  # this column only tells GO from expression
    for name, column in data.item_table.select_dtypes(exclude=["number", "datetime"]).items():
        merges_items = 1 < column.nunique() <= MOST_VALUES_PER_ITEM * column.count()
        if merges_items and name not in (data.roles.label, data.roles.attribute, kinds):
            sizes[name] = column.nunique()
    return sorted(sizes, key=lambda name: -sizes[name])


def categories_of(data: Dataset, column: str) -> pd.Series:
    """Each item's value in a `column` of `data`'s item table, as text. Some may be missing."""
    for name in (column, *data.item_table):
        if name in data.item_table and name.casefold() == str(column).casefold():
            codes, distinct = pd.factorize(data.item_table[name])
            texts = np.array([*(as_name(value) or None for value in distinct.tolist()), None], object)
            return pd.Series(texts[codes], data.item_table.index, "str", name)
    raise unknown("level of items called", column, levels(data))


def roll_up(data: Dataset, column: str) -> Dataset:
    """`data` with each item replaced by its value in this `column` of the item table."""
    categories = categories_of(data, column)
    number, names = pd.factorize(categories, sort=True)
    if not len(names):
        raise MinerError(f"No item has a {column!r}. Choose another level.")
    known = (number >= 0)[data.rows.items]
    rows = Itemsets.from_pairs(data.rows.owners[known], number[data.rows.items[known]], len(data), len(names))
    table = _coarser_columns(data, str(categories.name), number).set_axis(pd.Index(names, name="item"))
    notes = [f"Rolled {len(data.items):,} items up to the {len(names):,} values of {categories.name!r}."]
    if len(lacking := categories.index[number < 0]):
        examples = quoted(map(data.label, lacking), 3)
        notes.append(f"Left out the items that have no {categories.name!r}: {examples}.")
    if data.values:
        notes.append(f"The values in {quoted(data.values)} belong to single items, and were left behind.")
    rolled = replace(
        data,
        rows=rows,
        item_table=table,
        roles=Roles(group=data.roles.group if data.roles.group in table else None),
        genes=data.genes and replace(data.genes, ancestors={}),
    )
    return rolled.with_note(*notes)


def _coarser_columns(data: Dataset, column: str, number: np.ndarray) -> pd.DataFrame:
    """A line per category, with its value in each other level on which nearly all its items agree."""
    table = pd.DataFrame(index=range(number.max() + 1))
    for name in (name for name in levels(data) if name != column and name in data.item_table):
        pairs = pd.DataFrame({"category": number, "value": data.item_table[name].array})[number >= 0].dropna()
        counts = pairs.groupby(["category", "value"], observed=True).size().sort_values(kind="stable")
        commonest = counts.reset_index(name="items").drop_duplicates("category", keep="last")
        if len(pairs) and commonest["items"].sum() >= NEARLY_ALL * len(pairs):
            table[name] = commonest.set_index("category")["value"]
    return table
