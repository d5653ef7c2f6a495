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
    reading = replace(reading, first_row=reading.first_row or start + 1)
    rows = lines.from_row(sheet, (reading.first_row or 1) - 1)
    names = basket_columns(sheet, reading.header_row)
    reading = with_exact_names(sheet, _with_class_as_end(reading, names), names)

    taken = reading.columns_of(*ROLES)
    others = [place for place in _columns_without_items(sheet, reading, rows) if names[place] not in taken]
    ids = [place for place in others[:1] if _names_baskets([row[place] for row in rows if row[place:]])]
    if reading.class_column == 0 and type(reading.class_column) is int:  # the class may be a number too
        others = ids
    if reading.basket is None:
        reading = replace(reading, basket=tuple(names[place] for place in ids))
        others = [place for place in others if place not in ids]
    if reading.details is None:
        reading = replace(reading, details=tuple(names[place] for place in others))
    if reading.split is None:
        taken = reading.columns_of(*ROLES)
        items = [
            filled(cell for name, cell in zip(names, row, strict=False) if name not in taken) for row in rows
        ]
        in_one_cell = all(len(cells) <= 1 for cells in items)
        reading = replace(
            reading, split=list_mark(cell for cells in items for cell in cells) if in_one_cell else ""
        )
    return reading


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
    lists = [place for place in named if sure_mark([row[place] for row in rows if row[place:]])]
    slots = top.numbered or lists or top.about_items
    if slots:  # which the other columns describe
        return sorted({*leading, *named} - set(slots))
    about_rows = (*headers.ROW_NAME, *headers.TIME, *headers.PLACE)
    return sorted({*leading, *(place for place in named[:-1] if headers.fits(about_rows, top.header[place]))})


def _names_baskets(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and not any(map(DATE_OR_TIME.match, cells))
