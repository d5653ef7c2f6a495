"""The rows of gene data: which lines of which files are one gene, and what it is called."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.genes.annotations import Annotations
from miner.genes.expression import Expression
from miner.genes.identifiers import MAPPED, MappingFile, Named, first_given
from miner.model.gene_names import GeneNames
from miner.model.words import counted

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = re.compile(rf"(?i)\d\d?[- ]{MONTH}([- ]\d+)?|{MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d+")
# Of the smaller of two files, the share that must match. Whole species share some symbols by chance, while
# two short lists of one species can all but miss each other.
SHARE_OF_GENOMES, SHARE_OF_LISTS = 0.12, 0.01
MANY_GENES, GENOME = 200, 3000
FEW_GENES = 20  # so few may miss a GAF altogether

Genes = dict[str, str]  # a name in a file: the gene that it stands for


class Rows(NamedTuple):
    """All but `known_as` are indexed by the rows' names."""

    symbols: pd.Series
    genes: pd.DataFrame  # a column per annotation file: the row's gene in that file, if it is there
    known_as: pd.Series  # see GeneFacts


def annotated_genes(files: list[Annotations], names: GeneNames) -> list[Genes]:
    """The genes of each of the `files`. Those that are new are added to `names`."""
    listed = []
    for file in files:
        listed.append(names.resolve(file.lines["gene"].unique()))
        names.add(listed[-1].values())
    return listed


def measured_rows(
    tables: list[Expression],
    files: list[Annotations],
    listed: list[Genes],
    names: GeneNames,
    mapping: MappingFile | None,
    notes: list[str],
) -> tuple[Rows, list[np.ndarray]]:
    """A row per gene of the expression `tables`, and for each table the row of each line."""
    named = _mapped([Named.resolved(table.names, names) for table in tables], mapping)
    known = [set(genes.values()) for genes in listed]
    parts = []
    for table, lines in zip(tables, named, strict=True):
        added = lines.typed.drop(columns=list(table.names))
        if added.shape[1] and (unmapped := added.isna().all(axis=1).sum()):
            notes.append(f"The mapping has no other name for {counted(unmapped, 'lines')} of {table.name}.")
        part = {"name": first_given(lines.typed), "own": first_given(lines.genes), "symbol": lines.symbols()}
        for number, (file, genes) in enumerate(zip(files, known, strict=True)):
            column, _ = lines.best_column(genes)
            part[f"file {number}"] = lines.genes[column].where(lines.genes[column].isin(genes))
            if column != lines.typed.columns[0]:
                notes.append(f"Matched {table.name} to {file.name} by {_column_words(column)}.")
        parts.append(pd.DataFrame(part, dtype=object))
    all_lines = pd.concat(parts, ignore_index=True)
    in_files = list(all_lines.columns[3:])

    # Lines are one gene if they have the same name, or if an annotation file takes them for one.
    gene = first_given(_first_of_each(all_lines[[*in_files, "own"]], all_lines["own"]))
    row = _first_of_each(all_lines[["name"]], gene)["name"].to_numpy(object)
    for file, found, column in zip(files, listed, in_files, strict=True):
        _check_match(file, found, all_lines[column].nunique(), len(set(row)), list(all_lines["name"][:3]))
    rows = all_lines.assign(gene=gene).groupby(row, sort=False).first()
    pairs = zip(rows["gene"].tolist(), rows["symbol"].tolist(), strict=True)
    symbols = pd.Series([names.symbols.get(gene, symbol) for gene, symbol in pairs], rows.index, object)
    rows_of_lines = np.split(row, np.cumsum([len(part) for part in parts])[:-1])
    return Rows(symbols, rows[in_files], _known_as(named, rows_of_lines)), rows_of_lines


def _first_of_each(lines: pd.DataFrame, keys: pd.Series) -> pd.DataFrame:
    """Each cell as the first that is filled among the lines with the same key. Most keys have one line."""
    return lines if pd.Index(keys).is_unique else lines.groupby(keys.array, sort=False).transform("first")


