"""Which gene has which annotation, whatever the format of the file."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

import pandas as pd

from miner.engine.errors import MinerError
from miner.genes.gene_sets import cells_of, looks_like_gmt, read_sets, split_at_tabs
from miner.genes.go_files import is_gaf_line, is_gpad_line, read_gaf, read_gpad
from miner.genes.term_tables import is_data, read_term_table
from miner.io.files import encoding_note, read_file
from miner.io.formats import Tabular, open_sheet

COMMA_BEFORE_ID = re.compile(r", *[A-Za-z]+:?[A-Z]?\d{5,}$")


@dataclass(frozen=True)
class Annotations:
    name: str
    format: str  # GAF, GPAD, GMT or table
    # A line per gene and term. Beside those two columns, a file may give symbol, synonyms, negated,
    # label (the term's), evidence, aspect and species.
    lines: pd.DataFrame
    notes: tuple[str, ...] = ()

    @property
    def described(self) -> list[tuple[str, str, str]]:
        """Each id with its symbol and synonyms, if the file says what else its genes are called."""
        if "symbol" not in self.lines:
            return []
        names = self.lines.reindex(columns=["gene", "symbol", "synonyms"], fill_value="")
        return list(names.drop_duplicates().itertuples(index=False, name=None))

    @property
    def labels(self) -> dict[str, str]:
        """The words for each term, if the file has any."""
        if "label" not in self.lines:
            return {}
        terms = self.lines[self.lines["label"] != ""].drop_duplicates("term")
        terms = terms.drop_duplicates("label", keep=False)  # one text beside a list of ids names none of them
        return dict(zip(terms["term"], terms["label"], strict=True))

    @cached_property
    def group(self) -> str:
        """For the terms whose own names don't tell theirs."""
        stem = PurePath(self.name).stem
        if re.search("(?i)pathway|kegg|reactome", stem):
            return "pathway"
        return "annotation" if stem in ("expression", "The frame", "The file") else stem


def read_annotations(source: Tabular, encoding: str | None = None) -> Annotations:
    """Read a GAF, GPAD or GMT file, or a table of genes and terms. `encoding` is as for `load_genes`."""
    name, encoding, format, lines = _read(source, encoding)
    notes = encoding_note(name, encoding, lines.get("term", ()))
    if "complex" in lines:
        if complexes := lines["gene"][lines["complex"]].nunique():
            notes.append(f"Left out the protein complexes of {name} ({complexes:,}), which are not genes.")
        lines = lines[~lines.pop("complex")]
    if lines.empty:
        raise MinerError(
            f"{name} holds no annotations. Give a GAF, a GMT file (a set's name, its description and "
            "its genes on each line, separated by tabs), or two columns: gene and annotation."
        )
    return Annotations(name, format, lines, tuple(notes))


def _read(source: Tabular, encoding: str | None) -> tuple[str, str, str, pd.DataFrame]:
    """The file's name, encoding, format and lines."""
    if not isinstance(source, pd.DataFrame) and _is_named_gmt(source):
        file = read_file(source)
        text, found = file.decoded(encoding)
        if b"\t" in text:  # without tabs, a spreadsheet has saved it as CSV
            return file.name, found, "GMT", read_sets(split_at_tabs(text))
    sheet = open_sheet(source, encoding=encoding)
    head = [row for row in sheet.head if is_data(row)][:20]
    if not head:
        raise MinerError(f"{sheet.name} holds only comments. Give a GAF, a GMT or a two-column file.")
    if sheet.suffix == ".gaf" or any(map(is_gaf_line, head)):
        return sheet.name, sheet.encoding, "GAF", read_gaf(sheet)
    if any(map(is_gpad_line, head)):
        return sheet.name, sheet.encoding, "GPAD", read_gpad(sheet)
    if sheet.separator in (";", "|") and all(COMMA_BEFORE_ID.search(row[0]) for row in head):
        sheet = open_sheet(source, separator=",", encoding=encoding)  # the other mark is inside the cells
    if sheet.suffix == ".gmt" or looks_like_gmt(sheet):
        return sheet.name, sheet.encoding, "GMT", read_sets(cells_of(sheet))
    return sheet.name, sheet.encoding, "table", read_term_table(sheet)


def _is_named_gmt(source: object) -> bool:
    return str(getattr(source, "name", source)).lower().endswith((".gmt", ".gmt.gz"))
