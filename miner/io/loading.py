"""From a file to a dataset."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.engine.errors import MinerError, quoted, unknown
from miner.io import headers
from miner.io.baskets import item_names, read_baskets
from miner.io.files import Source, is_path
from miner.io.formats import Tabular, open_sheet
from miner.io.gene_items import with_gene_groups
from miner.io.layout import (
    ask_if_numbered_pairs,
    column_layout,
    has_columns,
    is_bare_long,
    lacks_header,
)
from miner.io.long import read_long
from miner.io.options import LAYOUTS
from miner.io.reading import Choice, Reading
from miner.io.sheets import Sheet
from miner.io.table import Table, column_names, header_row
from miner.io.values import Values, join_item_table
from miner.io.wide import read_wide
from miner.model.dataset import Dataset

PLACEHOLDERS = frozenset({"none", "null", "nan", "na", "n/a", "#n/a", "unknown", "missing", "-", "?"})
PREVIEW_LINES = 20


def load(
    source: Tabular,
    layout: str | None = None,
    basket: str | Iterable[str] | None = None,
    item: str | None = None,
    quantity: Choice = None,
    class_column: str | int | None = None,
    values: Values | None = None,
    sheet: str | int | None = None,
    *,
    names: Source | None = None,
    price: Choice = None,
    category: Choice = None,
    ignore: str | Iterable[str] | None = None,
    details: str | Iterable[str] | None = None,
    flags: str | Iterable[str] | None = None,
    lists: str | Iterable[str] | None = None,
    ranged: str | Iterable[str] | None = None,
    ranges: int = 4,
    split: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    first_row: int | None = None,
    totals: bool | None = None,
    fill_down: bool | None = None,
    keep_case: bool = False,
    dayfirst: bool | None = None,
) -> Dataset:
    """Read a path, an open file or a frame. What is left as None is worked out; `data.notes` says how.

    layout: "baskets", "long", "onehot" or "table".
    basket, item: the columns of a long table. The basket may take several.
    quantity, price, category: more columns of a long table. False turns down a guessed one.
    class_column: a column; for baskets 0 or -1, the first or last item of each.
    values: a table whose first column is the item, or {column: {item: number}}.
    names: a file whose line n names item n. NAME.names beside NAME.dat is found by itself.
    ignore: columns to leave out.
    ranges: how many quantile ranges a table's numbers fall into.
    """
    if layout is not None and layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    if not isinstance(ranges, int | np.integer) or not 2 <= ranges <= 1000:
        raise MinerError(f"ranges must be a whole number from 2 to 1,000, not {ranges!r}.")
    grid = open_sheet(source, sheet)
    reading = Reading(
        layout,
        grid.sheet,
        _listed(basket),
        item,
        quantity,
        price,
        category,
        class_column,
        _listed(ignore),
        ranges,
        dayfirst,
    )
    named = item_names(grid, names_beside(source) if names is None else names)
    data = with_gene_groups(_read(grid, reading, named))
    notes = [*data.notes, *_doubts(data)]
    if len(grid.sheets) > 1:
        notes.insert(0, f"Read the sheet {grid.sheet!r}, one of {quoted(grid.sheets)}.")
    data = replace(data, reading=asdict(reading), notes=tuple(notes))
    return data if values is None else join_item_table(data, values, named, for_values=True)


@dataclass(frozen=True)
class Preview:
    sheets: list[str]  # empty unless the file is a workbook
    columns: list[str]  # the names that load's keywords accept
    head: pd.DataFrame  # the first lines, as text


def preview(source: Tabular, sheet: str | int | None = None) -> Preview:
    """The top of a file, without reading the rest or settling its layout."""
    grid = open_sheet(source, sheet, head_only=True)
    top = header_row(grid)
    header = grid.head[top]
    headed = has_columns(grid, top) and not lacks_header(grid, top)
    lines = [row for row in grid.head[top + 1 if headed else 0 :] if any(row)]
    if headed and lines and all(any(row[len(header) :]) for row in lines):
        header = ["", *header]
    width = max(len(header), *map(len, lines[:PREVIEW_LINES]), 0)
    numbered = column_names([""] * width)
    names = numbered if lacks_header(grid, top) else column_names(header + [""] * (width - len(header)))
    padded = [row + [""] * (width - len(row)) for row in lines[:PREVIEW_LINES]]
    head = pd.DataFrame(padded, columns=names if headed else numbered, dtype="str")
    used = [i for i, cell in enumerate(header) if cell or any(row[i] for row in padded)]
    return Preview(list(grid.sheets), [names[i] for i in used], head.iloc[:, used] if headed else head)


def _read(sheet: Sheet, reading: Reading, names: dict[str, str]) -> Dataset:
    top = header_row(sheet)
    if reading.layout is None and (reading.item or reading.quantity or reading.price or reading.category):
        reading.layout = "long"
    if reading.layout is None and is_bare_long(sheet):
        reading.layout = "long"
    if reading.layout is None and not names and reading.class_column is None:
        ask_if_numbered_pairs(sheet)
    by_name = reading.basket or reading.ignore or str(reading.class_column) not in ("None", "0", "-1")
    if reading.layout is None and not by_name and (names or not has_columns(sheet, top)):
        reading.layout = "baskets"
    if reading.layout == "baskets":
        unused = _unused(reading, "basket", "item", "quantity", "price", "category", "ignore")
        data = read_baskets(sheet, reading, names)
        return replace(data, notes=(*data.notes, *unused))
    table = Table(sheet, None if reading.layout != "onehot" and lacks_header(sheet, top) else top)
    free = _find_columns(table, reading)
    layout = reading.layout or _layout(table, reading, free)
    if layout == "long":
        data = read_long(table, reading, free)
        reading.layout, unused = layout, []
    else:
        reading.layout = layout
        unused = _unused(reading, "item", "quantity", "price", "category")
        data = read_wide(table, reading, free)
    return replace(data, notes=(*data.notes, *table.notes, *unused))


def _layout(table: Table, reading: Reading, free: list[str]) -> str:
    if not free:
        return "table"  # whose reader says that nothing is left
    repeats = not any(table.columns[name].is_unique for name in reading.basket)
    if reading.basket and (repeats or headers.named(headers.ITEM, free)):
        return "long"
    return column_layout(table, free)


def _find_columns(table: Table, reading: Reading) -> list[str]:
    """Put the table's own spelling into `reading`. The result is the columns that have no role yet."""
    reading.basket = [table.find(name) for name in reading.basket]
    reading.ignore = [table.find(name) for name in reading.ignore]
    taken = {*reading.basket, *reading.ignore}
    for role in ("item", "quantity", "price", "category", "class_column"):
        wanted = getattr(reading, role)
        if wanted is not None and wanted is not False:
            setattr(reading, role, table.find(wanted))
            if reading.layout == "long" or role == "class_column":
                taken.add(getattr(reading, role))
    return [name for name in table.columns if name not in taken]


