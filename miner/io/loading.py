"""From a file to a dataset."""

import csv
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from miner.dataset import Dataset


def load(source: Any, class_column: int | None = None, values: Any = None) -> Dataset:
    path = Path(source)
    lines = [line for line in path.read_text().splitlines() if line.strip() and line[0] not in "#%@"]
    rows = [line.split() for line in lines] if path.suffix == ".dat" else list(csv.reader(lines))
    rows = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    if path.with_suffix(".names").exists():
        names = path.with_suffix(".names").read_text().splitlines()
        rows = [[names[int(cell) - 1] for cell in row] for row in rows]
    classes = None if class_column is None else [row.pop(class_column) for row in rows]
    table = None if values is None else pd.read_csv(values, index_col=0).to_dict()
    return replace(Dataset.from_transactions(rows, classes, table), row_noun="baskets")
