"""A line per basket and item: which columns are the basket, the item, the quantity and the price."""

from dataclasses import replace

import numpy as np

from miner.io import headers
from miner.io.cells import Column
from miner.io.guess import content
from miner.io.guess.basket_ids import Key, is_named_once, likely_keys, possible_keys
from miner.io.guess.content import ENOUGH_LINES, MOST, PAIR
from miner.io.guess.question import AS_TABLE, AmbiguousLayout, Answer
from miner.io.guess.roles import without_role
from miner.io.reading import Choice, Reading
from miner.io.table import Table

MOST_KEYS, MOST_ITEM_COLUMNS = 4, 3  # in a question; more would not be read


def guess_long(table: Table, reading: Reading) -> Reading:
    reading = _with_basket_and_item(table, reading)
    key, item = reading.columns_of("basket"), str(reading.item)
    free = without_role(table, reading)
    if reading.fill_down is None:
        reading = replace(reading, fill_down=any(is_named_once(table.columns[name]) for name in key))
    if reading.split is None:
        reading = replace(reading, split=_list_mark(table, item, key))
    if reading.quantity is None:
        reading = replace(reading, quantity=_quantity(table, free))
    # Beside a list of items, a price or a category is the whole basket's.
    about_item = [] if reading.split else free
    if reading.price is None:
        reading = replace(
            reading, price=_first(_with_numbers(table, headers.named(headers.PRICE, about_item)))
        )
    if reading.category is None:
        reading = replace(reading, category=_first(headers.named(headers.CATEGORY, about_item)))
    return reading


def item_columns(table: Table, names: list[str]) -> list[str]:
    """Those whose header names an item and whose cells could be items, the likeliest first."""

    def could_be_items(name: str) -> bool:
        return content.filled_share(table.columns[name]) >= MOST and not content.is_flags(table.columns[name])

    def faults(name: str) -> tuple[bool, bool, bool]:
        """The worst first: it numbers the lines; it holds remarks; it holds codes."""
        column = table.columns[name]
        return content.counts_up(column), content.hardly_repeats(column), not content.is_worded(column)

    return sorted(filter(could_be_items, headers.named(headers.ITEM, names)), key=faults)


def _with_basket_and_item(table: Table, reading: Reading) -> Reading:
    free = without_role(table, reading)
    is_pair = len(table.columns) == PAIR  # so that one role settles the other
    named = [
        name for name in item_columns(table, free) if is_pair or not content.counts_up(table.columns[name])
    ]
    items = reading.columns_of("item") or named[:1]
    others = [name for name in free if name not in items]
    keys = [list(reading.basket)] if reading.basket else likely_keys(table, others)
    if not keys and is_pair and not headers.named(headers.TIME, others):
        keys = [[name] for name in others[:1]]
    rest = [name for name in others if not any(name in key for key in keys)]
    if len(keys) == 1 and not items:
        lists = [name for name in rest if content.sure_list_mark(table.columns[name])]
        items = rest if len(rest) == 1 else lists if len(lists) == 1 else []
    if len(keys) == 1 and items and reading.basket is None and _gives_lone_items(table, keys[0], items[0]):
        keys = []
    is_turned_down = reading.basket == ()
    if len(keys) == 1 and items and not is_turned_down:
        return replace(reading, basket=tuple(keys[0]), item=items[0])
    missing = "basket" if items else "item" if len(keys) == 1 else "basket and which the item"
    raise AmbiguousLayout(
        f"{table.name} seems to hold one line per item, but it is not clear which column is the {missing}.",
        _choices(table, keys or possible_keys(table, others), items or rest),
    )


def _gives_lone_items(table: Table, key: Key, item: str) -> bool:
    """Whether every basket would have one item, although other columns could make larger ones."""
    has_other_ways = len(table) >= ENOUGH_LINES and len(table.columns) > PAIR
    return has_other_ways and _has_a_line_each(table, key) and not _list_mark(table, item, key)


def _has_a_line_each(table: Table, key: Key) -> bool:
    return any(table.columns[name].is_unique for name in key)


def _choices(table: Table, keys: list[Key], items: list[str]) -> list[Answer]:
    """Where both are open, only the likeliest item column is offered: one of words that are no dates."""
    items = sorted(
        items,
        key=lambda name: (not content.is_worded(table.columns[name]), content.is_dates(table.columns[name])),
    )
    return [
        *(
            (
                f"A basket is all lines with the same {' and '.join(key)}; the item is {item}",
                {"layout": "long", "basket": key, "item": item},
            )
            for key in keys[:MOST_KEYS]
            for item in [name for name in items if name not in key][: 1 if keys[1:] else MOST_ITEM_COLUMNS]
        ),
        AS_TABLE,
    ]


def _list_mark(table: Table, item: str, key: Key) -> str:
    """A comma may be part of a name, as in "Chair, black". Under "Items", one line per basket, it is not."""
    column = table.columns[item]
    if table.sheet.declared.get(item) == "list":
        return ","
    if _has_a_line_each(table, key) and (item.lower().endswith(("s", "list")) or len(table) < ENOUGH_LINES):
        return content.list_mark(content.sample(column).texts)
    return content.sure_list_mark(column)


def _first(names: list[str]) -> Choice:
    return names[0] if names else False


def _with_numbers(table: Table, names: list[str]) -> list[str]:
    return [name for name in names if np.isfinite(table.columns[name].numbers).any()]


def _quantity(table: Table, names: list[str]) -> Choice:
    """With none, a return would count as a purchase, so a column that may show returns is a question."""
    for name in _with_numbers(table, headers.named(headers.QUANTITY, names)):
        # "Free qty" is nearly always zero, and would leave hardly any purchase.
        if headers.fits(headers.QUANTITY[:1], name) or _is_mostly_positive(table.columns[name]):
            return name
    for name in names:
        if _may_show_returns(name, table.columns[name]):
            raise AmbiguousLayout(
                f"Some lines of {table.name} have a negative {name!r}, and may be returns.",
                [
                    (f"Only a line with {name} above zero is a purchase", {"quantity": name}),
                    ("Every line is a purchase", {"quantity": False}),
                ],
            )
    return False


def _is_mostly_positive(column: Column) -> bool:
    return column.share(column.numbers > 0) > MOST


def _may_show_returns(name: str, column: Column) -> bool:
    if headers.is_id(name) or not content.sample(column).is_numeric or column.words.any():
        return False
    counts_or_sums = content.is_whole(column) or headers.fits(headers.AMOUNT, name)
    return counts_or_sums and bool((column.numbers < 0).any()) and _is_mostly_positive(column)
