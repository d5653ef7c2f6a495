"""Named columns: a sheet without its titles, blank lines and totals."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from miner.engine.errors import MinerError, unknown
from miner.io.cells import Column, Measurements
from miner.io.margins import below_title, filled, lines_of_totals, lines_under_header, skipped_note
from miner.io.reading import Reading
from miner.io.sheets import Sheet
from miner.model.words import counted

MOST_BLANK_SHARE = 0.25  # of a last column that has no header; with more, its cells are strays


def column_names(header: Sequence[str]) -> list[str]:
    """Every column gets a name of its own."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = (cell.removeprefix("# ") if number == 1 else cell) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def column_called(wanted: str | int, names: list[str]) -> str | None:
    """The one of `names` that is `wanted`, by its name in any letter case or by its position."""
    text = str(wanted).strip()
    if text in names:
        return text
    for name in names:
        if name.casefold() == text.casefold():
            return name
    return names[wanted] if isinstance(wanted, int) and -len(names) <= wanted < len(names) else None


def find_column(wanted: str | int, names: list[str]) -> str:
    """`column_called`, where there must be one. A position may come as text."""
    text = str(wanted).strip()
    name = column_called(text, names)
    if name is None and text.removeprefix("-").isdecimal():
        name = column_called(int(text), names)
    if name is None:
        raise unknown("column", wanted, names)
    return name


def row_names(columns: Mapping[str, Column], ids: Sequence[str] | None) -> list[str] | None:
    """Each line's cells in the columns `ids`, if there are any."""
    return [
        " / ".join(parts) for parts in zip(*(columns[name].cells for name in ids or ()), strict=True)
    ] or None


class Table:
    """The columns of a sheet.

    top: the header's row, counted from 0, or None if there is no header.
    start: the first row of data. With None it is the next one, unless that holds units.
    totals: whether the table ends in totals. With None, its cells tell.
    """

    def __init__(
        self, sheet: Sheet, top: int | None, start: int | None = None, totals: bool | None = None
    ) -> None:
        self.sheet = sheet
        self.name = sheet.name
        self.start = start if start is not None else below_title(sheet.head) if top is None else top + 1
        self._read_from = self.start
        columns = sheet.columns(self.start)
        self._positions = np.arange(len(columns[0]) if columns else 0, dtype=np.int32)
        self._check_has_data()
        header = [""] * len(columns) if top is None else self._fitted(sheet.head[top], columns)
        empty = Column(np.zeros(len(self), np.int32), np.array([""], object))
        columns = columns + [empty] * (len(header) - len(columns))
        kept = [i for i, cell in enumerate(header) if cell or not _is_empty(columns[i])]
        self.positions = names = column_names(header)  # with the empty columns that are left out
        self.columns = {names[i]: columns[i] for i in kept}
        self.headers = {names[i]: header[i] for i in kept}  # as typed, so maybe empty or repeated

        may_have_margins = not sheet.has_header and bool(self.columns)
        if not sheet.has_header:
            self._drop_blanks_and_headers()
        if may_have_margins and start is None and (height := lines_under_header(list(self.columns.values()))):
            self.start = sheet.line(self.start, int(self._positions[height - 1]))
            self.keep(np.arange(len(self)) >= height)
        self.notes = skipped_note(
            sheet.head[: self.start if top is None else top], "what stands above the table"
        )
        if top is not None:
            self.notes += skipped_note(sheet.head[top + 1 : self.start], "what stands under the header")
        if totals is None:
            totals = may_have_margins and lines_of_totals(list(self.columns.values())) > 0
        self.totals = totals
        if totals and len(self):
            self._drop_totals()
        self._check_has_data()

    @classmethod
    def of(cls, sheet: Sheet, reading: Reading) -> "Table":
        """The table where `reading` says it is."""
        top = reading.header_row - 1 if reading.header_row else None
        return cls(sheet, top, reading.first_row and reading.first_row - 1, reading.totals)

    def __len__(self) -> int:
        return len(self._positions)

    def find(self, wanted: str | int) -> str:
        return find_column(wanted, list(self.columns))

    def where(self, position: int) -> str:
        return f"{self.name}, line {self.sheet.line(self._read_from, int(self._positions[position])):,}"

    def numbers(self, name: str, advice: str) -> np.ndarray:
        """A number per line, NaN where it is missing. Any other text is an error."""
        column = self.columns[name]
        if not isinstance(column, Measurements) and column.words.any():
            position = int(np.argmax(column.words[column.codes]))
            raise MinerError(
                f"{self.where(position)}: {column.at(position)!r} in column {name!r} is not a number. "
                + advice
            )
        return column.values

    def keep(self, lines: np.ndarray) -> None:
        """Keep the flagged lines."""
        if not lines.all():
            self._positions = self._positions[lines]
            self.columns = {name: column.take(lines) for name, column in self.columns.items()}

    def _check_has_data(self) -> None:
        if not len(self):
            raise MinerError(f"{self.name} has a header but no data under it. Export it again.")

    def _fitted(self, header: list[str], columns: list[Column]) -> list[str]:
        """The header, as wide as the data."""
        extra = [column for column in columns[len(header) :] if not _is_empty(column)]
        if len(extra) == 1 and columns[0].is_unique and extra[0].holds("").mean() < MOST_BLANK_SHARE:
            header = ["", *header]  # R gives its row names no header
        elif extra:
            raise MinerError(
                f"{self.where(int(np.argmin(extra[0].holds(''))))} has more cells than the header's "
                f"{len(header)}. Put quotes around any cell that holds {self.sheet.separator!r}."
            )
        return header + [""] * (len(columns) - len(header))

    def _drop_totals(self) -> None:
        """The last line, and any above it that belong to the same foot."""
        columns = list(self.columns.values())
        height = max(lines_of_totals(columns), 1)
        what = f"{counted(height, 'lines')} of totals or remarks"
        self.notes += skipped_note([[column.at(-height) for column in columns]], what)
        self.keep(np.arange(len(self)) < len(self) - height)

    def _drop_blanks_and_headers(self) -> None:
        """Lines of empty cells, and the header again, as in files that were joined."""
        # Where a mark means yes and a blank no, an empty line is a row with no item.
        only_marks = all(len(filled(column.first_texts(3))) <= 1 for column in self.columns.values())
        if not only_marks:
            self._drop_lines_like([""] * len(self.columns))
        if any(header.strip("0123456789") for header in self.headers.values()):  # 0, 1 may be data too
            self._drop_lines_like(list(self.headers.values()))

    def _drop_lines_like(self, row: list[str]) -> None:
        same = np.ones(len(self), bool)
        for column, cell in zip(self.columns.values(), row, strict=True):
            same &= column.holds(cell)
            if not same.any():
                return
        self.keep(~same)


def _is_empty(column: Column) -> bool:
    return column.first_texts(2) == [""]
