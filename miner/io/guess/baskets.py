"""A basket a line: where the baskets start, and which cells are no items."""

from dataclasses import replace

from miner.engine.errors import MinerError
from miner.io import headers
from miner.io.baskets import basket_columns
from miner.io.guess import lines
from miner.io.guess.content import DATE_OR_TIME, list_mark, sure_mark
from miner.io.guess.lines import Lines
from miner.io.guess.roles import with_exact_names
from miner.io.guess.top import Top
from miner.io.margins import below_title, filled
from miner.io.reading import ROLES, Reading
from miner.io.sheets import Sheet


def guess_baskets(sheet: Sheet, reading: Reading) -> Reading:
    # Files with spaces between their items mark their comments, and have no titles.
    start = reading.header_row or (0 if sheet.separator == " " else below_title(sheet.head))
    first_row = reading.first_row or start + 1
    rows, names = lines.from_row(sheet, first_row - 1), basket_columns(sheet, reading.header_row)
    reading = with_exact_names(sheet, _with_class_as_end(replace(reading, first_row=first_row), names), names)

    taken = reading.columns_of(*ROLES)
    others = [names[place] for place in _columns_without_items(sheet, reading, rows)]
    others = [name for name in others if name not in taken]
    if reading.basket is None:
        ids = [name for name in others[:1] if _names_baskets(_cells(rows, names.index(name)))]
        reading, others = replace(reading, basket=tuple(ids)), others[len(ids) :]
    if reading.details is None:
        class_is_first = (
            reading.class_column == 0 and reading.class_column is not False
        )  # and may be a number
        reading = replace(reading, details=() if class_is_first else tuple(others))
    if reading.split is None:
        reading = replace(reading, split=_list_mark(rows, names, reading))
    return reading


def _cells(rows: Lines, place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row)]


def _list_mark(rows: Lines, names: list[str], reading: Reading) -> str:
    """Where no line has a second cell of items, the first must list them for there to be any rule."""
    taken = {names.index(name) for name in reading.columns_of(*ROLES)}
    items = [filled(cell for place, cell in enumerate(row) if place not in taken) for row in rows]
    return "" if any(cells[1:] for cells in items) else list_mark(cells[0] for cells in items if cells)


def _with_class_as_end(reading: Reading, names: list[str]) -> Reading:
    """0 and -1 mean the first and the last item, and not columns."""
    wanted = reading.class_column
    if wanted in ("0", "-1"):
        return replace(reading, class_column=int(wanted))
    if isinstance(wanted, str) and wanted.casefold() not in map(str.casefold, names):
        raise MinerError(
            f"These baskets have no column {wanted!r}. Their class is 0 for the first item of each line or "
            "-1 for the last. If the file has a header, read it with a column per attribute."
        )
    return reading


def _columns_without_items(sheet: Sheet, reading: Reading, rows: Lines) -> list[int]:
    leading = [] if sheet.has_baskets else list(range(lines.leading_columns(rows)))
    if not reading.header_row:
        return leading
    top = Top(sheet, reading.header_row - 1)
    named = [place for place, cell in enumerate(top.header) if cell]
    lists = [place for place in named if sure_mark(_cells(rows, place))]
    slots = top.numbered or lists or top.about_items
    if slots:  # which the other columns describe
        return sorted({*leading, *named} - set(slots))
    about_rows = (*headers.ROW_NAME, *headers.TIME, *headers.PLACE)
    return sorted({*leading, *(place for place in named[:-1] if headers.fits(about_rows, top.header[place]))})


def _names_baskets(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and not any(map(DATE_OR_TIME.match, cells))
