"""One line per basket and item, as tills and shops export them."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.io import headers
from miner.io.cells import BLANK, Column
from miner.io.describing import describe_baskets, describe_items, with_labels
from miner.io.layout import AS_TABLE, AmbiguousLayout
from miner.io.reading import Reading, dataset
from miner.io.table import Table
from miner.model.dataset import Dataset
from miner.model.words import counted


def read_long(table: Table, reading: Reading, free: list[str]) -> Dataset:
    """`free` are the columns that the user gave no role."""
    item = _choose_columns(table, reading, free)
    basket = " with ".join(map(repr, reading.basket))
    notes = [f"Read as one line per item: the basket is {basket}, and the item is {item!r}."]
    notes += _choose_extras(table, reading, free)
    for name in reading.basket:
        table.columns[name] = _filled_down(table.columns[name], name, notes)
    _keep_purchases(table, reading, item, notes)
    row, ids = _baskets([table.columns[name] for name in reading.basket])
    items = table.columns[item]
    of_the_line = {item, reading.quantity, reading.price, *reading.ignore}
    others = {name: column for name, column in table.columns.items() if name not in of_the_line}
    fields: dict[str, Any] = {
        "row_noun": "baskets",
        "row_table": describe_baskets(others, row, ids, reading.dayfirst, notes),
    }
    if isinstance(reading.class_column, str):
        fields["classes"] = _classes(table, reading.class_column, row, ids)
        fields["class_name"] = reading.class_column
    if len(ids) == len(table) and (lists := _split_lists(items)):
        notes.append(f"Each cell of {item!r} lists the items of a whole basket.")
        row, items = row[lists[0]], lists[1]
        reading.price = reading.category = False  # they are the basket's, not an item's
    elif len(ids) == len(table):
        notes.append("Every basket has just one item, so there can be no rules. Check the basket column.")
    data = dataset(table.name, row, items.codes, len(ids), items.texts, **fields)
    if items is table.columns[item]:
        described = describe_items(others, items)
        data = with_labels(data.with_item_columns(described), list(described))
    if reading.price:
        prices = _prices(items, table.columns[reading.price], notes)
        data = data.with_item_columns({reading.price: prices}, price=reading.price)
    if reading.category:
        categories = _categories(items, table.columns[reading.category])
        data = data.with_item_columns({reading.category: categories}, group=reading.category)
    if repeats := len(row) - len(data.rows.items):
        notes.append(f"Merged {counted(repeats, 'repeats')} of an item within its basket.")
    return replace(data, notes=tuple(notes))


def _choose_columns(table: Table, reading: Reading, free: list[str]) -> str:
    """Settle the basket and the item, or ask."""
    items = [reading.item] if reading.item else headers.named(headers.ITEM, free)[:1]
    others = [name for name in free if name not in items]
    baskets = [reading.basket] if reading.basket else [[n] for n in headers.named(headers.BASKET, others)[:1]]
    pair = len(table.columns) == 2  # one role settles the other
    if not baskets and pair and not headers.named(headers.TIME, others) and (items or reading.layout):
        baskets = [others[:1]]
    rest = [name for name in others if not baskets or name not in baskets[0]]
    if baskets and not items and len(rest) == 1:
        items = rest
    if baskets and baskets[0] and items:
        if items[0] in baskets[0]:
            raise MinerError(f"{items[0]!r} cannot be both the basket and the item. Choose two columns.")
        reading.basket, reading.item = baskets[0], items[0]
        return items[0]
    missing = "basket" if items else "item" if baskets else "basket and which the item"
    baskets = baskets or _possible_baskets(table, others)
    items = items or sorted(rest, key=lambda name: not table.columns[name].take(slice(0, 100)).words.all())
    choices: list[tuple[str, dict[str, Any]]] = [
        (
            f"A basket is all lines with the same {' and '.join(basket)}; the item is {item}",
            {"layout": "long", "basket": basket, "item": item},
        )
        for basket in baskets[:5]
        for item in [name for name in items if name not in basket][: 1 if len(baskets) > 2 else 3]
    ]
    choices.append(AS_TABLE)
    raise AmbiguousLayout(
        f"{table.name} seems to hold one line per item, but it is not clear which column is the {missing}.",
        choices,
    )


def _possible_baskets(table: Table, names: list[str]) -> list[list[str]]:
    buyers, times = headers.named(headers.BUYER, names)[:1], headers.named(headers.TIME, names)[:2]
    likely = [buyers + times, buyers + times[:1], buyers, times] if buyers or times else []
    alone = [[name] for name in names if not table.columns[name].is_unique][: 0 if likely else 2]
    return [list(basket) for basket in dict.fromkeys(map(tuple, likely + alone)) if basket]


def _choose_extras(table: Table, reading: Reading, free: list[str]) -> list[str]:
    notes = []
    for role, pattern, use in (
        ("quantity", headers.QUANTITY, "the quantity: only a line above zero is a purchase"),
        ("price", headers.PRICE, "each item's value (the median, where it varies)"),
        ("category", headers.CATEGORY, "each item's group"),
    ):
        if getattr(reading, role) is None:
            fitting = [
                name
                for name in headers.named(pattern, free)
                if name not in (*reading.basket, reading.item)
                and (role == "category" or np.isfinite(table.columns[name].numbers).any())
            ]
            setattr(reading, role, fitting[0] if fitting else False)
        if name := getattr(reading, role):
            notes.append(f"{name!r} gives {use}.")
    return notes


def _filled_down(column: Column, name: str, notes: list[str]) -> Column:
    """Reports and merged cells name a basket on its first line only."""
    blank = column.holds("")
    if blank[0] or blank.mean() < 0.2 or len(column) - blank.sum() != len(column.texts) - 1:
        return column
    notes.append(f"Where {name!r} is empty, a line belongs to the basket above it.")
    return column.take(np.maximum.accumulate(np.where(blank, 0, np.arange(len(column)))))


def _keep_purchases(table: Table, reading: Reading, item: str, notes: list[str]) -> None:
    for name in (item, *reading.basket):
        blank = table.columns[name].holds("")
        if blank.any():
            notes.append(f"Left out {counted(blank.sum(), 'lines')} with nothing in {name!r}.")
            table.keep(~blank)
    if reading.quantity:
        quantity = table.numbers(reading.quantity, "Correct it, or read the file without a quantity column.")
        if unbought := np.count_nonzero(quantity <= 0):
            returns = counted(np.count_nonzero(quantity < 0), "returns")
            notes.append(
                f"Left out {counted(unbought, 'lines')} with a quantity of zero or less ({returns})."
            )
        if unknown := np.count_nonzero(np.isnan(quantity)):
            notes.append(f"Counted {counted(unknown, 'lines')} without a quantity as bought.")
        table.keep(~(quantity <= 0))
    if not len(table):
        raise MinerError(f"No line of {table.name} is left. {' '.join(notes)} Check the chosen columns.")


def _baskets(columns: list[Column]) -> tuple[np.ndarray, list[str]]:
    """Each line's basket, numbered in the order of the file, and the baskets' names."""
    row, ids = columns[0].codes, columns[0].texts
    for column in columns[1:]:
        row, pairs = pd.factorize(row.astype(np.int64) * len(column.texts) + column.codes)
        ids = ids[pairs // len(column.texts)] + " / " + column.texts[pairs % len(column.texts)]
    row, order = pd.factorize(row)
    return row.astype(np.int32), ids[order].tolist()


def _split_lists(items: Column) -> tuple[np.ndarray, Column] | None:
    """For cells such as "tea, jam" or "['tea', 'jam']": each item's line, and the items."""
    separator = max(",;|", key=lambda mark: sum(mark in text for text in items.texts[:1000]))
    if sum(separator in text for text in items.texts[:1000]) < len(items.texts[:1000]) / 3:
        return None
    listed = re.compile(rf"""\s*(?:'([^']*)'|"([^"]*)"|([^{separator}]+))\s*(?:[{separator}]|$)""")
    inner = (re.sub(r"^[\[{](.*)[\]}]$", r"\1", text) for text in items.texts)
    lists = pd.Series([["".join(parts) for parts in listed.findall(text)] for text in inner])
    cells = lists.take(items.codes).reset_index(drop=True).explode().dropna()
    codes, texts = pd.factorize(cells)
    column = Column.coded(codes, list(texts))
    named = ~column.holds("")
    return cells.index.to_numpy()[named], column.take(named)


