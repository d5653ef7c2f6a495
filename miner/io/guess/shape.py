"""Whether a sheet has a header, and whether its lines are baskets or have columns."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from miner.engine.errors import MinerError, quoted
from miner.io import headers, margins
from miner.io.baskets import basket_lines
from miner.io.guess import headerless, lines
from miner.io.guess.content import FLAGS, form
from miner.io.guess.lines import FEW, Lines, share
from miner.io.guess.question import AS_TABLE, AmbiguousLayout, Answer
from miner.io.margins import filled
from miner.io.numerals import numbers
from miner.io.reading import ROLES, Reading
from miner.io.sheets import Sheet

NUMBERED = re.compile(r"(?i)(item|product|article|col(?:umn)?|v|x|)[ _.]?(\d{1,6})")  # Item 1, V1 or just 1
ABOUT_ITEMS = re.compile(rf"(?i)\b{headers.PRODUCT}(\b|[_\d])")
WHOLE_BASKET = (*headers.ITEM[:2], f"{headers.ORDER}s?|itemsets?|warenkorb")
MOST_OVERLONG_SHARE = 0.05  # of a table's lines, which stray separators make longer than the header
LEAST_FULL_SHARE = 0.6  # of a table's lines fill every column; few baskets are the longest
UNLIKELY = 0.001  # a first line that is this unlike the baskets below it may be a header


@dataclass(frozen=True)
class Top:
    """The row that may be a header, and the lines under it."""

    sheet: Sheet
    number: int  # counted from 0

    @property
    def header(self) -> list[str]:
        return self.sheet.head[self.number]

    @property
    def width(self) -> int:
        return max((place for place, cell in enumerate(self.header, 1) if cell), default=0)

    @cached_property
    def body(self) -> Lines:
        return [line for line in self.sheet.head[self.number + 1 :] if any(line)]

    @cached_property
    def cells(self) -> set[str]:
        """Those of the body, but for repeats of the header, as in files that were joined."""
        return {cell for line in self.body if line != self.header for cell in filled(line)}

    @cached_property
    def leading(self) -> int:
        return lines.leading_columns(self.body)

    @cached_property
    def slots(self) -> list[int]:
        """The columns whose headers are numbered in turn: Item 1, Item 2, …"""
        found = {
            place: int(name[2])
            for place, cell in enumerate(self.header)
            if (name := NUMBERED.fullmatch(cell))
        }
        counted = list(found.values())
        in_turn = len(counted) > 1 and counted in (
            list(range(len(counted))),
            list(range(1, len(counted) + 1)),
        )
        side_by_side = max(found, default=0) - min(found, default=0) < len(found)
        return list(found) if in_turn and side_by_side else []


def guess_shape(sheet: Sheet, given: Reading) -> Reading:
    """`given` with its header row, and with the layout where the shape settles that."""
    if given.header_row and given.header_row > len(sheet.head):
        raise MinerError(f"The header of {sheet.name} must be within its first {len(sheet.head):,} lines.")
    if given.header_row and given.first_row and given.first_row <= given.header_row:
        raise MinerError(f"The data must start below the header, which is on line {given.header_row}.")
    top = Top(sheet, given.header_row - 1) if given.header_row else _likeliest_top(sheet)
    is_headed: bool | None = None if given.header_row is None else given.header_row > 0
    if is_headed is None and given.first_row and given.first_row <= top.number + 1:
        is_headed = False
    start = given.first_row - 1 if given.first_row else margins.below_title(sheet.head)
    every_line = [list(line) for line in basket_lines(sheet, iter(sheet.head[start:])) if any(line)]

    layout = given.layout or _layout_implied(sheet, given)
    if layout == "baskets":
        headed = (
            _heads_baskets(top) or sheet.has_header or _names_long_table(top)
            if is_headed is None
            else is_headed
        )
    elif layout:
        headed = layout == "onehot" or _heads_columns(top, every_line) if is_headed is None else is_headed
    else:
        layout, headed = _layout_and_header(top, every_line, given, is_headed)
    return replace(given, layout=layout, header_row=top.number + 1 if headed else 0)


def _likeliest_top(sheet: Sheet) -> Top:
    """A table's header is as full as its lines, but that of baskets may be a single word."""
    full = Top(sheet, margins.header_row(sheet))
    first = Top(sheet, min(margins.below_title(sheet.head), full.number))
    if first == full or _names_long_table(full) or _heads_flags(full) or not _heads_baskets(first):
        return full
    return full if _may_be_header(full) and _heads_attributes(full) else first


def _layout_implied(sheet: Sheet, given: Reading) -> str | None:
    if given.columns_of("item", "quantity", "price", "category"):
        return "long"
    if given.columns_of("flags", "lists", "ranged"):
        return "table"
    return "baskets" if sheet.has_baskets else None


def _layout_and_header(
    top: Top, every_line: Lines, given: Reading, is_headed: bool | None
) -> tuple[str | None, bool]:
    """The layout is None for columns under a header, since their content settles it."""
    named = {name.casefold() for name in given.columns_of(*ROLES)} - {"0", "-1"}
    if is_headed is None and named & {cell.casefold() for cell in top.header}:
        is_headed = True
    if is_headed is not False:
        if _heads_baskets(top):
            return "baskets", True
        if is_headed or _names_long_table(top) or _heads_flags(top) or top.sheet.has_header:
            return ("baskets" if _are_ragged_baskets(top) and not top.sheet.has_header else None), True
        if not headerless.is_long(every_line) and _may_be_header(top):
            _ask_if_over_baskets(top)
            if _heads_attributes(top):
                return None, True
    if (
        named
        and lines.are_even(every_line)
        and not lines.hold_items([line[top.leading :] for line in every_line])
    ):
        return None, False
    return headerless.guess_layout(top.sheet, every_line, given), False


