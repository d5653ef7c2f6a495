"""In a long table, which columns say what basket a line belongs to."""

import numpy as np

from miner.io import headers
from miner.io.cells import Column
from miner.io.guess import content
from miner.io.guess.content import LEAST_BASKET_LINES, MOST, MOST_BASKET_LINES, NEARLY_ALL
from miner.io.table import Table

Key = list[str]  # columns whose cells together name a basket

LEAST_BLANK_SHARE = 0.2  # of the lines, where a report names each basket only once


def likely_keys(table: Table, names: list[str]) -> list[Key]:
    """One key if it is clear, several if they are close, and none if no column is likely."""
    columns = {name: table.columns[name] for name in names}
    named = [name for name in headers.named(headers.BASKET, names) if _could_be_ids(columns[name])]
    full = [name for name in named if content.filled_share(columns[name]) >= MOST]
    if not full:
        unnamed = [name for name in names if name not in named and _numbers_visits(table, name)]
        if len(unnamed) == 1:
            return [unnamed]
    repeating = [name for name in full or named if not columns[name].is_unique]
    if not repeating:
        return [[name] for name in named[:1]]
    first, *others = repeating
    for name in headers.named((*headers.TIME, *headers.PLACE), names):
        if _start_again_with(columns[first], columns[name]):
            return [[first, name], [first]]
    rivals = headers.named(headers.BASKET[:1], others)
    return [[first], *([name] for name in rivals if _group_differently(columns[first], columns[name]))]


def possible_keys(table: Table, names: list[str]) -> list[Key]:
    """What to offer where no column is likely: a buyer on a day, or whatever numbers runs of lines."""
    repeating = [name for name in names if not table.columns[name].is_unique]
    numbered = [[name] for name in repeating if content.numbers_baskets(table.columns[name])]
    full = [name for name in repeating if content.filled_share(table.columns[name]) >= MOST]
    buyer = headers.named(headers.BUYER, full)[:1]
    day_and_time = headers.named(headers.TIME, full)[:2]
    visits = [buyer + day_and_time, buyer + day_and_time[:1], buyer, day_and_time]
    keys = [key for key in (visits + numbered if buyer else numbered + visits) if key]
    keys = keys or [[name] for name in repeating or names]
    return [list(key) for key in dict.fromkeys(map(tuple, keys))]


def is_named_once(column: Column) -> bool:
    """Whether each id stands on one line, with blanks under it, as in a report."""
    if not column.has("") or not column.at(0):
        return False
    blanks, ids = np.count_nonzero(column.holds("")), len(column.distinct) - 1
    is_sparse = LEAST_BLANK_SHARE * len(column) <= blanks <= MOST_BASKET_LINES * ids
    return bool(is_sparse and len(column) - blanks == ids)


def _could_be_ids(column: Column) -> bool:
    """Not an amount under "Sale", nor yes and no under "Purchase", nor a column that is hardly used."""
    is_used = content.filled_share(column) >= MOST or is_named_once(column)
    is_answer = content.is_flags(column) and content.is_worded(column)
    return is_used and content.is_whole(content.sample(column)) and not is_answer


def _numbers_visits(table: Table, name: str) -> bool:
    """Whether a column numbers runs of lines that each have one date, and is no buyer or shop."""
    times = headers.named(headers.TIME, table.columns)
    if not times or headers.fits((*headers.BUYER, *headers.PLACE), name):
        return False
    ids, time = content.sample(table.columns[name]), content.sample(table.columns[times[0]])
    has_one_date = NEARLY_ALL * content.pair_count(ids, time) <= len(ids.distinct) or is_named_once(time)
    return has_one_date and content.numbers_baskets(ids)


def _start_again_with(ids: Column, other: Column) -> bool:
    """Whether receipt numbers start again on each day or in each shop, so that they name no basket alone."""
    runs = content.run_count(ids)
    come_back = NEARLY_ALL * runs > len(ids.distinct)
    are_shuffled = len(ids) < LEAST_BASKET_LINES * runs
    if not come_back or are_shuffled:
        return False
    pairs = content.pair_count(ids, other)
    return NEARLY_ALL * pairs > len(ids.distinct) and len(ids) >= LEAST_BASKET_LINES * pairs


def _group_differently(ids: Column, other: Column) -> bool:
    fewer, more = sorted((len(ids.distinct), len(other.distinct)))
    return fewer < NEARLY_ALL * more
