"""The Gene Ontology's own annotation formats: GAF and GPAD."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.engine.errors import MinerError
from miner.io.cells import Column, clean
from miner.io.gene_items import GO_ID
from miner.io.sheets import Sheet, TextSheet

# Each format's columns, from 0. GPAD 2 joins the database and the id in its first.
GAF = {
    "gene": 1,
    "symbol": 2,
    "qualifier": 3,
    "term": 4,
    "evidence": 6,
    "aspect": 8,
    "synonyms": 10,
    "type": 11,
}
GPAD_1 = {"gene": 1, "qualifier": 2, "term": 3, "evidence": 5}
GPAD_2 = {"gene": 0, "qualifier": 1, "term": 3, "evidence": 5}

# GPAD gives evidence as a term of the Evidence and Conclusion Ontology. These are its numbers for GO's codes.
ECO_NUMBERS = {
    "EXP": [269], "IDA": [314], "IPI": [353], "IMP": [315], "IGI": [316], "IEP": [270],
    "HTP": [6056], "HDA": [7005], "HMP": [7001], "HGI": [7003], "HEP": [7007],
    "IBA": [318], "IBD": [319], "IKR": [320], "IRD": [321],
    "ISS": [250], "ISO": [266], "ISA": [247], "ISM": [255], "IGC": [317], "RCA": [245],
    "TAS": [304], "NAS": [303], "IC": [305], "ND": [307],
    "IEA": [501, 256, 265, 322, 323, 363, 366, 7322, 7669],
}  # fmt: skip
CODES = {f"ECO:{number:07}": code for code, numbers in ECO_NUMBERS.items() for number in numbers}


def is_gaf_line(row: Sequence[str]) -> bool:
    long_enough = len(row) > GAF["aspect"]
    return long_enough and bool(GO_ID.fullmatch(row[GAF["term"]])) and row[GAF["aspect"]] in ("P", "F", "C")


def is_gpad_line(row: Sequence[str]) -> bool:
    term, evidence = GPAD_1["term"], GPAD_1["evidence"]
    return len(row) > evidence and bool(GO_ID.fullmatch(row[term])) and row[evidence].startswith("ECO:")


def read_gaf(sheet: Sheet) -> pd.DataFrame:
    return _read(sheet, GAF, "a GAF line, which has a GO id in the fifth of 15 or 17 columns")


def read_gpad(sheet: Sheet) -> pd.DataFrame:
    joined = ":" in next(filter(is_gpad_line, sheet.head))[0]
    lines = _read(sheet, GPAD_2 if joined else GPAD_1, "a GPAD line, which has a GO id in its fourth column")
    if joined:
        lines["gene"] = [gene.partition(":")[2] or gene for gene in lines["gene"]]
    return lines.assign(evidence=lines["evidence"].map(CODES).fillna(lines["evidence"]))


def negated(qualifiers: Column) -> np.ndarray:
    """A flag per line, set where the qualifier says NOT."""
    says_not = [("NOT" in re.split(r"[| ]+", text.upper())) for text in qualifiers.texts]
    return np.array(says_not)[qualifiers.codes]


def _read(sheet: Sheet, positions: dict[str, int], expected: str) -> pd.DataFrame:
    """Split at tabs alone: in these formats, a quotation mark is a character like any other."""
    if isinstance(sheet, TextSheet) and sheet.separator == "\t":
        lines = pc.split_pattern(pa.array([sheet.text], pa.large_string()), "\n").values
    else:
        lines = pa.array(["\t".join(map(clean, row)) for row in sheet.rows()], pa.large_string())
    rows = pc.split_pattern(lines, "\t", max_splits=max(positions.values()) + 1)
    columns = {name: _nth_cells(rows, position) for name, position in positions.items()}
    genes, terms = columns["gene"], columns["term"]
    is_data = pc.match_substring_regex(lines, r'^[\s"]*[^\s"!#]').to_numpy(zero_copy_only=False)
    fits = is_data & np.array([text.startswith("GO:") for text in terms.texts])[terms.codes]
    fits &= ~genes.holds("")
    if (broken := is_data & ~fits & np.logical_or.accumulate(fits)).any():  # a heading may come first
        raise MinerError(
            f"{sheet.name}, line {np.argmax(broken) + 1:,} is not {expected}. "
            "Mend or remove it, or download the file again."
        )
    flags = {"negated": negated(columns.pop("qualifier"))}
    flags["complex"] = np.array(["CPX-" in text for text in genes.texts])[genes.codes]  # Complex Portal's ids
    if (types := columns.pop("type", None)) is not None:
        flags["complex"] |= np.array(["complex" in text.lower() for text in types.texts])[types.codes]
    frame = pd.DataFrame({name: column.cells[fits] for name, column in columns.items()}, dtype=object)
    return frame.assign(**{name: flag[fits] for name, flag in flags.items()})


def _nth_cells(rows: pa.ListArray, position: int) -> Column:
    """One cell of each row, empty where the row is too short."""
    offsets = rows.offsets.to_numpy()
    wanted = pa.array(offsets[:-1] + position, mask=np.diff(offsets) <= position)
    coded = rows.values.take(wanted).fill_null("").dictionary_encode()
    return Column.coded(coded.indices.to_numpy(), [text.strip('"') for text in coded.dictionary.to_pylist()])
