"""The columns that give no items describe rows or items: they become the row table and the item table."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from miner.io import headers
from miner.io.cells import BLANK, Column
from miner.model.dataset import blank_rows


def describe_rows(
    columns: Mapping[str, Column],
    names: Sequence[str] | None,
    count: int,
    dayfirst: bool | None,
    notes: list[str],
) -> pd.DataFrame:
    """The row table of a file with a line per row."""
    return blank_rows(count, names).assign(**{name: column.cells for name, column in columns.items()})


def describe_baskets(
    columns: Mapping[str, Column],
    basket_of_line: np.ndarray,
    names: Sequence[str],
    dayfirst: bool | None,
    notes: list[str],
) -> pd.DataFrame:
    """The row table of a long file: the columns that are the same on nearly all of a basket's lines."""
    return describe_rows(_constant(columns, basket_of_line), names, len(names), dayfirst, notes)


def describe_items(columns: Mapping[str, Column], items: Column) -> pd.DataFrame:
    """The columns of a long file that are the same on nearly all of an item's lines, by the item's name."""
    constant = _constant(columns, items.codes)
    return pd.DataFrame({name: column.cells for name, column in constant.items()}, index=items.texts)


def _constant(columns: Mapping[str, Column], owner: np.ndarray) -> dict[str, Column]:
    first = np.unique(owner, return_index=True)[1]
    return {
        name: column.take(first)
        for name, column in columns.items()
        if np.mean(column.codes == column.codes[first][owner]) >= 0.95
    }


def is_code_header(name: str) -> bool:
    """Whether the header says that its numbers stand for something, and measure nothing."""
    return headers.is_id(name) or bool(headers.named((*headers.CATEGORY, *headers.ITEM), [name]))


def holds_amounts(name: str, column: Column) -> bool:
    """Whether a column holds numbers that measure something, unlike ids and codes such as 007."""
    if is_code_header(name) or not column.is_numeric:
        return False
    return not any(re.match(r"0\d", text) for text in column.texts)


def as_categories(column: Column) -> pd.Categorical:
    """The cells as text, with blanks missing."""
    named = ~pd.Index(column.texts).isin(BLANK)
    codes = np.where(named, np.cumsum(named) - 1, -1)
    return pd.Categorical.from_codes(codes[column.codes], pd.Index(column.texts[named], dtype="str"))
