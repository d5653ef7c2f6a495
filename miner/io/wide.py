"""One line per row: a column per item (onehot) or per attribute (table)."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from miner.engine.errors import MinerError, quoted
from miner.io.cells import BLANK, FALSE, MARKS, TRUE, Column, is_missing
from miner.io.describing import describe_rows
from miner.io.items import merged_cases, split_cells
from miner.io.reading import Reading, dataset
from miner.io.table import Table, row_names
from miner.model.dataset import Dataset
from miner.model.words import counted

DENIALS = frozenset({"no", "nein", "non", "f", "n"})
NAME_DIGITS = range(6, 18)  # a range's name has the fewest of these that tell all ends apart


class Items(NamedTuple):
    """What one column gives: line `lines[i]` holds `names[numbers[i]]`."""

    lines: np.ndarray
    numbers: np.ndarray
    names: list[str]


def read_wide(table: Table, reading: Reading) -> Dataset:
    onehot = reading.layout == "onehot"
    notes = [
        "Read as one line per row, with a column for each item."
        if onehot
        else "Read as a table: each line is a row, and each cell gives an item such as column=value.",
        *_role_notes(reading),
    ]
    taken = set(reading.columns_of("basket", "class_column", "details", "ignore"))
    sources = [name for name in table.columns if name not in taken]
    if not sources:
        raise MinerError(f"No column of {table.name} is left to give items. Leave out fewer columns.")
    flags = set(sources if onehot else reading.columns_of("flags"))
    returns = sum(int(np.count_nonzero(table.columns[name].values < 0)) for name in flags)
    if returns:
        notes.append(f"Found {counted(returns, 'returns')}: a count below zero is not a purchase.")
    lines = np.arange(len(table), dtype=np.int32)  # one array for all the columns that have no gap
    given = {
        name: _flag(table, name) if name in flags else _values(table, name, lines, reading, notes)
        for name in sources
    }
    attributes = {item: name for name, items in given.items() for item in items.names}
    row, item, names = _joined(given)
    if onehot and not reading.keep_case:
        spelled = merged_cases(Column(item, np.array(names, object)), notes)
        item, names = spelled.codes, spelled.texts.tolist()
    fields: dict[str, Any] = {}
    if isinstance(reading.class_column, str):
        labels = table.columns[reading.class_column]
        labels = labels if reading.keep_case else merged_cases(labels, notes)
        fields = {"classes": labels.as_classes(), "class_name": reading.class_column}
    data = dataset(table.name, row, item, len(table), names, **fields)
    del row, item  # they take as much room as the row table will
    described = describe_rows(
        table.columns, row_names(table.columns, reading.basket), len(table), reading.dayfirst, notes
    )
    data = replace(data, row_table=described, notes=tuple(notes))
    if onehot:
        return data
    return data.with_item_columns({"attribute": attributes}, group="attribute", attribute="attribute")


def _role_notes(reading: Reading) -> list[str]:
    sentences = {
        "basket": "The rows take their names from {}, which gives no items.",
        "details": "Took {} for details of a row, which give no items.",
        "lists": "A cell of {} lists several values, and each gives an item.",
        "ranged": f"The numbers in {{}} fall into up to {reading.ranges} ranges of like size.",
    }
    return [
        words.format(quoted(names))
        for role, words in sentences.items()
        if (names := reading.columns_of(role))
    ]


def _joined(given: dict[str, Items]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The pairs of all columns. `given` is emptied on the way, to make room."""
    row = np.empty(sum(len(items.lines) for items in given.values()), np.int32)
    item = np.empty_like(row, np.min_scalar_type(-sum(len(items.names) for items in given.values())))
    names: list[str] = []
    end = 0
    for column in list(given):
        items = given.pop(column)
        place = slice(end, end := end + len(items.lines))
        row[place], item[place] = items.lines, items.numbers + len(names)
        names += items.names
    return row, item, names


def _flag(table: Table, name: str) -> Items:
    """The column's name, on the lines where it says yes or holds a count above zero."""
    column = table.columns[name]
    yes, unclear = column.numbers > 0, column.words.copy()
    for code in np.flatnonzero(column.words):
        text = column.texts[code]
        yes[code] = text.lower() in TRUE | MARKS or text == name
        unclear[code] = not (yes[code] or text.lower() in FALSE | DENIALS)
    if unclear.any():
        line = int(np.argmax(unclear[column.codes]))
        raise MinerError(
            f"{table.where(line)}: {column.at(line)!r} in column {name!r} is neither a yes or no nor a "
            "count. Correct it, ignore that column, or read the file with a column per attribute."
        )
    lines = np.flatnonzero(yes[column.codes]).astype(np.int32)
    return Items(lines, np.zeros(len(lines), np.int32), [name])


def _values(table: Table, name: str, lines: np.ndarray, reading: Reading, notes: list[str]) -> Items:
    """An item column=value for each value. `lines` numbers the table's lines."""
    column = table.columns[name]
    # Among words, NA and None can be answers. Among numbers they are gaps.
    of_numbers = column.is_numeric
    if name in reading.columns_of("lists"):
        lines, column = split_cells(
            column, "," if table.sheet.declared.get(name) == "list" else reading.split or ","
        )
    elif name in reading.columns_of("ranged"):
        column = _in_ranges(column, reading.ranges)
    if not reading.keep_case:
        column = merged_cases(column, notes)
    gaps = np.array([is_missing(text) if of_numbers else text in BLANK for text in column.texts], bool)
    named = ~gaps[column.codes] if gaps.any() else slice(None)
    return Items(lines[named], column.codes[named], [f"{name}={text}" for text in column.texts])


def _in_ranges(column: Column, count: int) -> Column:
    """Each number as its quantile range, named after the least and greatest in it. Other texts stay."""
    known = np.isfinite(values := column.values)
    ordered = values[known]
    ordered.sort()
    if not len(ordered):
        return column
    cuts = ordered[np.ceil(len(ordered) * np.arange(1, count) / count).astype(int) - 1]
    second_greatest = ordered[max(np.searchsorted(ordered, ordered[-1]) - 1, 0)]
    tops = np.unique([*np.minimum(cuts, second_greatest), ordered[-1]])  # so that ties leave two ranges
    bottoms = np.append(ordered[0], ordered[np.searchsorted(ordered, tops[:-1], "right")])
    codes = np.zeros(len(values), np.int32)
    for top in tops[:-1]:  # for a few ranges, much quicker than a search
        codes += values > top
    others = column.take(np.flatnonzero(~known))
    codes[~known] = len(tops) + others.codes
    return Column.coded(codes, [*_range_names(bottoms, tops), *others.texts])


def _range_names(bottoms: np.ndarray, tops: np.ndarray) -> list[str]:
    ends = {*bottoms, *tops}
    digits = next(n for n in NAME_DIGITS if len({f"{end:.{n}g}" for end in ends}) == len(ends))
    shown = {end: f"{float(f'{end:.{digits}g}') if end % 1 else end:.{max(digits, 15)}g}" for end in ends}
    return [
        shown[top] if bottom == top else f"{shown[bottom]} to {shown[top]}"
        for bottom, top in zip(bottoms, tops, strict=True)
    ]
