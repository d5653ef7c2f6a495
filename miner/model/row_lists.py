"""Finding the rows that a list of names means."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted

if TYPE_CHECKING:
    from miner.model.dataset import Dataset


def find_rows(data: "Dataset", wanted: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """A flag per row, and notes. Names match first, then symbols, then either in any letter case."""
    symbols = data.genes.symbols if data.genes else None
    names = [pd.Index(texts) for texts in (data.row_names, symbols) if texts is not None]
    inside = np.zeros(len(data), bool)
    missing = pd.Index(wanted, dtype="str")
    for fold in (lambda texts: texts, lambda texts: texts.str.upper()):
        for known in map(fold, names):
            inside |= known.isin(fold(missing))
            missing = missing[~fold(missing).isin(known)]
    if not inside.any():
        raise MinerError(
            f"None of the listed {data.row_noun} ({quoted(wanted)}) is in the data, "
            f"whose names look like {quoted(data.row_names[:3])}."
        )
    note = f"{len(missing):,} of the listed {data.row_noun} are not in the data: {quoted(missing, 20)}."
    return inside, (note,) if len(missing) else ()
