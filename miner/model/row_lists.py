"""Finding the rows that a list of names means."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted

if TYPE_CHECKING:
    from miner.model.dataset import Dataset

# If a smaller share of a list is recognised, it probably uses another kind of name, and is refused.
LEAST_RECOGNISED = 0.5


class Matches(NamedTuple):
    inside: np.ndarray  # a flag per row
    outside: list[str]  # genes that the files know, but that are not among the rows
    unknown: list[str]


def find_rows(data: "Dataset", wanted: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """A flag per row of `data`, set where `wanted` names it, and notes on the other names."""
    inside, outside, unknown = match_rows(data, wanted)
    notes = []
    if unknown:
        notes.append(
            f"{len(unknown):,} of the listed {data.row_noun} are not in the data: {quoted(unknown, 20)}."
        )
    if outside:
        notes.append(
            f"{len(outside):,} of the listed genes are not in the background, and take no part: "
            f"{quoted(outside, 20)}."
        )
    return inside, tuple(notes)


def match_rows(data: "Dataset", wanted: list[str], called: str = "list") -> Matches:
    """Match `wanted` to the rows of `data`. If most names fail, the error says what they are `called`."""
    listed = list(dict.fromkeys(filter(None, map(str.strip, wanted))))
    if not listed:
        raise MinerError(f"The {called} is empty. Give names such as {quoted(data.row_names[:3])}.")
    meant = _rows_meant(data, listed)
    inside = pd.Index(data.row_names).isin(meant)
    missing = set(listed) - set(meant.index[meant.isin(data.row_names)])
    recognised = set(meant.index)
    if data.genes and data.genes.names:
        recognised |= data.genes.outside | set(filter(data.genes.names.find, missing))
    outside = [name for name in listed if name in missing and name in recognised]
    unknown = [name for name in listed if name in missing and name not in recognised]
    if not inside.any():
        raise MinerError(
            f"None of the listed {data.row_noun} ({quoted(listed)}) is in the data, "
            f"whose names look like {quoted(data.row_names[:3])}."
        )
    # A list may be longer than the data, as all the expressed genes are beside a few gene sets.
    if len(listed) - len(unknown) < LEAST_RECOGNISED * min(len(listed), len(data)):
        raise MinerError(
            f"Most of the {called} is not in the data: {len(unknown):,} of {len(listed):,} names, such as "
            f"{quoted(unknown[:3])}. The data's names look like {quoted(data.row_names[:3])}."
            + (_GENE_ADVICE if data.genes else "")
        )
    return Matches(inside, outside, unknown)


_GENE_ADVICE = (
    " Check the species, or add a GAF or a mapping file that links the two kinds of name. If these genes "
    "just have no annotation, give a background list that holds them."
)


def _rows_meant(data: "Dataset", listed: list[str]) -> pd.Series:
    """Row names, indexed by the listed name. The exact spelling comes first, then any letter case."""
    own = pd.Series(data.row_names, data.row_names, object)
    typed = pd.Series(listed, listed, object)
    tries = [(typed, own)]
    if data.genes and data.genes.names and data.genes.known_as is not None:
        genes = pd.Series(data.genes.names.resolve(listed), dtype=object)
        tries += [(genes, data.genes.known_as), (typed, data.genes.known_as)]
    tries += [(names.str.upper(), known.set_axis(known.index.str.upper())) for names, known in tries]
    meant = own[:0]
    for names, known in tries:
        waiting = names[~names.index.isin(meant.index)].rename("name").to_frame()
        meant = pd.concat([meant, waiting.join(known.rename("row"), on="name", how="inner")["row"]])
    return meant
