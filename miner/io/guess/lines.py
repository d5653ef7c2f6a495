"""What the first lines of a sheet say about it, before it is known to have columns."""

import re
from collections import Counter
from itertools import compress, groupby, pairwise

import numpy as np

from miner.io.baskets import basket_lines
from miner.io.cells import is_missing
from miner.io.guess.content import DATE_OR_TIME, ENOUGH_LINES, FLAGS, MOST, NEARLY_ALL, form
from miner.io.margins import filled
from miner.io.numerals import numbers
from miner.io.sheets import Sheet

Lines = list[list[str]]

DIGIT = re.compile(r"\d")
MOST_LEADING_COLUMNS = 5  # such as receipt, date, time, customer and count
LEAST_LINES = 3  # to see a habit in
FEW = 0.2  # a share that is more than strays, but far from most
MOST_DOUBLED_SHARE = 0.1  # of baskets hold an item twice; the answers of a survey repeat far more often


def from_row(sheet: Sheet, start: int) -> Lines:
    """The lines of the head from row `start` on, without blank ones and comments."""
    return [list(line) for line in basket_lines(sheet, iter(sheet.head[start:])) if any(line)]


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
    firsts, rests = [line[0] if line else "" for line in lines], [filled(line[1:]) for line in lines]
    if len(lines) < LEAST_LINES or share(list(map(bool, rests))) < NEARLY_ALL:
        return False
    if len(lines) >= ENOUGH_LINES and (_count_items(firsts, rests) or _name_lines(firsts, rests)):
        return True
    return _are_codes(firsts, rests)


def _count_items(firsts: list[str], rests: Lines) -> bool:
    return firsts == [str(len(rest)) for rest in rests] and not are_even(rests)


def _name_lines(firsts: list[str], rests: Lines) -> bool:
    """Whether the first cells never recur, although the others do."""
    others = [cell for rest in rests for cell in rest]
    others_recur = len(set(others)) <= MOST * len(others)
    stand_apart = set(others).isdisjoint(firsts) or _count_on(firsts)
    return len(set(firsts)) == len(firsts) and others_recur and stand_apart


def _are_codes(firsts: list[str], rests: Lines) -> bool:
    """Whether the first cells are dates, or have digits in a form that the items lack."""
    items = [rest[-1] for rest in rests if rest]  # the last of a line surely is one
    if share(list(map(has_digit, firsts))) < NEARLY_ALL:
        return False
    if _date_share(firsts) >= NEARLY_ALL:
        return _date_share(items) < FEW
    forms = set(map(form, firsts))
    if share([form(item) not in forms for item in items]) < NEARLY_ALL:
        return False
    # Lines such as a1,b1 that repeat are pairs of items.
    may_be_pairs = (
        len(set(firsts)) < len(firsts) and are_even(rests) and share(list(map(has_digit, items))) >= MOST
    )
    return not may_be_pairs


def _date_share(cells: list[str]) -> float:
    return share([bool(DATE_OR_TIME.match(cell)) for cell in cells])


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
    words = set(_words(list(set(cells))))
    if share([cell in words for cell in cells]) < NEARLY_ALL:
        return False
    is_packed = gapped_share(lines) <= FEW and doubled_share(lines) <= MOST_DOUBLED_SHARE
    return is_packed and moving_share(lines) > MOST


def hold_attributes(lines: Lines, width: int) -> bool:
    """Whether the lines are likelier a table, where a value keeps to its column, than baskets.

    width: how many columns the line above them would name.
    """
    if gapped_share(lines) > FEW or doubled_share(lines) > MOST:
        return True
    if share([len(line) < width for line in lines]) > MOST:
        return False
    cells = list({cell for line in lines for cell in filled(line)})
    moving = moving_share(lines)
    if np.isfinite(numbers(cells, ".")).any() and moving <= MOST:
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