def annotated_rows(
    files: list[Annotations],
    listed: list[Genes],
    names: GeneNames,
    mapping: MappingFile | None,
    notes: list[str],
) -> tuple[Rows, list[str]]:
    """A row per gene of the annotation `files`, and the names that no GAF has.

    With a `mapping`, the genes in `listed` change to those of the files before, where these match better.
    """
    seen: Genes = dict(names.symbols)
    strangers: list[str] = []
    for file, genes in zip(files, listed, strict=True):
        if "species" in file.lines and (species := file.lines["species"].nunique()) > 1:
            raise MinerError(
                f"{file.name} holds {species:,} species, whose genes would all be the background. "
                "Keep the lines of one, or add an expression file."
            )
        if mapping and seen:
            genes |= _translated(genes, seen, mapping)
        outside = [name for name, gene in genes.items() if gene not in names.symbols]
        if names.symbols and outside:
            if min(len(genes), len(names.symbols)) >= FEW_GENES:
                examples = list(names.symbols.values())[:3]
                _check_match(file, genes, len(genes) - len(outside), len(names.symbols), examples)
            notes.append(
                f"{file.name} has {counted(len(outside), 'names')} that no GAF has: {quoted(outside)}."
            )
            strangers += outside
        seen |= {gene: gene for gene in genes.values()}

    # A synonym that two genes share is no gene of its own.
    in_order = dict.fromkeys(gene for genes in listed for gene in genes.values())
    row = np.array([gene for gene in in_order if not names.is_shared_synonym(gene)], object)
    own = pd.DataFrame({"gene": row}, dtype=object)
    (named,) = _mapped([Named(own, own)], mapping)
    pairs = zip(row, named.symbols(), strict=True)
    symbols = pd.Series([names.symbols.get(gene, symbol) for gene, symbol in pairs], row, object)
    genes_by_file = pd.DataFrame(dict.fromkeys(range(len(files)), row), row, dtype=object)
    return Rows(symbols, genes_by_file, _known_as([named], [row])), list(dict.fromkeys(strangers))


def _translated(genes: Genes, seen: Genes, mapping: MappingFile) -> Genes:
    own = pd.DataFrame({"gene": list(genes.values())}, dtype=object)
    if not (named := mapping.extend(Named(own, own))):
        return {}
    better = named.genes[named.best_column(seen)[0]]
    return {name: gene for name, gene in zip(genes, better, strict=True) if gene in seen}


def _mapped(named: list[Named], mapping: MappingFile | None) -> list[Named]:
    if mapping is None:
        return named
    extended = [mapping.extend(lines) for lines in named]
    if not any(extended):
        raise mapping.mismatch(list(first_given(named[0].typed)[:3]))
    return [longer or lines for longer, lines in zip(extended, named, strict=True)]


def _column_words(column: str) -> str:
    whose = "the mapping's" if column.endswith(MAPPED) else "its"
    return f"{whose} column {column.removesuffix(MAPPED)!r}"


def _known_as(named: list[Named], rows: list[np.ndarray]) -> pd.Series:
    """The row for each name and gene. A name that several rows bear stands for none."""
    pairs = pd.concat(
        pd.DataFrame({"name": frame[column].to_numpy(object), "row": row}, dtype=object)
        for lines, row in zip(named, rows, strict=True)
        for frame in ([lines.typed] if lines.typed.equals(lines.genes) else [lines.typed, lines.genes])
        for column in frame
    )
    return pairs.dropna().drop_duplicates().drop_duplicates("name", keep=False).set_index("name")["row"]


def _check_match(file: Annotations, genes: Genes, matched: int, others: int, examples: list[str]) -> None:
    """A file that hardly matches the `others` at all is of another species, or names genes in another way."""
    smaller, larger = sorted([len(genes), others])
    share = SHARE_OF_GENOMES if smaller >= MANY_GENES and larger >= GENOME else SHARE_OF_LISTS
    if matched < share * smaller:
        raise MinerError(
            f"Almost no gene of {file.name} matches the other files: {matched:,} of {len(genes):,}. "
            f"It has names like {quoted(list(genes)[:3])}; they have names like {quoted(examples)}. "
            "Use files of one species. If they name genes in different ways, add a mapping file with both "
            "names, or the species' GAF, which links ids, symbols and synonyms."
        )


def name_notes(spellings: list[str], names: GeneNames) -> tuple[list[str], list[str]]:
    """Notes on the doubtful names among `spellings`, and the synonyms among them that two genes share."""
    notes = []
    distinct = list(dict.fromkeys(spellings))
    if dates := list(filter(DATE.fullmatch, distinct)):
        notes.append(
            f"Kept gene names that a spreadsheet seems to have turned into dates: {quoted(dates, 30)}."
        )
    if shared := sorted(filter(names.is_shared_synonym, distinct)):
        notes.append(f"Synonyms that two genes share match neither: {quoted(shared)}.")
    return notes, shared
