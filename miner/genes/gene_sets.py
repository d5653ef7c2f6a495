"""GMT files: on each line a set's name, its description and its genes."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.genes.columns import gene_headers
from miner.genes.term_tables import is_data
from miner.io.cells import Column
from miner.io.gene_items import group_of
from miner.io.margins import filled
from miner.io.numerals import fitting, numbers
from miner.io.sheets import Sheet

WEIGHT = re.compile(r",[-+]?[\d.]+(?:[eE][-+]?\d+)?$")  # Enrichr writes TP53,1.0
QUOTED = re.compile(r'"(.*)"')  # as a spreadsheet saves a cell that holds a comma
MOST_RECURRING = 0.25  # the share of descriptions that could be a gene by coincidence


def looks_like_gmt(sheet: Sheet) -> bool:
    """For a file without the suffix: many cells a line, and nothing that speaks for a table."""
    rows = [row[:2] + filled(row[2:]) for row in sheet.head if is_data(row)]
    wide = sum(len(row) > 2 for row in rows) > len(rows) / 2
    uneven = len(set(map(len, rows))) > 1
    top = [row for row in sheet.head[: sheet.head.index(next(filter(is_data, sheet.head))) + 5] if any(row)]
    headed = sheet.has_header or any(len(filled(row)) > 1 and gene_headers(row) for row in top)
    # A set's description may be a term's id, but no gene is.
    holds_terms = any(group_of(cell.split(",")[0]) for row in rows[:20] for cell in row[1 + uneven : 12])
    holds_values = np.isfinite(numbers(row[1] for row in sheet.head if len(row) > 1)).sum() > len(rows) / 2
    return wide and (uneven or len(rows[0]) > 3) and not (headed or holds_terms or holds_values)


def split_at_tabs(text: bytes) -> pa.ListArray:
    """The cells of each line. In a GMT file, commas and quotation marks are characters like any other."""
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").values
    return pc.split_pattern(lines, "\t")


def cells_of(sheet: Sheet) -> pa.ListArray:
    """The same for a GMT file that a spreadsheet has saved in another format."""
    return pa.array([list(row) or [""] for row in sheet.rows()], pa.list_(pa.large_string()))


def read_sets(rows: pa.ListArray) -> pd.DataFrame:
    """A line per gene and set, from the cells of a file's `rows`."""
    cells = Column.from_arrow(rows.values)
    texts = np.array([_unquoted(text) for text in cells.texts], object)
    starts = rows.offsets.to_numpy()
    line = np.repeat(np.arange(len(rows)), np.diff(starts))
    position = np.arange(len(cells)) - starts[line]
    name = cells.codes[starts[line]]
    is_filled = texts != ""
    names_a_set = is_filled & ~fitting(cells.distinct, "[!#].*")
    kept = names_a_set[name] & is_filled[cells.codes]
    # Some files leave the description out. Their second cells then turn up as genes of other sets.
    second = kept & (position == 1) & (cells.codes != name)
    recurring = np.isin(cells.codes[second], cells.codes[kept & (position > 1)]).sum()
    kept &= position >= (1 if recurring > (kept & (position == 0)).sum() * MOST_RECURRING else 2)
    genes = np.array([WEIGHT.sub("", text) if "," in text else text for text in texts], object)
    return pd.DataFrame({"gene": genes[cells.codes[kept]], "term": texts[name[kept]]}, dtype=object)


def _unquoted(cell: str) -> str:
    inner = QUOTED.fullmatch(cell) if cell.startswith('"') else None
    return inner[1].replace('""', '"').strip() if inner else cell
