"""Differential-expression tables, as DESeq2, edgeR, limma, Seurat and Scanpy write them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.io import headers
from miner.io.table import Table

GAP = r"[\W_]*"


def _header(pattern: str) -> re.Pattern[str]:
    """A space in the pattern stands for any punctuation. In a wide table, a contrast's name goes with it."""
    return re.compile(rf"(?i)(?<![a-z])(?:{pattern.replace(' ', GAP)})(?![a-z])")


FOLD_CHANGE = _header("(?:avg )?log 2? (?:fold changes?|fc)|l2fc")
ADJUSTED_P = _header("p (?:val(?:ue)?s?)? adj(?:usted)?|adj(?:usted)? p (?:val(?:ue)?)?|fdr|q val(?:ue)?")
RAW_P = _header("p val(?:ue)?s?")
# Seurat's FindAllMarkers and Scanpy put several contrasts below each other.
STACKED_BY = ("cluster|group|contrast|comparison|celltype",)
SINGLE_CELL = ("pvals?adj",)
MOST_DISTINCT_GENES = 0.75  # per line. With more, the table is one contrast, and "group" says up or down


class Contrast(NamedTuple):
    name: str
    fold_change: str  # the two columns
    adjusted_p: str
    lines: np.ndarray  # a flag per line of the table


def find_contrasts(table: Table, columns: list[str], genes: str, name: str) -> list[Contrast]:
    """The contrasts in these `columns` of `table`, called after `name`. A matrix has none.

    genes: the column that names the genes.
    """
    folds, adjusted = _by_contrast(FOLD_CHANGE, columns), _by_contrast(ADJUSTED_P, columns)
    raw = _by_contrast(RAW_P, columns)
    if not (adjusted or raw or (folds and headers.named(("basemean|logcpm|aveexpr",), columns))):
        return []
    if not adjusted:
        raise MinerError(
            f"{table.name} looks like a differential-expression table, but has no adjusted p-values. "
            "Export it with its column padj, FDR or adj.P.Val."
        )
    if len(folds) == len(adjusted) == 1:
        pairs = {"": (min(folds.values()), min(adjusted.values()))}
    else:
        pairs = {label: (folds[label], adjusted[label]) for label in folds if label in adjusted}
    if not pairs:
        raise MinerError(
            f"{table.name} has adjusted p-values ({quoted(adjusted.values())}), but no log-fold change goes "
            "with them. Export one contrast, with its column log2FoldChange or logFC. If it is a matrix, "
            "leave the p-values out."
        )
    genes_recur = len(table.columns[genes].texts) <= MOST_DISTINCT_GENES * len(table)
    parts = _stacked(table, columns if genes_recur or headers.named(SINGLE_CELL, columns) else [])
    return [
        Contrast(" ".join(filter(None, [name, label, part])), *pair, lines)
        for label, pair in pairs.items()
        for part, lines in parts.items()
    ]


def _by_contrast(pattern: re.Pattern[str], columns: Iterable[str]) -> dict[str, str]:
    """The first column that fits, for each text that goes with the pattern."""
    found: dict[str, str] = {}
    for column in filter(pattern.search, columns):
        found.setdefault(pattern.sub("", column, count=1).strip(" ._-:()"), column)
    return found


def _stacked(table: Table, columns: list[str]) -> dict[str, np.ndarray]:
    """The lines of each contrast, by the words that tell it from the others."""
    for name in headers.named(STACKED_BY, columns):
        column = table.columns[name]
        if len(column.texts) > 1:
            return {f"{name} {text}": column.holds(text) for text in column.texts if text}
    return {"": np.ones(len(table), bool)}


def read_contrast(table: Table, contrast: Contrast) -> pd.DataFrame:
    """The columns fold_change and adjusted_p, indexed by the position of the line in `table`."""
    advice = "Correct it, or leave the cell empty if the value is missing."
    values = pd.DataFrame(
        {
            "fold_change": table.numbers(contrast.fold_change, advice),
            "adjusted_p": table.numbers(contrast.adjusted_p, advice),
        }
    )
    if (impossible := (values["adjusted_p"] < 0) | (values["adjusted_p"] > 1)).any():
        raise MinerError(
            f"{table.where(int(impossible.argmax()))}: the column {contrast.adjusted_p!r} holds "
            f"{values['adjusted_p'][impossible].iloc[0]:g}, but a p-value lies from 0 to 1. Export it again."
        )
    return values[contrast.lines]
