"""From a sheet, and what the user said about it, to a complete reading.

The guess goes in steps, and each leaves alone what is already decided:

1. `shape`: is there a header, and are the lines baskets or do they have columns?
2. `baskets`, for a basket a line: which cells before the items are ids or dates?
3. `layout`, for columns: is the table long, one-hot or of attributes?
4. `long` or `wide`: each column's role. `basket_ids` helps `long`.

They weigh the evidence that `top` finds in the first row, `lines` in the first lines and `content` in a
column's cells. Where two readings are close, a step asks the user.
"""

from dataclasses import replace
from typing import Any

from miner.io.guess.baskets import guess_baskets
from miner.io.guess.layout import guess_layout
from miner.io.guess.long import guess_long
from miner.io.guess.roles import with_exact_names
from miner.io.guess.shape import guess_shape
from miner.io.guess.wide import guess_wide
from miner.io.reading import Reading
from miner.io.sheets import Sheet
from miner.io.table import Table


def guess(sheet: Sheet, given: Reading) -> Reading:
    """The likeliest reading that agrees with `given`, or else `AmbiguousLayout`."""
    shaped = guess_shape(sheet, with_format(sheet, given))
    if shaped.layout != "baskets":
        table = Table.of(sheet, shaped)
        reading = replace(shaped, first_row=table.start + 1, totals=table.totals)
        reading = with_exact_names(sheet, reading, list(table.columns))
        layout = reading.layout or guess_layout(table, reading)
        if layout != "baskets":
            return (guess_long if layout == "long" else guess_wide)(table, _for_layout(reading, layout))
    return guess_baskets(sheet, _for_layout(shaped, "baskets"))


def with_format(sheet: Sheet, given: Reading) -> Reading:
    """`given`, with what opening the file has settled."""
    return replace(
        given,
        sheet=sheet.sheet,
        encoding=sheet.encoding or None,
        separator=sheet.separator or None,
        decimal=sheet.decimal,
        keep_case=given.keep_case or sheet.has_exact_names,
        ignore=given.ignore or (),
    )


def _for_layout(reading: Reading, layout: str) -> Reading:
    cleared: dict[str, Any] = dict.fromkeys(reading.unused_by(layout))
    return replace(reading, layout=layout, **cleared)
