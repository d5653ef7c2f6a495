"""Lookup tables: a line per item, with its name, its categories and numbers such as its price."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.io import headers
from miner.io.cells import Column, numbers
from miner.io.describing import as_categories, holds_amounts, is_code_header, one_spelling, with_labels
from miner.io.formats import Tabular, open_sheet
from miner.io.long import median_by
from miner.io.margins import header_row
from miner.io.table import Table
from miner.model.categories import levels
from miner.model.dataset import Dataset

Values: TypeAlias = Tabular | Mapping[str, Mapping[Any, Any]]


def join_item_table(
    data: Dataset, source: Values, names: Mapping[str, str] | None = None, *, for_values: bool = False
) -> Dataset:
    """`data` with the columns of a lookup table in its item table, and notes on what did not match.

    source: a table whose first column is the item, or {column: {item: value}}.
    names: the items' names by their numbers, where the table may use either.
    for_values: the table must hold numbers, and its first column of them stands for the price.
    """
    names = {number: name for number, name in (names or {}).items() if number not in data.item_table.index}
    table = _open(source, data, names)
    key, keys, key_of_item = _match(table, data, names)
    columns = {name: _by_key(table, name, keys, for_values) for name in table.columns if name != key}
    joined = pd.DataFrame(
        {name: cells.reindex(key_of_item).array for name, cells in columns.items()}, key_of_item.index
    )
    joined = joined.dropna(axis="columns", how="all")
    values = list(joined.select_dtypes("number"))
    if for_values and not values:
        raise MinerError(f"{table.name} holds no item values. They must be numbers, beside the item's name.")
    if joined.empty:
        raise MinerError(f"{table.name} says nothing about the items. Give it a column beside their names.")
    prices = [*headers.named(headers.PRICE, values), data.roles.price, *(values if for_values else ())]
    for name in joined.columns.intersection(data.item_table.columns):  # unlisted items keep what they had
        if (name in values) == (name in data.values):
            kind = float if name in values else "str"
            joined[name] = joined[name].astype(kind).fillna(data.item_table[name].astype(kind))
    data = data.with_item_columns(joined, price=next(filter(None, prices), None))
    data = _with_group(with_labels(data, list(joined)))
    return data.with_note(*table.notes, *_doubts(table, keys, key_of_item, joined[values]))


def _open(source: Values, data: Dataset, names: Mapping[str, str]) -> Table:
    """The table, which has no header if its first line is already about an item."""
    if isinstance(source, Mapping):
        if not all(isinstance(column, Mapping | pd.Series) for column in source.values()):
            raise MinerError("Item values go in named columns, as in values={'price': {'tea': 2.5}}.")
        source = pd.DataFrame(dict(source)).rename_axis("item")
    sheet = open_sheet(source)
    top = header_row(sheet)
    first, *others = sheet.head[top]
    is_item = first in names or (data.item_table.index.str.lower() == first.lower()).any()
    reads_as_header = np.isnan(numbers(others)).all() and bool(headers.named(headers.ITEM, [first]))
    bare = not sheet.has_header and is_item and not reads_as_header
    table = Table(sheet, None if bare else top)
    if bare and len(table.columns) == 2:
        name, column = table.columns.popitem()
        table.columns["value" if holds_amounts(name, column) else "category"] = column
    return table


def _match(table: Table, data: Dataset, names: Mapping[str, str]) -> tuple[str, Column, pd.Series]:
    """The name of the column that says which item a line is about, its cells, and each item's text in it.

    The items may go by their names, or by a code in the item table, as a stock code is beside a description.
    """
    spellings = [data.item_table.index.to_series()]
    spellings += [
        data.item_table[name].astype("str") for name in headers.named(headers.ITEM, data.item_table)
    ]
    first = next(iter(table.columns))
    for name, column in table.columns.items():
        # A number in a later column is more likely a price than an item's id.
        if name == first or is_code_header(name) or not column.is_numeric:
            codes, texts = pd.factorize(np.array([names.get(text, text) for text in column.texts], object))
            found = max((_found_in(texts, spelling) for spelling in spellings), key=pd.Series.count)
            if found.count():
                return name, Column(codes[column.codes], texts), found
    raise MinerError(
        f"The first column of {table.name} must name items, but it holds "
        f"{quoted(table.columns[first].texts, 3)}, and the items are {quoted(data.items, 3)}."
    )


def _found_in(texts: np.ndarray, wanted: pd.Series) -> pd.Series:
    """For each wanted name, the text that is the same, or else an unclaimed one that is written alike."""
    known = pd.Index(texts, dtype="str")
    exact = wanted.where(known.get_indexer(wanted) >= 0)
    if exact.notna().all():
        return exact
    free = known.difference(exact.dropna())
    by_letters = pd.Series(free, _loosely(free))
    loose = _loosely(wanted).map(by_letters[~by_letters.index.duplicated(keep=False)])
    return exact.fillna(loose.astype("str"))


def _loosely(texts: Any) -> Any:
    """Without capitals, and without the .0 that pandas puts after ids in a column with gaps."""
    return texts.str.lower().str.removesuffix(".0")


def _by_key(table: Table, name: str, keys: Column, for_values: bool) -> pd.Series:
    """A column's value for each key: the median of numbers, or the first text."""
    column = table.columns[name]
    # Where numbers are expected, a stray word is a mistake to report, and does not make the column text.
    is_price = bool(headers.named(headers.PRICE, [name])) and np.isfinite(column.numbers).any()
    is_expected = is_price or (for_values and column.is_numeric and not is_code_header(name))
    if is_expected or holds_amounts(name, column):
        amounts = table.numbers(name, "Correct it or leave the cell empty.")
        return pd.Series(median_by(keys, amounts), dtype=float)
    cells = pd.Series(as_categories(one_spelling(column)), pd.Index(keys.cells, dtype="str")).dropna()
    return cells[~cells.index.duplicated()]


def _doubts(table: Table, keys: Column, key_of_item: pd.Series, values: pd.DataFrame) -> list[str]:
    notes = []
    listed = key_of_item.notna()
    if not listed.all():
        notes.append(f"{table.name} has no line for {quoted(key_of_item.index[~listed])}.")
    for name, column in values.items():
        if len(lacking := values.index[listed & column.isna()]):
            notes.append(f"There is no {name!r} for {quoted(lacking)}.")
    repeated = keys.texts[np.bincount(keys.codes) > 1]
    if len(repeated := key_of_item[key_of_item.isin(repeated)]):
        notes.append(
            f"{table.name} lists {quoted(repeated)} more than once. The median or first text counts."
        )
    return notes


def _with_group(data: Dataset) -> Dataset:
    """Items that have no group yet are grouped by a column that sounds like one, or else by any level."""
    coarsest_first = levels(data)[::-1]
    named = [level for level in coarsest_first if headers.named(headers.CATEGORY, [level])]
    return data.with_item_columns(
        {}, group=next(filter(None, [data.roles.group, *named, *coarsest_first]), None)
    )
