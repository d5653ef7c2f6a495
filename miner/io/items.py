"""From cells to the names of items: a cell may list several, and a name may come in several spellings."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from miner.engine.errors import quoted
from miner.engine.itemsets import Itemsets
from miner.io.cells import Column
from miner.io.gene_items import is_gene_data

BRACKETED = re.compile(
    r"\[(.*)\]|(?:frozenset\()?\{(.*)\}\)?|\((['\"].*['\"],?)\)"
)  # as programs print lists
QUOTED = r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)\""""
GENOTYPE = re.compile(r"(?i)(([a-z])\2)+")  # AA, Aa and aa are three


def listed(text: str, mark: str) -> list[str]:
    """The items of one cell.

    >>> listed("tea, jam", ","), listed("['tea', 'nuts, salted']", ",")
    (['tea', 'jam'], ['tea', 'nuts, salted'])
    """
    if brackets := BRACKETED.fullmatch(text):
        text = "".join(filter(None, brackets.groups()))
    if "'" in text or '"' in text:
        escaped = re.escape(mark)
        found = re.findall(rf"\s*(?:{QUOTED}|([^{escaped}]+))\s*(?:{escaped}|$)", text)
        parts = [re.sub(r"\\(.)", r"\1", single + double) or bare for single, double, bare in found]
    else:
        parts = text.split(mark)
    return [part for part in map(str.strip, parts) if part]


def split_cells(column: Column, mark: str) -> tuple[np.ndarray, Column]:
    """For each item that the cells list, its line; and those items."""
    lists = [listed(text, mark) for text in column.texts]
    codes, names = pd.factorize(np.array([name for names in lists for name in names], object))
    by_line = Itemsets.from_lengths([len(names) for names in lists], codes).take(column.codes)
    return by_line.owners, Column(by_line.items, names)


def merged_cases(column: Column, notes: list[str]) -> Column:
    """Names that differ only in letter case, under their commonest spelling.

    Single letters, genotypes and gene data stay as they are, since case tells those apart.
    """
    texts = column.texts
    is_letter = pc.equal(pc.utf8_length(column.distinct), 1)
    keys = pc.if_else(is_letter, column.distinct, pc.utf8_lower(column.distinct)).dictionary_encode()
    group = keys.indices.to_numpy()
    if len(keys.dictionary) == len(texts) or all(GENOTYPE.fullmatch(text) for text in texts if text):
        return column
    counts = np.bincount(column.codes, minlength=len(texts))
    if is_gene_data(texts, counts, len(column)):
        return column
    ranked = pd.DataFrame({"group": group, "rarity": -counts, "text": texts}).sort_values(
        ["group", "rarity", "text"]
    )
    spellings = ranked[ranked.duplicated("group", keep=False)].groupby("group")["text"].agg(" / ".join)
    notes.append(f"Names that differ only in capitals are one item, under the first: {quoted(spellings)}.")
    commonest = ranked.drop_duplicates("group")["text"].to_numpy(object)
    return Column(group[column.codes], commonest, column.decimal)
