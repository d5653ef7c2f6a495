"""A line per basket and item: which columns are the basket, the item, the quantity and the price."""

from dataclasses import replace
from typing import Any

import numpy as np

from miner.io import headers
from miner.io.cells import Column
from miner.io.guess import content
from miner.io.guess.content import MOST, MOST_BASKET_LINES, NEARLY_ALL
from miner.io.guess.question import AS_TABLE, AmbiguousLayout, Answer
from miner.io.guess.roles import without_role
from miner.io.reading import Reading
from miner.io.table import Table

LEAST_FILLED_SHARE = 0.5  # of the lines name their basket and their item
LEAST_BLANK_SHARE = 0.2  # of the lines, where a report names each basket only once
MOST_BASKET_CHOICES, MOST_CHOICES = 4, 6  # more than this would not be read


def guess_long(table: Table, reading: Reading) -> Reading:
    reading = _with_basket_and_item(table, reading)
    keys = [table.columns[name] for name in reading.columns_of("basket")]
    if reading.fill_down is None:
        reading = replace(reading, fill_down=any(map(_is_named_once, keys)))
    if reading.split is None:
        reading = replace(reading, split=_list_mark(table, str(reading.item), keys))
    found: dict[str, Any] = {}
    free = [*without_role(table, reading), *reading.columns_of("class_column")]
    for role, pattern in (
        ("quantity", headers.QUANTITY),
        ("price", headers.PRICE),
        ("category", headers.CATEGORY),
    ):
        if getattr(reading, role) is None:
            # Beside a list of items, a price or a category is the whole basket's.
            names = [] if reading.split and role != "quantity" else headers.named(pattern, free)
            names = [
                name for name in names if role == "category" or np.isfinite(table.columns[name].numbers).any()
            ]
            found[role] = names[0] if names and names[0] != reading.class_column else False
    if found.get("quantity") is False:
        _ask_if_returns(table, without_role(table, reading))
    return replace(reading, **found)


def item_columns(table: Table, names: list[str]) -> list[str]:
    """Those whose header names an item and whose cells could be items, the likeliest first."""

    def could_be(column: Column) -> bool:
        is_filled = content.filled_share(column) >= LEAST_FILLED_SHARE
        return is_filled and not content.is_flags(column)

    def faults(name: str) -> tuple[bool, bool, bool]:
        column = table.columns[name]
        return content.counts_up(column), content.hardly_repeats(column), not content.is_worded(column)

    return sorted(
        (name for name in headers.named(headers.ITEM, names) if could_be(table.columns[name])), key=faults
    )


