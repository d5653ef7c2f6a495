"""Results as CSV, JSON, spreadsheets and GraphML. Each is written a batch at a time, and in full."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import IO, Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from miner.engine.itemsets import Itemsets
from miner.lattice.prince import Lattice
from miner.model.results import Result, Spelling
from miner.model.rules import Rules
from miner.rules.threshold import ThresholdRules

Table = Result | ThresholdRules
ITEMSET_COLUMNS = ("itemsets", "generators", "antecedents", "consequents")
SHEET_LINES = 1_048_576
CELL_LETTERS = 32_767


def braces(itemsets: Itemsets, names: Sequence[str]) -> pd.Series:
    """{a, b}, as arules writes it. No spreadsheet takes that for a formula."""
    return "{" + itemsets.joined(names, ", ") + "}"


def _lists(itemsets: Itemsets, names: Sequence[str]) -> pd.Series:
    return pd.Series(
        [[names[item] for item in itemsets[i].tolist()] for i in range(len(itemsets))], dtype=object
    )


def _frames(result: Table, spell: Spelling) -> Iterator[pd.DataFrame]:
    """Items go by name, with their labels in further columns where the data has any."""
    data = result.data

    def labelled(itemsets: Itemsets, names: Sequence[str]) -> pd.Series:
        return spell(itemsets, [data.label(name) for name in names])

    for batch in result.batches():
        frame = batch.to_frame(spell)
        if data.labels:
            frame = frame.join(batch.to_frame(labelled).filter(ITEMSET_COLUMNS).add_suffix("_labels"))
        if isinstance(result, Rules) and result.target is not None:
            frame["class"] = f"{{{data.class_name}}}"
        if not result.complete:
            frame["complete"] = False
        yield frame


def _text_frames(result: Table) -> Iterator[pd.DataFrame]:
    for frame in _frames(result, braces):
        for column in frame.filter(regex="^generators"):
            frame[column] = frame[column].map(" ".join).astype("str")
        yield frame


def write_csv(result: Table | pd.DataFrame, file: IO[bytes]) -> None:
    frames = [_defused(result)] if isinstance(result, pd.DataFrame) else _text_frames(result)
    for position, frame in enumerate(frames):
        if position == 0:
            file.write(frame.head(0).to_csv(index=False, lineterminator="\n").encode())
        csv.write_csv(
            pa.Table.from_pandas(frame, preserve_index=False), file, csv.WriteOptions(include_header=False)
        )


def _defused(frame: pd.DataFrame) -> pd.DataFrame:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    return frame.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)


def write_json(result: Table, file: IO[bytes]) -> None:
    """A list of records. JSON has no ∞, so that is the text "inf"."""
    separator = "[\n"
    for frame in _frames(result, _lists):
        for record in frame.to_dict("records"):
            finite = {key: "inf" if value == math.inf else value for key, value in record.items()}
            file.write((separator + json.dumps(finite, ensure_ascii=False)).encode())
            separator = ",\n"
    file.write(b"[]\n" if separator == "[\n" else b"\n]\n")


def write_xlsx(sheets: Mapping[str, Table], file: IO[bytes]) -> None:
    """A sheet for each result, or several for one that outgrows a sheet."""
    import xlsxwriter  # slow to import, and seldom needed

    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for title, result in sheets.items():
            line, part = SHEET_LINES, 0
            for frame in _text_frames(result):
                for cells in frame.itertuples(index=False) if len(frame) else [()]:
                    if line == SHEET_LINES:
                        line, part = 1, part + 1
                        sheet = book.add_worksheet(title if part == 1 else f"{title} {part}")
                        sheet.write_row(0, 0, frame.columns, bold)
                        sheet.set_column(0, len(frame.columns), 18)
                        sheet.freeze_panes(1, 0)
                    _write_line(sheet, line, cells)
                    line += 1


def _write_line(sheet: Any, line: int, cells: Iterable) -> None:
    overflow = []  # text too long for a cell goes on to the right of the table
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            sheet.write_string(line, column, cell[:CELL_LETTERS])
            overflow += [cell[at : at + CELL_LETTERS] for at in range(CELL_LETTERS, len(cell), CELL_LETTERS)]
        else:
            sheet.write(line, column, "inf" if cell == math.inf else cell)
    for offset, text in enumerate(overflow):
        sheet.write_string(line, column + 1 + offset, text)


def write_graphml(lattice: Lattice, file: IO[bytes]) -> None:
    import networkx  # slow to import, and seldom needed

    graph = networkx.DiGraph(min_support=lattice.min_support, complete=lattice.complete)
    classes = pd.concat(_text_frames(lattice.classes))
    classes = classes.replace(
        r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", regex=True
    )  # XML has no way to write these
    graph.add_nodes_from(enumerate(classes.to_dict("records")))
    graph.add_weighted_edges_from(lattice.edges.to_frame().itertuples(index=False), weight="confidence")
    networkx.write_graphml(graph, file)


def as_bytes(write: Any, result: object) -> bytes:
    """A file to download. CSV starts with a byte-order mark, without which Excel misreads accents."""
    file = BytesIO()
    if write is write_csv:
        file.write("\ufeff".encode())
    write(result, file)
    return file.getvalue()
