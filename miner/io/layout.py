"""The likeliest reading of a sheet."""

import re
from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np

from miner.engine.errors import MinerError, quoted
from miner.io import headers
from miner.io.cells import Column, is_missing, numbers
from miner.io.sheets import Sheet
from miner.io.table import Table, below_title, filled, names_a_long_table
from miner.io.wide import FLAGS, id_column, is_flags

AS_TABLE = ("Each line is a row of its own, and each column an attribute", {"layout": "table"})
ITEM_SLOT = re.compile(r"(?i)(item|product|article|col(umn)?|v|x|)[ _.]?\d+")


class AmbiguousLayout(MinerError):
    """A wrong guess would go unnoticed. Each of `choices` is a description and the keywords for `load`."""

    def __init__(self, problem: str, choices: list[tuple[str, dict[str, Any]]]) -> None:
        ways = [f"{words} ({', '.join(f'{k}={v!r}' for k, v in keys.items())})" for words, keys in choices]
        super().__init__("\n- ".join([f"{problem} Choose one:", *ways]))
        self.problem = problem
        self.choices = choices

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.choices)


def item_slots(sheet: Sheet, top: int) -> list[int]:
    """The columns of baskets, if row `top` is a header such as Item 1, Item 2, … or Items."""
    header = sheet.head[top]
    slots = [i for i, cell in enumerate(header) if ITEM_SLOT.fullmatch(cell)]
    counted = [int(re.sub(r"\D", "", header[i])) for i in slots]
    if len(slots) > 1 and counted[0] <= 1 and counted == list(range(counted[0], counted[0] + len(slots))):
        below = {cell for row in sheet.head[top + 1 :] for cell in row[slots[0] :]}
        words = any(re.search(r"[^\W\d]", cell) for cell in below)
        others = [cell for i, cell in enumerate(header) if i not in slots]
        about_items = len(others) <= 1 or any(headers.named(headers.ITEM, [header[slots[0]][:-1]]))
        is_header = sheet.has_header or (
            words if header[slots[0]].isdecimal() else below.isdisjoint(filled(header))
        )
        return slots if about_items and is_header else []
    named = filled(header)
    if len(named) <= 2 and named and named[-1] in headers.named(headers.ITEM[:2], named):
        spills = any(any(row[len(named) :]) for row in sheet.head[top + 1 :])
        if len(named) == 1 or (spills and named[-1].lower().endswith("s")):
            return list(range(len(named) - 1, max(map(len, sheet.head))))
    return []


def has_columns(sheet: Sheet, top: int) -> bool:
    """Whether row `top` names columns, so that the sheet is not a basket a line."""
    header = sheet.head[top]
    body = [row for row in sheet.head[top + 1 :] if any(row) and (row != header or names_a_long_table(row))]
    cells = {cell for row in body for cell in row} - {""}
    names = filled(header)
    if sheet.suffix in (".dat", ".basket") and not names_a_long_table(header):
        return False
    if _flags_below(header, body):
        return True
    if slots := item_slots(sheet, top):
        # V1, V2 or 0, 1 head tables too, but a table's lines are full.
        about_items = bool(headers.named(headers.ITEM, [header[slots[0]].rstrip("0123456789")]))
        full = sum(len(filled(row)) >= len(names) for row in body) > 0.6 * len(body)
        return not about_items and full and _own_values(header, body)
    if sheet.has_header or names_a_long_table(header):
        return True
    above = {row[0] for row in sheet.head[below_title(sheet.head) : top] if row}
    recurring = [name for name in names if name in cells]
    if (
        len(names) < 2
        or not body
        or header in sheet.head[top + 1 :]
        or above & cells
        or len(recurring) > len(names) / 5
        or not np.isnan(numbers(names)).any()
        or sum(any(row[len(header) + 1 :]) for row in body) > len(body) / 20
    ):
        return False
    return _own_values(header, body)


def _flags_below(header: list[str], body: list[list[str]]) -> bool:
    """Yes and no under every column but the first, whatever the header's words."""
    cells = {cell.lower() for row in body for cell in row[1:]} - {""}
    even = all(len(row) == len(header) for row in body)
    own = not cells & {cell.lower() for cell in header} or {"0", "1", "2"} <= set(header)
    return even and own and bool(cells) and cells <= {*FLAGS, "x"}


