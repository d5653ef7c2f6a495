"""From a matrix of counts, levels or log-ratios to a log-ratio per gene and group."""

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted, unknown
from miner.genes.samples import NameFinder
from miner.model.words import counted

HIGHEST_LOG = 50  # log2 intensities reach about 40, while counts and TPM run into thousands
# Log-ratios centre on 0. Log-CPM has a few negative values too, but over many genes its median is far higher.
HIGHEST_MEDIAN_RATIO, MANY_GENES = 2, 100
LEAST_PER_MILLION = 1


def guess_scale(matrix: pd.DataFrame) -> str:
    """Whether `matrix` holds "ratios", "counts" or "logs"."""
    values = matrix.to_numpy()
    values = values[np.isfinite(values)]
    if not len(values):
        return "ratios"
    small, alone = values.max() < HIGHEST_LOG, matrix.shape[1] == 1
    if values.min() < 0:
        centred = (
            len(matrix) < MANY_GENES or np.count_nonzero(values <= HIGHEST_MEDIAN_RATIO) >= len(values) / 2
        )
        return "ratios" if centred or alone else "logs"
    if small and alone:  # the fold changes of genes that all went up
        return "ratios"
    return "logs" if small and (values % 1 > 0).any() else "counts"


def log_ratios(
    matrix: pd.DataFrame, scale: str, groups: dict[str, str], baseline: str | None, notes: list[str]
) -> pd.DataFrame:
    """A column per group but the baseline. Genes that are hardly expressed go.

    matrix: a column per sample, on this `scale`.
    groups: for each sample that takes part. If empty, each sample is a group of its own.
    baseline: the group to compare with, or None for each gene's mean over all groups.
    notes: what was done is added to them.
    """
    if groups and (left_out := [sample for sample in matrix if sample not in groups]):
        notes.append(f"Left out the columns that have no group: {quoted(left_out)}.")
        matrix = matrix[list(groups)]
    if scale != "ratios":
        matrix = matrix.where(np.isfinite(matrix))
    if scale == "counts":
        matrix = _per_million(matrix)
    levels = matrix.T.groupby(groups, sort=False).mean().T if groups else matrix
    if groups:
        sizes = [f"{group} ({size})" for group, size in pd.Series(groups).value_counts(sort=False).items()]
        notes.append(f"Averaged the samples of each group: {', '.join(sizes)}.")
    if scale == "ratios" and baseline is None:
        return levels
    if levels.shape[1] < 2:
        raise MinerError(
            f"The matrix has one group, {levels.columns[0]!r}, and nothing to compare it with. Add samples "
            "of another group or, if these values are log-ratios already, set the scale to 'ratios'."
        )
    if scale == "counts":
        expressed = (levels >= LEAST_PER_MILLION).any(axis=1)
        levels = levels[expressed]
        notes.append("Read the matrix as counts or intensities, and scaled each column to a million.")
        if faint := (~expressed).sum():
            notes[-1] += f" Left out {counted(faint, 'genes')} below {LEAST_PER_MILLION} in every group."
    elif scale == "logs":
        notes.append("Read the matrix as levels that are already logarithms, of base 2.")

    if baseline is None:
        base, against = levels.mean(axis=1), "the gene's mean over all groups"
    elif name := NameFinder(levels).find(baseline):
        base, against, levels = levels[name], f"the group {name!r}", levels.drop(columns=name)
    else:
        raise unknown("group for the baseline called", baseline, levels)
    formula = "log2((level + 1) / (baseline + 1))" if scale == "counts" else "level − baseline"
    notes.append(
        f"A gene's log-ratio is {formula}, where the baseline is {against}. "
        "No test of differential expression was made."
    )
    return np.log2((levels + 1).div(base + 1, axis=0)) if scale == "counts" else levels.sub(base, axis=0)


def _per_million(matrix: pd.DataFrame) -> pd.DataFrame:
    if negative := [sample for sample in matrix if (matrix[sample] < 0).any()]:
        raise MinerError(
            f"Counts cannot be negative, but {quoted(negative)} has such values. Change the scale."
        )
    totals = matrix.sum()
    if empty := list(totals.index[totals == 0]):
        raise MinerError(f"There are no counts in {quoted(empty)}. Leave such columns out.")
    return matrix / totals * 1e6
