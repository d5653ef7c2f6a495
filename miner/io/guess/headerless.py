"""The layout of a sheet with no header. It is nearly always a basket a line."""

import re

from miner.engine.errors import MinerError, quoted
from miner.io.guess import lines
from miner.io.guess.content import DATE_OR_TIME, ENOUGH_LINES, MOST, NEARLY_ALL, PAIR, form
from miner.io.guess.lines import Lines, share
from miner.io.guess.question import AS_TABLE, AmbiguousLayout, Answer
from miner.io.margins import filled
from miner.io.reading import Reading
from miner.io.sheets import Sheet

AS_BASKETS: Answer = ("Each line is a basket, and each cell an item", {"layout": "baskets", "header_row": 0})


def guess_layout(sheet: Sheet, rows: Lines, given: Reading) -> str:
    """`rows` are the first lines of data."""
    if sheet.suffix == ".dat" or not rows:
        return "baskets"
    if len(rows) == 1 and given.header_row is None and not all(map(str.isdecimal, rows[0])):
        raise MinerError(
            f"{sheet.name} has only one line ({quoted(filled(rows[0]), 3)}): a header with no data under it, "
            "or a single basket, which gives no rules. Export it again."
        )
    if is_long(rows):
        return "long"
    if lines.are_even(rows) and given.class_column is None:
        _ask_if_long(sheet, rows)
        _ask_if_table(sheet, rows)
    return "baskets"


def is_long(rows: Lines) -> bool:
    """Two columns: an id such as 7 or T7 that repeats, and a name of another kind."""
    if not _are_ids_with_cells(rows) or len(filled(rows[0])) != PAIR:
        return False
    ids = [row[0] for row in rows]
    unlike_ids = all(form(row[1]) != form(ids[0]) for row in rows)
    return unlike_ids and (ids[0].isdecimal() or _are_baskets_in_runs(rows, 1))


def _are_ids_with_cells(rows: Lines) -> bool:
    ids = [row[0] for row in rows]
    are_ids = len(set(map(form, ids))) == 1 and ids[0][-1:].isdecimal() and not DATE_OR_TIME.match(ids[0])
    return are_ids and len(set(ids)) < len(ids) and lines.are_even(rows) and not lines.gapped_share(rows)


def _are_baskets_in_runs(rows: Lines, item: int) -> bool:
    """Whether each id has one run of lines, within which the cells at `item` differ."""
    pairs = {(row[0], row[item]) for row in rows}
    return lines.are_in_runs([row[0] for row in rows]) and len(pairs) >= NEARLY_ALL * len(rows)


def _ask_if_long(sheet: Sheet, rows: Lines) -> None:
    """Lines such as 1,101 / 1,102 / 2,101 may be a basket and an item, or two items."""
    width = len(filled(rows[0]))
    if not _are_ids_with_cells(rows) or not (rows[0][0].isdecimal() or lines.leading_columns(rows)):
        return
    items = [place for place in range(1, width) if _are_baskets_in_runs(rows, place)]
    items.sort(key=lambda place: not re.search(r"[^\W\d]", rows[0][place]))
    choices: list[Answer] = [
        (
            f"The first cell is the basket, and cell {place + 1} ({rows[0][place]}) an item",
            {"layout": "long", "header_row": 0, "basket": ["column 1"], "item": f"column {place + 1}"},
        )
        for place in items
    ]
    if choices:
        problem = f"Every line of {sheet.name} has {width} cells, and the first repeats from line to line."
        raise AmbiguousLayout(problem, [*choices, AS_BASKETS])


def _ask_if_table(sheet: Sheet, rows: Lines) -> None:
    """Baskets hold no measurements, and seldom an item twice."""
    measured = any(share(list(map(lines.is_decimal, cells))) > MOST for cells in zip(*rows, strict=False))
    if len(rows) < ENOUGH_LINES or not (measured or lines.doubled_share(rows) > MOST):
        return
    are_flags = {cell for row in rows for cell in filled(row)} <= {"0", "1"}
    as_onehot: Answer = ("Each column is an item, and 1 marks it", {"layout": "onehot", "header_row": 0})
    as_table: Answer = (AS_TABLE[0], {"layout": "table", "header_row": 0})
    raise AmbiguousLayout(
        f"{sheet.name} seems to have columns, but no header that names them.",
        [as_onehot if are_flags else as_table, AS_BASKETS],
    )
