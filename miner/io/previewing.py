"""The top of a file, for people to see what they are correcting."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from miner.engine.errors import MinerError
from miner.io import margins
from miner.io.baskets import basket_columns
from miner.io.formats import EmptySheet, Tabular
from miner.io.guess import guess, with_format
from miner.io.guess.shape import guess_shape
from miner.io.loading import open_as
from miner.io.reading import Reading
from miner.io.table import Table

PREVIEW_LINES = 20


@dataclass(frozen=True)
class Preview:
    sheets: list[str]  # empty unless the file is a workbook
    columns: list[str]  # the names that load's keywords accept
    head: pd.DataFrame  # the first lines of data as text, indexed by their line numbers
    reading: Reading  # as far as the top of the file settles it


def preview(source: Tabular, sheet: str | int | None = None, **keywords: Any) -> Preview:
    """The top of a file, without reading the rest. It shows even where `load` would ask or fail.

    source, sheet, keywords: as for `miner.load`.
    """
    given = Reading.from_keywords({"sheet": sheet, **keywords})
    try:
        grid = open_as(source, given, head_only=True)
    except EmptySheet as empty:
        if not empty.sheets:
            raise
        return Preview(empty.sheets, [], pd.DataFrame(), given)
    # Each step says more than the one before, if it succeeds.
    reading = replace(with_format(grid, given), header_row=0)
    with suppress(MinerError):
        reading = guess_shape(grid, with_format(grid, given))
    names = basket_columns(grid, reading.header_row)
    if reading.layout != "baskets":
        with suppress(MinerError):
            names = Table.of(grid, reading).positions
    with suppress(MinerError):
        reading = guess(grid, given)
    below_header = reading.header_row or margins.below_title(grid.head)
    start = reading.first_row - 1 if reading.first_row else below_header
    lines = {number: row for number, row in enumerate(grid.head, 1) if number > start and any(row)}
    shown = dict(list(lines.items())[:PREVIEW_LINES])
    padded = [(row + [""] * len(names))[: len(names)] for row in shown.values()]
    head = pd.DataFrame(padded, list(shown), names, dtype="str")
    header = grid.head[reading.header_row - 1] if reading.header_row else []
    used = [name for name in names if name in header or (head[name] != "").any()]
    return Preview(list(grid.sheets), used, head[used], reading)
