"""One basket a line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from miner.engine.errors import MinerError, quoted
from miner.io import limits
from miner.io.cells import Column
from miner.io.delimited import SEPARATORS
from miner.io.describing import describe_rows
from miner.io.items import merged_cases, split_cells
from miner.io.margins import skipped_note
from miner.io.reading import Reading, dataset
from miner.io.sheets import HEAD_ROWS, Sheet, TextSheet
from miner.io.table import column_names, row_names
from miner.model.dataset import Dataset
from miner.model.words import counted


def basket_columns(sheet: Sheet, header_row: int | None) -> list[str]:
    """A name for each position in a line: the header's, or else its number."""
    header = sheet.head[header_row - 1] if header_row else []
    return column_names(header + [""] * (max(map(len, sheet.head)) - len(header)))


def basket_lines(sheet: Sheet, rows: Iterator[Sequence[str]]) -> Iterator[Sequence[str]]:
    """The rows that are neither blank nor comments."""
    marks = sheet.comment_marks
    return (row for row in rows if row and not row[0].startswith(marks))


def read_baskets(sheet: Sheet, reading: Reading, names: Mapping[str, str]) -> Dataset:
    """`names` come from a names file, which must name every item."""
    start = (reading.first_row or 1) - 1
    mark = reading.split or sheet.separator
    by = f", with items separated by {SEPARATORS.get(mark, repr(mark))}" if mark else ""
    notes = [f"Read as one basket a line{by}.", *skipped_note(sheet.head[:start], "the heading")]
    if isinstance(sheet, TextSheet):
        limits.check_size(sheet.name, rows=sheet.text.count(b"\n"))
    cells, lengths = sheet.flatten(basket_lines(sheet, islice(sheet.rows(), start, None)))
    row = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    # Columns with a role of their own hold no items.
    positions = basket_columns(sheet, reading.header_row)
    about: dict[str, Column] = {}
    unwanted = cells.holds("")
    for name in reading.columns_of("basket", "details", "class_column", "ignore"):
        lines = np.flatnonzero(lengths > positions.index(name))
        places = (np.cumsum(lengths) - lengths)[lines] + positions.index(name)
        unwanted[places] = True
        if name in reading.columns_of("basket", "details", "class_column"):
            about[name] = _column(cells, places, lines, len(lengths))
    cells, row = _without(cells, row, unwanted)
    if reading.split:
        owners, cells = split_cells(cells, reading.split)
        row = row[owners]
    cells = _named(sheet, cells, names)
    if not reading.keep_case:
        cells = merged_cases(cells, notes)

    classes = about.get(reading.class_column) if isinstance(reading.class_column, str) else None
    if type(reading.class_column) is int and len(row):
        starts = np.flatnonzero(np.diff(row, prepend=-1))
        places = starts if reading.class_column == 0 else np.append(starts[1:], len(row)) - 1
        classes = _column(cells, places, row[places], len(lengths))
        cells, row = _without(cells, row, places)
    kept = np.bincount(row, minlength=len(lengths)) > 0
    if classes is not None and (lost := np.count_nonzero(~classes.holds("") & ~kept)):
        notes.append(f"Left out {counted(lost, 'lines')} with a class but no item.")
    if reading.basket:
        notes.append(f"The baskets take their names from {quoted(reading.basket)}, which gives no items.")
    if reading.details:
        notes.append(f"Took {quoted(reading.details)} for details of a basket, which give no items.")
    about = {name: column.take(kept) for name, column in about.items()}
    count = int(kept.sum())
    data = dataset(
        sheet.name,
        (np.cumsum(kept, dtype=np.int32) - 1)[row],
        cells.codes,
        count,
        cells.texts,
        row_noun="baskets",
        row_table=describe_rows(about, row_names(about, reading.basket), count, reading.dayfirst, notes),
        classes=None if classes is None else classes.take(kept).as_classes(),
        class_name=reading.class_column if isinstance(reading.class_column, str) else "class",
    )
    return replace(data, notes=(*notes, *repeats_note(data, len(row))))


def repeats_note(data: Dataset, pairs: int) -> list[str]:
    """A note, if `data` has fewer pairs of a basket and an item than the file had."""
    repeats = pairs - len(data.rows.items)
    return [f"Merged {counted(repeats, 'repeats')} of an item within its basket."] if repeats else []


def _column(cells: Column, places: np.ndarray, lines: np.ndarray, line_count: int) -> Column:
    """The cells at `places` on their `lines`, and blanks on the other lines."""
    codes = np.full(line_count, len(cells.texts), np.int32)
    codes[lines] = cells.codes[places]
    return Column.coded(codes, [*cells.texts, ""], cells.decimal).take(slice(None))


def _without(cells: Column, row: np.ndarray, unwanted: np.ndarray) -> tuple[Column, np.ndarray]:
    kept = np.ones(len(row), bool)
    kept[unwanted] = False
    return (cells, row) if kept.all() else (cells.take(kept), row[kept])


def _named(sheet: Sheet, cells: Column, names: Mapping[str, str]) -> Column:
    """Numbered items under their names. SPMF may leave some unnamed."""
    are_sequences = cells.has("-1") and cells.has("-2")
    have_utilities = any(re.fullmatch(r"\d+:\d+:\d+", text) for text in cells.texts[:HEAD_ROWS])
    if sheet.separator == " " and (are_sequences or have_utilities):
        raise MinerError(
            f"{sheet.name} seems to hold SPMF's sequences (-1, -2) or utilities (1 2:9:4 5), not baskets. "
            "Keep only the item numbers on each line."
        )
    if names and (unnamed := [text for text in cells.texts if text not in names]):
        raise MinerError(
            f"{sheet.name} holds the item {unnamed[0]!r}, but its names file only names the items 1 to "
            f"{len(names):,}: line n names item n. Use the names file that belongs to it, or none."
        )
    names = names or sheet.item_names
    return Column.coded(cells.codes, [names.get(text, text) for text in cells.texts]) if names else cells
