"""The evidence that a row is a header, and of what."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from miner.io import headers
from miner.io.guess import lines
from miner.io.guess.content import ENOUGH_LINES, FLAGS, MOST, form
from miner.io.guess.lines import FEW, Lines, has_digit, share
from miner.io.margins import MOST_LINES_UNDER_HEADER, below_title, filled
from miner.io.numerals import numbers
from miner.io.sheets import Sheet

NUMBERED = re.compile(r"(?i)(?:item|product|article|col(?:umn)?|v|x|)[ _.]?(\d{1,6})")  # Item 1, V1 or just 1
ABOUT_ITEMS = re.compile(rf"(?i)\b{headers.PRODUCT}(\b|[_\d])")
WHOLE_BASKET = (*headers.ITEM[:2], f"{headers.ORDER}s?|itemsets?|warenkorb")
LEAST_FIGURES = 5  # in a column, to outweigh a header's word that turns up as a value too
MOST_OVERLONG_SHARE = 0.05  # of a table's lines, which stray separators make longer than the header
LEAST_FULL_SHARE = 0.6  # of a table's lines fill every column; few baskets are the longest


@dataclass(frozen=True)
class Top:
    """The row that may be a header, and the first lines under it."""

    sheet: Sheet
    number: int  # counted from 0

    @property
    def header(self) -> list[str]:
        return self.sheet.head[self.number]

    @cached_property
    def names(self) -> list[str]:
        return filled(self.header)

    @cached_property
    def width(self) -> int:
        return max((place for place, cell in enumerate(self.header, 1) if cell), default=0)

    @cached_property
    def body(self) -> Lines:
        return [line for line in self.sheet.head[self.number + 1 :] if any(line)]

    @cached_property
    def cells(self) -> set[str]:
        """Those of the body, but for repeats of the header, as in files that were joined."""
        return {cell for line in self.body if line != self.header for cell in filled(line)}

    @cached_property
    def leading(self) -> int:
        """How many columns of ids or dates start the lines."""
        return lines.leading_columns(self.body)

    @property
    def after_leading(self) -> Lines:
        return [line[self.leading :] for line in self.body]

    @cached_property
    def numbered(self) -> list[int]:
        """The columns whose headers are numbered in turn: Item 1, Item 2, …"""
        matches = {place: NUMBERED.fullmatch(cell) for place, cell in enumerate(self.header)}
        found = {place: int(match[1]) for place, match in matches.items() if match}
        in_turn = len({number - place for place, number in found.items()}) == 1
        starts_low = min(found.values(), default=0) <= 1
        is_unbroken = max(found, default=0) - min(found, default=0) < len(found)
        return list(found) if len(found) > 1 and in_turn and starts_low and is_unbroken else []

    @property
    def about_items(self) -> list[int]:
        """The columns whose headers speak of items, as "First product" does."""
        return [place for place, cell in enumerate(self.header) if ABOUT_ITEMS.search(cell)]

    @property
    def runs_on(self) -> bool:
        """Whether many lines have cells beyond the last name."""
        return share([any(line[self.width :]) for line in self.body]) > FEW

    def between(self, places: list[int]) -> Lines:
        return [line[places[0] : places[-1] + 1] for line in self.body]


def surely_heads_columns(top: Top) -> bool:
    return top.sheet.has_header or headers.name_a_long_table(top.header) or _heads_flags(top)


def _heads_flags(top: Top) -> bool:
    """Yes and no under every column but the first, whatever the header's words."""
    below: set[str] = set()
    for line in top.body:
        if line != top.header:
            below |= {cell.lower() for cell in filled(line[1:])}
        if len(line) != len(top.header) or not below <= {*FLAGS, "x"}:
            return False
    numbers_columns = {"0", "1", "2"} <= set(top.header)
    is_unlike_flags = numbers_columns or below.isdisjoint(cell.lower() for cell in top.header)
    return top.sheet.suffix != ".dat" and bool(below) and is_unlike_flags


