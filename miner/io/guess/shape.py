"""Whether a sheet has a header, and whether its lines are baskets or have columns."""

from dataclasses import replace

from miner.engine.errors import MinerError, quoted
from miner.io import headers, margins
from miner.io.guess import headerless, lines
from miner.io.guess.content import MOST
from miner.io.guess.lines import Lines
from miner.io.guess.question import AS_TABLE, AmbiguousLayout, Answer
from miner.io.guess.top import (
    Top,
    heads_attributes,
    heads_baskets,
    heads_leading_columns,
    is_like_its_columns,
    may_be_header,
    surely_heads_columns,
)
from miner.io.reading import ROLES, Reading
from miner.io.sheets import Sheet

UNLIKELY = 0.001  # a first line that is this unlike the baskets below it may be a header


def guess_shape(sheet: Sheet, given: Reading) -> Reading:
    """`given` with its header row. Its layout stays None for columns, whose content will settle it."""
    _check_rows(sheet, given)
    top = Top(sheet, given.header_row - 1) if given.header_row else _likeliest_top(sheet)
    rows = lines.from_row(sheet, given.first_row - 1 if given.first_row else margins.below_title(sheet.head))
    layout = given.layout or _layout_implied(sheet, given)
    has_header = _header_implied(top, given)
    if has_header is None:
        has_header = _is_header(top, rows, layout)
    if layout is None and has_header:
        layout = "baskets" if heads_baskets(top) or _stands_over_ragged_baskets(top, given) else None
    elif layout is None and not _are_columns_implied(top, rows, given):
        layout = headerless.guess_layout(sheet, rows, given)
        if layout == "baskets" and given.header_row is None and given.first_row is None:
            _ask_if_heading(Top(sheet, margins.below_title(sheet.head)))
    return replace(given, layout=layout, header_row=top.number + 1 if has_header else 0)


def _check_rows(sheet: Sheet, given: Reading) -> None:
    if given.header_row and given.header_row > len(sheet.head):
        raise MinerError(f"The header of {sheet.name} must be within its first {len(sheet.head):,} lines.")
    if given.header_row and given.first_row and given.first_row <= given.header_row:
        raise MinerError(f"The data must start below the header, which is on line {given.header_row}.")


def _likeliest_top(sheet: Sheet) -> Top:
    """A table's header is as full as its lines, but that of baskets may be a single word."""
    full = Top(sheet, margins.header_row(sheet))
    above = range(margins.below_title(sheet.head), full.number)
    said = (number for number in above if any(row := sheet.head[number]) and not row[0].startswith("#"))
    first = Top(sheet, next(said, full.number))
    if first == full or surely_heads_columns(full) or not heads_baskets(first):
        return full
    return full if may_be_header(full) and heads_attributes(full) else first


def _layout_implied(sheet: Sheet, given: Reading) -> str | None:
    if given.columns_of("item", "quantity", "price", "category"):
        return "long"
    if given.columns_of("flags", "lists", "ranged"):
        return "table"
    return "baskets" if sheet.has_baskets else None


def _columns_named(given: Reading) -> set[str]:
    """0 and -1 may mean the ends of a basket."""
    return {name.casefold() for name in given.columns_of(*ROLES)} - {"0", "-1"}


def _header_implied(top: Top, given: Reading) -> bool | None:
    if given.header_row is not None:
        return given.header_row > 0
    if given.first_row and given.first_row <= top.number + 1:
        return False
    names = {name.casefold() for name in top.names if not name.isdecimal()}
    return True if names & _columns_named(given) else None


def _are_columns_implied(top: Top, rows: Lines, given: Reading) -> bool:
    """With no header, a role for "column 5" still says that there are columns."""
    return bool(_columns_named(given)) and lines.are_even(rows) and not lines.hold_items(top.after_leading)


def _is_header(top: Top, rows: Lines, layout: str | None) -> bool:
    if surely_heads_columns(top) or heads_baskets(top):
        return True
    if layout == "baskets":
        return heads_leading_columns(top) and may_be_header(top)
    if headerless.is_long(rows):
        return False
    if layout:
        return not is_like_its_columns(top)
    if not may_be_header(top):
        return False
    _ask_if_over_baskets(top)
    return heads_attributes(top)


def _stands_over_ragged_baskets(top: Top, given: Reading) -> bool:
    has_columns = top.sheet.has_header or headers.name_a_long_table(top.header) or lines.are_even(top.body)
    is_too_short_for_a_table = bool(given.header_row) and top.runs_on
    return not has_columns and (is_too_short_for_a_table or lines.hold_items(top.after_leading))


def _ask_if_over_baskets(top: Top) -> None:
    """A header in the user's own words shows only in that no basket holds them."""
    items = top.after_leading
    if not lines.hold_items(items):
        return
    if heads_leading_columns(top) or lines.chance_of_new(top.header, items) < UNLIKELY:
        raise _first_line_question(top, (AS_TABLE[0], {"layout": "table", "header_row": top.number + 1}))


def _ask_if_heading(top: Top) -> None:
    """A title or the names of groups can name no columns, but would pass for the first basket."""
    is_comment = top.header[0].startswith(top.sheet.comment_marks)
    are_words = all(map(margins.LETTER.search, top.names))
    are_new = lines.share([name in top.cells for name in top.names]) < MOST
    if is_comment or not (are_words and are_new and top.body) or top.header in top.body:
        return
    spans_columns = lines.gapped_share([top.header]) > lines.gapped_share(top.body) == 0
    is_unlikely = top.cells.isdisjoint(top.names) and lines.chance_of_new(top.header, top.body) < UNLIKELY
    if spans_columns or is_unlikely:
        raise _first_line_question(top)


def _first_line_question(top: Top, *others: Answer) -> AmbiguousLayout:
    choices: list[Answer] = [
        (
            "It is a header, and each line below is a basket",
            {"layout": "baskets", "header_row": top.number + 1},
        ),
        *others,
        ("It is a basket like the others", {"layout": "baskets", "header_row": 0}),
    ]
    problem = f"The first line of {top.sheet.name} ({quoted(top.names, 3)}) is unlike the others."
    return AmbiguousLayout(problem, choices)