def _unused(reading: Reading, *roles: str) -> list[str]:
    """Clear the choices that this layout has no use for, with a note if there were any."""
    given = [role for role in roles if getattr(reading, role)]
    for role in roles:
        setattr(reading, role, getattr(Reading(), role))
    return [f"The layout {reading.layout!r} has no use for {quoted(given)}."] if given else []


def _listed(names: str | Iterable[str] | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str | int) else list(names)


def names_beside(source: Tabular) -> Path | None:
    if not is_path(source):
        return None
    path = Path(str(source).removesuffix(".gz")).expanduser()
    beside = path.with_suffix(".names")
    return beside if path.suffix.lower() == ".dat" and beside.is_file() else None


def _doubts(data: Dataset) -> list[str]:
    """Items that were kept although they may be mistakes."""
    counts = np.bincount(data.rows.items, minlength=len(data.items))
    notes = [
        f"{data.items[item]!r} is in {counts[item]:,} {data.row_noun} and looks like a placeholder. "
        "It was kept: exclude it if it is no item."
        for item in np.flatnonzero(counts >= len(data) / 100)
        if data.items[item].lower() in PLACEHOLDERS
    ]
    if len(data) > 1 and (everywhere := [data.items[i] for i in np.flatnonzero(counts == len(data))]):
        notes.append(f"All {data.row_noun} hold {quoted(everywhere)}. That tells nothing, but was kept.")
    names = pd.Series(data.items, dtype="str")
    spelling = pd.Series(pc.utf8_normalize(pa.array(names), "NFKC"), dtype="str").str.lower().str.rstrip(".")
    if alike := names[spelling.duplicated(keep=False)].groupby(spelling).agg(" / ".join).tolist():
        notes.append(
            f"Names that differ only in capitals or a full stop are separate items: {quoted(alike)}."
        )
    return notes
