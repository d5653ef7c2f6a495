"""Finding, among the names that a table gives its genes, those that an annotation file uses."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.genes.columns import ACCESSION, SYMBOL, gene_headers, name_columns, read_names
from miner.io import headers
from miner.io.formats import Tabular, open_sheet
from miner.io.margins import header_row
from miner.io.table import Table
from miner.model.gene_names import GeneNames


@dataclass(frozen=True)
class Named:
    """Lines that each stand for a gene. Both frames have a column per kind of name, and None for a gap."""

    typed: pd.DataFrame
    genes: pd.DataFrame  # what each name stands for

    @classmethod
    def resolved(cls, typed: pd.DataFrame, names: GeneNames) -> "Named":
        return cls(typed, pd.DataFrame({name: _genes(typed[name], names) for name in typed}, dtype=object))

    def best_column(self, known: Collection[str]) -> tuple[str, int]:
        """The first of the columns that hold the most of the `known` genes, and how many that is."""
        held = {name: len(set(self.genes[name]).intersection(known)) for name in self.genes}
        best = max(held, key=held.__getitem__)
        return best, held[best]

    def symbols(self) -> pd.Series:
        """The names that people would read: from a column of symbols, else from the least like ids."""

        def unreadable(column: str) -> float:
            top = self.typed[column].dropna()[:200]
            return sum(map(bool, map(ACCESSION.fullmatch, top))) / len(top) if len(top) else 1

        own, *others = self.typed.columns
        readable = [name for name in (own, *others) if unreadable(name) < 0.5]
        headed = headers.named(SYMBOL, [name.removesuffix(MAPPED) for name in readable])
        first = [name for name in readable if name.removesuffix(MAPPED) in headed]
        return first_given(self.typed[list(dict.fromkeys([*first, *readable[:1], own, *others]))])


MAPPED = " of the mapping"  # ends the names of the columns that a mapping file adds


def first_given(frame: pd.DataFrame) -> pd.Series:
    """For each line of `frame`, its first cell that is no gap."""
    cells = frame.to_numpy(object)
    return pd.Series(cells[np.arange(len(cells)), pd.notna(cells).argmax(axis=1)], frame.index, object)


def _genes(typed: pd.Series, names: GeneNames) -> np.ndarray:
    """One gene's old name is often another's current one. A synonym counts only for a gene with no line."""
    genes = names.resolve(typed.dropna().tolist())
    synonyms = {name for name, gene in genes.items() if name != gene and names.is_synonym(name)}
    taken = {gene for name, gene in genes.items() if name not in synonyms}
    for name in filter(synonyms.__contains__, list(genes)):
        if genes[name] in taken:
            genes[name] = name
        taken.add(genes[name])
    return np.array(list(map(genes.get, typed.tolist())), object)


@dataclass(frozen=True)
class MappingFile:
    """A file that gives several names for each gene."""

    name: str
    lines: Named

    def extend(self, named: Named) -> Named | None:
        """`named` with this file's other names, joined on the two columns that share the most genes."""
        matches = {own: self.lines.best_column(set(named.genes[own].dropna())) for own in named.genes}
        own = max(matches, key=lambda column: matches[column][1])
        key, shared = matches[own]
        if not shared:
            return None

        def joined(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
            others = theirs.drop(columns=key).groupby(self.lines.genes[key], sort=False).first()
            added = others.reindex(named.genes[own]).set_axis(ours.index).add_suffix(MAPPED).astype(object)
            return pd.concat([ours, added.where(added.notna(), None)], axis=1)

        return Named(joined(named.typed, self.lines.typed), joined(named.genes, self.lines.genes))

    def mismatch(self, examples: Collection[str]) -> MinerError:
        return MinerError(
            f"The mapping {self.name} has none of the genes: it starts with "
            f"{quoted(self.lines.typed.iloc[0].dropna())}, and they have names like {quoted(examples)}. "
            "Give a table with those names in one column, and the annotations' names in another."
        )


def read_mapping(source: Tabular, names: GeneNames, encoding: str | None, notes: list[str]) -> MappingFile:
    """Read a table of names from `source`. Any other columns, such as statistics, are passed over.

    names: the genes known so far.
    encoding: as for `load_genes`.
    notes: gets how the file was opened.
    """
    grid = open_sheet(source, encoding=encoding)
    notes += grid.notes()
    top = header_row(grid)
    first = grid.head[top]
    # Ids hold digits, and most headers do not.
    headed = grid.has_header or gene_headers(first) or not any(map(ACCESSION.fullmatch, first))
    table = Table(grid, top if headed else None)
    whole = [name for name, column in table.columns.items() if all(map(_is_whole_or_gap, column.texts))]
    columns = list(dict.fromkeys([*name_columns(table), *whole]))
    if len(columns) < 2:
        raise MinerError(
            f"The mapping {table.name} needs two columns of gene names, such as Ensembl ids and symbols."
        )
    typed = read_names(table, columns, own=False)
    if headed and not gene_headers(first):  # it may be a gene after all, and a header matches nothing
        typed.loc[len(typed)] = [table.headers[name] or None for name in columns]
    return MappingFile(table.name, Named.resolved(typed, names))


def _is_whole_or_gap(text: str) -> bool:
    return text.isdecimal() or text in ("", "NA")
