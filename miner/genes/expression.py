"""An expression file: a line per gene, with a column per sample or the statistics of a contrast."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.genes.columns import gene_headers, name_columns, read_names
from miner.genes.contrasts import find_contrasts, read_contrast
from miner.io import headers
from miner.io.cells import Measurements
from miner.io.formats import Tabular, open_sheet
from miner.io.margins import header_row
from miner.io.numerals import fitting, numbers
from miner.io.sheets import Sheet
from miner.io.table import Table, column_called
from miner.model.words import counted

NUMBERING = ("|no|nr|index|row|unnamed0",)
WEIGHTS = ("GWEIGHT", "GORDER", "EWEIGHT", "EORDER")  # Cluster's PCL and CDT files
# Numbers that describe the gene itself, as featureCounts and BioMart give them.
POSITIONS = (
    "chr(om(osome)?)?(name)?|strand|(gene)?(start|end|stop)(position)?|(gene|effective)?length|width",
)
# One sample's level in several units, as Salmon, kallisto and RSEM give it. The first is preferred.
UNITS = ("tpm", "numreads|estcounts|expectedcount", "fpkm|isopct")
# Lines that are no gene: GEO's comments, and the totals of HTSeq and STAR.
NO_GENE = rf"!.*|__.+|N_(unmapped|multimapping|noFeature|ambiguous)|{'|'.join(WEIGHTS)}"


@dataclass(frozen=True)
class Expression:
    """One file. Each frame is indexed by the position of the line, and a gene may have several."""

    name: str
    names: pd.DataFrame  # a column for each kind of name; the first is the line's own
    matrix: pd.DataFrame | None  # a column per sample
    contrasts: dict[str, pd.DataFrame]  # for each, the columns fold_change and adjusted_p
    columns: list[str]  # all that the file has
    used: list[str]  # those that give values
    sheets: Sequence[str]
    notes: list[str]


def read_expression(
    source: Tabular,
    sheet: str | int | None = None,
    ignore: Sequence[str | int] = (),
    gene_column: str | int | None = None,
    encoding: str | None = None,
) -> Expression:
    """Read a matrix or a differential-expression table. The keywords are those of `load_genes`."""
    grid = open_sheet(source, sheet, encoding=encoding)
    table, describing = _table(grid)
    stem = "contrast" if isinstance(source, pd.DataFrame) else PurePath(table.name).stem
    notes = [*grid.notes(table.columns), *table.notes]
    ignored = {name for wanted in ignore if (name := column_called(wanted, list(table.columns)))}
    if ignored:
        notes.append(f"Left out columns of {table.name} as asked: {quoted(sorted(ignored), 12)}.")
    naming = [name for name in name_columns(table) if name not in ignored]
    keys = naming if gene_column is None else [table.find(gene_column)]
    if not keys:
        raise MinerError(f"No column of {table.name} names the genes. Put their ids or symbols first.")
    _keep_genes(table, keys, notes)
    others = [name for name in table.columns if name not in {*naming, *keys, *ignored}]

    matrix = None
    if found := find_contrasts(table, others, keys[0], stem):
        is_stacked = not found[0].lines.all()
        keys = (is_stacked and gene_headers(keys)) or keys  # R numbers a row name that recurs: CD3D.1
        used = list(dict.fromkeys(name for one in found for name in (one.fold_change, one.adjusted_p)))
    else:
        used = [name for name in others if name not in describing and _holds_values(table, name)]
        units = headers.named(UNITS, used)
        is_one_sample = len(units) == len(used) > 1
        used = units[:1] if is_one_sample else used
        matrix = _matrix(table, used)
        if is_one_sample or not any(table.headers.values()):
            matrix.columns = [stem]
        if left_out := [name for name in others if name not in used]:
            notes.append(f"Left out the columns that hold no expression values: {quoted(left_out)}.")
    contrasts = {contrast.name: read_contrast(table, contrast) for contrast in found}
    names = read_names(table, keys)
    return Expression(table.name, names, matrix, contrasts, list(table.columns), used, grid.sheets, notes)


def _table(grid: Sheet) -> tuple[Table, list[str]]:
    """The table, and the columns that its format says describe the genes."""
    used = [number for number, row in enumerate(grid.head) if any(row)]
    if grid.head[used[0]][0] in ("#1.2", "#1.3") and len(used) > 2:
        return _gct(grid, sizes=grid.head[used[1]], top=used[2])
    top = header_row(grid)
    if grid.has_header or not _is_values(grid.head[top]):
        return Table(grid, top), []
    if len(grid.head[top]) == 2:  # one sample's counts, as HTSeq writes them
        return Table(grid, None), []
    raise MinerError(f"{grid.name} starts with numbers. Add a first line that names the conditions.")


def _is_values(row: list[str]) -> bool:
    """Whether the first row is a gene's. Conditions may be called 5 and 10, but not -0.5."""
    figures = numbers(row[1:])
    like_ratios = (figures < 0).any() and (figures > np.floor(figures)).any()
    like_a_gene = bool(re.search(r"[A-Za-z].*\d", row[0])) and not gene_headers(row[:1])
    return bool(like_ratios or (like_a_gene and len(figures) and np.isfinite(figures).all()))


def _gct(grid: Sheet, sizes: list[str], top: int) -> tuple[Table, list[str]]:
    """Version 1.3 says how many columns describe the genes, and how many lines describe the samples."""
    declared = [int(cell) for cell in sizes[2:4] if cell.isdecimal()]
    about_genes, about_samples = declared if len(declared) == 2 else (1, 0)
    table = Table(grid, top)
    table.notes.clear()
    for row in grid.head[top + 1 : top + 1 + about_samples]:
        table.keep(~next(iter(table.columns.values())).holds("".join(row[:1])))
    return table, list(table.columns)[1 : 1 + about_genes]


def _keep_genes(table: Table, keys: list[str], notes: list[str]) -> None:
    first = table.columns[keys[0]]
    table.keep(~fitting(first.distinct, NO_GENE)[first.codes])
    named = read_names(table, keys).notna().any(axis=1).to_numpy()
    if not named.any():
        raise MinerError(f"No line of {table.name} names a gene. Put the genes in its first column.")
    if not named.all():
        notes.append(f"Left out {counted((~named).sum(), 'lines')} of {table.name} without a gene name.")
    table.keep(named)


def _matrix(table: Table, samples: list[str]) -> pd.DataFrame:
    if not samples:
        raise MinerError(
            f"{table.name} has no column of numbers. An expression matrix has a line per gene, its name "
            "first, and a column per condition."
        )
    advice = "Correct it, or leave the cell empty if the value is missing."
    return pd.DataFrame({name: table.numbers(name, advice) for name in samples})


def _holds_values(table: Table, name: str) -> bool:
    column = table.columns[name]
    numbers_lines = headers.named(NUMBERING, [table.headers[name]]) and any(table.headers.values())
    if name in WEIGHTS or headers.named(POSITIONS, [name]):
        return False
    if numbers_lines and all(map(str.isdecimal, column.texts)):
        return False
    if isinstance(column, Measurements):
        return bool(np.isfinite(column.values).any())
    return bool(np.isfinite(column.numbers).sum() >= max(1, column.words.sum()))