def _own_values(header: list[str], body: list[list[str]]) -> bool:
    """In a table a value keeps to its column. In baskets, items pack to the left and turn up in any."""
    width = max(i for i, cell in enumerate(header, 1) if cell)
    gaps = sum("" in row[: len(filled(row))] for row in body)
    doubles = sum(len(set(filled(row))) < len(filled(row)) for row in body)
    if gaps > len(body) / 5 or doubles > len(body) / 2:
        return True
    if sum(len(row) < width for row in body) > len(body) / 2:
        return False
    places = Counter(cell for _, cell in {(i, cell) for row in body for i, cell in enumerate(row) if cell})
    is_number = dict(zip(places, ~np.isnan(numbers(places)), strict=True))
    words = [cell for cell in places if not (is_number[cell] or cell.lower() in FLAGS or is_missing(cell))]
    moving = sum(places[cell] > 1 for cell in words)
    if any(is_number.values()) and moving <= len(words) / 2:
        return True
    if sum(len(filled(row)) for row in body) == len(places) and not any(map(headers.is_id, header)):
        return False  # nothing recurs, so nothing speaks for columns
    short = sum(len(filled(row)) < width for row in body)
    return moving <= len(words) / 5 or (not short and doubles > len(body) / 10)


def _bare_pairs(sheet: Sheet) -> tuple[list[str], list[str]] | None:
    """The two columns of a sheet whose lines are all an id that repeats (7, T7) and one more cell."""
    rows = [filled(row) for row in sheet.head[below_title(sheet.head) :] if any(row)]
    if sheet.has_header or any(len(row) != 2 for row in rows):
        return None
    ids, items = [row[0] for row in rows], [row[1] for row in rows]
    return (ids, items) if len(_id_forms(ids)) == 1 and len(set(ids)) < len(ids) else None


def _id_forms(cells: list[str]) -> set[str]:
    return {
        re.sub(r"\d+$", "#", cell) if cell[-1].isdecimal() else f"word {i}" for i, cell in enumerate(cells)
    }


def _in_runs(ids: list[str], items: list[str]) -> bool:
    """Whether each id has one run of lines, within which the items differ."""
    runs = sum(1 for _ in groupby(ids))
    return 2 <= runs == len(set(ids)) and len(set(zip(ids, items, strict=True))) >= 0.9 * len(ids)


def is_bare_long(sheet: Sheet) -> bool:
    """Two columns with no header: an id that repeats, and a name."""
    if not (pairs := _bare_pairs(sheet)):
        return False
    ids, items = pairs
    return _id_forms(ids).isdisjoint(_id_forms(items)) and (ids[0].isdecimal() or _in_runs(ids, items))


def ask_if_numbered_pairs(sheet: Sheet) -> None:
    """Lines such as 1,101 / 1,102 / 2,101 may be a basket and an item, or two items."""
    if (
        sheet.suffix != ".dat"
        and (pairs := _bare_pairs(sheet))
        and pairs[0][0].isdecimal()
        and _in_runs(*pairs)
    ):
        raise AmbiguousLayout(
            f"Every line of {sheet.name} has two numbers, and the first repeats.",
            [
                ("The first is the basket, and the second an item", {"layout": "long"}),
                ("Each line is a basket of two items", {"layout": "baskets"}),
            ],
        )


def lacks_header(sheet: Sheet, top: int) -> bool:
    """Whether a sheet that is to be read by column starts with data."""
    if sheet.has_header or (has_columns(sheet, top) and not is_bare_long(sheet)):
        return False
    header, *body = sheet.head[top:]
    recurring = sum(any(row[i : i + 1] == [cell] for row in body) for i, cell in enumerate(header) if cell)
    numeric = not np.isnan(numbers(filled(header))).any() and not item_slots(sheet, top)
    return is_bare_long(sheet) or numeric or recurring > len(filled(header)) / 2


