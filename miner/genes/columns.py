"""What gene files call their columns, as patterns for `miner.io.headers.named`, and what those hold."""

import re

import numpy as np
import pandas as pd

from miner.io import headers
from miner.io.cells import NO_NUMBER, Column, Measurements
from miner.io.numerals import fitting
from miner.io.table import Table

SYMBOL = ("(gene|hgnc|mgi|official|approved)*symbols?|(external|preferred)?genename|preferredname",)
GENE = (
    "(ncbi)?(gene|orf|locus|protein|probe|feature|entrez|ensembl|ens|uniprot|sgd|hgnc|systematic)"
    "(gene|stable|set)*s?(id|name|symbol|tag)?|yorf|query(name)?",
    *SYMBOL,
    "id|names?",
)
TERM = (
    "(go|kegg)?(go|hpo|term|annotation|pathway|(gene)?set|gs|category|function|phenotype|class|group|label"
    "|cluster|module)s?(id|name|accession)?",
)
# An Ensembl, Entrez, SGD or probe id, as opposed to a symbol that people read.
ACCESSION = re.compile(r"\d+|.*\d{5}.*|.*_at")
# Several probes may share a gene, but a column with fewer different names than this holds kinds, not genes.
LEAST_DISTINCT = 0.3
GAP = f"(?i)#.*|---|{'|'.join(map(re.escape, sorted(NO_NUMBER)))}"  # with #N/A, and the dashes of Affymetrix


def gene_headers(row: list[str]) -> list[str]:
    """The cells of a header `row` that call their column one of genes. A gene set is a term."""
    return [cell for cell in headers.named(GENE, row) if not headers.named(TERM, [cell])]


def name_columns(table: Table) -> list[str]:
    """The columns of `table` that could name genes. The first is the one that the lines go by."""
    columns = list(table.columns)
    headed = gene_headers(columns)
    worded = [name for name in columns if _holds_names(table.columns[name])]
    first = columns[0]
    # A first column of numbers may number the lines, or hold a condition.
    leading = [first] if first in headed or not table.columns[first].is_numeric else []
    numbered = [first] if _holds_ids(table.columns[first]) else []
    return list(dict.fromkeys([*leading, *headed, *worded])) or numbered


def _holds_ids(column: Column) -> bool:
    """Whole numbers from 1, as Entrez ids are. Counts nearly always hold a zero."""
    figures = column.values[np.isfinite(column.values)]
    return bool(((figures % 1 == 0) & (figures > 0)).all())


def _holds_names(column: Column) -> bool:
    """Single words that mostly differ, unlike values, descriptions and kinds."""
    if isinstance(column, Measurements) or not column.words.any():
        return False
    single_words = sum(" " not in text for text in column.texts[column.words])
    named_lines = column.words[column.codes].sum()
    return single_words > len(column.texts) / 2 and single_words >= LEAST_DISTINCT * named_lines


def read_names(table: Table, columns: list[str], own: bool = True) -> pd.DataFrame:
    """These `columns` of `table` as text, with None for a gap. With `own`, the lines go by the first."""
    names = {}
    for name in columns:
        column = table.columns[name]
        gaps = fitting(column.distinct, GAP)
        if name == columns[0] and own:  # there is a gene called NA, but only one
            gaps &= (np.bincount(column.codes, minlength=len(gaps)) > 1) | (column.texts == "")
        names[name] = pd.Series(column.texts, dtype=object).mask(gaps, None).to_numpy()[column.codes]
    return pd.DataFrame(names, dtype=object)
