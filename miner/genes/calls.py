"""Which genes are over- or under-expressed in each condition."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.genes.cutoffs import cutoffs
from miner.genes.expression import Expression
from miner.genes.levels import guess_scale, log_ratios
from miner.genes.samples import checked_groups, read_sample_sheet
from miner.io.formats import Tabular
from miner.io.table import column_names
from miner.model.words import counted

# A whole table has many genes that did not change. With more than this significant, it was filtered.
MOST_SIGNIFICANT = 0.95


@dataclass(frozen=True)
class Calling:
    """The keywords of `load_genes` that decide the calls."""

    discretise: str | None
    z: float
    fold: float
    padj: float
    scale: str | None
    samples: Mapping[str, str]
    sample_sheet: Tabular | None
    group_by: str | int | None
    baseline: str | None
    encoding: str | None


class Calls(NamedTuple):
    ratios: pd.DataFrame  # a line per gene, a column per condition
    cutoffs: pd.DataFrame  # a line per condition
    credible: pd.DataFrame  # like ratios: false where a test found no change

    def flags(self) -> pd.DataFrame:
        """A column per expression item."""
        credible = self.credible.eq(True)  # a gene that a file lacks has a gap
        over = self.ratios.gt(self.cutoffs["over"]) & credible
        under = self.ratios.lt(self.cutoffs["under"]) & credible
        return pd.concat([over.add_suffix("_over"), under.add_suffix("_under")], axis=1)


def call_genes(
    files: list[Expression], genes: list[np.ndarray], how: Calling, notes: list[str], reading: dict[str, Any]
) -> Calls:
    """Join the `files`, whose lines are of these `genes`. What is decided goes into `notes` and `reading`."""
    parts = []
    matrices = []
    for file, gene in zip(files, genes, strict=True):
        parts += [_contrast(name, values, gene, how, notes) for name, values in file.contrasts.items()]
        if file.matrix is not None:
            matrices.append(_averaged(file, gene, notes))
    if parts:
        notes.append(
            f"In a contrast, a gene is over- or under-expressed where its adjusted p is at most {how.padj:g} "
            f"and its log-fold change lies beyond ±{how.fold:g}."
        )
    if matrices:
        parts.append(_matrix(matrices, how, notes, reading))
    elif how.samples or how.sample_sheet is not None or how.baseline is not None:
        notes.append("Sample groups and the baseline were not used: only a matrix needs them.")

    ratios = pd.concat([part.ratios for part in parts], axis=1)
    conditions = column_names(list(ratios))  # files in different folders may have one name
    if lacking := len(ratios) - min(len(part.ratios) for part in parts):
        notes.append(f"A condition lacks up to {counted(lacking, 'genes')}, which count as unchanged in it.")
    return Calls(
        ratios.set_axis(conditions, axis=1),
        pd.concat([part.cutoffs for part in parts]).set_axis(conditions),
        pd.concat([part.credible for part in parts], axis=1).set_axis(conditions, axis=1),
    )


def _contrast(name: str, values: pd.DataFrame, gene: np.ndarray, how: Calling, notes: list[str]) -> Calls:
    values = values.set_axis(gene[values.index])
    if repeated := list(values.index[values.index.duplicated()].unique()):
        notes.append(
            f"In {name}, kept the strongest line of {counted(len(repeated), 'repeated genes')}: "
            f"{quoted(repeated)}."
        )
        strongest = values.sort_values("adjusted_p", kind="stable")
        values = strongest[~strongest.index.duplicated()].loc[values.index.unique()]
    significant = values["adjusted_p"] <= how.padj
    if significant.mean() > MOST_SIGNIFICANT:
        notes.append(
            f"Nearly every gene of {name} is significant, so it seems to be filtered. "
            "With the whole table, the changed genes could be compared with all that were tested."
        )
    ratios = values["fold_change"].to_frame(name)
    return Calls(ratios, cutoffs(ratios, "fold", how.z, how.fold), significant.to_frame(name))


def _averaged(file: Expression, gene: np.ndarray, notes: list[str]) -> pd.DataFrame:
    assert file.matrix is not None
    matrix = file.matrix.set_axis(gene)
    if repeated := list(matrix.index[matrix.index.duplicated()].unique()):
        notes.append(f"Averaged the lines of {counted(len(repeated), 'repeated genes')}: {quoted(repeated)}.")
        return matrix.groupby(level=0, sort=False).mean()
    return matrix


def _matrix(matrices: list[pd.DataFrame], how: Calling, notes: list[str], reading: dict[str, Any]) -> Calls:
    matrix = pd.concat(matrices, axis=1)
    samples = column_names(list(matrix))
    matrix = matrix.set_axis(samples, axis=1)
    scale = how.scale or guess_scale(matrix)
    wide = [part for part in matrices if part.shape[1] > 1]  # one column alone tells too little
    if not how.scale and len(wide) > 1 and len(set(map(guess_scale, wide))) > 1:
        raise MinerError(
            "The matrices seem to hold different things, such as counts in one and log-ratios in another. "
            "Read them one at a time, or say which scale they share."
        )
    groups = how.samples
    if how.sample_sheet is not None:
        sheet = read_sample_sheet(how.sample_sheet, samples, how.group_by, how.baseline, how.encoding)
        notes += sheet.notes
        reading |= {"group_by": sheet.group_by, "sample_sheet_columns": sheet.columns}
        groups = {**sheet.groups, **groups}
    groups = checked_groups(groups, samples) if groups else {}
    ratios = log_ratios(matrix, scale, groups, how.baseline, notes)

    # Ratios to a baseline are mostly 0 by design, so their spread would call changes that are only noise.
    method = how.discretise or ("nordi" if scale == "ratios" else "fold")
    spread = f"more than {how.z:g} standard deviations from its condition's mean"
    rule = {
        "fold": f"beyond ±{how.fold:g}",
        "zscore": spread,
        "nordi": f"{spread}, both taken without outliers",
    }
    notes.append(f"A gene is over- or under-expressed where its log-ratio lies {rule[method]}.")
    if missing := int(ratios.isna().to_numpy().sum()):
        notes.append(f"The matrix has {counted(missing, 'missing values')}, which give no item.")
    if infinite := int(np.isinf(matrix.to_numpy()).sum()):
        fate = "lie beyond any cut-off" if scale == "ratios" else "count as missing"
        notes.append(f"The matrix has {counted(infinite, 'infinite values')}, which {fate}.")
    reading |= {"scale": scale, "discretise": method, "matrix_columns": samples, "samples": groups}
    untested = pd.DataFrame(True, ratios.index, ratios.columns)
    return Calls(ratios, cutoffs(ratios, method, how.z, how.fold), untested)
