"""One basket a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from miner.engine.errors import MinerError, quoted
from miner.io import limits
from miner.io.cells import Column, clean
from miner.io.files import Source, read_file
from miner.io.layout import item_slots
from miner.io.reading import Reading, dataset
from miner.io.sheets import SEPARATORS, Sheet, TextSheet
from miner.io.table import below_title, filled, header_row
from miner.model.dataset import Dataset, blank_rows
from miner.model.words import counted


def item_names(sheet: Sheet, names: Source | None) -> dict[str, str]:
    """The names of numbered items: line n of a names file, or SPMF's @ITEM lines."""
    if names is not None:
        lines = read_file(names).utf8().decode().rstrip().split("\n")
        return {str(number): clean(line) or str(number) for number, line in enumerate(lines, 1)}
    if not (isinstance(sheet, TextSheet) and _declares_items(sheet)):
        return {}
    declared = re.findall(rb"@ITEM=([^=\n]*)=(.*)", sheet.text)
    return {clean(number): clean(name) or clean(number) for number, name in declared}


def _declares_items(sheet: Sheet) -> bool:
    return any(row[0].startswith("@ITEM=") for row in sheet.head if row)


def read_baskets(sheet: Sheet, reading: Reading, names: dict[str, str]) -> Dataset:
    by = f", with items separated by {SEPARATORS[sheet.separator]}" if sheet.separator else ""
    notes = [f"Read as one basket a line{by}."]
    if isinstance(sheet, TextSheet):
        limits.check_size(sheet.name, rows=sheet.text.count(b"\n"))
    cells, lengths = sheet.flatten(_baskets(sheet, notes))
    row = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    ids = None
    if _is_numbered(cells, lengths) and str(reading.class_column) != "0":
        firsts = np.cumsum(lengths) - lengths
        ids = cells.take(firsts).cells
        notes.append(f"The first cell of each line ({ids[0]!r}, {ids[1]!r}, …) is the basket's id.")
        cells, row = _without(cells, row, firsts)
    cells, row = _without(cells, row, cells.holds(""))
    if sheet.separator == " " and _is_other_spmf(cells.texts):
        raise MinerError(
            f"{sheet.name} seems to hold SPMF's sequences (-1, -2) or utilities (1 2:9:4 5), not baskets. "
            "Keep only the item numbers on each line."
        )
    if sheet.suffix == ".basket":  # Orange writes quantities as tea=2
        cells = Column.coded(cells.codes, [re.sub(r"\s*=\s*[\d.]+$", "", text) for text in cells.texts])
    if names:
        cells = Column.coded(cells.codes, _named(sheet, cells.texts, names))
    classes = None
    if reading.class_column is not None and len(row):
        reading.class_column = _end(reading.class_column)
        starts = np.flatnonzero(np.diff(row, prepend=-1))
        ends = starts if reading.class_column == 0 else np.append(starts[1:], len(row)) - 1
        classes = np.zeros(len(lengths), np.int32)
        classes[row[ends]] = cells.codes[ends]
        labels = Column(classes, cells.texts)
        cells, row = _without(cells, row, ends)
    kept = np.bincount(row, minlength=len(lengths)) > 0
    if classes is not None and (lost := len(ends) - kept.sum()):
        notes.append(f"Left out {counted(lost, 'lines')} with a class but no item.")
    data = dataset(
        sheet.name,
        (np.cumsum(kept, dtype=np.int32) - 1)[row],
        cells.codes,
        int(kept.sum()),
        cells.texts,
        row_noun="baskets",
        row_table=None if ids is None else blank_rows(kept.sum(), ids[kept].tolist()),
        classes=None if classes is None else labels.take(kept).as_classes(),
    )
    if repeats := len(row) - len(data.rows.items):
        notes.append(f"Merged {counted(repeats, 'repeats')} of an item within its basket.")
    return replace(data, notes=tuple(notes))


def _baskets(sheet: Sheet, notes: list[str]) -> Iterator[Sequence[str]]:
    top = header_row(sheet)
    slots = item_slots(sheet, top)
    start = top + 1 if slots or sheet.has_header else below_title(sheet.head)
    if sheet.separator == " " and not slots:
        start = 0  # such files mark their comments
    if skipped := [row for row in sheet.head[:start] if any(row)]:
        notes.append(f"Skipped the heading {', '.join(filled(skipped[0])[:3])!r}, which is no basket.")
    rows: Iterator[Sequence[str]] = islice(sheet.rows(), start, None)
    if slots:
        if others := [cell for i, cell in enumerate(sheet.head[top]) if cell and i not in slots]:
            notes.append(f"Left out the columns that hold no items: {quoted(others)}.")
        stop = slots[-1] + 1 if any(sheet.head[top][slots[-1] + 1 :]) else None
        rows = (row[slots[0] : stop] for row in rows)
    # In a CSV, "#2 pencil" and "@home" can be items.
    comments = ("#", "%", "@") if sheet.separator == " " or sheet.suffix == ".dat" else ("# ", "@ITEM=")
    return (row for row in rows if row and not row[0].startswith(comments))


def _is_numbered(cells: Column, lengths: np.ndarray) -> bool:
    """Whether the lines start with 1, 2, 3 or T1, T2, T3, and go on with names."""
    firsts = np.cumsum(lengths) - lengths
    starts = [re.fullmatch(r"(\D{0,12})(\d{1,15})", cells.at(first)) for first in firsts[:100]]
    found = [start for start in starts if start]
    if len(found) < max(len(starts), 3) or len({start[1] for start in found}) > 1:
        return False
    rising = (np.diff([int(start[2]) for start in found]) > 0).all()
    once = rising and (np.bincount(cells.codes)[cells.codes[firsts]] == 1).all()
    alike = re.compile(rf"{re.escape(found[0][1])}\d+")
    return bool(once and sum(bool(alike.fullmatch(text)) for text in cells.texts) == len(firsts))


def _is_other_spmf(texts: np.ndarray) -> bool:
    return {"-1", "-2"} <= set(texts) or any(re.fullmatch(r"\d+:\d+:\d+", text) for text in texts[:1000])


def _without(cells: Column, row: np.ndarray, unwanted: np.ndarray) -> tuple[Column, np.ndarray]:
    kept = np.ones(len(row), bool)
    kept[unwanted] = False
    return (cells, row) if kept.all() else (cells.take(kept), row[kept])


def _named(sheet: Sheet, texts: np.ndarray, names: dict[str, str]) -> list[str]:
    # SPMF may leave some items unnamed.
    if not _declares_items(sheet) and (unnamed := [text for text in texts if text not in names]):
        raise MinerError(
            f"{sheet.name} holds the item {unnamed[0]!r}, but its names file only names the items 1 to "
            f"{len(names):,}: line n names item n. Use the names file that belongs to it, or none."
        )
    return [names.get(text) or text for text in texts]


def _end(class_column: str | int) -> int:
    if str(class_column) not in ("0", "-1"):
        raise MinerError(
            f"Baskets have no column {class_column!r}. Their class_column is 0 for the first item of each "
            "line or -1 for the last. If the file has a header, choose the layout 'table'."
        )
    return int(class_column)
