"""Results as CSV, JSON, spreadsheets and GraphML. Each is written a batch at a time, and in full."""

import json
from collections.abc import Callable
from io import BytesIO
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype
from pyarrow import csv

from miner.export.frames import Exportable, lines, list_frames, text_frames
from miner.export.graphml import write_graphml
from miner.export.workbook import write_xlsx

__all__ = ["Exportable", "as_bytes", "write_csv", "write_graphml", "write_json", "write_xlsx"]

FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"


def write_csv(result: Exportable, file: IO[bytes]) -> None:
    """Write a `result` or a frame to the binary `file`, with ' before text that could run as a formula."""
    for position, frame in enumerate(text_frames(result)):
        if position == 0:
            header = pd.DataFrame(columns=_defused(pd.Series(frame.columns, dtype="str")))
            file.write(header.to_csv(index=False, lineterminator="\n").encode())
        columns = [pa.array(_defused(column), from_pandas=True) for _, column in frame.items()]
        table = pa.Table.from_arrays(columns, list(frame.columns))
        csv.write_csv(table, file, csv.WriteOptions(include_header=False))


def _defused(column: pd.Series) -> pd.Series:
    """The column, with an apostrophe before each text that a spreadsheet would run as a formula."""
    if is_numeric_dtype(column):
        return column
    text = column.astype("str")
    risky = text.str.contains(FORMULA_START)
    return text.mask(risky, "'" + text) if risky.any() else text


def write_json(result: Exportable, file: IO[bytes]) -> None:
    """Write a `result` or a frame to the binary `file`, as a list of records.

    JSON has neither ∞ nor NaN, so they are the text "inf" and null.
    """
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_for_json).encode
    separator = "[\n"
    for frame in list_frames(result):
        names = list(frame.columns)
        for cells in lines(frame):
            file.write((separator + encode(dict(zip(names, cells, strict=True)))).encode())
            separator = ",\n"
    file.write(b"[]\n" if separator == "[\n" else b"\n]\n")


def _for_json(cell: object) -> object:
    if isinstance(cell, set | frozenset):
        return sorted(cell)
    return cell.item() if isinstance(cell, np.generic) else str(cell)


def as_bytes(write: Callable[[Any, IO[bytes]], None], result: object) -> bytes:
    """What the writer `write` makes of `result`, as a file to download.

    CSV starts with a byte-order mark, without which Excel misreads accents.
    """
    file = BytesIO()
    if write is write_csv:
        file.write("\ufeff".encode())
    write(result, file)
    return file.getvalue()
