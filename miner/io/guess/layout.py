"""The layout of a table with columns: long, one-hot, a column per attribute, or a basket in a cell."""

import numpy as np

from miner.engine.errors import MinerError, quoted
from miner.io import headers
from miner.io.cells import Column
from miner.io.guess import content
from miner.io.guess.long import item_columns
from miner.io.guess.question import AS_TABLE, AmbiguousLayout, Answer
from miner.io.guess.roles import without_role
from miner.io.guess.wide import detail_columns, id_column
from miner.io.reading import Reading
from miner.io.table import Table

DOZEN = 12  # a column that is never zero and goes above this is likelier an age than a count
LEAST_ZERO_SHARE = 0.2  # of the cells of counts; measurements have few zeros
LEAST_ZERO_SHARE_OF_AMOUNTS = 0.5  # where the numbers have decimals, as weights and spend do
MOST_RETURNS_SHARE = 0.4  # of a column of counts; a score is negative about half the time
COUNTS_PER_ODD_COLUMN = 3  # with this many columns of counts for each other one, ask


def guess_layout(table: Table, reading: Reading) -> str:
    free = without_role(table, reading)
    if not free:
        return "table"  # whose reader says that nothing is left
    items = item_columns(table, free)
    if reading.basket:
        repeats = not any(table.columns[name].is_unique for name in reading.basket)
        if items or (repeats and not _are_counts(table, free)):
            return "long"
    buyer_and_item = len(free) == content.PAIR and headers.named(headers.BUYER, free)
    if items and (headers.named(headers.BASKET, free) or buyer_and_item):
        return "long"

    row_id = None if reading.basket else id_column(table, free)
    others = [name for name in free if name != row_id]
    details = detail_columns(table, others) if reading.details is None else []
    sources = [name for name in others if name not in details]
    if _are_counts(table, sources):
        return "onehot"
    if _lists_a_basket(table, sources, items):
        return "baskets"
    if _has_lines_of_baskets(table, free, items, has_row_id=bool(row_id)):
        _ask_if_unnamed_pair(table, free, items)
        return "long"
    _refuse_basket_as_header(table, free)
    _ask_if_mostly_counts(table, sources, details)
    return "table"


def _lists_a_basket(table: Table, names: list[str], items: list[str]) -> bool:
    """Whether one cell of each line lists items, and the others say no more than who, when and where."""
    lists = [name for name in names if content.sure_list_mark(table.columns[name])]
    about_basket = (*headers.BUYER, *headers.TIME, *headers.PLACE, *headers.AMOUNT)
    others = set(names) - {*lists, *headers.named(about_basket, names)}
    return len(lists) == 1 and (lists[0] in items or not others)


def _has_lines_of_baskets(table: Table, names: list[str], items: list[str], has_row_id: bool) -> bool:
    repeating = [name for name in names if not table.columns[name].is_unique]
    if items and headers.named((*headers.BASKET, *headers.BUYER), repeating):
        return True
    if items and any(content.numbers_baskets(table.columns[name]) for name in repeating):
        return True
    if not has_row_id:
        references = [name for name in repeating if headers.is_id(name)]
        sales_in_time = items and headers.named(headers.TIME, names)
        buyers_and_things = len(references) > 1 and headers.named(headers.BUYER, references)  # user, film
        if sales_in_time or buyers_and_things or headers.named(headers.BASKET[:1], repeating):
            return True
    first, *others = (table.columns[name] for name in names)
    return content.numbers_baskets(first) and any(_may_be_items(column, first) for column in others)


def _ask_if_unnamed_pair(table: Table, names: list[str], items: list[str]) -> None:
    """Two columns whose headers say nothing might also be a table that is sorted by its first."""
    if (
        len(table.columns) == len(names) == content.PAIR
        and not items
        and not headers.named(headers.BASKET, names)
    ):
        basket, item = names
        as_long = {"layout": "long", "basket": [basket], "item": item}
        raise AmbiguousLayout(
            f"{table.name} seems to hold one line per item, but its headers do not say so.",
            [(f"A basket is all lines with the same {basket}; the item is {item}", as_long), AS_TABLE],
        )


def _may_be_items(column: Column, baskets: Column) -> bool:
    top = content.sample(column)
    are_several_that_recur = 2 < len(top.distinct) < len(top)
    return are_several_that_recur and bool(top.words.all()) and content.varies_within(column, baskets)


def _are_counts(table: Table, names: list[str]) -> bool:
    """Flags, or numbers with plenty of zeros."""
    counted = [name for name in names if not content.is_flags(table.columns[name])]
    if not names or any(table.sheet.declared.get(name) for name in counted):
        return False
    counts = [content.sample(table.columns[name]) for name in counted]
    if not all(column.is_numeric or not column.words.any() for column in counts):
        return False
    if any(_is_large(column) or column.share(column.numbers < 0) > MOST_RETURNS_SHARE for column in counts):
        return False
    zeros = [column.share(~(column.numbers > 0)) for column in counts]
    least = LEAST_ZERO_SHARE if all(map(content.is_whole, counts)) else LEAST_ZERO_SHARE_OF_AMOUNTS
    return not counts or bool(np.mean(zeros) >= least)


def _is_large(column: Column) -> bool:
    return bool((column.numbers > 0).all() and column.numbers.max() > DOZEN)


def _refuse_basket_as_header(table: Table, names: list[str]) -> None:
    """pandas.read_csv takes the first basket for a header."""
    if not table.sheet.has_header or table.sheet.has_exact_names:
        return
    below = {(place, cell) for row in table.sheet.head[1:] for place, cell in enumerate(row)}
    header = table.sheet.head[0]
    strays = {cell for place, cell in below if cell != header[place] and not cell.isdecimal()}
    if sum(name in strays for name in names) > len(names) / 2:
        raise MinerError(
            f"{table.name} seems to hold baskets, with the first as its header ({quoted(names, 3)}). "
            "Load the file itself, read it with header=None, or choose the layout 'table'."
        )


def _ask_if_mostly_counts(table: Table, names: list[str], details: list[str]) -> None:
    """Read as a table, a count of zero would become the item tea=0."""
    others = [name for name in names if not content.is_flags(table.columns[name])]
    worded = [name for name in others if not content.sample(table.columns[name]).is_numeric]
    large = [name for name in others if name not in worded and _is_large(content.sample(table.columns[name]))]
    odd = worded + large
    rest = [name for name in names if name not in odd]
    counts = len(others) - len(odd)
    if not odd or counts <= len(rest) / 2 or len(names) < COUNTS_PER_ODD_COLUMN * len(odd) + bool(worded):
        return
    if _are_counts(table, rest):
        choices: list[Answer] = [
            ("Every column is an item, and holds its count", {"layout": "onehot"}),
            (
                f"Each column of counts is an item, but not {quoted(odd)}",
                {"layout": "onehot", "details": details + odd},
            ),
            AS_TABLE,
        ]
        raise AmbiguousLayout(
            f"Most columns of {table.name} hold counts, but {quoted(odd)} may not.", choices[bool(worded) :]
        )
