"""One line per basket and item, as tills and shops export them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.io.baskets import repeats_note
from miner.io.cells import BLANK, Column
from miner.io.describing import describe_baskets, describe_items, with_labels
from miner.io.items import merged_cases, split_cells
from miner.io.reading import Reading, dataset
from miner.io.table import Table
from miner.model.dataset import Dataset
from miner.model.words import counted

USES = {
    "quantity": "the quantity: only a line above zero is a purchase",
    "price": "each item's value (the median, where it varies)",
    "category": "each item's group",
}


def read_long(table: Table, reading: Reading) -> Dataset:
    item, basket = str(reading.item), reading.columns_of("basket")
    keys = " with ".join(map(repr, basket))
    notes = [f"Read as one line per item: the basket is {keys}, and the item is {item!r}."]
    notes += [f"{name!r} gives {use}." for role, use in USES.items() for name in reading.columns_of(role)]
    if reading.fill_down:
        notes.append(f"Where {keys} is empty, a line belongs to the basket above it.")
        table.columns |= {name: filled_down(table.columns[name]) for name in basket}
    _keep_purchases(table, reading, notes)
    row, ids = _baskets([table.columns[name] for name in basket])
    of_the_line = reading.columns_of("item", "quantity", "price", "ignore")
    others = {name: column for name, column in table.columns.items() if name not in of_the_line}
    fields: dict[str, Any] = {
        "row_noun": "baskets",
        "row_table": describe_baskets(others, row, ids, reading.dayfirst, notes),
    }
    if isinstance(reading.class_column, str):
        labels = table.columns[reading.class_column]
        table.columns[reading.class_column] = labels if reading.keep_case else merged_cases(labels, notes)
        fields["classes"] = _classes(table, reading.class_column, row, ids)
        fields["class_name"] = reading.class_column

    items = table.columns[item]
    lines: np.ndarray | slice = slice(None)  # the line of each item
    if reading.split:
        notes.append(f"A cell of {item!r} lists several items.")
        lines, items = split_cells(items, reading.split)
    if not reading.keep_case:
        items = merged_cases(items, notes)
    data = dataset(table.name, row[lines], items.codes, len(ids), items.texts, **fields)
    if reading.split:  # a basket whose list is empty is no row
        data = data.where(data.rows.lengths > 0)
    else:
        described = describe_items(others, items)
        data = with_labels(data.with_item_columns(described), list(described))
    if reading.price:
        prices = _prices(items, table.columns[reading.price], lines, notes)
        data = data.with_item_columns({reading.price: prices}, price=reading.price)
    if reading.category:
        categories = _categories(items, table.columns[reading.category].take(lines))
        data = data.with_item_columns({reading.category: categories}, group=reading.category)
    return replace(data, notes=(*notes, *repeats_note(data, len(items))))


def filled_down(column: Column) -> Column:
    """Each blank with the cell above it."""
    return column.take(np.maximum.accumulate(np.where(column.holds(""), 0, np.arange(len(column)))))


def _keep_purchases(table: Table, reading: Reading, notes: list[str]) -> None:
    kept = np.ones(len(table), bool)
    for name in reading.columns_of("item", "basket"):
        if (blank := kept & table.columns[name].holds("")).any():
            notes.append(f"Left out {counted(blank.sum(), 'lines')} with nothing in {name!r}.")
            kept &= ~blank
    if reading.quantity:
        if table.columns[reading.quantity].words.any():  # which is no error in a line that is left out
            table.keep(kept)
            kept = kept[kept]
        quantity = table.numbers(reading.quantity, "Correct it, or read the file without a quantity column.")
        if unbought := np.count_nonzero(kept & (quantity <= 0)):
            returns = counted(np.count_nonzero(kept & (quantity < 0)), "returns")
            notes.append(
                f"Left out {counted(unbought, 'lines')} with a quantity of zero or less ({returns})."
            )
        if unknown := np.count_nonzero(kept & np.isnan(quantity)):
            notes.append(f"Counted {counted(unknown, 'lines')} without a quantity as bought.")
        kept &= ~(quantity <= 0)
    if not kept.any():
        raise MinerError(f"No line of {table.name} is left. {' '.join(notes)} Check the chosen columns.")
    table.keep(kept)


def _baskets(columns: list[Column]) -> tuple[np.ndarray, list[str]]:
    """Each line's basket, numbered in the order of the file, and the baskets' names."""
    row, ids = columns[0].codes, columns[0].texts
    for column in columns[1:]:
        row, pairs = pd.factorize(row.astype(np.int64) * len(column.texts) + column.codes)
        ids = ids[pairs // len(column.texts)] + " / " + column.texts[pairs % len(column.texts)]
    row, order = pd.factorize(row)
    return row.astype(np.int32), ids[order].tolist()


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


def _prices(items: Column, prices: Column, lines: np.ndarray | slice, notes: list[str]) -> dict[str, float]:
    if prices.words.any():
        notes.append(f"Ignored prices that are not numbers: {quoted(prices.texts[prices.words])}.")
    medians = median_by(items, prices.numbers[prices.codes[lines]])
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
