"""One line per row: a column per item (onehot) or per attribute (table)."""

import re

import numpy as np

from miner.engine.errors import MinerError, quoted
from miner.io import headers
from miner.io.cells import BLANK, Column, is_missing
from miner.io.describing import describe_rows
from miner.io.reading import Reading, dataset
from miner.io.table import Table
from miner.model.dataset import Dataset
from miner.model.words import counted

YES = frozenset({"1", "1.0", "1,0", "yes", "true", "wahr", "vrai"})
NO = frozenset({"0", "0.0", "0,0", "no", "false", "falsch", "faux"})
FLAGS = YES | NO
ANSWERS = frozenset({"yes", "no"})  # in a table, "no" says as much as "yes"
MARKS = frozenset({"t", "x", "y", "*", "✓", "✔"})
MANY_NUMBERS = 10  # more different whole numbers than this are a measurement, not a set of codes


def is_flags(column: Column) -> bool:
    """Yes and no, or one mark and blanks."""
    if len(column.texts) > 20:
        return False
    texts = {text.lower() for text in column.texts if not is_missing(text)}
    return texts <= FLAGS or (len(texts) == 1 and texts <= MARKS and not BLANK.isdisjoint(column.texts))


def id_column(table: Table, names: list[str]) -> str | None:
    """The column that names the rows. Its cells all differ, and it says so or could be nothing else."""
    unique = [name for name in names if table.columns[name].is_unique and not is_flags(table.columns[name])]
    for name in unique:
        if headers.is_id(table.headers[name]) and len(names) > 1:
            return name
    for name in unique:
        column = table.columns[name].take(slice(0, 1000))
        steps = np.diff(column.numbers[column.codes])
        numbered = name == names[0] and len(column) >= 5 and (steps == 1).all()
        coded = len(column) > 2 and len({re.sub(r"\d+$", "#", text) for text in column.texts}) == 1
        rest = [table.columns[other] for other in names if other != name]
        beside_counts = all(is_flags(other) or not other.words.any() for other in rest)
        if rest and (numbered or (column.words.all() and (len(column) >= 10 or coded or beside_counts))):
            return name
    return None


def read_wide(table: Table, reading: Reading, free: list[str]) -> Dataset:
    onehot = reading.layout == "onehot"
    notes = [
        "Read as one line per row, with a column for each item."
        if onehot
        else "Read as a table: each line is a row, and each cell gives an item such as column=value."
    ]
    id_names = reading.basket or [name for name in [id_column(table, free)] if name]
    id_parts = [table.columns[name].cells for name in id_names]
    if id_names:
        notes.append(f"The rows take their names from {quoted(id_names)}, which gives no items.")
    rows, items = [], []
    names: list[str] = []
    groups: dict[str, str] = {}
    ranged, returns = [], 0
    for name in (name for name in free if name not in id_names):
        column = table.columns[name]
        answers = any(text.lower() in ANSWERS for text in column.texts[:20])
        if onehot or (is_flags(column) and not answers):
            given = np.where(_present(table, name), name, "").astype(object)
            returns += int(np.count_nonzero((column.numbers < 0)[column.codes]))
        else:
            texts = column.texts
            if _is_measurement(column, reading.ranges):
                texts = _ranges(column, reading.ranges)
                ranged.append(name)
            gaps = _gaps(column)
            given = np.where(gaps, "", f"{name}=" + texts)
            groups |= dict.fromkeys(given[~gaps], name)
        distinct, number = np.unique(given, return_inverse=True)
        lines = np.flatnonzero((given != "")[column.codes]).astype(np.int32)
        rows.append(lines)
        items.append((number + len(names)).astype(np.int32)[column.codes[lines]])
        names += distinct.tolist()
        if not onehot and name in distinct:
            groups[name] = name
    if not rows:
        raise MinerError(f"No column of {table.name} is left to give items. Ignore fewer columns.")
    if returns:
        notes.append(f"Found {counted(returns, 'returns')}: a count below zero is not a purchase.")
    if ranged:
        notes.append(f"The numbers in {quoted(ranged)} fall into up to {reading.ranges} ranges of like size.")
    class_name = reading.class_column if isinstance(reading.class_column, str) else None
    row_names = [" / ".join(parts) for parts in zip(*id_parts, strict=True)] or None
    data = dataset(
        table.name,
        np.concatenate(rows),
        np.concatenate(items),
        len(table),
        names,
        row_table=describe_rows(table.columns, row_names, len(table), reading.dayfirst, notes),
        classes=table.columns[class_name].as_classes() if class_name else None,
        class_name=class_name or "class",
        notes=tuple(notes),
    )
    return (
        data
        if onehot
        else data.with_item_columns({"attribute": groups}, group="attribute", attribute="attribute")
    )


def _present(table: Table, name: str) -> np.ndarray:
    """A flag per text of the column, set where it says that the row holds the item."""
    column = table.columns[name]
    yes = np.array([text.lower() in YES | MARKS or text == name for text in column.texts])
    no = np.array([text.lower() in NO | {"f", "n"} for text in column.texts])
    if (unclear := column.words & ~yes & ~no).any():
        line = int(np.argmax(unclear[column.codes]))
        raise MinerError(
            f"{table.where(line)}: {column.at(line)!r} in column {name!r} is neither a yes or no nor a "
            "count. Correct it, ignore that column, or choose the layout 'table'."
        )
    return yes | (column.numbers > 0)


def _gaps(column: Column) -> np.ndarray:
    """Among words, NA and None can be answers. Among numbers they are gaps."""
    if column.is_numeric:
        return np.isnan(column.numbers) & ~column.words
    return np.array([text in BLANK for text in column.texts])


def _is_measurement(column: Column, ranges: int) -> bool:
    if not column.is_numeric or any(re.match(r"0\d", text) for text in column.texts):  # 007 is a code
        return False
    values = np.unique(column.numbers[np.isfinite(column.numbers)])
    return len(values) > max(ranges, 0 if (values % 1).any() else MANY_NUMBERS)


def _ranges(column: Column, ranges: int) -> np.ndarray:
    """For each text that is a number, its quantile range, named after the least and greatest value in it."""
    known = np.isfinite(column.numbers)
    values = np.unique(column.numbers[known])
    shares = np.arange(1, ranges) / ranges
    cuts = np.quantile(column.numbers[column.codes[known[column.codes]]], shares, method="inverted_cdf")
    tops = np.append(np.unique(np.minimum(cuts, values[-2])), values[-1])  # so that ties leave two ranges
    bottoms = np.append(values[0], values[np.searchsorted(values, tops[:-1]) + 1])
    for digits in range(6, 18):
        if len({f"{end:.{digits}g}" for end in (*bottoms, *tops)}) == len({*bottoms, *tops}):
            break
    labels = [
        " to ".join(dict.fromkeys(f"{float(f'{end:.{digits}g}') if end % 1 else end:.15g}" for end in ends))
        for ends in zip(bottoms, tops, strict=True)
    ]
    texts = column.texts.copy()
    texts[known] = np.array(labels, object)[np.searchsorted(tops, column.numbers[known])]
    return texts
