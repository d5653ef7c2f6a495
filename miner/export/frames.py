"""A result as the frames that go into a file: a batch at a time, with labels, and marked if incomplete."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from miner.engine.itemsets import Itemsets
from miner.genes.enrichment import gene_columns
from miner.model.results import Result, Spelling
from miner.model.rules import Rules
from miner.rules.ranking import Ranking
from miner.rules.significant import SignificantRules
from miner.rules.threshold import ThresholdRules

Exportable: TypeAlias = Result | ThresholdRules | pd.DataFrame
ITEMSET_COLUMNS = ("itemsets", "generators", "antecedents", "consequents")


def braces(itemsets: Itemsets, names: Sequence[str]) -> pd.Series:
    """Each of the `itemsets` as {a, b}, the way of arules. `names` has a name per item number."""
    return "{" + itemsets.joined(names, ", ") + "}"


def _lists(itemsets: Itemsets, names: Sequence[str]) -> pd.Series:
    return pd.Series(
        [[names[item] for item in itemsets[i].tolist()] for i in range(len(itemsets))], dtype=object
    )


def list_frames(result: Exportable) -> Iterator[pd.DataFrame]:
    """The `result` in one or more frames, whose itemsets are lists."""
    return _frames(result, _lists)


def text_frames(result: Exportable) -> Iterator[pd.DataFrame]:
    """The `result` in one or more frames, whose itemsets are text in braces."""
    for frame in _frames(result, braces):
        for column in np.flatnonzero(frame.dtypes == np.dtype(object)):
            frame.isetitem(column, frame.iloc[:, column].map(_as_text, na_action="ignore"))
        yield frame


def _as_text(cell: object) -> object:
    if isinstance(cell, set | frozenset):
        return "{" + ", ".join(sorted(map(str, cell))) + "}"
    if isinstance(cell, list | tuple):  # such as a class's generators
        return " ".join(str(_as_text(part)) for part in cell)
    return cell


def _frames(result: Exportable, spell: Spelling) -> Iterator[pd.DataFrame]:
    if isinstance(result, pd.DataFrame):
        frames, complete = iter([_flat(result)]), result.attrs.get("complete", True)
    else:
        frames, complete = (_labelled(batch, spell) for batch in result.batches()), result.complete
    return frames if complete else (frame.assign(complete=False) for frame in frames)


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy with text for headers. An index that has a name holds data, so it becomes a column."""
    unnamed = frame.index.names == [None] or frame.index.name in frame.columns
    return frame.reset_index(drop=unnamed).rename(columns=str)


def _labelled(batch: Result, spell: Spelling) -> pd.DataFrame:
    """Items go by name, with their labels in further columns where the data has any."""
    data, frame = batch.data, batch.to_frame(spell)

    def with_labels(itemsets: Itemsets, names: Sequence[str]) -> pd.Series:
        return spell(itemsets, [data.label(name) for name in names])

    # Only these get the columns of gene names. Other rules can run to millions, which would take too long.
    is_for_reading = isinstance(batch, Ranking | SignificantRules)
    if isinstance(batch, Ranking):
        batch = batch.in_order()
    if isinstance(batch, Rules):
        if batch.target is not None:
            # {survived=yes}, because a bare {yes} would not say what it answers.
            frame["consequents"] = batch.spell_consequents(spell, f"{data.class_name}={batch.target}")
            frame["class"] = data.class_name
        if data.labels:  # the sides alone are spelt again, since the statistics are the costly part
            frame["antecedents_labels"] = batch.spell_antecedents(with_labels)
            frame["consequents_labels"] = (
                batch.spell_consequents(with_labels) if batch.target is None else frame["consequents"]
            )
        if is_for_reading and data.genes and data.genes.from_files:
            frame = frame.join(gene_columns(batch, isinstance(batch, SignificantRules)))
    elif data.labels and frame.columns.isin(ITEMSET_COLUMNS).any():
        frame = frame.join(batch.to_frame(with_labels).filter(ITEMSET_COLUMNS).add_suffix("_labels"))
    return frame


def lines(frame: pd.DataFrame) -> Iterator[tuple]:
    """The lines of the `frame` as plain Python values, with None for a missing one and text for ∞."""
    return zip(*(_cells(column) for _, column in frame.items()), strict=True)


def _cells(column: pd.Series) -> list:
    cells = column.to_numpy(object, copy=True)
    cells[column.isna().to_numpy()] = None
    if is_float_dtype(column) or column.dtype == object:
        cells[cells == np.inf], cells[cells == -np.inf] = "inf", "-inf"
    return cells.tolist()
