"""Named columns: a sheet without its titles, blank lines and totals."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from miner.engine.errors import MinerError, unknown
from miner.io import headers
from miner.io.cells import Column, is_missing, numbers
from miner.io.sheets import Sheet

TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt):?")


def filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell]


def below_title(head: list[list[str]]) -> int:
    """The first row under a title: a few short lines of their own words, set off by the only blank line."""
    used = [number for number, row in enumerate(head) if any(row)]
    gaps = [position for position in range(1, len(used)) if used[position] > used[position - 1] + 1]
    if not gaps or gaps[0] > 6 or (len(gaps) > 1 and gaps[1] <= 2 * gaps[0] + 1):
        return used[0]
    start = used[gaps[0]]
    title = [filled(row) for row in head[:start] if any(row)]
    below = {cell for row in head[start:] for cell in row}
    is_title = all(len(row) <= 2 and row[0] not in below for row in title)
    reads_as_one = any(re.search(r":$|^[^a-z].* \S", row[0]) for row in title) and len(used) - gaps[0] > 1
    return start if is_title and reads_as_one else used[0]


def names_a_long_table(row: list[str]) -> bool:
    return bool(headers.named(headers.ITEM, row) and headers.named((*headers.BASKET, *headers.BUYER), row))


def header_row(sheet: Sheet) -> int:
    """The first row about as full as the table. Titles, comments and group names above it are less so."""
    head = sheet.head
    if sheet.has_header:
        return 0
    start = below_title(head)
    counts = [0 if row and row[0].startswith("!") else len(filled(row)) for row in head]
    full = sorted(counts[start:])[-2:][0]  # the second fullest row, in case one has a stray cell
    for number in range(start, len(head)):
        row = head[number]
        if not counts[number]:
            continue
        # Row names may have an empty header or, from R, none.
        figures_next = any(np.isfinite(numbers(below[1:])).any() for below in head[number + 1 : number + 2])
        corner = not row[0] or (counts[number] > 1 and figures_next)
        if counts[number] + corner >= 0.75 * full or names_a_long_table(row):
            return number
    return start


def column_names(header: list[str]) -> list[str]:
    """Every column gets a name of its own."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = (cell.removeprefix("# ") if number == 1 else cell) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


