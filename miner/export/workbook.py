"""Results as an Excel workbook, in which users' text is always text and never a formula."""

from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from miner.export.frames import Exportable, lines, text_frames

# What one sheet, and one of its cells, can hold.
SHEET_LINES = 1_048_576
CELL_LETTERS = 32_767
# A column is as wide as its first lines need, within these bounds.
SAMPLED_LINES = 100
COLUMN_LETTERS = (12, 70)


def write_xlsx(sheets: Mapping[str, Exportable], file: IO[bytes]) -> None:
    """Write a workbook to the binary `file`.

    sheets: a result or a frame for each title. One that outgrows a sheet goes on in further sheets.
    """
    import xlsxwriter  # slow to import, and seldom needed

    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        for title, result in sheets.items():
            line, part = SHEET_LINES, 0
            for frame in text_frames(result):
                while len(frame) or part == 0:  # an empty result still gets its header
                    if line == SHEET_LINES:
                        line, part = 1, part + 1
                        sheet = _new_sheet(book, title if part == 1 else f"{title} {part}", frame)
                    fitting, frame = frame.iloc[: SHEET_LINES - line], frame.iloc[SHEET_LINES - line :]
                    _write_lines(sheet, line, fitting)
                    line += len(fitting)


def _new_sheet(book: Any, title: str, frame: pd.DataFrame) -> Any:
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
    for place, (header, column) in enumerate(frame.items()):
        sheet.write_string(0, place, header, bold)
        first = [] if is_numeric_dtype(column) else column.head(SAMPLED_LINES)
        longest = max(len(str(cell)) for cell in (header, *first))
        sheet.set_column(place, place, int(np.clip(longest + 2, *COLUMN_LETTERS)))
    sheet.freeze_panes(1, 0)
    return sheet


def _write_lines(sheet: Any, first: int, frame: pd.DataFrame) -> None:
    """Each column's writer is chosen once: asking xlsxwriter to work out each cell's type is slow."""
    overflow: list[str] = []  # text too long for a cell goes on to the right of the table

    def write_other(line: int, place: int, cell: object) -> None:
        if isinstance(cell, bool | int | float | None):
            sheet.write(line, place, cell)
            return
        text = str(cell)
        sheet.write_string(line, place, text[:CELL_LETTERS])
        if len(text) > CELL_LETTERS:
            overflow.extend(
                text[at : at + CELL_LETTERS] for at in range(CELL_LETTERS, len(text), CELL_LETTERS)
            )

    writers = [sheet.write_number if _all_finite(column) else write_other for _, column in frame.items()]
    places = range(len(writers))
    for line, cells in enumerate(lines(frame), first):
        for place, write, cell in zip(places, writers, cells, strict=True):
            write(line, place, cell)
        for place, text in enumerate(overflow, len(writers)):
            sheet.write_string(line, place, text)
        overflow.clear()


def _all_finite(column: pd.Series) -> bool:
    numeric = is_numeric_dtype(column) and not is_bool_dtype(column)
    return numeric and bool(np.isfinite(column.to_numpy(float, na_value=np.nan)).all())
