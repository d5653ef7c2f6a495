"""Joining expression and annotations into one dataset, a row per gene."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from miner.engine.checks import Names, as_name
from miner.engine.errors import MinerError, quoted, unknown
from miner.genes.annotations import Annotations, read_annotations
from miner.genes.calls import Calling, call_genes
from miner.genes.choosing import EXPRESSION
from miner.genes.expression import Expression, read_expression
from miner.genes.identifiers import read_mapping
from miner.genes.items import annotation_items, item_ancestors, item_labels
from miner.genes.ontology import read_ontology
from miner.genes.options import METHODS, SCALES
from miner.genes.rows import Genes, annotated_genes, annotated_rows, measured_rows, name_notes
from miner.genes.terms import TermFilter, aspect_letters, evidence_codes
from miner.io.files import Source
from miner.io.formats import Tabular
from miner.io.reading import codec_name, dataset
from miner.io.table import column_called
from miner.model.dataset import Dataset, blank_rows
from miner.model.gene_facts import GeneFacts
from miner.model.gene_names import GeneNames
from miner.model.words import counted


def load_genes(
    expression: Tabular | Iterable[Tabular] | None = None,
    annotations: Tabular | Iterable[Tabular] = (),
    ontology: Source | None = None,
    propagate: bool = True,
    slim: str | None = None,
    discretise: str | None = None,
    *,
    z: float = 1.96,
    fold: float = 1.0,
    padj: float = 0.05,
    scale: str | None = None,
    samples: Mapping[str, str] | Tabular | None = None,
    sample_sheet: Tabular | None = None,
    group_by: str | int | None = None,
    baseline: str | None = None,
    ignore: str | int | Iterable[str | int] = (),
    gene_column: str | int | None = None,
    mapping: Tabular | None = None,
    evidence: Names | None = None,
    exclude_evidence: Names = ("ND",),
    aspects: Names | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Dataset:
    """A row per gene. Its items are its annotations, and CONDITION_over or CONDITION_under.

    expression: differential-expression tables, a file per contrast, or matrices of genes and samples.
    annotations: GAF, GPAD and GMT files, and tables of genes and their terms.
    ontology: an OBO file. It names the terms and, with `propagate`, gives genes their ancestors too.
    slim: keep only the terms of this subset of the ontology.
    discretise: how a matrix is cut. "nordi" and "zscore" cut at `z` standard deviations, and "fold" at
        ± `fold`. By default, "nordi" for log-ratios and "fold" for levels.
    padj: in a contrast, a gene needs an adjusted p of at most this, and a log-fold change beyond ± `fold`.
    scale: what a matrix holds: "ratios", "counts" or "logs". None works it out.
    samples: the group of each column of the matrix, or a sample sheet.
    sample_sheet: a table with a line per column of the matrix. Its column `group_by` holds the groups.
    baseline: the group that the others are compared with. None compares with each gene's mean.
    ignore: columns of the expression files to leave out.
    gene_column: their column of gene names. None takes the one that matches each annotation file best.
    mapping: a table with two or more names for each gene, for files that name genes in different ways.
    evidence, exclude_evidence, aspects: the GO annotations to use. The aspects are P, F and C.
    sheet: which sheet of an expression workbook to read.
    encoding: that of all the text files, such as "cp1251". None works out each file's, as `miner.load` does.
    """
    encoding = None if encoding is None else codec_name(str(encoding))
    ignored = [ignore] if isinstance(ignore, str | int) else list(ignore or ())
    groups = {}
    if isinstance(samples, Mapping | pd.Series):
        groups = {column: group for column, group in samples.items() if column not in ignored}
    elif samples is not None:
        sample_sheet = samples
    how = Calling(
        discretise, z, fold, padj, scale, groups, sample_sheet, group_by, as_name(baseline) or None, encoding
    )
    _check(how)
    tables = [
        read_expression(source, sheet, ignored, gene_column, encoding) for source in _sources(expression)
    ]
    _check_ignored(tables, ignored)
    files = [read_annotations(source, encoding) for source in _sources(annotations)]
    if not tables and not files:
        raise MinerError("Give an expression matrix or table, annotation files, or both.")
    terms = TermFilter(
        None if ontology is None else read_ontology(ontology, encoding),
        propagate,
        slim,
        evidence_codes(evidence),
        evidence_codes(exclude_evidence),
        aspect_letters(aspects),
    )
    return _joined(tables, files, mapping, terms, how)


def _check(how: Calling) -> None:
    if how.discretise not in (None, *METHODS):
        raise unknown("way to discretise", how.discretise, METHODS)
    if how.scale not in (None, *SCALES):
        raise unknown("scale", how.scale, SCALES)
    for name, value in (("z", how.z), ("fold", how.fold)):
        if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise MinerError(f"{name} must be a number, zero or more, not {value!r}.")
    if not isinstance(how.padj, Real) or not 0 <= float(how.padj) <= 1:
        raise MinerError(f"padj must be a number from 0 to 1, not {how.padj!r}.")


def _sources(files: Any) -> list[Tabular]:
    if isinstance(files, str | PathLike | pd.DataFrame) or hasattr(files, "read"):
        return [files]
    return list(files or ())


def _check_ignored(tables: list[Expression], ignored: list[str | int]) -> None:
    for column in ignored if tables else ():
        if not any(column_called(column, table.columns) for table in tables):
            raise unknown("column", column, dict.fromkeys(name for table in tables for name in table.columns))


def _joined(
    tables: list[Expression],
    files: list[Annotations],
    mapping: Tabular | None,
    terms: TermFilter,
    how: Calling,
) -> Dataset:
    codes = _evidence_codes(files, terms)
    notes = [note for table in tables for note in table.notes]
    notes += terms.ontology.notes if terms.ontology else []
    reading = _understood(tables, files, terms) | {"evidence_codes": codes}
    names = GeneNames(gene for file in files for gene in file.described)
    listed = annotated_genes(files, names)
    mapped = None if mapping is None else read_mapping(mapping, names, how.encoding, notes)
    calls = None
    if tables:
        rows, rows_of_lines = measured_rows(tables, files, listed, names, mapped, notes)
        calls = call_genes(tables, rows_of_lines, how, notes, reading)
        genes = rows.genes.loc[calls.ratios.index]
        unmatched = _unmatched(genes, files, listed, notes)
    else:
        rows, unmatched = annotated_rows(files, listed, names, mapped, notes)
        genes = rows.genes

    notes += [*terms.described(bool(codes)), *(note for file in files for note in file.notes)]
    held, items, groups = annotation_items(genes, files, listed, terms, notes)
    if calls:
        flags = calls.flags()
        held, items = sparse.hstack([held, sparse.coo_array(flags.to_numpy())]), [*items, *flags]
        groups |= dict.fromkeys(flags, EXPRESSION)
        background = f"measured in {_listing([table.name for table in tables])}"
    else:
        annotated = np.diff(held.indptr) > 0
        held, genes = held[annotated], genes[annotated]
        background = f"with an annotation in {_listing([file.name for file in files])}"
    if not held.nnz:
        raise MinerError(
            "No gene has an item: no annotation passed the filters, and no value lies beyond its cut-offs. "
            "Loosen the evidence codes, aspects or slim, or the cut-offs."
        )
    doubts, ambiguous = name_notes(
        [*genes.index.tolist(), *(name for found in listed for name in found)], names
    )

    pairs = held.tocoo()
    data = dataset("The gene data", pairs.row, pairs.col, len(genes), items)
    facts = GeneFacts(
        from_files=True,
        ancestors=item_ancestors(data.items, terms),
        symbols=rows.symbols[genes.index].to_numpy(object),
        expression=calls.ratios if calls else None,
        cutoffs=calls.cutoffs if calls else None,
        names=names,
        known_as=rows.known_as,
        background=background,
    )
    columns = {"label": item_labels(data.items, files, terms), "group": groups}
    return replace(
        data.with_item_columns(columns, label="label", group="group"),
        row_table=blank_rows(len(genes), genes.index.tolist()),
        row_noun="genes",
        genes=facts,
        notes=(f"The background is the {counted(len(genes), 'genes')} {background}.", *notes, *doubts),
        reading=reading | {"unmatched": unmatched, "ambiguous": ambiguous},
    )


def _listing(names: list[str]) -> str:
    return " or ".join(names) if len(names) <= 2 else f"any of {len(names)} files"


def _evidence_codes(files: list[Annotations], terms: TermFilter) -> list[str]:
    columns = [file.lines["evidence"] for file in files if "evidence" in file.lines]
    codes = sorted({code.upper() for column in columns for code in column.unique() if code})
    if codes and terms.evidence and terms.evidence.isdisjoint(codes):
        raise unknown("evidence code", min(terms.evidence), codes)
    return codes


def _understood(tables: list[Expression], files: list[Annotations], terms: TermFilter) -> dict[str, Any]:
    """How each file was read, for `Dataset.reading`."""
    return {
        "expression": [
            {
                "file": table.name,
                "contrasts": list(table.contrasts),
                "columns": table.columns,
                "names": list(table.names),
                "values": table.used,
                "sheets": list(table.sheets),
            }
            for table in tables
        ],
        "annotations": [
            {"file": file.name, "format": file.format, "lines": len(file.lines)} for file in files
        ],
        "release": terms.ontology.release if terms.ontology else None,
        "slims": sorted(terms.ontology.slims) if terms.ontology else [],
    }


def _unmatched(
    genes: pd.DataFrame, files: list[Annotations], listed: list[Genes], notes: list[str]
) -> list[str]:
    """The rows that no annotation file has."""
    for file, found, column in zip(files, listed, genes, strict=True):
        if unmeasured := len(set(found.values()) - set(genes[column])):
            notes.append(
                f"Left out {counted(unmeasured, 'genes')} of {file.name} that match no measured gene."
            )
    unmatched = list(genes.index[genes.isna().all(axis=1)]) if files else []
    if unmatched:
        notes.append(
            f"No annotation file has {counted(len(unmatched), 'measured genes')}: {quoted(unmatched)}."
        )
    return unmatched
