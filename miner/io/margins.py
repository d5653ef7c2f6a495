"""Where a table lies in its sheet: titles above it, a line of units under its header, and a total below."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from miner.io import headers
from miner.io.cells import Column, is_missing
from miner.io.numerals import numbers
from miner.io.sheets import Sheet

TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt(ergebnis)?|total (général|general|result)):?")
MOST_TITLE_LINES = 6
MOST_TITLE_CELLS = 2  # as in "Exported:", "1 May"
READS_AS_TITLE = re.compile(r":$|^[^a-z].* \S")  # a label, or several words that start with a capital
LEAST_HEADER_SHARE = 0.75  # of the cells of a full line; titles and group names have fewer
LEAST_SUMMED_LINES = 10  # in fewer, the last line may equal the sums by chance
LINES_UNDER_UNITS = 100  # enough to see that a column holds nothing but numbers


def filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell]


def below_title(head: list[list[str]]) -> int:
    """The first row under a title: a few short lines of their own words, set off by a blank line."""
    used = [number for number, row in enumerate(head) if any(row)]
    after_gaps = [position for position in range(1, len(used)) if used[position] > used[position - 1] + 1]
    if not after_gaps:
        return used[0]
    height = after_gaps[0]
    gaps_recur = len(after_gaps) > 1 and after_gaps[1] - height <= height + 1  # as in double-spaced files
    if height > MOST_TITLE_LINES or gaps_recur or len(used) - height < 2:
        return used[0]
    start = used[height]
    title = [filled(row) for row in head[:start] if any(row)]
    below = {part for row in head[start:] for cell in row for part in _parts(cell)}
    stands_apart = all(len(row) <= MOST_TITLE_CELLS and below.isdisjoint(_parts(row[0])) for row in title)
    return start if stands_apart and any(READS_AS_TITLE.search(row[0]) for row in title) else used[0]


def _parts(cell: str) -> list[str]:
    """A cell may list the items of a basket."""
    return filled(part.strip("[]{}'\" ") for part in re.split("[,;|]", cell))


def _is_comment(row: list[str]) -> bool:
    """A header may start with "# " too, but then it has more cells."""
    return bool(row) and (row[0].startswith("!") or (row[0].startswith("# ") and not any(row[1:])))


def header_row(sheet: Sheet) -> int:
    """The first row, counted from 0, that is about as full as the table."""
    head = sheet.head
    if sheet.has_header:
        return 0
    start = below_title(head)
    counts = [0 if _is_comment(row) else len(filled(row)) for row in head]
    full = sorted(counts[start:])[-2:][0]  # the second fullest row, in case one has a stray cell
    for number in range(start, len(head)):
        row = head[number]
        if not counts[number]:
            continue
        if counts[number] >= LEAST_HEADER_SHARE * full or headers.name_a_long_table(row):
            return number
        # Row names may have an empty header or, from R, none.
        if counts[number] + 1 >= LEAST_HEADER_SHARE * full:
            figures_next = np.isfinite(
                numbers(cell for below in head[number + 1 : number + 2] for cell in below[1:])
            )
            if not row[0] or (counts[number] > 1 and figures_next.any()):
                return number
    return start


def starts_with_units(columns: Sequence[Column]) -> bool:
    """Whether the first line holds only words in brackets, or words above nothing but numbers."""
    row = [column.at(0) for column in columns]
    units = [(column, cell) for column, cell in zip(columns, row, strict=True) if not is_missing(cell)]
    if not units:
        return "-" in row and "" in row  # dashes for "no unit"
    return all(
        (re.fullmatch(r"[(\[][^,'\"]*[)\]]", cell) and column.holds(cell).sum() == 1)
        or ("" in row and not re.search(r"\d", cell) and _alone_above_numbers(column))
        for column, cell in units
    )


def _alone_above_numbers(column: Column) -> bool:
    top = column.take(slice(0, LINES_UNDER_UNITS))
    words = top.words[top.codes]
    return bool(words[0] and words.sum() == 1 and np.isfinite(top.numbers).any())


def ends_with_total(columns: Sequence[Column]) -> bool:
    """Whether the last line has a label of its own and then numbers, which it says or shows are sums."""
    row = [column.at(-1) for column in columns]
    is_number = np.isfinite(numbers(row, "."))
    worded = [place for place, cell in enumerate(row) if re.search(r"[^\W\d]", cell) and not is_number[place]]
    if len(worded) != 1 or columns[worded[0]].holds(row[worded[0]]).sum() > 1:
        return False
    says_so, is_first = bool(TOTAL.fullmatch(row[worded[0]])), not any(row[: worded[0]])
    if says_so and is_first:
        return True
    others = [column for place, column in enumerate(columns) if row[place] and place not in worded]
    could_show = len(others) > 1 and len(others[0]) >= LEAST_SUMMED_LINES
    return (says_so or is_first) and could_show and all(map(_ends_with_sum, others))


def _ends_with_sum(column: Column) -> bool:
    values = np.nan_to_num(column.values, posinf=0, neginf=0)
    return bool(values[-1] and np.isclose(values[:-1].sum(), values[-1]))
