"""Which columns of a matrix are replicates of one group."""

from collections.abc import Mapping
from typing import NamedTuple

from miner.engine.checks import as_name
from miner.engine.errors import MinerError, quoted, unknown
from miner.genes.expression import find_column
from miner.io import headers
from miner.io.formats import Tabular, open_sheet
from miner.io.table import Table, header_row

GROUP = ("(sample)?(condition|group|treatment)s?",)


class SampleSheet(NamedTuple):
    groups: dict[str, str]  # for each sample
    group_by: str
    columns: list[str]  # all that could be grouped by


def read_sample_sheet(
    source: Tabular, samples: list[str], group_by: str | int | None, baseline: str | None
) -> SampleSheet:
    """Read the group of each of the matrix's `samples`. The other keywords are those of `load_genes`."""
    grid = open_sheet(source)
    top = header_row(grid)
    headless = not grid.has_header and any(find_column(samples, cell) for cell in grid.head[top])
    table = Table(grid, None if headless else top)
    found = {
        name: sum(bool(find_column(samples, text)) for text in column.texts)
        for name, column in table.columns.items()
    }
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
        if find_column(samples, sample) and groups.setdefault(sample, group) != group:
            raise MinerError(f"{table.name} puts {sample!r} in two groups. Give each sample one line.")
    return SampleSheet(groups, chosen, others)


def _group_column(table: Table, columns: list[str], baseline: str | None) -> str:
    """The one that holds the baseline, or is called so, or is the first with replicates."""
    values = {name: list(table.columns[name].texts) for name in columns}
    with_baseline = [name for name in columns if baseline and find_column(values[name], baseline)]
    with_replicates = [name for name in columns if 1 < len(values[name]) < len(table)]
    return (with_baseline or headers.named(GROUP, columns) or with_replicates or columns)[0]


def checked_groups(groups: Mapping[str, str], samples: list[str]) -> dict[str, str]:
    """The `groups` by the matrix's own spelling of its `samples`, and in their order."""
    found = {}
    for sample, group in groups.items():
        if not (column := find_column(samples, as_name(sample))):
            raise unknown("column of the matrix called", sample, samples)
        if isinstance(group, list | tuple | set):
            raise MinerError(f"samples gives each column one group, as in {{{column!r}: 'control'}}.")
        found[column] = as_name(group).strip()
    if not any(found.values()):
        raise MinerError("No sample has a group. Give each column of the matrix one, such as 'control'.")
    return {sample: found[sample] for sample in samples if found.get(sample)}
