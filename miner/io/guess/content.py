"""What a column's cells say about it, whatever its header."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from miner.io.cells import BLANK, FALSE, MARKS, MOST_FLAG_TEXTS, SAMPLE_LINES, TRUE, Column, is_missing
from miner.io.items import BRACKETED, listed
from miner.io.numerals import fitting

FLAGS = TRUE | FALSE | {"yes", "no"}
DATE_OR_TIME = re.compile(r"\d+[-/.]\w+[-/.]\d+|\d+:\d\d|\d+ [^\W\d]+\.? \d{4}|[^\W\d]+ \d+, \d{4}")

NEARLY_ALL = 0.9  # a share of lines that leaves room for the stray ones of real files
MOST = 0.5  # more than this share is the rule, and not the exception
ENOUGH_LINES = 10  # in fewer, all cells may differ by chance
LEAST_BASKET_LINES, MOST_BASKET_LINES = 1.3, 50  # on average; longer runs are days or shops
LEAST_BASKETS = 3  # two runs of lines are as likely a sorted yes and no
PAIR = 2  # columns: the fewest that a long table can have
LIST_MARKS = ",;|"
LEAST_LISTING_SHARE = 0.1  # of the different cells, for a mark to be worth trying
LEAST_MOVING_SHARE = 0.5  # of a list's items turn up at several places in it, unlike a town and its state


def sample(column: Column) -> Column:
    return column.take(slice(0, SAMPLE_LINES))


def form(text: str) -> str:
    """The text with its numbers masked, so that R17 and R204 are alike."""
    return re.sub(r"\d+", "#", text)


def filled_share(column: Column) -> float:
    return 1 - float(column.holds("").mean())


def is_flags(column: Column) -> bool:
    """Yes and no, or one mark and blanks."""
    return _values(column) <= FLAGS or is_marked(column)


def is_marked(column: Column) -> bool:
    values = _values(column)
    return len(values) == 1 and values <= MARKS and any(map(column.has, BLANK))


def is_ticked(column: Column, name: str) -> bool:
    """Its own `name` or a blank, as surveys store a box that was ticked."""
    return set(column.first_texts(MOST_FLAG_TEXTS)) == {name, ""}


def is_true_or_false(column: Column) -> bool:
    return _values(column) <= TRUE | FALSE


def _values(column: Column) -> set[str]:
    """In lower case, and no more of them than it takes to see that they are no flags."""
    return {text.lower() for text in column.first_texts(MOST_FLAG_TEXTS) if not is_missing(text)}


def is_whole(column: Column) -> bool:
    values = column.numbers[np.isfinite(column.numbers)]
    return bool((values == np.floor(values)).all())


def has_leading_zeros(column: Column) -> bool:
    """007 is a code, and not the number 7."""
    return bool(fitting(sample(column).distinct, r"0\d.*").any())


def is_worded(column: Column) -> bool:
    top = sample(column)
    return top.share(top.words) > MOST * filled_share(top)


def is_dates(column: Column) -> bool:
    top = sample(column)
    return top.share(np.array([bool(DATE_OR_TIME.match(text)) for text in top.texts])) >= NEARLY_ALL


def hardly_repeats(column: Column) -> bool:
    """Whether nearly every cell that is filled differs from the others."""
    lines = len(column) - np.count_nonzero(column.holds(""))
    return bool(lines >= ENOUGH_LINES and len(column.distinct) - column.has("") >= NEARLY_ALL * lines)


def run_count(column: Column) -> int:
    """How many runs of equal cells it has."""
    return 1 + int(np.count_nonzero(np.diff(column.codes)))


def pair_count(first: Column, second: Column) -> int:
    """The different pairs of cells that the lines hold."""
    return len(pd.unique(first.codes.astype(np.int64) * len(second.distinct) + second.codes))


def numbers_baskets(column: Column) -> bool:
    """Whether it holds ids such as 17 or #1017, each in one short run of lines."""
    top = sample(column)
    runs = run_count(top)
    are_ids = all(re.search(r"\d", text) for text in top.texts) and is_whole(top) and not is_dates(top)
    are_short = LEAST_BASKET_LINES <= len(top) / runs <= MOST_BASKET_LINES
    return bool(are_ids and are_short and len(top.texts) == runs >= LEAST_BASKETS)


def varies_within(column: Column, baskets: Column) -> bool:
    """Whether the lines of a basket nearly always differ in it, as they do in the item."""
    top = sample(column)
    return pair_count(top, sample(baskets)) >= NEARLY_ALL * len(top)


def counts_up(column: Column) -> bool:
    """Whether it numbers the lines of each basket: 1, 2, 3, 1, 2 or 10, 20, 10."""
    top = sample(column)
    values = top.numbers[top.codes]
    if not np.isfinite(values).all() or not ((steps := np.diff(values)) > 0).any():
        return False
    goes_on, starts_again = steps == steps[steps > 0].min(), values[1:] == values.min()
    return bool(starts_again.any() and (goes_on | starts_again).mean() >= NEARLY_ALL)


def list_mark(texts: Iterable[str]) -> str:
    """The mark that most of these cells would be split at, or "" if too few hold any."""
    cells = list(set(texts) - {""})
    holding = {mark: sum(mark in cell for cell in cells) for mark in LIST_MARKS}
    # Names may hold commas, so a rarer mark that is about as common is the one that was chosen to split.
    mark = next(mark for mark in reversed(LIST_MARKS) if holding[mark] >= MOST * max(holding.values()))
    if holding[mark] > LEAST_LISTING_SHARE * len(cells):
        return mark
    return "," if cells and all(map(BRACKETED.fullmatch, cells)) else ""


def sure_list_mark(column: Column) -> str:
    top = sample(column)
    return "" if top.is_numeric else sure_mark(list(top.texts))


def sure_mark(texts: list[str]) -> str:
    """`list_mark`, but only if the cells list values that recur, unlike "Smith, Ann" or a sentence."""
    mark = list_mark(texts)
    if not mark or all(BRACKETED.fullmatch(text) for text in texts if text):
        return mark
    lists = [listed(text, mark) for text in texts]
    places = defaultdict(set)
    for items in lists:
        for place, item in enumerate(items):
            places[item].add((place, len(items) - place))
    moving = [_moves(places[item]) for items in lists for item in items]
    return mark if moving and np.mean(moving) >= LEAST_MOVING_SHARE else ""


def _moves(places: set[tuple[int, int]]) -> bool:
    """Places are counted from both ends, since "Leeds" and "Leeds, UK" both start with the town."""
    return all(len(set(ends)) > 1 for ends in zip(*places, strict=True))
