"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import python_calamine

from miner.engine.errors import MinerError, unknown
from miner.io import limits
from miner.io.cells import clean
from miner.io.files import EXPORT, START_BYTES, ZIP, File
from miner.io.sheets import HEAD_ROWS, Sheet

LETTERS = 26  # columns A to Z


def read_workbook(file: File, wanted: str | int | None, head_only: bool) -> Sheet:
    try:
        limits.check_size(file.name, cells=max(_extents(file), default=0))
        book = python_calamine.load_workbook(io.BytesIO(file.content))
        names = book.sheet_names
        is_excel = b"opendocument.spreadsheet" not in file.content[:START_BYTES]
        page_named = partial(book.get_sheet_by_name, load_merged_cells=is_excel)
        if wanted is None:
            page = _first_with_data(map(page_named, _shown(book)))
        else:
            page = page_named(_name(wanted, names))
        cells = page.to_python(skip_empty_area=False, nrows=HEAD_ROWS if head_only else None)
        merged = page.merged_cell_ranges or [] if is_excel else []
    except (MinerError, KeyboardInterrupt):
        raise
    except BaseException as error:  # on a damaged file, the library's panic is no Exception
        raise MinerError(
            f"{file.name} cannot be opened as a workbook ({error}). Save it as xlsx, without a password."
        ) from None
    rows = [[cell if type(cell) is str else clean(cell) for cell in row] for row in cells]
    # Cells merged down a column show one value for all their lines. Across a row, they are a title.
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    sheet = Sheet(file.name, rows)
    sheet.sheet, sheet.sheets = page.name, names
    return sheet


def _shown(book: Any) -> list[str]:
    visible = python_calamine.SheetVisibleEnum.Visible
    return [about.name for about in book.sheets_metadata if about.visible == visible] or book.sheet_names


def _first_with_data(pages: Iterator[Any]) -> Any:
    """The first with several columns. Of those with one, the longest is no cover page."""
    narrow = []
    for page in pages:
        if page.width > 1:
            return page
        narrow.append(page)
    return max(narrow, key=lambda page: page.height)


def _name(wanted: str | int, names: list[str]) -> str:
    if wanted in names:
        return str(wanted)
    for position, name in enumerate(names):
        if str(wanted).strip().lower() in (name.strip().lower(), str(position)):
            return name
    raise unknown("sheet", wanted, names)


def _extents(file: File) -> Iterator[int]:
    """The cells that each sheet spans. One value in a far corner makes the reader allocate them all."""
    if not file.content.startswith(ZIP):
        return
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    limits.check_unzipped(file.name, sum(entry.file_size for entry in archive.infolist()))
    for name in archive.namelist():
        if name.startswith(("word/", "ppt/")):
            raise MinerError(f"{file.name} is a document or a presentation, not a workbook. {EXPORT}")
        if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name):
            xml = archive.read(name)
            # A cell with only a style closes its own tag, and takes no room.
            far = set(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>/]*>', xml))
            last = re.compile(rb'c r="[A-Z]+(\d+)"').match(
                xml, max(xml.rfind(b'c r="', 0, xml.rfind(b"</c>")), 0)
            )
            yield max(map(_column_number, far), default=LETTERS) * int(last[1]) if last else 0


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * LETTERS**place for place, letter in enumerate(reversed(letters)))
