"""An expression matrix: a line per gene, a column per condition."""

import re

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.genes.annotations import GENE
from miner.io import headers
from miner.io.cells import Column, numbers
from miner.io.formats import Tabular, open_sheet
from miner.io.table import Table, header_row
from miner.model.words import counted

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = re.compile(rf"(?i)\d\d?[- ]{MONTH}([- ]\d+)?|{MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d+")
NUMBERING = ("|no|nr|index|row|unnamed0",)
WEIGHTS = ("GWEIGHT", "GORDER", "EWEIGHT", "EORDER")  # Cluster's PCL and CDT files


def read_expression(source: Tabular, sheet: str | int | None, notes: list[str]) -> pd.DataFrame:
    grid = open_sheet(source, sheet)
    top = header_row(grid)
    header = grid.head[top]
    figures = numbers(header[1:])
    if not grid.has_header and (figures < 0).any() and (figures > np.floor(figures)).any():
        raise MinerError(f"{grid.name} starts with numbers. Add a first line that names the conditions.")
    table = Table(grid, top)
    notes += table.notes
    if len(grid.sheets) > 1:
        notes.append(f"Read the sheet {grid.sheet!r}, one of {quoted(grid.sheets)}.")
    key = _gene_column(table)
    named = np.array([text not in ("", *WEIGHTS) and text[0] != "!" for text in table.columns[key].texts])
    if unnamed := table.columns[key].holds("").sum():
        notes.append(f"Left out {counted(unnamed, 'lines')} of the matrix without a gene name.")
    table.keep(named[table.columns[key].codes])
    others = [name for name in table.columns if name != key]
    labels = {*headers.named(GENE, others), *WEIGHTS}
    conditions = [name for name in others if name not in labels and _holds_values(table, name)]
    if not conditions:
        raise MinerError(
            f"{table.name} has no column of numbers. An expression matrix has a line per gene, its name "
            "first, and a column per condition."
        )
    if left_out := [name for name in others if name not in conditions]:
        notes.append(f"Left out the columns that hold no expression values: {quoted(left_out)}.")
    advice = "Correct it, or leave the cell empty if the value is missing."
    matrix = pd.DataFrame({name: table.numbers(name, advice) for name in conditions})
    genes = table.columns[key]
    matrix.index = pd.Index(genes.cells, dtype="str")
    if repeated := list(matrix.index[matrix.index.duplicated()].unique()):
        notes.append(f"Averaged the lines of {counted(len(repeated), 'repeated genes')}: {quoted(repeated)}.")
        matrix = matrix.groupby(level=0, sort=False).mean()
    return matrix


def _gene_column(table: Table) -> str:
    """The first, unless that numbers the lines or holds a condition."""
    names = list(table.columns)
    first = table.columns[names[0]]
    if not first.is_numeric or headers.named(GENE, names[:1]):
        return names[0]
    worded = [name for name in names if _holds_names(table.columns[name])]
    return (headers.named(GENE, names) or worded or names)[0]


def _holds_names(column: Column) -> bool:
    """Single words, unlike values and descriptions."""
    return sum(" " not in text for text in column.texts[column.words]) > len(column.texts) / 2


def _holds_values(table: Table, name: str) -> bool:
    column = table.columns[name]
    if headers.named(NUMBERING, [table.headers[name]]) and all(map(str.isdecimal, column.texts)):
        return False
    return bool(np.isfinite(column.numbers).sum() >= max(1, column.words.sum()))
