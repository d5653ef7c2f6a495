"""GMT files: on each line a set's name, its description and its genes."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from miner.genes.columns import gene_headers
from miner.genes.term_tables import is_data
from miner.io.cells import clean, numbers
from miner.io.gene_items import group_of
from miner.io.sheets import Sheet
from miner.io.table import filled

WEIGHT = re.compile(r",[-+]?[\d.]+(?:[eE][-+]?\d+)?$")  # Enrichr writes TP53,1.0
QUOTED = re.compile(r'"(.*)"')  # as a spreadsheet saves a cell that holds a comma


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


def split_at_tabs(text: str) -> list[list[str]]:
    """In a GMT file, commas and quotation marks are characters like any other."""
    return [[_unquoted(cell) for cell in line.split("\t")] for line in text.split("\n")]


def _unquoted(cell: str) -> str:
    inner = QUOTED.fullmatch(cell) if cell.startswith('"') else None
    return inner[1].replace('""', '"') if inner else cell


def read_sets(rows: Iterable[Sequence[str]]) -> pd.DataFrame:
    """A line per gene and set."""
    sets = [row for row in ([clean(cell) for cell in row] for row in rows) if is_data(row) and row[0]]
    members = {gene for row in sets for gene in row[2:] if gene}
    # Some files leave the description out. Their second cells then turn up as genes of other sets.
    undescribed = sum(row[1] in members and row[1] != row[0] for row in sets if row[1:]) > len(sets) / 4
    pairs = [
        (WEIGHT.sub("", gene) if "," in gene else gene, row[0])
        for row in sets
        for gene in row[1 if undescribed else 2 :]
        if gene
    ]
    return pd.DataFrame(pairs, columns=["gene", "term"], dtype=object)
