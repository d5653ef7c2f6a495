"""Which gene has which annotation: GAF, GMT and two-column files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.engine.errors import MinerError
from miner.io import headers
from miner.io.cells import NO_NUMBER, Column, clean
from miner.io.formats import Tabular, open_sheet
from miner.io.gene_items import GO_ID, group_of
from miner.io.sheets import Sheet, TextSheet
from miner.io.table import below_title, filled

GENE = (
    "(gene|orf|locus|protein|probe|feature|entrez|ensembl|uniprot|sgd|hgnc|systematic)(gene|stable)*s?"
    "(id|name|symbol|tag)?|symbol|yorf",
    "id|name",
)
TERM = (
    "(go|kegg)?(go|term|annotation|pathway|(gene)?set|gs|category|function|phenotype|class|group|label)s?"
    "(id|name|accession)?",
)
# A GAF's columns, from 0.
GAF_COLUMNS = {"gene": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6, "aspect": 8, "synonyms": 10}
GO, ASPECT = GAF_COLUMNS["term"], GAF_COLUMNS["aspect"]


@dataclass(frozen=True)
class Annotations:
    """A line per gene and term. A GAF also says what else its genes are called."""

    name: str
    lines: pd.DataFrame  # gene, term; from a GAF also symbol, synonyms, negated, evidence, aspect

    @property
    def is_gaf(self) -> bool:
        return "evidence" in self.lines

    @property
    def group(self) -> str:
        """For the terms whose own names don't tell theirs."""
        stem = PurePath(self.name).stem
        if re.search("(?i)pathway|kegg|reactome", stem):
            return "pathway"
        return "annotation" if stem in ("expression", "The frame", "The file") else stem


def read_annotations(source: Tabular) -> Annotations:
    sheet = open_sheet(source)
    head = [row for row in sheet.head if _is_data(row)]
    if not head:
        raise MinerError(f"{sheet.name} holds only comments. Give a GAF, a GMT or a two-column file.")
    if sheet.suffix == ".gaf" or any(_is_gaf_line(row) for row in head[:20]):
        lines = _gaf(sheet)
    else:
        pairs = list(_sets(sheet) if _is_gmt(sheet, head) else _pairs(sheet))
        lines = pd.DataFrame(pairs, columns=["gene", "term"], dtype=object)
    if lines.empty:
        raise MinerError(
            f"{sheet.name} holds no annotations. Give a GAF, a GMT file (a set's name, its description and "
            "its genes on each line, separated by tabs), or two columns: gene and annotation."
        )
    return Annotations(sheet.name, lines)


def _is_data(row: Sequence[str]) -> bool:
    return any(row) and not row[0].startswith(("!", "#"))


def _is_gaf_line(row: Sequence[str]) -> bool:
    return len(row) > ASPECT and bool(GO_ID.fullmatch(row[GO])) and row[ASPECT] in ("P", "F", "C")


def _gaf(sheet: Sheet) -> pd.DataFrame:
    """Split at tabs alone: in a GAF, a quotation mark is a character like any other."""
    if isinstance(sheet, TextSheet) and sheet.separator == "\t":
        lines = pc.split_pattern(pa.array([sheet.text], pa.large_string()), "\n").values
    else:
        lines = pa.array(["\t".join(map(clean, row)) for row in sheet.rows()], pa.large_string())
    rows = pc.split_pattern(lines, "\t", max_splits=max(GAF_COLUMNS.values()) + 1)
    columns = {name: _nth_cells(rows, position) for name, position in GAF_COLUMNS.items()}
    terms = columns["term"]
    is_data = pc.match_substring_regex(lines, r'^[\s"]*[^\s"!#]').to_numpy(zero_copy_only=False)
    fits = is_data & np.array([text.startswith("GO:") for text in terms.texts])[terms.codes]
    fits &= ~columns["gene"].holds("")
    if (broken := is_data & ~fits & np.logical_or.accumulate(fits)).any():  # a heading may come first
        raise MinerError(
            f"{sheet.name}, line {np.argmax(broken) + 1:,} is not a GAF line, which has a GO id in the fifth "
            "of 15 or 17 columns. Mend or remove it, or download the file again."
        )
    qualifier = columns.pop("qualifier")
    negated = np.array(["NOT" in re.split(r"[| ]+", text.upper()) for text in qualifier.texts])
    frame = pd.DataFrame({name: column.cells[fits] for name, column in columns.items()}, dtype=object)
    return frame.assign(negated=negated[qualifier.codes[fits]])


def _nth_cells(rows: pa.ListArray, position: int) -> Column:
    """One cell of each row, empty where the row is too short."""
    offsets = rows.offsets.to_numpy()
    wanted = pa.array(offsets[:-1] + position, mask=np.diff(offsets) <= position)
    coded = rows.values.take(wanted).fill_null("").dictionary_encode()
    return Column.coded(coded.indices.to_numpy(), [text.strip('"') for text in coded.dictionary.to_pylist()])


def _is_gmt(sheet: Sheet, head: list[list[str]]) -> bool:
    """Without the suffix: rows of many cells, not under a header that names the genes."""
    wide = sum(len(filled(row)) > 2 for row in head) > len(head) / 2
    headed = sheet.has_header or any(headers.named(GENE, row) for row in head[:5])
    uneven = len({len(filled(row)) for row in head}) > 1 or len(head[0]) > 3
    return sheet.suffix == ".gmt" or (wide and uneven and not headed and not any(map(group_of, head[0][1:2])))


def _sets(sheet: Sheet) -> Iterator[tuple[str, str]]:
    for row in filter(_is_data, sheet.rows()):
        name = clean(row[0])
        yield from ((gene, name) for gene in map(clean, row[2:]) if gene and name)


def _pairs(sheet: Sheet) -> Iterator[tuple[str, str]]:
    start = 0 if sheet.has_header else below_title(sheet.head)
    cleaned = ([clean(cell) for cell in row] for number, row in enumerate(sheet.rows()) if number >= start)
    rows = [row for row in cleaned if len(filled(row)) > 1 and _is_data(row)]
    if not rows:
        return
    first = rows[0]
    genes, terms = headers.named(GENE, first), headers.named(TERM, first)
    known = [i for i, cell in enumerate(rows[-1]) if group_of(cell)]  # columns of GO ids and the like
    unlike_below = len(rows) > 2 and any(
        not re.search(r"\d", "".join(first[i : i + 1]))
        and all(group_of("".join(r[i : i + 1])) for r in rows[1:50])
        for i in known
    )
    headed = sheet.has_header or genes or terms or unlike_below
    used = [i for i, cell in enumerate(first) if cell]
    gene = first.index(genes[0]) if genes else None
    others = [i for i in (*map(first.index, terms), *known, *used[1:], used[0]) if i != gene]
    term = others[0]
    gene = next(i for i in used if i != term) if gene is None else gene
    if sheet.separator == " " and any(len(row) > 2 for row in rows):
        rows = [[row[0], " ".join(row[1:])] for row in rows]  # an annotation of several words
    for row in rows[1 if headed else 0 :]:
        if len(row) > max(gene, term) and row[gene] and row[term].lower() not in NO_NUMBER:
            listed = re.fullmatch(rf"(?:{GO_ID.pattern}[ ,;|]*)+", row[term])
            spilled = [cell for cell in row[term + 1 :] if GO_ID.fullmatch(cell)] if listed else []
            yield from (
                (row[gene], t) for t in (GO_ID.findall(row[term]) + spilled if listed else [row[term]])
            )
