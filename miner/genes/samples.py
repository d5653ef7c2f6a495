"""Which columns of a matrix are replicates of one group."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from miner.engine.checks import as_name
from miner.engine.errors import MinerError, quoted, unknown
from miner.io import headers
from miner.io.formats import Tabular, open_sheet
from miner.io.margins import header_row
from miner.io.table import Table

GROUP = ("(sample)?(condition|group|treatment)s?",)
CONTROL = ("control|ctrl|ctl|untreated|untrt|mock|vehicle|dmso|wt|wildtype|normal|healthy",)


class SampleSheet(NamedTuple):
    groups: dict[str, str]  # for each sample
    group_by: str
    columns: list[str]  # all that could be grouped by
    notes: list[str]


def read_sample_sheet(
    source: Tabular,
    samples: list[str],
    group_by: str | int | None,
    baseline: str | None,
    encoding: str | None,
) -> SampleSheet:
    """Read the group of each of the matrix's `samples`. The other keywords are those of `load_genes`."""
    finder = NameFinder(samples)
    grid = open_sheet(source, encoding=encoding)
    top = header_row(grid)
    headless = not grid.has_header and any(finder.find(cell) for cell in grid.head[top])
    table = Table(grid, None if headless else top)
    found = {name: sum(map(bool, map(finder.find, column.texts))) for name, column in table.columns.items()}
    key = max(found, key=found.__getitem__)
    if not found[key]:
        raise MinerError(
            f"{table.name} names no column of the matrix ({quoted(samples, 3)}). A sample sheet has a line "
            "per sample, with the sample's name as the matrix spells it, and its group."
        )
    others = [name for name in table.columns if name != key]
    if not others:
        raise MinerError(f"{table.name} names the samples but not their groups. Add a column for those.")
    chosen = _group_column(table, others, baseline) if group_by is None else table.find(group_by)
    pairs = zip(table.columns[key].cells, table.columns[chosen].cells, strict=True)
    groups: dict[str, str] = {}
    for sample, group in pairs:
        if finder.find(sample) and groups.setdefault(sample, group) != group:
            raise MinerError(f"{table.name} puts {sample!r} in two groups. Give each sample one line.")
    notes = [*grid.notes(groups.values()), f"The sample sheet's column {chosen!r} gives the groups."]
    return SampleSheet(groups, chosen, others, notes)


def _group_column(table: Table, columns: list[str], baseline: str | None) -> str:
    """The one that holds the baseline, is called a group, holds a control, or first has replicates."""
    values = {name: list(table.columns[name].texts) for name in columns}
    with_baseline = [name for name in columns if baseline and NameFinder(values[name]).find(baseline)]
    with_replicates = [name for name in columns if 1 < len(values[name]) < len(table)]
    with_control = [name for name in with_replicates if controls_among(values[name])]
    return (with_baseline or headers.named(GROUP, columns) or with_control or with_replicates or columns)[0]


def controls_among(groups: Iterable[str]) -> list[str]:
    """Those of the `groups` whose name says that they are a control."""
    return headers.named(CONTROL, groups)


def checked_groups(groups: Mapping[str, str], samples: list[str]) -> dict[str, str]:
    """The `groups` by the matrix's own spelling of its `samples`, and in their order."""
    finder = NameFinder(samples)
    found = {}
    spellings: dict[str, str] = {}  # "Control" and "control." are one group, but "KO+" and "KO-" are two
    for sample, group in groups.items():
        if not (column := finder.find(as_name(sample))):
            raise unknown("column of the matrix called", sample, samples)
        if isinstance(group, list | tuple | set):
            raise MinerError(f"samples gives each column one group, as in {{{column!r}: 'control'}}.")
        name = as_name(group).strip()
        found[column] = spellings.setdefault(_folded(name).rstrip("."), name)
    if not any(found.values()):
        raise MinerError("No sample has a group. Give each column of the matrix one, such as 'control'.")
    return {sample: found[sample] for sample in samples if found.get(sample)}


class NameFinder:
    """Finds a name as it is spelled, else in any letter case, else as R rewrites headers."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[tuple[int, str], list[str]] = defaultdict(list)
        for name in names:
            for spelling in _spellings(name):
                self._names[spelling].append(name)

    def find(self, wanted: str) -> str | None:
        fitting = (self._names.get(spelling, []) for spelling in _spellings(wanted))
        return next((names[0] for names in fitting if len(names) == 1), None)


def _spellings(name: str) -> Iterable[tuple[int, str]]:
    folded = _folded(name)
    return enumerate([name, folded, re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", folded))])


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