def heads_baskets(top: Top) -> bool:
    """Whether the row says that items follow, in any number."""
    if not top.names or _heads_flags(top):
        return False
    if top.numbered:
        return _numbers_items(top)
    if not top.cells.isdisjoint(top.names):
        return False
    if len(top.names) == 1:  # "Items"
        return headers.fits(WHOLE_BASKET, top.names[0]) or top.sheet.declared.get(top.names[0]) == "list"
    if top.runs_on:  # "Receipt, Date, Items", and longer lines
        is_plural = top.names[-1].lower().endswith("s") and headers.fits(WHOLE_BASKET, top.names[-1])
        has_a_line_per_id = not lines.are_in_runs([line[0] for line in top.body])
        return is_plural or (
            heads_leading_columns(top) and has_a_line_per_id and not lines.are_even(top.body)
        )
    return len(top.about_items) > 1 and lines.hold_items(top.between(top.about_items))


def _numbers_items(top: Top) -> bool:
    """Item 1, Item 2 head a questionnaire too. V1, V2 and 0, 1 head any table, but its lines are full."""
    names, below = [top.header[place] for place in top.numbered], top.between(top.numbered)
    if ABOUT_ITEMS.search(names[0]):
        return top.cells.isdisjoint(names) and lines.doubled_share(below) <= MOST
    if len(top.names) - len(names) > max(top.leading, 1):
        return False
    has_words = any(re.search(r"[^\W\d]", cell) for line in below for cell in line)
    is_header = top.sheet.has_header or (has_words if names[0].isdecimal() else top.cells.isdisjoint(names))
    are_full = share([len(filled(line)) == len(names) for line in below]) > LEAST_FULL_SHARE
    return is_header and not (are_full and heads_attributes(top))


def heads_leading_columns(top: Top) -> bool:
    """Words stand above the ids or dates that start the lines."""
    return top.leading > 0 and not has_digit(top.header[0]) and has_digit(top.body[0][0])


def may_be_header(top: Top) -> bool:
    """A header's cells are no numbers, are as many as the lines', and turn up nowhere else."""
    if top.sheet.suffix == ".dat" or len(top.names) < 2 or not top.body:
        return False
    above = {line[0] for line in top.sheet.head[below_title(top.sheet.head) : top.number] if line}
    recurs = share([name in top.cells for name in top.names]) > FEW or not above.isdisjoint(top.cells)
    recurs = recurs or top.header in top.body
    are_numbers = not np.isnan(numbers(top.names)).any() and not top.numbered
    first = top.header[0]
    starts_like_data = has_digit(first) and form(first) == form(top.body[0][0]) and top.leading > 0
    is_short = share([any(line[len(top.header) + 1 :]) for line in top.body]) > MOST_OVERLONG_SHARE
    return not (are_numbers or starts_like_data or is_short) and (not recurs or _stands_over_figures(top))


def _stands_over_figures(top: Top) -> bool:
    """Whether a word stands over a column that has digits in every line, which no basket's item would."""
    data = [line for line in top.body if line != top.header]
    if len(data) < LEAST_FIGURES or any(len(line) != len(top.header) for line in data):
        return False
    data = data[MOST_LINES_UNDER_HEADER:] if len(data) >= ENOUGH_LINES else data
    # A header of two lines, as SurveyMonkey writes, names such columns on its first.
    above = top.sheet.head[top.number - 1] if top.number else []
    names = [name or upper for name, upper in zip(top.header, chain(above, repeat("")), strict=False)]
    columns = zip(names, *data, strict=True)
    return any(name and not has_digit(name) and all(map(has_digit, cells)) for name, *cells in columns)


def heads_attributes(top: Top) -> bool:
    """Whether the lines under a row that may be a header are likelier a table than baskets."""
    if lines.nothing_recurs(top.body):
        names_ids = any(map(headers.is_id, top.names)) or heads_leading_columns(top)
        if not names_ids:
            return False  # then nothing speaks for columns
    return lines.hold_attributes([line for line in top.body if line != top.header], top.width)


def is_like_its_columns(top: Top) -> bool:
    """In a sheet that is known to have columns: whether the row holds numbers, or values that recur."""
    cells = [(place, cell) for place, cell in enumerate(top.header) if cell]
    recurring = share([any(line[place : place + 1] == [cell] for line in top.body) for place, cell in cells])
    are_numbers = share(list(np.isfinite(numbers(top.names)))) > MOST and not top.numbered
    return are_numbers or (recurring > MOST and not _stands_over_figures(top))
