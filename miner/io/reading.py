"""What the user said about a file. The readers fill in what was left to them."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from miner.engine.errors import MinerError
from miner.io import limits
from miner.model.dataset import Dataset

Choice = str | Literal[False] | None  # a column; False for none; None to go by the headers


@dataclass
class Reading:
    layout: str | None = None
    sheet: str | None = None
    basket: list[str] = field(default_factory=list)
    item: str | None = None
    quantity: Choice = None
    price: Choice = None
    category: Choice = None
    class_column: str | int | None = None
    ignore: list[str] = field(default_factory=list)
    ranges: int = 4
    dayfirst: bool | None = None


def dataset(
    name: str, row: np.ndarray, item: np.ndarray, row_count: int, names: Any, **fields: Any
) -> Dataset:
    """`Dataset.from_pairs`, within the limits."""
    if not len(row):
        raise MinerError(f"No item is left in {name}. Check the layout and the columns that were chosen.")
    limits.check_size(name, rows=row_count, items=len(names), pairs=len(row))
    return Dataset.from_pairs(row, item, row_count, names, **fields)
