"""What the name of a gene's item tells: its group and, for the yeast slim's GO terms, its words."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from miner.io.reading import supports
from miner.model.dataset import Dataset
from miner.model.gene_facts import GeneFacts

GO_ID = re.compile(r"GO:[0-9]{7}")
GROUPS = {
    "GO": GO_ID,
    "publication": re.compile(r"PMID:[0-9]+"),
    "pathway": re.compile(
        r"(?:(?i:path):[a-z]{0,4}|ko|map|hsa|mmu|rno|sce)[0-9]{5}|(?:KEGG|REACTOME|WP)_.+|R-[A-Z]{3}-[0-9]+"
    ),
    "phenotype": re.compile(r"PHENOT:.+|(?:HP|MP):[0-9]{7}"),
    "regulator": re.compile(r"PR:.+"),
}
CALL = re.compile(r".+_(over|under)")
MOST_CALLED_SHARE = 0.75  # of the genes, in the average condition
TERM_NAMES = Path(__file__).with_name("yeast_slim.tsv")


def group_of(item: str) -> str | None:
    return next((group for group, pattern in GROUPS.items() if pattern.fullmatch(item)), None)


def term_labels(items: Iterable[str]) -> dict[str, str]:
    return {item: _term_names()[item] for item in items if item in _term_names()}


@cache
def _term_names() -> dict[str, str]:
    lines = TERM_NAMES.read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def is_gene_data(names: Iterable[str], counts: Iterable[int], row_count: int) -> bool:
    """Whether items with these supports are GO terms or calls of expression, as Eisen's baskets are.

    A condition has genes over and genes under, and most are neither. That is not so for age_65_over.
    """
    likely = {name: count for name, count in zip(names, counts, strict=True) if "_" in name or ":" in name}
    called = [
        count + likely[under]
        for name, count in likely.items()
        if name.endswith("_over") and (under := name.removesuffix("_over") + "_under") in likely
    ]
    has_calls = bool(called) and sum(called) <= MOST_CALLED_SHARE * row_count * len(called)
    return has_calls or any(map(GO_ID.fullmatch, likely))


def with_gene_groups(data: Dataset) -> Dataset:
    """Gene data that came as baskets or a table, with its items in groups and its GO terms in words."""
    if not is_gene_data(data.items, supports(data), len(data)):
        return data
    calls = [item for item in data.items if CALL.fullmatch(item)]
    groups = {item: group for item in data.items if (group := group_of(item))}
    groups |= dict.fromkeys(calls, "expression")
    noun = "genes" if calls else data.row_noun
    columns = {"group": {**data.groups, **groups}, "label": term_labels(data.items)}
    return replace(data, genes=GeneFacts(), row_noun=noun).with_item_columns(
        columns, group="group", label="label"
    )
