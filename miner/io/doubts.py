"""What may be wrong with data that was read without an error."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.engine.errors import quoted
from miner.io.reading import supports
from miner.model.dataset import Dataset

PLACEHOLDERS = frozenset({"none", "null", "nan", "na", "n/a", "#n/a", "unknown", "missing", "-", "?"})
LEAST_PLACEHOLDER_SHARE = 0.01  # of the rows; a rarer one turns up in no rule
LEAST_RECURRING_SHARE = 0.1  # of the items in rows; real baskets have nine tenths and more


def objection(data: Dataset) -> str | None:
    """Why `data` can give no rules and so was probably misread, if that is so."""
    return _objection(data, supports(data))


def _objection(data: Dataset, counts: np.ndarray) -> str | None:
    if len(data) == 1:
        return f"All {len(data.items):,} items ended up in one row, so there can be no rules."
    if data.rows.lengths.max() <= 1:
        return f"None of the {len(data):,} {data.row_noun} has more than one item, so there can be no rules."
    if counts[counts > 1].sum() < LEAST_RECURRING_SHARE * counts.sum():
        return f"Hardly any of the {len(data.items):,} items occurs twice, so there can be few rules."
    return None


def doubts(data: Dataset) -> list[str]:
    """Notes on items that were kept although they may be mistakes."""
    counts = supports(data)
    notes = [f"{reason} Check how the file is read."] if (reason := _objection(data, counts)) else []
    notes += [
        f"{data.items[item]!r} is in {counts[item]:,} {data.row_noun} and looks like a placeholder. "
        "It was kept: exclude it if it is no item."
        for item in np.flatnonzero(counts >= LEAST_PLACEHOLDER_SHARE * len(data))
        if data.items[item].lower() in PLACEHOLDERS
    ]
    if len(data) > 1 and (everywhere := [data.items[i] for i in np.flatnonzero(counts == len(data))]):
        notes.append(f"All {data.row_noun} hold {quoted(everywhere)}. That tells nothing, but was kept.")
    names = pd.Series(data.items, dtype="str")
    spelling = pd.Series(pc.utf8_normalize(pa.array(names), "NFKC"), dtype="str").str.rstrip(".")
    spelling = spelling.str.replace("’", "'")
    if alike := names[spelling.duplicated(keep=False)].groupby(spelling).agg(" / ".join).tolist():
        notes.append(
            f"Names that differ only in punctuation or a letter's width are separate items: {quoted(alike)}."
        )
    return notes
