"""Tables with a column of genes and one of terms: two columns, gene2go, eggNOG, BioMart and the like."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError
from miner.genes.columns import SYMBOL, TERM, gene_headers
from miner.genes.go_files import negated
from miner.genes.ontology import ASPECT_LETTERS
from miner.io import headers
from miner.io.cells import NO_NUMBER, Column
from miner.io.gene_items import GO_ID, group_of
from miner.io.margins import below_title, filled
from miner.io.sheets import Sheet

# The columns that may stand beside the genes and the terms.
OTHERS = {
    "evidence": ("(go)?(term)?evidence(code)?|golinkagetype",),
    "aspect": ("category|aspect|ontology|namespace(1003)?|godomain",),
    "label": ("(go|hpo)?term(name)?|(go|hpo|pathway)name",),
    "species": ("tax(on)?id",),
}
ONTOLOGY_ID = re.compile(r"\b[A-Z]{2,}:\d{7}\b")  # also within words, as in "nucleus [GO:0005634]"
ANY_ID = re.compile(r"[A-Za-z][\w-]*:\S+|[A-Za-z-]+\d{4,}|\d+(\.[\d-]+){3}")  # ko:K00001, hsa04110, 1.1.1.1
GENE_NAME = re.compile(r"[A-Z][A-Z-]{1,9}|[A-Za-z\d.-]*\d[\w.-]*")
ENOUGH_CELLS = 200  # to tell what a column holds


def is_data(row: Sequence[str]) -> bool:
    return any(row) and not row[0].startswith(("!", "#"))


def read_term_table(sheet: Sheet) -> pd.DataFrame:
    """A line per gene and term, with those of the columns of `Annotations.lines` that `sheet` has."""
    if sheet.separator == " ":  # an annotation may have several words
        sheet = Sheet(sheet.name, [[row[0], " ".join(row[1:])] if row else [] for row in sheet.rows()])
    header, start = _header(sheet)
    columns = sheet.columns(start)
    if len(columns) < 2:
        return pd.DataFrame()
    is_comment = np.array([text.startswith(("!", "#")) for text in columns[0].texts], bool)[columns[0].codes]
    is_header_again = columns[0].holds(header[0]) & columns[1].holds(header[1]) if header else False
    columns = [column.take(~(is_comment | is_header_again)) for column in columns]
    header = (header + [""] * len(columns))[: len(columns)]
    used = [position for position, column in enumerate(columns) if any(column.texts)]
    if len(used) < 2:
        return pd.DataFrame()
    gene, term = _gene_and_term(header, columns, used)
    others = [position for position in used if position not in (gene, term)]
    _refuse_values(sheet.name, header[term], columns[term], [columns[position] for position in others])

    lines = pd.DataFrame(_other_columns(header, columns, others, _share(columns[term], _ids_in) > 0.5))
    lines = lines.reindex(range(len(columns[gene]))).assign(gene=_split(columns[gene], _genes_in))
    # A list of ids that was not put in quotes spills into further columns, which have no header.
    spilled = [p for p in others if p > term and not header[p] and _share(columns[p], _is_term) == 1]
    parts = [lines.assign(term=_split(columns[position], _terms_in)) for position in (term, *spilled)]
    lines = pd.concat(parts)
    for name in ("gene", "term"):
        lines = lines.explode(name).dropna(subset=name)
    return lines.reset_index(drop=True)


def _header(sheet: Sheet) -> tuple[list[str], int]:
    """The header, which is empty if there is none, and the row where the data starts."""
    head = sheet.head
    if sheet.has_header:
        return head[0], 1
    wide = [number for number in range(below_title(head), len(head)) if len(filled(head[number])) > 1]
    data = [number for number in wide if is_data(head[number])]
    if not data:
        return [], len(head)
    first, below = head[data[0]], [head[number] for number in data[1:50]]
    above_ids = any(
        not re.search(r"\d", cell) and all(_is_term("".join(row[position : position + 1])) for row in below)
        for position, cell in enumerate(first)
    )
    names_columns = gene_headers(first) or headers.named(TERM, first) or (above_ids and len(below) > 1)
    if names_columns and not any(map(_is_term, first)):
        return first, data[0] + 1
    comments = [head[number] for number in wide if number < data[0]]
    return comments[-1] if comments and len(comments[-1]) >= len(first) else [], data[0]


def _gene_and_term(header: list[str], columns: list[Column], used: list[int]) -> tuple[int, int]:
    """Their positions: by the header, else by what the cells hold, else the gene first."""
    genes = [p for p in map(header.index, gene_headers(header)) if p in used]
    headed = [p for p in map(header.index, headers.named(TERM, header)) if p in used]
    with_ids = [position for position in used if _share(columns[position], _is_term) > 0.5]
    if not (genes or headed or with_ids) and _lists_genes(columns[used[1]], columns[used[0]]):
        return used[1], used[0]
    likeliest = [*(p for p in headed if p in with_ids), *headed, *with_ids, *used[1:], used[0]]
    term = next(position for position in likeliest if position not in genes[:1])
    varied = [position for position in used if len(columns[position].texts) > 1]  # not the species
    return next(position for position in (*genes, *varied, *used) if position != term), term


def _lists_genes(second: Column, first: Column) -> bool:
    """Whether each line is a term with its genes, rather than a gene with its terms."""
    has_lists = any(len(_genes_in(text)) > 1 for text in second.texts[:ENOUGH_CELLS])
    all_genes = _share(second, lambda text: all(map(GENE_NAME.fullmatch, _genes_in(text))))
    return has_lists and all_genes > 0.5 and _share(first, GENE_NAME.fullmatch) < 0.5


def _refuse_values(file: str, header: str, terms: Column, others: list[Column]) -> None:
    """One column of whole numbers may be clusters. Anything more is a measurement."""
    if not terms.is_numeric or headers.named(TERM, [header]):
        return
    if (terms.numbers % 1 > 0).any() or any(column.is_numeric for column in others):
        raise MinerError(
            f"{file} holds columns of numbers, not annotations. If it is an expression matrix or a "
            "differential-expression table, give it as the expression."
        )


def _other_columns(
    header: list[str], columns: list[Column], others: list[int], terms_are_ids: bool
) -> dict[str, pd.Series]:
    by_header = {header[position]: columns[position] for position in others}
    roles = {"symbol": SYMBOL} | (OTHERS if terms_are_ids else {})
    found = {role: by_header[name] for role in roles for name in headers.named(roles[role], by_header)[:1]}
    if (aspects := found.pop("aspect", None)) is not None:
        letters = np.array([ASPECT_LETTERS.get(text.lower(), "") for text in aspects.texts], object)
        found |= {"aspect": Column(aspects.codes, letters)} if any(letters) else {}
    cells = {role: pd.Series(column.cells, dtype=object) for role, column in found.items()}
    if "symbol" in cells:
        cells["symbol"] = cells["symbol"].mask(cells["symbol"].str.lower().isin(NO_NUMBER), "")
    for qualifiers in (columns[position] for position in others):
        if terms_are_ids and any(re.match(r"NOT\b", text) for text in qualifiers.texts[:ENOUGH_CELLS]):
            cells["negated"] = pd.Series(negated(qualifiers))
    return cells


def _share(column: Column, fits: Callable[[str], object]) -> float:
    """The share of the column's first different texts that fit."""
    texts = [text for text in column.texts[:ENOUGH_CELLS] if text.lower() not in NO_NUMBER]
    return sum(bool(fits(text)) for text in texts) / max(len(texts), 1)


def _split(column: Column, parts: Callable[[str], list[str]]) -> pd.Series:
    """A list for each line."""
    return pd.Series([parts(text) for text in column.texts], dtype=object)[column.codes].reset_index(
        drop=True
    )


def _is_term(text: str) -> bool:
    return bool(GO_ID.search(text)) or any(map(group_of, _ids_in(text)))


def _ids_in(text: str) -> list[str]:
    words = filled(re.split(r"[,;|\s]+", text))
    return (
        words if all(map(ANY_ID.fullmatch, words)) and not GO_ID.search(text) else ONTOLOGY_ID.findall(text)
    )


def _terms_in(text: str) -> list[str]:
    """Words are not split at commas, which the names of many terms hold."""
    if text.lower() in NO_NUMBER:
        return []
    return _ids_in(text) or filled(part.strip() for part in re.split("[;|]", text))


def _genes_in(text: str) -> list[str]:
    """A few genes have a comma between digits, such as yeast's ARG5,6."""
    if re.fullmatch(r"[A-Za-z]+\d,\d", text):
        return [text]
    return filled(re.split(r"[,;|/\s]+", text))