def _names_long_table(top: Top) -> bool:
    return headers.name_a_long_table(top.header)


def _heads_flags(top: Top) -> bool:
    """Yes and no under every column but the first, whatever the header's words."""
    below = set()
    for line in top.body:
        below |= {cell.lower() for cell in filled(line[1:]) if line != top.header}
        if not below <= {*FLAGS, "x"}:
            return False
    is_even = all(len(line) == len(top.header) for line in top.body)
    is_own = below.isdisjoint(cell.lower() for cell in top.header) or len(top.slots) > len(("0", "1"))
    return top.sheet.suffix != ".dat" and is_even and is_own and bool(below)


def _heads_baskets(top: Top) -> bool:
    """Whether the header says that items follow, in any number."""
    names = filled(top.header)
    if not names or _heads_flags(top):
        return False
    if top.slots:
        return _heads_slots(top)
    if not top.cells.isdisjoint(names):
        return False
    if len(names) == 1:
        return headers.fits(WHOLE_BASKET, names[0]) or (
            top.sheet.has_header and len(top.header) == 1 and top.sheet.declared.get(names[0]) == "list"
        )
    run_on = share([any(line[top.width :]) for line in top.body]) > FEW
    ids = [line[0] for line in top.body]
    is_plural = names[-1].lower().endswith("s") and headers.fits(WHOLE_BASKET, names[-1])
    sizes_vary = len({len(filled(line)) for line in top.body}) > 1
    if run_on and (is_plural or (sizes_vary and _names_leading_columns(top) and not lines.are_in_runs(ids))):
        return True
    about_items = [place for place, cell in enumerate(top.header) if ABOUT_ITEMS.search(cell)]
    return len(about_items) > 1 and lines.hold_items(
        [line[about_items[0] : about_items[-1] + 1] for line in top.body]
    )


def _heads_slots(top: Top) -> bool:
    """V1, V2 and 0, 1 head tables too, but a table's lines are full."""
    first = top.header[top.slots[0]]
    below = [line[top.slots[0] : top.slots[-1] + 1] for line in top.body]
    if ABOUT_ITEMS.search(first):
        are_answers = lines.doubled_share(below) > 1 / 2  # to the items of a questionnaire
        return top.cells.isdisjoint(top.header[place] for place in top.slots) and not are_answers
    if len(filled(top.header)) - len(top.slots) > max(top.leading, 1):
        return False
    has_words = any(re.search(r"[^\W\d]", cell) for line in below for cell in line)
    is_header = top.sheet.has_header or (has_words if first.isdecimal() else top.cells.isdisjoint(top.header))
    are_full = share([len(filled(line)) == len(top.slots) for line in below]) > LEAST_FULL_SHARE
    return is_header and not (are_full and _heads_attributes(top))


def _names_leading_columns(top: Top) -> bool:
    """Words stand above the ids or dates that start the lines."""
    return top.leading > 0 and not lines.has_digit(top.header[0]) and lines.has_digit(top.body[0][0])


def _are_ragged_baskets(top: Top) -> bool:
    if _names_long_table(top) or lines.are_even(top.body):
        return False
    return lines.hold_items([line[top.leading :] for line in top.body])


def _may_be_header(top: Top) -> bool:
    """A header's cells are no numbers, are as many as the lines', and turn up nowhere else."""
    names = filled(top.header)
    if top.sheet.suffix == ".dat" or len(names) < 2 or not top.body:
        return False
    above = {line[0] for line in top.sheet.head[margins.below_title(top.sheet.head) : top.number] if line}
    recurs = (
        share([name in top.cells for name in names]) > FEW
        or top.header in top.body
        or bool(above & top.cells)
    )
    are_numbers = not np.isnan(numbers(names)).any() and not top.slots
    starts_like_data = (
        lines.has_digit(top.header[0]) and form(top.header[0]) == form(top.body[0][0]) and top.leading > 0
    )
    is_short = share([any(line[len(top.header) + 1 :]) for line in top.body]) > MOST_OVERLONG_SHARE
    return not (recurs or are_numbers or starts_like_data or is_short)


def _heads_attributes(top: Top) -> bool:
    names_ids = any(map(headers.is_id, filled(top.header)))
    if lines.nothing_recurs(top.body) and not (names_ids or _names_leading_columns(top)):
        return False  # then nothing speaks for columns
    return lines.hold_attributes(top.body, top.width)


def _ask_if_over_baskets(top: Top) -> None:
    items = [line[top.leading :] for line in top.body]
    stands_out = _names_leading_columns(top) or lines.chance_of_new(top.header, items) < UNLIKELY
    if not (stands_out and lines.hold_items(items)):
        return
    choices: list[Answer] = [
        (
            "It is a header, and each line below is a basket",
            {"layout": "baskets", "header_row": top.number + 1},
        ),
        (AS_TABLE[0], {"layout": "table", "header_row": top.number + 1}),
        ("It is a basket like the others", {"layout": "baskets", "header_row": 0}),
    ]
    raise AmbiguousLayout(
        f"The first line of {top.sheet.name} ({quoted(filled(top.header), 3)}) is unlike the others.",
        choices,
    )


def _heads_columns(top: Top, every_line: Lines) -> bool:
    """Whether a sheet that is known to have columns starts with their names."""
    if top.sheet.has_header or _names_long_table(top):
        return True
    if headerless.is_long(every_line):
        return False
    names = [(place, cell) for place, cell in enumerate(top.header) if cell]
    recurring = share([any(line[place : place + 1] == [cell] for line in top.body) for place, cell in names])
    are_numbers = share(list(np.isfinite(numbers(filled(top.header))))) > 1 / 2 and not top.slots
    return not are_numbers and recurring <= 1 / 2
