"""Which genes and terms an analysis looks at."""

import re
from collections.abc import Iterable
from dataclasses import replace

from miner.engine.checks import Names, as_list
from miner.engine.errors import MinerError, quoted
from miner.model.dataset import Dataset
from miner.model.row_lists import match_rows
from miner.model.words import counted

EXPRESSION = "expression"  # the group of the items CONDITION_over and CONDITION_under


def sides(data: Dataset) -> tuple[list[str], list[str]]:
    """The annotation items of `data`, and its expression items."""
    return [item for item in data.items if data.groups.get(item) != EXPRESSION], data.group(EXPRESSION)


def conditions_of(data: Dataset, items: Iterable[str]) -> list[str]:
    """The conditions of `data` that the expression items among `items` are about."""
    named = {item.rpartition("_")[0] for item in items if data.groups.get(item) == EXPRESSION}
    if data.expression is not None:
        return [name for name in data.expression if name in named]
    return sorted(
        named, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)
    )  # 2 before 10


def terms_outside(data: Dataset, least: int | None, most: int | None) -> list[str]:
    """The annotation items held by fewer rows of `data` than `least`, or more than `most`, if given."""
    least, most = least or 0, len(data) + (least or 0) if most is None else most
    if least > most:
        raise MinerError(f"No term can have at least {least:,} genes and at most {most:,}. Swap the sizes.")
    counts = dict(zip(data.items, data.counts.tolist(), strict=True))
    return [term for term in sides(data)[0] if not least <= counts[term] <= most]


def with_background(data: Dataset, names: Names) -> Dataset:
    """Only the genes of `data` that are among `names`: those that could have been in a gene list."""
    inside, outside, unknown = match_rows(data, as_list(names), "background list")
    data = data.where(inside)
    note = f"The background is narrowed to the {counted(len(data), data.row_noun)} of the background list."
    if absent := outside + unknown:
        note += f" The data lacks {counted(len(absent), 'names')} in that list: {quoted(absent)}."
    if data.genes:
        facts = replace(data.genes, background="of the background list", outside=frozenset(absent))
        data = replace(data, genes=facts)
    return data.with_note(note)
