"""The annotation items of each row, and the words and ancestors that go with them."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from miner.genes.annotations import Annotations
from miner.genes.rows import Genes
from miner.genes.terms import TermFilter
from miner.io.gene_items import group_of, term_labels


def annotation_items(
    rows: pd.DataFrame, files: list[Annotations], listed: list[Genes], terms: TermFilter, notes: list[str]
) -> tuple[sparse.csr_array, list[str], dict[str, str]]:
    """Rows × items, the items, and their groups.

    rows: for each of the `files`, a column with each row's gene.
    listed: for each file, the gene that each of its names stands for.
    terms: which annotations count. What it leaves out is added to `notes`.
    """
    blocks = [sparse.csr_array((len(rows), 0), dtype=bool)]
    items: list[str] = []
    groups: dict[str, str] = {}
    for file, found, column in zip(files, listed, rows, strict=True):
        lines = terms.accepted(file, notes)
        name, spellings = pd.factorize(lines["gene"])
        gene, genes = pd.factorize(np.array([found[spelling] for spelling in spellings], object))
        term, distinct = pd.factorize(lines["term"])
        gene_terms = _flags(gene[name], term, (len(genes), len(distinct)))
        place = pd.Index(genes, dtype=object).get_indexer(rows[column])
        row_genes = _flags(np.flatnonzero(place >= 0), place[place >= 0], (len(rows), len(genes)))
        implied = terms.items(distinct, notes).values()
        given = sorted(set().union(*implied))
        blocks.append(row_genes @ gene_terms @ _incidence(implied, given))
        items += given
        groups = {item: group_of(item) or file.group for item in given} | groups
    return sparse.hstack(blocks, format="csr"), items, groups


def _flags(line: np.ndarray, column: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(line), bool), (line, column)), shape=shape)


def _incidence(sets: Collection[set[str]], members: Sequence[str]) -> sparse.csr_array:
    """A line per set and a column per member."""
    number = {member: position for position, member in enumerate(members)}
    line = np.repeat(np.arange(len(sets)), [len(names) for names in sets])
    column = np.fromiter(map(number.__getitem__, chain.from_iterable(sets)), np.int32)
    return _flags(line, column, (len(sets), len(members)))


def item_labels(items: Sequence[str], files: list[Annotations], terms: TermFilter) -> dict[str, str]:
    """The words for the `items`: from the ontology of `terms`, else from the `files`."""
    labels = term_labels(items)
    for file in files:
        labels |= file.labels
    if ontology := terms.ontology:
        labels |= {item: ontology.name(item) for item in items if item in ontology}
    return labels


def item_ancestors(items: Sequence[str], terms: TermFilter) -> dict[str, frozenset[str]]:
    """For each term among `items`, the others that it implies by the ontology of `terms`."""
    ontology, held = terms.ontology, set(items)
    if ontology is None or not terms.propagate:
        return {}
    return {item: frozenset(ontology.ancestors(item) & held) for item in items if item in ontology}
