"""Numbers that belong to items, such as prices."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.io.cells import Column, numbers
from miner.io.formats import Tabular, open_sheet
from miner.io.long import median_by
from miner.io.table import Table, header_row
from miner.model.dataset import Dataset

Values: TypeAlias = Tabular | Mapping[str, Mapping[Any, float]]


def read_values(
    source: Values, data: Dataset, names: dict[str, str], notes: list[str]
) -> dict[str, dict[str, float]]:
    """The table's first column is the item: its name or, where `names` names numbers, its number."""
    sheet = open_sheet(_as_frame(source) if isinstance(source, Mapping) else source)
    top = header_row(sheet)
    items = set(data.items)
    first, *others = sheet.head[top]
    bare = not sheet.has_header and first in items | set(names) and not np.isnan(numbers(others)).all()
    table = Table(sheet, None if bare else top)
    key = next(iter(table.columns))
    if items.isdisjoint(table.columns[key].texts):  # the names may stand in another column
        key = next((name for name, c in table.columns.items() if items & set(c.texts[c.words])), key)
    columns = [name for name in table.columns if name != key]
    if bare and len(columns) == 1:
        table.columns["value"], columns = table.columns[columns[0]], ["value"]
    keys = table.columns[key]
    keys = Column.coded(keys.codes, [text if text in items else names.get(text, text) for text in keys.texts])
    if items.isdisjoint(keys.texts):
        raise MinerError(
            f"The first column of {table.name} must name items, but it holds {quoted(keys.texts, 3)}, "
            f"and the items are {quoted(data.items, 3)}."
        )
    values = {}
    for name in columns:
        if np.isfinite(table.columns[name].numbers).any():
            medians = median_by(keys, table.numbers(name, "Correct it or leave the cell empty."))
            values[name] = {item: value for item, value in medians.items() if item in items}
            if lacking := [item for item in data.items if item not in medians]:
                notes.append(f"There is no {name!r} for {quoted(lacking)}.")
        else:
            notes.append(f"Left out {name!r} of the item values, which holds no numbers.")
    if not values:
        raise MinerError(f"{table.name} holds no item values. They must be numbers, beside the item's name.")
    if len(keys.texts) < len(keys):
        notes.append("An item that is listed more than once among the values has their median.")
    return values


def _as_frame(values: Mapping[str, Mapping[Any, float]]) -> pd.DataFrame:
    if not all(isinstance(column, Mapping | pd.Series) for column in values.values()):
        raise MinerError("Item values go in named columns, as in values={'price': {'tea': 2.5}}.")
    return pd.DataFrame(dict(values)).rename_axis("item")
