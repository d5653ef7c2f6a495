"""What the first lines of a sheet say about it, before it is known to have columns."""

import re
from collections import Counter
from itertools import compress, groupby, pairwise

import numpy as np

from miner.io.cells import is_missing
from miner.io.guess.content import DATE_OR_TIME, ENOUGH_LINES, FLAGS, NEARLY_ALL, form
from miner.io.margins import filled
from miner.io.numerals import numbers

Lines = list[list[str]]

DIGIT = re.compile(r"\d")
MOST_LEADING_COLUMNS = 5  # such as receipt, date, time, customer and count
LEAST_LINES = 3  # to see a habit in
FEW = 0.2  # a share that is more than strays, but far from most
MOST_DOUBLED_SHARE = 0.1  # of baskets hold an item twice; the answers of a survey repeat far more often


def share(flags: list[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


def has_digit(cell: str) -> bool:
    return bool(DIGIT.search(cell))


def are_even(lines: Lines) -> bool:
    return len({len(filled(line)) for line in lines}) == 1


def doubled_share(lines: Lines) -> float:
    """The share of lines that hold a cell twice."""
    return share([len(set(cells)) < len(cells) for cells in map(filled, lines)])


def are_in_runs(ids: list[str]) -> bool:
    """Whether ids repeat, and each has one run of lines."""
    return 1 < sum(1 for _ in groupby(ids)) == len(set(ids)) < len(ids)


def leading_columns(lines: Lines) -> int:
    """How many cells at the start of each line are no items, but an id, a date or a count."""
    count = 0
    while count < MOST_LEADING_COLUMNS and _is_leading([line[count:] for line in lines]):
        count += 1
    return count


def _is_leading(lines: Lines) -> bool:
    rests = [filled(line[1:]) for line in lines]
    if len(lines) < LEAST_LINES or share(list(map(bool, rests))) < NEARLY_ALL:
        return False
    firsts = [line[0] if line else "" for line in lines]
    lasts = [rest[-1] for rest in rests if rest]  # which are surely items
    others = [cell for rest in rests for cell in rest]
    items = set(others)
    is_unique = len(set(firsts)) == len(firsts)
    if len(lines) >= ENOUGH_LINES:
        sizes = [str(len(rest)) for rest in rests]
        counts_items = firsts == sizes and len(set(sizes)) > 1
        names_lines = (
            is_unique and len(items) <= len(others) / 2 and (items.isdisjoint(firsts) or _count_on(firsts))
        )
        if counts_items or names_lines:
            return True
    if share([has_digit(cell) for cell in firsts]) < NEARLY_ALL:
        return False
    if share([bool(DATE_OR_TIME.match(cell)) for cell in firsts]) >= NEARLY_ALL:
        return share([bool(DATE_OR_TIME.match(cell)) for cell in lasts]) < FEW
    forms = set(map(form, firsts))
    unlike_items = share([form(cell) in forms for cell in lasts]) <= 1 - NEARLY_ALL
    items_are_words = share([has_digit(cell) for cell in lasts]) < 1 / 2
    return unlike_items and (is_unique or items_are_words or not are_even(lines))


def _count_on(cells: list[str]) -> bool:
    return all(a.isdecimal() and b.isdecimal() and int(b) == int(a) + 1 for a, b in pairwise(cells))


def moving_share(lines: Lines) -> float:
    """The share of the cells with words whose word turns up in more than one column."""
    places = Counter(cell for _, cell in {place for line in lines for place in enumerate(line)} if cell)
    words = set(_words(list(places)))
    return share([places[cell] > 1 for line in lines for cell in line if cell in words])


def _words(cells: list[str]) -> list[str]:
    no_numbers = compress(cells, np.isnan(numbers(cells, ".")).tolist())
    return [cell for cell in no_numbers if cell.lower() not in FLAGS and not is_missing(cell)]


def gapped_share(lines: Lines) -> float:
    """The share of lines with a blank before their last cell. Items pack to the left."""
    return share(["" in line[: len(filled(line))] for line in lines])


def hold_items(lines: Lines) -> bool:
    """Whether the lines surely are baskets: words that turn up in any column, once a line, with no gaps."""
    cells = [cell for line in lines for cell in filled(line)]
    if len(_words(cells)) < NEARLY_ALL * len(cells):
        return False
    is_packed = gapped_share(lines) <= FEW and doubled_share(lines) <= MOST_DOUBLED_SHARE
    return is_packed and moving_share(lines) > 1 / 2


def hold_attributes(lines: Lines, width: int) -> bool:
    """Whether the lines are likelier a table, where a value keeps to its column, than baskets.

    width: how many columns the line above them would name.
    """
    if gapped_share(lines) > FEW or doubled_share(lines) > 1 / 2:
        return True
    if share([len(line) < width for line in lines]) > 1 / 2:
        return False
    cells = list({cell for line in lines for cell in filled(line)})
    moving = moving_share(lines)
    if np.isfinite(numbers(cells, ".")).any() and moving <= 1 / 2:
        return True
    is_full = all(len(filled(line)) >= width for line in lines)
    return moving <= FEW or (is_full and doubled_share(lines) > MOST_DOUBLED_SHARE)


def nothing_recurs(lines: Lines) -> bool:
    cells = [cell for line in lines for cell in filled(line)]
    return len(set(cells)) == len(cells) and not np.isfinite(numbers(cells, ".")).any()


def chance_of_new(line: list[str], others: Lines) -> float:
    """How likely a basket is to hold only items that no other holds, going by how often the others do."""
    counts = Counter(cell for other in others for cell in filled(other))
    once = sum(count == 1 for count in counts.values())
    return ((once + 1) / (counts.total() + 1)) ** len(filled(line))


def is_decimal(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d*[.,]\d+", cell))
