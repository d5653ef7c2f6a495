"""Which format a source has, and the sheet that it holds."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import python_calamine

from miner.engine.errors import MinerError, unknown
from miner.io import limits
from miner.io.arff import read_arff
from miner.io.cells import clean
from miner.io.files import OLD_EXCEL, PARQUET, ZIP, ZIP_ERRORS, File, Source, read_file
from miner.io.sheets import HEAD_ROWS, FrameSheet, Sheet, TextSheet

Tabular: TypeAlias = Source | pd.DataFrame


def open_sheet(source: Tabular, sheet: str | int | None = None, *, head_only: bool = False) -> Sheet:
    """The content tells the format, since a file's name often doesn't."""
    if isinstance(source, pd.DataFrame):
        found = _frame("The frame", source.head(HEAD_ROWS) if head_only else source)
    else:
        found = _sheet(read_file(source, 4 * limits.MB if head_only else None), sheet, head_only)
    if not any(map(any, found.head)):
        if len(found.sheets) > 1:
            raise MinerError(f"The sheet {found.sheet!r} is empty. Choose another of {list(found.sheets)}.")
        raise MinerError(f"{found.name} is empty. Export or save it again.")
    return found


def _sheet(file: File, sheet: str | int | None, head_only: bool) -> Sheet:
    if file.content.startswith((ZIP, OLD_EXCEL)):
        return _workbook(file, sheet, head_only)
    if file.content.startswith(PARQUET) and (file.content.endswith(PARQUET) or file.suffix == ".parquet"):
        return _parquet(file, head_only)
    text = file.utf8()
    start = text[: limits.MB]
    if re.match(rb"(?i)(?:\s|%.*\n)*@(?:relation|attribute)\s", start):
        return FrameSheet(file.name, read_arff(file.name, text.decode()))
    if file.suffix == ".cxt":
        return FrameSheet(file.name, _context(file.name, text.decode(), head_only))
    if re.match(rb'(?i)\s*(<!doctype|<html|<\?xml|[\[{]\s*[\[{"])', start):
        raise MinerError(f"{file.name} is a web page, XML or JSON, not a table. Export it as CSV or xlsx.")
    if start.startswith(b"format-version:"):
        raise MinerError(f"{file.name} is an ontology. Give it as the ontology of gene data.")
    return TextSheet(file, text)


def _frame(name: str, frame: pd.DataFrame) -> Sheet:
    """A lone column of lists holds baskets. Beside other columns, it gives a line per item."""
    lists = (list, tuple, set, frozenset, np.ndarray)
    objects = frame.head(HEAD_ROWS).select_dtypes(object, exclude="str")
    listed = [label for label, cells in objects.items() if any(isinstance(cell, lists) for cell in cells)]
    if listed and frame.shape[1] == 1:
        baskets = (cell if isinstance(cell, lists) else [cell] for cell in frame.iloc[:, 0])
        sheet = Sheet(name, [["items"], *([clean(item) for item in basket] for basket in baskets)])
        sheet.has_header = True
        return sheet
    return FrameSheet(
        name, frame.explode(listed[0]) if len(listed) == 1 and frame.columns.is_unique else frame
    )


def _parquet(file: File, head_only: bool) -> Sheet:
    from pyarrow import parquet

    try:
        reader = parquet.ParquetFile(pa.BufferReader(file.content))
        about = reader.metadata
        limits.check_size(file.name, cells=about.num_rows * about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_unzipped(file.name, sum(group.total_byte_size for group in groups))
        table = next(reader.iter_batches(HEAD_ROWS)) if head_only and about.num_rows else reader.read()
        return _frame(file.name, table.to_pandas(strings_to_categorical=True, integer_object_nulls=True))
    except (pa.ArrowException, OSError) as error:
        raise MinerError(f"{file.name} is not valid Parquet ({error}). Export it again.") from None


def _workbook(file: File, wanted: str | int | None, head_only: bool) -> Sheet:
    try:
        limits.check_size(file.name, cells=max(_extents(file), default=0))
        book = python_calamine.load_workbook(io.BytesIO(file.content))
        names = book.sheet_names
        # The first sheet, unless it is empty or a cover page.
        title = _sheet_name(wanted, names)
        page = book.get_sheet_by_name(title, load_merged_cells=False)
        for other in names[1:] if wanted is None and page.width < 2 else ():
            if (later := book.get_sheet_by_name(other, load_merged_cells=False)).width > 1:
                title, page = other, later
                break
        cells = page.to_python(skip_empty_area=False, nrows=HEAD_ROWS if head_only else None)
    except (python_calamine.CalamineError, ValueError, OSError, *ZIP_ERRORS) as error:
        raise MinerError(
            f"{file.name} cannot be opened as a workbook ({error}). Save it as xlsx, without a password."
        ) from None
    sheet = Sheet(file.name, [[cell if type(cell) is str else clean(cell) for cell in row] for row in cells])
    sheet.sheet, sheet.sheets = title, names
    return sheet


def _sheet_name(wanted: str | int | None, names: list[str]) -> str:
    if str(wanted) in names and not isinstance(wanted, int):
        return str(wanted)
    for position, name in enumerate(names):
        if wanted is None or str(wanted).strip().lower() in (name.strip().lower(), str(position)):
            return name
    raise unknown("sheet", wanted, names)


def _extents(file: File) -> Iterator[int]:
    """The cells that each sheet spans. One value in a far corner makes the reader allocate them all."""
    if not file.content.startswith(ZIP):
        return
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    limits.check_unzipped(file.name, sum(entry.file_size for entry in archive.infolist()))
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name):
            xml = archive.read(name)
            # A cell with only a style closes its own tag, and takes no room.
            far = set(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>/]*>', xml))
            last = re.match(rb'c r="[A-Z]+(\d+)"', xml[xml.rfind(b'c r="', 0, xml.rfind(b"</c>")) :][:30])
            width = max((sum((c - 64) * 26**i for i, c in enumerate(col[::-1])) for col in far), default=26)
            yield width * int(last[1]) if last else 0


def _context(name: str, text: str, head_only: bool) -> pd.DataFrame:
    """Burmeister's format: B, a title, two counts, the objects, the attributes, then a line of marks each."""
    top = re.match(r"\s*B[ \t]*\n(?:.*\n)??\s*(\d+)\s+(\d+)[ \t]*\n", text)
    lines = [line.strip() for line in text[top.end() :].split("\n") if line.strip()] if top else []
    height, width = (int(top[1]), int(top[2])) if top else (0, 0)
    marks = [line.upper() for line in lines[height + width :]]
    if head_only:
        marks = marks[: min(height, 20)]
    complete = len(marks) == (min(height, 20) if head_only else height)
    if not marks or not complete or any(len(line) != width or line.strip("X.?") for line in marks):
        raise MinerError(
            f"{name} is not a whole Burmeister context. It needs a line with B, the numbers of objects and "
            "of attributes, their names, and for each object a line with an X or a dot per attribute."
        )
    held = np.array([list(line) for line in marks]) == "X"
    return pd.DataFrame(held, index=lines[: len(marks)], columns=lines[height : height + width])