def _classes(table: Table, name: str, row: np.ndarray, ids: list[str]) -> pd.Categorical:
    labels = table.columns[name].as_classes()
    known = labels.codes >= 0
    codes = np.full(len(ids), -1)
    codes[row[known]] = labels.codes[known]
    if (clash := known & (codes[row] != labels.codes)).any():
        line = int(np.argmax(clash))
        raise MinerError(
            f"{table.where(line)}: basket {ids[row[line]]!r} has more than one {name!r}, so that cannot be "
            "its class. Choose a column that is the same on all lines of a basket."
        )
    return pd.Categorical.from_codes(codes, labels.categories)


def _prices(items: Column, prices: Column, notes: list[str]) -> dict[str, float]:
    if prices.words.any():
        notes.append(f"Ignored prices that are not numbers: {quoted(prices.texts[prices.words])}.")
    medians = median_by(items, prices.numbers[prices.codes])
    if unpriced := [text for text in items.texts if text not in medians]:
        notes.append(f"There is no price for {quoted(unpriced)}.")
    return medians


def median_by(items: Column, values: np.ndarray) -> dict[str, float]:
    """Each item's median, for those that have a finite value."""
    value = np.full(len(items.texts), np.nan)
    value[items.codes] = values
    if (differs := value[items.codes] != values).any():  # most items have one price, which needs no sorting
        varying = np.bincount(items.codes[differs], minlength=len(value)).astype(bool)[items.codes]
        lines = pd.Series(values[varying]).replace([np.inf, -np.inf], np.nan)
        medians = lines.groupby(items.codes[varying]).median()
        # Values are compared as decimals, so halfway between 0.1 and 0.2 must be 0.15.
        value[medians.index] = [float(f"{median:.15g}") for median in medians]
    known = np.isfinite(value)
    return dict(zip(items.texts[known], value[known].tolist(), strict=True))


def _categories(items: Column, categories: Column) -> dict[str, str]:
    """Each item's commonest category."""
    width = len(categories.texts)
    pairs = pd.Series(items.codes.astype(np.int64) * width + categories.codes).value_counts().index[::-1]
    named = zip(items.texts[pairs // width], categories.texts[pairs % width], strict=True)
    return {item: category for item, category in named if category not in BLANK}
