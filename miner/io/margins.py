"""Where a table lies in its sheet: titles above it, lines of units under its header, and totals below."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from miner.io import headers
from miner.io.cells import MARKS, MOST_FLAG_TEXTS, TRUE, Column, is_missing
from miner.io.numerals import numbers
from miner.io.sheets import Sheet

TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt(ergebnis)?|total (général|general|result)):?")
SUMMARY = re.compile(rf"{TOTAL.pattern}|(average|mean|mittelwert|moyenne):?")
LETTER = re.compile(r"[^\W\d]")
MOST_FOOT_LINES = 4  # as in subtotal, tax, total and a remark
MOST_TITLE_LINES = 6
MOST_TITLE_CELLS = 2  # as in "Exported:", "1 May"
READS_AS_TITLE = re.compile(r":$|^[^a-z].* \S")  # a label, or several words that start with a capital
LEAST_HEADER_SHARE = 0.75  # of the cells of a full line; titles and group names have fewer
LEAST_SUMMED_FIGURES = 8  # a line of data may equal the sums of fewer by chance
SHOWN_CELLS = 5  # of a skipped line, in a note
MOST_LINES_UNDER_HEADER = 2  # as Qualtrics writes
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


def lines_under_header(columns: Sequence[Column]) -> int:
    """How many of the first lines go on with the header: units, or a survey's questions and their codes."""
    for height in range(min(MOST_LINES_UNDER_HEADER, len(columns[0]) - 1), 0, -1):
        if _are_more_headers(columns, height):
            return height
    return int(len(columns[0]) > 1 and _starts_with_units(columns))


def _are_more_headers(columns: Sequence[Column], height: int) -> bool:
    """Whether these first lines hold no number, and words above several columns of nothing but numbers."""
    cells = [column.at(line) for column in columns for line in range(height)]
    if np.isfinite(numbers(cells, ".")).any():
        return False
    return sum(_alone_above_numbers(column, height) for column in columns) > 1


def _starts_with_units(columns: Sequence[Column]) -> bool:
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


def _alone_above_numbers(column: Column, height: int = 1) -> bool:
    top = column.take(slice(0, LINES_UNDER_UNITS))
    words = top.words[top.codes]
    return bool(words[:height].all() and words.sum() == height and np.isfinite(top.numbers).any())


def lines_of_totals(columns: Sequence[Column]) -> int:
    """How many lines the foot has. It starts with totals or a remark; a tax or a share may follow."""
    height = 0
    for count in range(1, min(MOST_FOOT_LINES + 1, len(columns[0]) if columns else 0)):
        row = [column.at(-count) for column in columns]
        is_number = np.isfinite(numbers(row, "."))
        labels = [place for place, cell in enumerate(row) if LETTER.search(cell) and not is_number[place]]
        # A line of data has several words, or one that the lines above the foot have too.
        if labels[1:] or any(columns[at].holds(row[at])[:-MOST_FOOT_LINES].any() for at in labels):
            break
        figures = [column for column, has_one in zip(columns, is_number, strict=True) if has_one]
        says_so = any(SUMMARY.fullmatch(row[at]) for at in labels)
        is_first = not labels or not any(row[: labels[0]])
        # A line with a name of its own is likelier data, so it takes several sums of many lines.
        outweighs_name = is_first and len(figures) > 1 and len(columns[0]) > LEAST_SUMMED_FIGURES
        adds_up = (says_so or not labels or outweighs_name) and _are_sums(figures, -count)
        if (says_so and is_first) or adds_up or _is_remark(columns, row):
            height = count
    return height


def _is_remark(columns: Sequence[Column], row: list[str]) -> bool:
    """Such as "Source: till 3": a few words alone on a line, where the lines of data are fuller."""
    if not READS_AS_TITLE.search(row[0]) or any(row[1:]) or len(columns[0]) <= 2 * MOST_FOOT_LINES:
        return False
    return sum(not column.holds("")[:-MOST_FOOT_LINES].any() for column in columns[1:]) > 1


def _are_sums(columns: Sequence[Column], line: int) -> bool:
    """Whether each column's figure on this line adds up those above it, and not by chance."""
    summed = 0
    for column in columns:
        amounts = _amounts(column)
        if not np.isclose(amounts[:line].sum(), amounts[line]):
            return False
        terms = int(np.count_nonzero(amounts[:line]))
        summed += terms if terms > 1 and amounts[line] else 0
    return summed >= LEAST_SUMMED_FIGURES


def _amounts(column: Column) -> np.ndarray:
    """A number per line. A mark for yes counts as one."""
    amounts = np.nan_to_num(column.values, posinf=0, neginf=0)
    for text in column.first_texts(MOST_FLAG_TEXTS):
        if text.lower() in TRUE | MARKS:
            amounts[column.holds(text)] = 1
    return amounts


def skipped_note(rows: Iterable[Sequence[str]], where: str) -> list[str]:
    """A note on the first of these rows that holds anything."""
    first = next(filter(any, rows), None)
    return [f"Skipped {where}, starting with {', '.join(filled(first)[:SHOWN_CELLS])!r}."] if first else []
