"""Joining expression and annotations into one dataset, a row per gene."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from miner.engine.checks import Names
from miner.engine.errors import MinerError, quoted, unknown
from miner.genes.annotations import Annotations, read_annotations
from miner.genes.cutoffs import METHODS, cutoffs
from miner.genes.expression import DATE, read_expression
from miner.genes.ontology import read_ontology
from miner.genes.terms import TermFilter, aspect_letters, evidence_codes
from miner.io.files import Source
from miner.io.formats import Tabular
from miner.io.gene_items import group_of, term_labels
from miner.io.reading import dataset
from miner.model.dataset import Dataset, blank_rows
from miner.model.gene_facts import GeneFacts
from miner.model.gene_names import GeneNames
from miner.model.words import counted

Genes = dict[str, set[str]]  # a name in a file: the genes that it stands for


def load_genes(
    expression: Tabular | None = None,
    annotations: Tabular | Iterable[Tabular] = (),
    ontology: Source | None = None,
    propagate: bool = True,
    slim: str | None = None,
    discretise: str = "nordi",
    *,
    z: float = 1.96,
    fold: float = 1.0,
    evidence: Names | None = None,
    exclude_evidence: Names = ("ND",),
    aspects: Names | None = None,
    sheet: str | int | None = None,
) -> Dataset:
    """A row per gene. Its items are its annotations, and CONDITION_over or CONDITION_under.

    expression: a matrix of genes and conditions; `sheet` picks it from a workbook.
    annotations: any number of GAF, GMT and two-column files.
    ontology: an OBO file. It names the terms and, with `propagate`, gives genes their ancestors too.
    slim: keep only the terms of this subset of the ontology.
    discretise: "nordi" or "zscore", which cut at `z` standard deviations, or "fold", at ± `fold`.
    evidence, exclude_evidence, aspects: the GAF lines to use. The aspects are P, F and C.
    """
    _check(discretise, z, fold)
    files = [read_annotations(source) for source in _sources(annotations)]
    if expression is None and not files:
        raise MinerError("Give an expression matrix, annotation files, or both.")
    terms = TermFilter(
        None if ontology is None else read_ontology(ontology),
        propagate,
        slim,
        evidence_codes(evidence) or None,
        evidence_codes(exclude_evidence),
        aspect_letters(aspects) or None,
    )
    gafs = [file.lines for file in files if file.is_gaf]
    codes = sorted({code.upper() for gaf in gafs for code in gaf["evidence"].unique()})
    if gafs and terms.evidence and terms.evidence.isdisjoint(codes):
        raise unknown("evidence code", min(terms.evidence), codes)

    notes: list[str] = []
    names = GeneNames(gafs)
    matrix = None if expression is None else read_expression(expression, sheet, notes)
    measured = {} if matrix is None else names.resolve(matrix.index)
    listed = [_genes_of(file, names) for file in files]
    unmatched = _check_match(measured, files, listed, names, notes)
    rows = measured if matrix is not None else _annotated(listed, names)

    held, items, groups = _annotation_items(rows, files, listed, terms, notes)
    limits = None
    if matrix is None:
        annotated = np.diff(held.indptr) > 0
        held, rows = held[annotated], {name: rows[name] for name in np.array(list(rows), object)[annotated]}
    else:
        limits = cutoffs(matrix, discretise, z, fold)
        calls = [f"{condition}_{side}" for side in ("over", "under") for condition in matrix]
        beyond = np.hstack([matrix.gt(limits["over"]), matrix.lt(limits["under"])])
        held, items = sparse.hstack([held, sparse.csr_array(beyond)]), items + calls
        groups |= dict.fromkeys(calls, "expression")
        notes += _cutoff_notes(matrix, discretise, z, fold)
    if not held.nnz:
        raise MinerError(
            "No gene has an item: no annotation passed the filters, and no value lies beyond its cut-offs. "
            "Loosen the evidence codes, aspects or slim, or the cut-offs."
        )
    notes += _name_notes([*rows, *(name for genes in listed for name in genes)], names)
    pairs = held.tocoo()
    data = dataset("The gene data", pairs.row, pairs.col, len(rows), items)
    symbols = np.array([names.symbols.get(min(genes), name) for name, genes in rows.items()], object)
    data = replace(data, genes=GeneFacts(from_files=True, symbols=symbols, expression=matrix, cutoffs=limits))
    return replace(
        _with_terms(data, terms).with_item_columns({"group": groups}, group="group"),
        row_table=blank_rows(len(rows), list(rows)),
        row_noun="genes",
        notes=tuple(notes),
        reading={
            "unmatched": unmatched,
            "ambiguous": sorted(names.ambiguous),
            "slims": sorted(terms.ontology.slims) if terms.ontology else [],
            "evidence_codes": codes,
        },
    )


def _check(discretise: str, z: float, fold: float) -> None:
    if discretise not in METHODS:
        raise unknown("way to discretise", discretise, METHODS)
    for name, value in (("z", z), ("fold", fold)):
        if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise MinerError(f"{name} must be a number, zero or more, not {value!r}.")


def _sources(annotations: Any) -> list[Tabular]:
    if isinstance(annotations, str | PathLike | pd.DataFrame) or hasattr(annotations, "read"):
        return [annotations]
    return list(annotations or ())


def _genes_of(file: Annotations, names: GeneNames) -> Genes:
    genes = file.lines["gene"].unique()
    return {gene: {gene} for gene in genes} if file.is_gaf else names.resolve(genes)


def _all(genes: Iterable[Genes]) -> set[str]:
    return {gene for found in genes for meant in found.values() for gene in meant}


def _annotated(listed: list[Genes], names: GeneNames) -> Genes:
    """Without a matrix, every gene of the annotation files. A shared synonym is no gene of its own."""
    genes = (gene for found in listed for meant in found.values() for gene in sorted(meant))
    return {gene: {gene} for gene in genes if gene not in names.ambiguous}


def _check_match(
    measured: Genes, files: list[Annotations], listed: list[Genes], names: GeneNames, notes: list[str]
) -> list[str]:
    """The names that found no partner. A file that hardly matches at all is of another species or naming."""
    rows, in_gafs = _all([measured]), set(names.symbols)
    strangers: list[str] = []
    for file, genes in zip(files, listed, strict=True):
        known = rows if file.is_gaf else rows | in_gafs
        outside = [name for name, meant in genes.items() if known.isdisjoint(meant)]
        smaller, larger = sorted([len(genes), len(known)])
        # Species share some symbols by chance, and two short lists of one species can miss each other.
        share = 0.12 if smaller >= 200 and larger >= 3000 else 0.01
        needed = share * smaller if measured or smaller >= 20 else 0
        if known and len(genes) - len(outside) < needed:
            raise MinerError(
                f"Almost no gene of {file.name} matches the other files: {len(genes) - len(outside):,} of "
                f"{len(genes):,}. It has names like {quoted(outside[:3])}; they have names like "
                f"{quoted(list(measured or names.symbols.values())[:3])}. Use files of one species. If they "
                "name genes in different ways, add the species' GAF, which links ids, symbols and synonyms."
            )
        if known and outside and not measured:
            notes.append(
                f"{file.name} has {counted(len(outside), 'names')} that no GAF has: {quoted(outside)}."
            )
            strangers += outside
        elif measured and (unmeasured := sum(rows.isdisjoint(meant) for meant in genes.values())):
            notes.append(
                f"Left out {counted(unmeasured, 'gene names')} of {file.name} that the matrix lacks."
            )
    annotated = _all(listed)
    unmatched = [name for name, meant in measured.items() if files and annotated.isdisjoint(meant)]
    if unmatched:
        notes.append(
            f"No annotation file has {counted(len(unmatched), 'genes')} of the matrix: {quoted(unmatched)}."
        )
    return unmatched or list(dict.fromkeys(strangers))


def _annotation_items(
    rows: Genes, files: list[Annotations], listed: list[Genes], terms: TermFilter, notes: list[str]
) -> tuple[sparse.csr_array, list[str], dict[str, str]]:
    """Rows × items, the items, and their groups: row → gene → name in a file → term → item."""
    genes = sorted(_all([rows]))
    row_genes = _incidence(rows.values(), genes)
    blocks = [sparse.csr_array((len(rows), 0), dtype=bool)]
    items: list[str] = []
    groups: dict[str, str] = {}
    for file, found in zip(files, listed, strict=True):
        lines = terms.accepted(file.name, file.lines, notes) if file.is_gaf else file.lines
        name, spellings = pd.factorize(lines["gene"])
        term, distinct = pd.factorize(lines["term"])
        shape = (len(spellings), len(distinct))
        name_terms = sparse.csr_array((np.ones(len(name), bool), (name, term)), shape=shape)
        gene_names = _incidence([found[spelling] for spelling in spellings], genes).T
        implied = terms.items(distinct, notes).values()
        given = sorted(set().union(*implied))
        blocks.append(row_genes @ gene_names @ name_terms @ _incidence(implied, given))
        items += given
        groups = {item: group_of(item) or file.group for item in given} | groups
    return sparse.hstack(blocks, format="csr"), items, groups


def _incidence(sets: Collection[set[str]], members: Sequence[str]) -> sparse.csr_array:
    """A line per set and a column per member. What is no member is left out."""
    number = {member: position for position, member in enumerate(members)}
    line = np.repeat(np.arange(len(sets)), [len(names) for names in sets])
    column = np.fromiter(map(number.get, chain.from_iterable(sets), repeat(-1)), np.int32)
    kept = column >= 0
    return sparse.csr_array((kept[kept], (line[kept], column[kept])), shape=(len(sets), len(members)))


def _with_terms(data: Dataset, terms: TermFilter) -> Dataset:
    labels = term_labels(data.items)
    if terms.ontology is None:
        return data.with_item_columns({"label": labels}, label="label")
    items = set(data.items)
    known = [item for item in data.items if item in terms.ontology]
    labels |= {item: terms.ontology.name(item) for item in known}
    ancestors = {item: frozenset(terms.ontology.ancestors(item) & items) for item in known if terms.propagate}
    data = replace(data, genes=data.genes and replace(data.genes, ancestors=ancestors))
    return data.with_item_columns({"label": labels}, label="label")


def _cutoff_notes(matrix: pd.DataFrame, discretise: str, z: float, fold: float) -> list[str]:
    spread = f"more than {z:g} standard deviations from its condition's mean"
    rule = {"fold": f"beyond ±{fold:g}", "zscore": spread, "nordi": f"{spread}, both taken without outliers"}
    notes = [f"A gene is over- or under-expressed where its value lies {rule[discretise]}."]
    if missing := int(matrix.isna().to_numpy().sum()):
        notes.append(f"The matrix has {counted(missing, 'missing values')}, which give no item.")
    if not (matrix < 0).to_numpy().any():
        notes.append("No value is below zero. The cut-offs suit log-ratios, not raw counts or intensities.")
    return notes


def _name_notes(spellings: list[str], names: GeneNames) -> list[str]:
    notes = []
    if dates := [name for name in dict.fromkeys(spellings) if DATE.fullmatch(name)]:
        notes.append(
            f"Kept gene names that a spreadsheet seems to have turned into dates: {quoted(dates, 30)}."
        )
    if names.ambiguous:
        notes.append(f"Synonyms that two genes share match neither: {quoted(sorted(names.ambiguous))}.")
    return notes
