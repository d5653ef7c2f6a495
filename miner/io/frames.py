"""Tables whose header is known: pandas frames, and the formats that are read into one."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from miner.engine.errors import MinerError
from miner.io import limits
from miner.io.cells import LEAST_DECIMALS, SAMPLE_LINES, Column, Measurements, clean
from miner.io.files import File
from miner.io.sheets import HEAD_ROWS, Declared, Sheet

LISTS = (list, tuple, set, frozenset, np.ndarray)


class FrameSheet(Sheet):
    has_header = True

    def __init__(self, name: str, frame: pd.DataFrame) -> None:
        super().__init__(name)
        if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
            names = [name or "" for name in frame.index.names]
            frame = frame.reset_index(names=names, allow_duplicates=True)
        self._header = [_heading(label) for label in frame.columns]
        kinds = [_kind(values) for _, values in frame.items()]
        self.declared = {name: kind for name, kind in zip(self._header, kinds, strict=True) if kind}
        self._cells = [_column(values, kind) for (_, values), kind in zip(frame.items(), kinds, strict=True)]

    def rows(self) -> Iterator[Sequence[str]]:
        yield self._header
        for start in range(0, len(self._cells[0]) if self._cells else 0, HEAD_ROWS):
            lines = slice(start, start + HEAD_ROWS)
            yield from zip(
                *(column.distinct.take(column.codes[lines]).to_pylist() for column in self._cells),
                strict=True,
            )

    def _read_columns(self, start: int) -> list[Column]:
        if not start:  # the header is to be read as data
            return super()._read_columns(start)
        columns = [
            column
            if isinstance(column, Measurements)
            else Column(column.codes, column.distinct, self.decimal)
            for column in self._cells
        ]
        return columns if start == 1 else [column.take(slice(start - 1, None)) for column in columns]


def read_parquet(file: File, head_only: bool) -> Sheet:
    from pyarrow import parquet  # slow to import

    try:
        reader = parquet.ParquetFile(pa.BufferReader(file.content))
        about = reader.metadata
        limits.check_size(file.name, cells=about.num_rows * about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_unzipped(file.name, sum(group.total_byte_size for group in groups))
        table = next(reader.iter_batches(HEAD_ROWS)) if head_only and about.num_rows else reader.read()
        table.validate(full=True)
        return FrameSheet(file.name, table.to_pandas(integer_object_nulls=True, date_as_object=False))
    except MinerError:
        raise
    except Exception as error:  # damage to what pandas stored in the file raises errors of every kind
        raise MinerError(f"{file.name} is not valid Parquet ({error}). Export it again.") from None


def _heading(label: Any) -> str:
    return " ".join(map(clean, label)).strip() if isinstance(label, tuple) else clean(label)


def _kind(values: pd.Series) -> Declared | None:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return "codes"
    if not (pd.api.types.is_object_dtype(values) or isinstance(values.dtype, pd.ArrowDtype)):
        return None
    types = set(map(type, values))
    if any(issubclass(kind, LISTS) for kind in types):
        nested = any(
            isinstance(part, (dict, *LISTS)) for cell in values if isinstance(cell, LISTS) for part in cell
        )
        return "detail" if nested else "list"
    return "detail" if any(issubclass(kind, dict) or kind.__hash__ is None for kind in types) else None


def _column(values: pd.Series, kind: Declared | None) -> Column:
    if values.dtype == np.float64 and (values.iloc[:SAMPLE_LINES].mod(1).nunique()) > LEAST_DECIMALS:
        return Measurements(values.to_numpy(copy=True))
    if kind in ("list", "detail"):
        values = pd.Series([_as_text(cell, kind) for cell in values], dtype=object)
    codes, cells = pd.factorize(values, use_na_sentinel=False)
    if pd.api.types.is_datetime64_any_dtype(cells):  # Python's dates end with the year 9999
        cells = pd.DatetimeIndex(cells).tz_localize(None).astype("str").str.removesuffix(" 00:00:00")
    elif pd.api.types.is_float_dtype(cells):  # as numpy's own numbers, a float32 0.1 stays 0.1
        cells = np.asarray(
            cells, getattr(values.dtype, "numpy_dtype", getattr(values.dtype, "subtype", values.dtype))
        )
    return Column.coded(codes.astype(np.int32), list(cells))


def _as_text(cell: Any, kind: Declared) -> str:
    """A list is written ["tea", "jam"], as in a CSV file."""
    if kind == "list" and isinstance(cell, LISTS):
        return json.dumps([clean(part) for part in cell], ensure_ascii=False)
    return json.dumps([clean(cell)], ensure_ascii=False) if kind == "list" else clean(cell)
