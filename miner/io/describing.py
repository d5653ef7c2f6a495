"""The columns that give no items describe rows or items: they become the row table and the item table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from miner.io.cells import Column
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
