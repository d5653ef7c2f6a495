"""Lookup tables: a line per item, with its name, its categories and numbers such as its price."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.io import headers
from miner.io.cells import Column, numbers
from miner.io.describing import as_categories, holds_amounts, is_code_header
from miner.io.formats import Tabular, open_sheet
from miner.io.long import median_by
from miner.io.table import Table, header_row
from miner.model.categories import NEARLY_ALL, levels
from miner.model.dataset import Dataset

Values: TypeAlias = Tabular | Mapping[str, Mapping[Any, Any]]

NAME_HEADERS = (f"{headers.PRODUCT}?(name|title|label)",)
DESCRIPTION_HEADERS = (f"{headers.PRODUCT}?(description|desc|bezeichnung)", headers.PRODUCT)


def join_item_table(
    data: Dataset, source: Values, names: Mapping[str, str] | None = None, *, for_values: bool = False
) -> Dataset:
    """`data` with the columns of a lookup table in its item table, and notes on what did not match.

    source: a table whose first column is the item, or {column: {item: value}}.
    names: the items' names by their numbers, where the table may use either.
    for_values: the table must hold numbers, and its first column of them stands for the price.
    """
    known = pd.Series(data.items, data.items, "str")
    known = pd.concat([known, pd.Series(names or {}, dtype="str")])
    table = _open(source, set(known.index))
    key, items = _items_of_lines(table, data, known)
    notes = list(table.notes)
    columns: dict[str, pd.Series] = {}
    for name, column in table.columns.items():
        if name != key and _is_value(name, column, for_values):
            amounts = table.numbers(name, "Correct it or leave the cell empty.")
            columns[name] = pd.Series(median_by(items, amounts), dtype=float)
        elif name != key:
            cells = pd.Series(as_categories(column), items.cells).dropna()
            columns[name] = cells[~cells.index.duplicated()]
    joined = pd.DataFrame({name: cells.reindex(data.items) for name, cells in columns.items()})
    joined = joined.dropna(axis="columns", how="all")
    values = list(joined.select_dtypes("number"))
    if for_values and not values:
        raise MinerError(f"{table.name} holds no item values. They must be numbers, beside the item's name.")
    if joined.empty:
        raise MinerError(f"{table.name} says nothing about the items. Give it a column beside their names.")
    notes += _gaps(data, table, items, joined[values])
    prices = [*headers.named(headers.PRICE, values), data.roles.price, *(values if for_values else ())]
    data = data.with_item_columns(joined, price=next(filter(None, prices), None))
    return _with_group(with_labels(data, [name for name in joined if name not in values])).with_note(*notes)


def _open(source: Values, items: set[str]) -> Table:
    """The table, which has no header if its first line is already about an item."""
    if isinstance(source, Mapping):
        if not all(isinstance(column, Mapping | pd.Series) for column in source.values()):
            raise MinerError("Item values go in named columns, as in values={'price': {'tea': 2.5}}.")
        source = pd.DataFrame(dict(source)).rename_axis("item")
    sheet = open_sheet(source)
    top = header_row(sheet)
    first, *others = sheet.head[top]
    reads_as_header = np.isnan(numbers(others)).all() and bool(headers.named(headers.ITEM, [first]))
    bare = not sheet.has_header and first in items and not reads_as_header
    table = Table(sheet, None if bare else top)
    if bare and len(table.columns) == 2:
        name, column = table.columns.popitem()
        table.columns["value" if holds_amounts(name, column) else "category"] = column
    return table


def _items_of_lines(table: Table, data: Dataset, known: pd.Series) -> tuple[str, Column]:
    """The column that names the items, and each line's item, or "" where the line is about none of them."""
    first = next(iter(table.columns))
    for key, column in table.columns.items():
        found = _looked_up(column.texts, known)
        # A number in a later column is more likely a price than an item's id.
        is_key = key == first or is_code_header(key) or column.words[found != ""].any()
        if (found != "").any() and is_key:
            codes, distinct = pd.factorize(found)
            return key, Column(codes[column.codes], distinct)
    raise MinerError(
        f"The first column of {table.name} must name items, but it holds "
        f"{quoted(table.columns[first].texts, 3)}, and the items are {quoted(data.items, 3)}."
    )


def _looked_up(texts: np.ndarray, known: pd.Series) -> np.ndarray:
    """The item for each text. One that fits no item exactly may fit a single one in other capitals."""
    wanted = pd.Series(texts, dtype="str")
    folded = known.set_axis(known.index.str.lower())
    exact = wanted.map(known[~known.index.duplicated()])
    loose = wanted.str.lower().map(folded[~folded.index.duplicated(keep=False)])
    return exact.fillna(loose.mask(loose.isin(exact))).fillna("").to_numpy(object)


def _is_value(name: str, column: Column, for_values: bool) -> bool:
    """Where numbers are expected, a stray word is a mistake to report, and does not make the column text."""
    expected = headers.named(headers.PRICE, [name]) or (
        for_values and not is_code_header(name) and column.is_numeric
    )
    return (
        bool(np.isfinite(column.numbers).any())
        if expected
        else holds_amounts(name, column) and not column.words.any()
    )


def _gaps(data: Dataset, table: Table, items: Column, values: pd.DataFrame) -> list[str]:
    notes = []
    listed = data.item_table.index.isin(items.texts)
    if not listed.all():
        notes.append(f"{table.name} has no line for {quoted(data.item_table.index[~listed])}.")
    for name, column in values.items():
        if len(lacking := values.index[listed & column.isna()]):
            notes.append(f"There is no {name!r} for {quoted(lacking)}.")
    if np.count_nonzero(~items.holds("")) > listed.sum():
        notes.append(f"An item with several lines in {table.name} has their median, and their first text.")
    return notes


def with_labels(data: Dataset, columns: list[str]) -> Dataset:
    """`data` with the one of these text `columns` of its item table that names the items as their labels."""
    table = data.item_table
    are_ids = table.index.str.fullmatch(r"\S*\d\S*").mean() > 1 / 2
    fitting = headers.named(NAME_HEADERS, columns)
    if are_ids:
        distinct = [name for name in columns if table[name].nunique() >= NEARLY_ALL * table[name].count()]
        worded = [
            name
            for name in distinct
            if not is_code_header(name) and name not in headers.named(headers.CATEGORY, columns)
        ]
        fitting += headers.named(DESCRIPTION_HEADERS, columns) + worded
    if not fitting:
        return data
    labels = table[fitting[0]].astype("str")
    shared = labels.duplicated(keep=False) & labels.notna()  # two items must never read alike
    labels = labels.mask(shared, labels + " (" + table.index + ")")
    return data.with_item_columns({fitting[0]: labels}, label=fitting[0])


def _with_group(data: Dataset) -> Dataset:
    """Items with no group yet are grouped by their coarsest level, which is few enough to colour by."""
    coarsest = [level for level in levels(data) if level in data.item_table][-1:]
    return data.with_item_columns({}, group=coarsest[0]) if coarsest and not data.roles.group else data