def _with_basket_and_item(table: Table, reading: Reading) -> Reading:
    free = without_role(table, reading)
    items = reading.columns_of("item") or item_columns(table, free)[:1]
    if not reading.item and items and content.counts_up(table.columns[items[0]]) and len(free) > 2:
        items = []  # "Item" numbers the lines of an order, and another column names the product
    others = [name for name in free if name not in items]
    baskets = [list(reading.basket)] if reading.basket else _basket_columns(table, others, items)
    if not baskets and len(table.columns) == 2 and not headers.named(headers.TIME, others):
        baskets = [others[:1]] if others else []  # one role settles the other
    rest = [name for name in others if not baskets or name not in baskets[0]]
    if len(baskets) == 1 and not items:
        lists = [name for name in rest if content.sure_list_mark(table.columns[name])]
        items = rest if len(rest) == 1 else lists if len(lists) == 1 else []
    if len(baskets) == 1 and items and reading.basket != ():  # which turns the guess down
        return replace(reading, basket=tuple(baskets[0]), item=items[0])

    missing = "basket" if items else "item" if len(baskets) == 1 else "basket and which the item"
    baskets = baskets or _possible_baskets(table, others)
    items = items or sorted(
        rest,
        key=lambda name: not content.is_worded(table.columns[name]) or content.is_dates(table.columns[name]),
    )
    choices: list[Answer] = [
        (
            f"A basket is all lines with the same {' and '.join(basket)}; the item is {item}",
            {"layout": "long", "basket": basket, "item": item},
        )
        for basket in baskets[:MOST_BASKET_CHOICES]
        for item in [name for name in items if name not in basket][
            : max(MOST_CHOICES // len(baskets) // 2, 1)
        ]
    ]
    raise AmbiguousLayout(
        f"{table.name} seems to hold one line per item, but it is not clear which column is the {missing}.",
        [*choices, AS_TABLE],
    )


def _basket_columns(table: Table, names: list[str], items: list[str]) -> list[list[str]]:
    """One way to make baskets if it is clear; several if they are close; none if no column says it is one."""
    named = [name for name in headers.named(headers.BASKET, names) if _could_be_basket(table.columns[name])]
    full = [name for name in named if content.filled_share(table.columns[name]) >= LEAST_FILLED_SHARE]
    unnamed = [name for name in names if name not in named and _numbers_visits(table, name)]
    if not full and len(unnamed) == 1 and items:
        return [unnamed]
    repeating = [name for name in full or named if not table.columns[name].is_unique]
    if not repeating:
        has_lists = any(
            content.list_mark(content.sample(table.columns[name]).texts) for name in items or names
        )
        has_other_ways = len(table) >= content.ENOUGH_LINES and len(table.columns) > 2
        return [] if has_other_ways and not has_lists else [[name] for name in named[:1]]
    first = table.columns[repeating[0]]
    if restarts := [
        name
        for name in headers.named((*headers.TIME, *headers.PLACE), names)
        if _restarts(first, table.columns[name])
    ]:
        return [[repeating[0], restarts[0]], repeating[:1]]
    rivals = [
        name
        for name in headers.named(headers.BASKET[:1], repeating[1:])
        if _groups_otherwise(first, table.columns[name])
    ]
    return [[name] for name in (repeating[0], *rivals)]


def _could_be_basket(column: Column) -> bool:
    """Not an amount under "Sale", nor yes and no under "Purchase", nor a column that is hardly used."""
    top = content.sample(column)
    is_used = content.filled_share(column) >= LEAST_FILLED_SHARE or _is_named_once(column)
    is_answer = content.is_flags(column) and content.is_worded(column)
    return is_used and content.is_whole(top) and not is_answer


def _is_named_once(column: Column) -> bool:
    """Whether each id stands on one line, with blanks under it, as in a report."""
    blank = column.holds("")
    ids = len(column.distinct) - 1
    if blank[0] or blank.mean() < LEAST_BLANK_SHARE:
        return False
    return len(column) - np.count_nonzero(blank) == ids and len(column) <= MOST_BASKET_LINES * ids


def _numbers_visits(table: Table, name: str) -> bool:
    """Whether a column that does not say so numbers baskets, each of which has one date."""
    column = table.columns[name]
    times = headers.named(headers.TIME, table.columns)
    if (
        not times
        or headers.fits((*headers.BUYER, *headers.PLACE), name)
        or not content.numbers_baskets(column)
    ):
        return False
    top, time = content.sample(column), content.sample(table.columns[times[0]])
    return content.pair_count(top, time) * NEARLY_ALL <= len(top.distinct) or _is_named_once(time)


def _restarts(ids: Column, other: Column) -> bool:
    """Whether receipt numbers start again on each day or in each shop, so that they name no basket alone."""
    runs = np.count_nonzero(content.run_starts(ids))
    if runs * NEARLY_ALL <= len(ids.distinct) or len(ids) < content.LEAST_BASKET_LINES * runs:
        return False
    pairs = content.pair_count(ids, other)
    return bool(pairs * NEARLY_ALL > len(ids.distinct) and len(ids) >= content.LEAST_BASKET_LINES * pairs)


def _groups_otherwise(ids: Column, other: Column) -> bool:
    sizes = len(ids.distinct), len(other.distinct)
    return min(sizes) < NEARLY_ALL * max(sizes)


def _possible_baskets(table: Table, names: list[str]) -> list[list[str]]:
    repeating = [name for name in names if not table.columns[name].is_unique]
    numbered = [[name] for name in repeating if content.numbers_baskets(table.columns[name])]
    buyers, times = headers.named(headers.BUYER, repeating)[:1], headers.named(headers.TIME, repeating)[:2]
    likely = [buyers + times, buyers + times[:1], buyers, times] if buyers or times else []
    likely = likely + numbered if buyers else numbered + likely
    baskets = likely or [[name] for name in repeating[:2] or names[:1]]
    return [list(basket) for basket in dict.fromkeys(map(tuple, baskets)) if basket]


def _list_mark(table: Table, item: str, keys: list[Column]) -> str:
    """Where each basket has one line, its cell must list the items for there to be any rule."""
    column = table.columns[item]
    if table.sheet.declared.get(item) == "list":
        return ","
    has_one_line_each = any(key.is_unique for key in keys)
    return (
        content.list_mark(content.sample(column).texts)
        if has_one_line_each
        else content.sure_list_mark(column)
    )


def _ask_if_returns(table: Table, names: list[str]) -> None:
    """With no quantity, a return would count as a purchase."""
    signed = [name for name in names if _may_show_returns(name, table.columns[name])]
    if signed:
        raise AmbiguousLayout(
            f"Some lines of {table.name} have a negative {signed[0]!r}, and may be returns.",
            [
                (f"Only a line with {signed[0]} above zero is a purchase", {"quantity": signed[0]}),
                ("Every line is a purchase", {"quantity": False}),
            ],
        )


def _may_show_returns(name: str, column: Column) -> bool:
    if not content.sample(column).is_numeric or column.words.any() or not (column.numbers < 0).any():
        return False
    mostly_positive = column.share(column.numbers > 0) > MOST
    return (
        mostly_positive
        and not headers.is_id(name)
        and (content.is_whole(column) or headers.fits(headers.AMOUNT, name))
    )
