"""From a file to a dataset: open its sheet, guess a reading, and read it that way."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from miner.engine.errors import quoted
from miner.io.baskets import read_baskets
from miner.io.cells import clean
from miner.io.doubts import doubts
from miner.io.files import Source, is_path, read_file
from miner.io.formats import GeneFile, Tabular, open_sheet
from miner.io.gene_items import with_gene_groups
from miner.io.guess import guess
from miner.io.long import read_long
from miner.io.options import LAYOUTS, OPTIONS
from miner.io.reading import Choice, Reading
from miner.io.sheets import Sheet, TextSheet
from miner.io.table import Table
from miner.io.values import Values, join_item_table
from miner.io.wide import read_wide
from miner.model.dataset import Dataset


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
    """Read a file or a frame. What is left as None is worked out; `data.notes` says how.

    `data.reading` holds every decision, as these keywords. A column is given by its name or its position;
    False turns down one that was guessed. Where two readings are close, this raises `AmbiguousLayout`.

    source: a path, an open binary file or a pandas frame.
    """
    given = Reading.from_keywords(locals())
    grid = open_as(source, given)
    numbered = _item_names(names_beside(source) if names is None else names, given.encoding)
    if numbered:
        grid.has_baskets = grid.has_exact_names = True
    reading = guess(grid, given)
    data = with_gene_groups(read(grid, reading, numbered))
    notes = [*grid.notes(data.items), *data.notes, *doubts(data)]
    if unused := given.unused_by(reading.layout):
        notes.append(f"The layout {LAYOUTS[str(reading.layout)].lower()!r} has no use for {quoted(unused)}.")
    data = replace(data, reading=reading.keywords(), notes=tuple(notes))
    return (
        data
        if values is None
        else join_item_table(data, values, numbered or grid.item_names, for_values=True)
    )


load.__doc__ = "\n    ".join([(load.__doc__ or "").rstrip(), *(f"{o.name}: {o.help}" for o in OPTIONS)])


def open_as(source: Tabular, given: Reading, head_only: bool = False) -> Sheet:
    """The sheet, unless it holds gene annotations, which would make nonsense as baskets."""
    sheet = open_sheet(
        source,
        given.sheet,
        separator=given.separator,
        encoding=given.encoding,
        decimal=given.decimal,
        head_only=head_only,
    )
    if isinstance(sheet, TextSheet) and (sheet.is_gaf or sheet.suffix == ".gmt") and not given.layout:
        raise GeneFile(f"{sheet.name} holds gene annotations. Open it on the Genes page, or as gene data.")
    return sheet


def read(sheet: Sheet, reading: Reading, names: Mapping[str, str]) -> Dataset:
    """The data, by a reading that is complete. Nothing is guessed here.

    names: the names of numbered items, from a names file.
    """
    if reading.layout == "baskets":
        return read_baskets(sheet, reading, names)
    table = Table.of(sheet, reading)
    data = read_long(table, reading) if reading.layout == "long" else read_wide(table, reading)
    return data.with_note(*table.notes)


def names_beside(source: Tabular) -> Path | None:
    """NAME.names, if `source` is the path of NAME.dat and has one beside it."""
    if not is_path(source):
        return None
    path = Path(str(source).removesuffix(".gz")).expanduser()
    beside = path.with_suffix(".names") if path.suffix.lower() == ".dat" else None
    return beside if beside and beside.is_file() else None


def _item_names(names: Source | None, encoding: str | None) -> dict[str, str]:
    """Line n names item n."""
    if names is None:
        return {}
    # Numbered baskets are UTF-8 whatever their names are, so only another encoding can be meant for these.
    text, _ = read_file(names).decoded(None if encoding == "utf-8" else encoding)
    lines = text.decode().rstrip().split("\n")
    return {str(number): clean(line) or str(number) for number, line in enumerate(lines, 1)}