class Table:
    """The columns under row `top`. With no `top`, the sheet has no header."""

    def __init__(self, sheet: Sheet, top: int | None) -> None:
        self.sheet = sheet
        self.name = sheet.name
        self.notes: list[str] = []
        self._start = below_title(sheet.head) if top is None else top + 1
        columns = sheet.columns(self._start)
        if not columns or not len(columns[0]):
            raise MinerError(f"{self.name} has a header but no data under it. Export it again.")
        self._positions = np.arange(len(columns[0]), dtype=np.int32)
        header = [""] * len(columns) if top is None else self._fitted(sheet.head[top], columns)
        columns = columns + [_empty(len(self))] * (len(header) - len(columns))
        kept = [i for i, cell in enumerate(header) if cell or any(columns[i].texts)]
        names = column_names(header)
        self.columns = {names[i]: columns[i] for i in kept}
        self.headers = {names[i]: header[i] for i in kept}  # as typed, so maybe empty or repeated
        if above := [row for row in sheet.head[: self._start if top is None else top] if any(row)]:
            self.notes.append(f"Skipped what stands above the table, starting with {filled(above[0])[0]!r}.")
        if not sheet.has_header:
            self._drop_other_lines()
        if not len(self):
            raise MinerError(f"{self.name} has a header but no data under it. Export it again.")

    def __len__(self) -> int:
        return len(self._positions)

    def find(self, wanted: str | int) -> str:
        """A column's exact name, from that name in any letter case or from its position."""
        names = list(self.columns)
        text = str(wanted).strip()
        if isinstance(wanted, int) and text not in names and -len(names) <= wanted < len(names):
            return names[wanted]
        for name in (*(name for name in names if name == text), *names):
            if name.casefold() == text.casefold():
                return name
        raise unknown("column", wanted, names)

    def where(self, position: int) -> str:
        return f"{self.name}, line {self.sheet.line(self._start, int(self._positions[position])):,}"

    def numbers(self, name: str, advice: str) -> np.ndarray:
        """A number per line, NaN where it is missing. Any other text is an error."""
        column = self.columns[name]
        if column.words.any():
            position = int(np.argmax(column.words[column.codes]))
            raise MinerError(
                f"{self.where(position)}: {column.at(position)!r} in column {name!r} is not a number. "
                + advice
            )
        return column.numbers[column.codes]

    def keep(self, lines: np.ndarray) -> None:
        """Keep the flagged lines."""
        if not lines.all():
            self._positions = self._positions[lines]
            self.columns = {name: column.take(lines) for name, column in self.columns.items()}

    def _fitted(self, header: list[str], columns: list[Column]) -> list[str]:
        """The header, as wide as the data."""
        extra = [column for column in columns[len(header) :] if any(column.texts)]
        if len(extra) == 1 and columns[0].is_unique and sum(extra[0].holds("")) < len(self) / 4:
            header = ["", *header]  # R gives its row names no header
        elif extra:
            raise MinerError(
                f"{self.where(int(np.argmin(extra[0].holds(''))))} has more cells than the header's "
                f"{len(header)}. Put quotes around any cell that holds {self.sheet.separator!r}."
            )
        return header + [""] * (len(columns) - len(header))

    def _equal_to(self, row: Iterable[str]) -> np.ndarray:
        same = np.ones(len(self), bool)
        for column, cell in zip(self.columns.values(), row, strict=True):
            same &= column.holds(cell)
            if not same.any():
                break
        return same

    def _drop_other_lines(self) -> None:
        """Empty lines, the header again (in files that were joined), units, and a total."""
        # Where a mark means yes and a blank no, an empty line is a row with no item.
        if any(len(filled(column.texts[:3])) > 1 for column in self.columns.values()):
            self.keep(~self._equal_to([""] * len(self.columns)))
        if not filled(self.headers.values()) or any(c.strip("0123456789") for c in self.headers.values()):
            self.keep(~self._equal_to(self.headers.values()))
        for position, is_other in ((0, self._is_units), (-1, self._is_total)):
            if len(self) > 1 and is_other(row := [column.at(position) for column in self.columns.values()]):
                self.notes.append(f"Skipped the line {', '.join(filled(row)[:5])!r}, which is no data.")
                self.keep(self._positions != self._positions[position])

    def _is_units(self, row: list[str]) -> bool:
        """Words that stand above nothing but numbers, and alone in their line."""
        pairs = zip(self.columns.values(), row, strict=True)
        cells = [(column, cell) for column, cell in pairs if not is_missing(cell)]
        if not cells:
            return "-" in row and "" in row  # dashes for "no unit"
        return all(
            re.fullmatch(r"[(\[].*[)\]]", cell)
            or ("" in row and not re.search(r"\d", cell) and _alone_above_numbers(column))
            for column, cell in cells
        )

    def _is_total(self, row: list[str]) -> bool:
        """The word, once in its column, with nothing before it and only numbers after it."""
        words = [i for i, cell in enumerate(row) if re.search(r"[^\W\d]", cell)]
        if len(words) != 1 or not TOTAL.fullmatch(row[words[0]]) or any(row[: words[0]]):
            return False
        return bool(list(self.columns.values())[words[0]].holds(row[words[0]]).sum() == 1)


def _alone_above_numbers(column: Column) -> bool:
    top = column.take(slice(0, 100))
    words = top.words[top.codes]
    return bool(words[0] and words.sum() == 1 and np.isfinite(top.numbers).any())


def _empty(length: int) -> Column:
    return Column(np.zeros(length, np.int32), np.array([""], object))