def column_layout(table: Table, names: list[str]) -> str:
    """Long, onehot or table, going by the columns `names`."""
    items = [name for name in headers.named(headers.ITEM, names) if not is_flags(table.columns[name])]
    keys = headers.named((*headers.BASKET, *headers.BUYER), names)
    if items and (headers.named(headers.BASKET, names) or (keys and len(names) == 2)):
        return "long"
    row_id = id_column(table, names)
    if _are_counts([table.columns[name] for name in names if name != row_id]):
        return "onehot"
    repeating = [name for name in keys if not table.columns[name].is_unique]
    if items and (repeating or (headers.named(headers.TIME, names) and not row_id)):
        return "long"
    orders = [name for name in headers.named(headers.BASKET[:1], repeating) if not row_id]
    references = [name for name in names if headers.is_id(name) and not table.columns[name].is_unique]
    pairs_of_ids = (
        len(references) > 1 and headers.named(headers.BUYER, references) and not row_id
    )  # user, film
    if orders or pairs_of_ids or _runs_of_lines(table, names):
        return "long"
    _refuse_basket_as_header(table, names)
    _ask_if_mostly_counts(table, [name for name in names if name != row_id])
    return "table"


def _refuse_basket_as_header(table: Table, names: list[str]) -> None:
    """pandas.read_csv takes the first basket for a header."""
    strays = {text for name in names for text in table.columns[name].texts if text != name}
    if (
        table.sheet.has_header
        and sum(name in strays and not name.isdecimal() for name in names) > len(names) / 2
    ):
        raise MinerError(
            f"{table.name} seems to hold baskets, with the first as its header ({quoted(names, 3)}). "
            "Load the file itself, read it with header=None, or choose the layout 'table'."
        )


def _ask_if_mostly_counts(table: Table, names: list[str]) -> None:
    """Read as a table, a count of zero would become the item tea=0."""
    worded = [name for name in names if not (table.columns[name].is_numeric or is_flags(table.columns[name]))]
    rest = [table.columns[name] for name in names if name not in worded]
    counts = [column for column in rest if not is_flags(column)]
    if worded and len(rest) >= 3 * len(worded) and 2 * len(counts) > len(rest) and _are_counts(rest):
        raise AmbiguousLayout(
            f"Most columns of {table.name} hold counts, but not {quoted(worded)}.",
            [
                (
                    "Each column of counts is an item; leave the others out",
                    {"layout": "onehot", "ignore": worded},
                ),
                AS_TABLE,
            ],
        )
    large = [name for name in names if name not in worded and _is_large(table.columns[name])]
    small = [table.columns[name] for name in names if name not in large]
    if large and sum(not is_flags(column) for column in small) >= 2 * len(large) and _are_counts(small):
        raise AmbiguousLayout(
            f"Most columns of {table.name} hold counts, but {quoted(large)} is never zero.",
            [
                ("Every column is an item, and holds its count", {"layout": "onehot"}),
                (f"The same, but leave out {quoted(large)}", {"layout": "onehot", "ignore": large}),
                AS_TABLE,
            ],
        )


def _is_large(column: Column) -> bool:
    """Never zero and sometimes above a dozen, as an age or a weight is."""
    return bool((column.numbers > 0).all() and column.numbers.max() > 12)


def _are_counts(columns: list[Column]) -> bool:
    """Flags, or numbers with plenty of zeros. A table of measurements has few."""
    counts = [column for column in columns if not is_flags(column)]
    if not all(column.is_numeric for column in counts) or not columns:
        return False
    zeros = [np.mean(~(column.numbers > 0)[column.codes]) for column in counts]
    whole = all((np.nan_to_num(column.numbers, posinf=0, neginf=0) % 1 == 0).all() for column in counts)
    signed = any(np.mean((column.numbers < 0)[column.codes]) > 0.4 for column in counts)
    large = any(map(_is_large, counts))
    return not counts or (not large and not signed and bool(np.mean(zeros) >= (0.2 if whole else 0.5)))


def _runs_of_lines(table: Table, names: list[str]) -> bool:
    """Whether the first column numbers short runs of lines, within which another column never repeats."""
    first, *others = (table.columns[name].take(slice(0, 1000)) for name in names)
    runs = 1 + np.count_nonzero(np.diff(first.codes))
    numbered = all(re.search(r"\d", text) for text in first.texts)
    if not (numbered and 3 <= runs == len(first.texts) and 1.3 * runs <= len(first) <= 50 * runs):
        return False
    return any(
        2 < len(column.texts) < len(column)
        and column.words.all()
        and len(set(zip(first.codes, column.codes, strict=True))) >= 0.9 * len(first)
        for column in others
    )
