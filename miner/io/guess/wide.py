"""A line per row: which column names the rows, which only describe them, and how the others give items."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from miner.io import headers
from miner.io.cells import SAMPLE_LINES, Column, Measurements
from miner.io.guess import content
from miner.io.guess.roles import without_role
from miner.io.margins import TOTAL
from miner.io.reading import Reading
from miner.io.table import Table

REFERENCE = re.compile(
    r"(?i:(\b|_)(id|code|zip|sku|upc|ean))$|[a-z](I[dD]|Code)$"
)  # whose numbers measure nothing
MOST_CODES = 10  # more different whole numbers than this are a measurement
LEAST_NUMBERED_LINES = 5  # in fewer, 1, 2, 3 may be counts


def guess_wide(table: Table, reading: Reading) -> Reading:
    if reading.basket is None:
        row_id = id_column(table, without_role(table, reading))
        reading = replace(reading, basket=(row_id,) if row_id else ())
    if reading.details is None:
        reading = replace(reading, details=tuple(detail_columns(table, without_role(table, reading))))
    if reading.layout == "onehot":
        return reading
    if reading.lists is None or reading.split is None:
        reading = _with_lists(table, reading)
    if reading.flags is None:
        flags = [name for name in without_role(table, reading) if _is_flag(table.columns[name], name)]
        reading = replace(reading, flags=tuple(flags))
    if reading.ranged is None:
        undeclared = [name for name in without_role(table, reading) if name not in table.sheet.declared]
        measured = [
            name
            for name in undeclared
            if not REFERENCE.search(name) and _is_measurement(table.columns[name], reading.ranges)
        ]
        reading = replace(reading, ranged=tuple(measured))
    return reading


def id_column(table: Table, names: list[str]) -> str | None:
    """The column that names the rows. Its cells all differ, and it says so or could be nothing else."""
    unique = [name for name in names if names[1:] and _could_name_rows(table.columns[name])]
    saying_so = (name for name in unique if headers.is_id(table.headers[name]))
    showing_so = (name for name in unique if _shows_as_id(table, name, names))
    return next(chain(saying_so, showing_so), None)


def _could_name_rows(column: Column) -> bool:
    return column.is_unique and not content.is_flags(column) and content.is_whole(content.sample(column))


def _shows_as_id(table: Table, name: str, names: list[str]) -> bool:
    top = content.sample(table.columns[name])
    if not top.words.all():
        return name == names[0] and len(top) >= LEAST_NUMBERED_LINES and _numbers_lines(top)
    if name in table.sheet.declared or content.sure_list_mark(top):
        return False
    if len(top) >= content.ENOUGH_LINES:
        return True
    # A few words may differ by chance, unless they are numbered or are the only words in the table.
    are_numbered = len(top) >= content.LEAST_BASKETS and len(set(map(content.form, top.texts))) == 1
    others = (table.columns[other] for other in names if other != name)
    return are_numbered or all(content.is_flags(other) or not content.is_worded(other) for other in others)


def _numbers_lines(column: Column) -> bool:
    values = column.values
    return bool(np.isfinite(values).all() and (np.diff(values) == 1).all())


def detail_columns(table: Table, names: list[str]) -> list[str]:
    """Those whose items would tell nothing: addresses, remarks, other ids, a pivot's totals."""
    return [
        name for name in names if _is_detail(table, name) or (name == names[-1] and _is_total(table, names))
    ]


def _is_detail(table: Table, name: str) -> bool:
    column = table.columns[name]
    if (declared := table.sheet.declared.get(name)) in ("detail", "list"):
        return declared == "detail"
    if isinstance(column, Measurements):
        return False
    if name.lower() == "grand total":  # as a pivot table calls it
        return True
    if content.is_worded(column):
        return content.hardly_repeats(column) and not content.sure_list_mark(column)
    is_reference = bool(REFERENCE.search(name))
    return (is_reference or content.has_leading_zeros(column)) and content.hardly_repeats(column)


def _is_total(table: Table, names: list[str]) -> bool:
    """Whether the last column adds up the others."""
    if len(names) <= 2:
        return False
    is_named = bool(TOTAL.fullmatch(names[-1]))
    *parts, total = (content.sample(table.columns[name]) for name in names)
    if not total.is_numeric or not (is_named or len(total) >= content.ENOUGH_LINES):
        return False
    amounts = [np.nan_to_num(column.numbers, posinf=0, neginf=0)[column.codes] for column in (*parts, total)]
    has_several = np.count_nonzero(amounts[:-1], axis=0).max() > 1
    are_sparse = np.count_nonzero(amounts[:-1]) < content.NEARLY_ALL * np.size(amounts[:-1])
    adds_up = np.allclose(np.sum(amounts[:-1], axis=0), amounts[-1])
    return bool(adds_up and are_sparse and (is_named or has_several))


def _with_lists(table: Table, reading: Reading) -> Reading:
    if reading.lists is not None:
        texts = (text for name in reading.lists for text in content.sample(table.columns[name]).texts)
        return replace(reading, split=content.list_mark(texts) or ("," if reading.lists else ""))
    free, declared = without_role(table, reading), table.sheet.declared
    marks = {name: content.sure_list_mark(table.columns[name]) for name in free if name not in declared}
    split = reading.split
    if split is None:
        split = next((mark for mark, _ in Counter(marks.values()).most_common() if mark), "")
    elif split and split not in marks.values():  # the user knows of lists that do not show as such
        marks = {name: split for name in marks if _holds_mark(table.columns[name], split)}
    lists = [name for name in free if declared.get(name) == "list" or (split and marks.get(name) == split)]
    return replace(reading, lists=tuple(lists), split=split)


def _holds_mark(column: Column, mark: str) -> bool:
    top = content.sample(column)
    return not top.is_numeric and any(mark in text for text in top.texts)


def _is_flag(column: Column, name: str) -> bool:
    """A column of yes and no is none: in a table, "no" says as much as "yes"."""
    return content.is_true_or_false(column) or content.is_marked(column) or content.is_ticked(column, name)


def _is_measurement(column: Column, ranges: int) -> bool:
    if isinstance(column, Measurements):
        return True
    if not column.is_numeric or content.has_leading_zeros(column):
        return False
    most = max(ranges, MOST_CODES if content.is_whole(column) else 0)
    some = column.numbers[: most + SAMPLE_LINES]
    return len(np.unique(some[np.isfinite(some)])) > most
