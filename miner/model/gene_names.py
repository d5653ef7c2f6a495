"""Telling which gene a name stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable

import pandas as pd


class GeneNames:
    """Ids come before symbols and symbols before synonyms; the exact spelling before any letter case."""

    def __init__(self, gafs: Iterable[pd.DataFrame]) -> None:
        self.symbols: dict[str, str] = {}
        self.ambiguous: set[str] = set()  # the shared synonyms that were asked for
        self._tiers: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(6)]
        for lines in gafs:
            described = lines[["gene", "symbol", "synonyms"]].drop_duplicates()
            for gene, symbol, synonyms in described.to_numpy().tolist():
                self.symbols.setdefault(gene, symbol or gene)
                self._add(gene, 0, [gene, gene.rpartition(":")[2]])
                self._add(gene, 1, [symbol])
                self._add(gene, 2, synonyms.split("|"))

    def _add(self, gene: str, tier: int, names: list[str]) -> None:
        for name in filter(None, map(str.strip, names)):
            self._tiers[tier][name].add(gene)
            self._tiers[tier + 3][name.upper()].add(gene)

    def find(self, name: str) -> set[str]:
        """No gene for an unknown name or a shared synonym. A symbol stands for all the ids that bear it."""
        for tier, known in enumerate(self._tiers):
            if genes := known.get(name if tier < 3 else name.upper()):
                if len(genes) > 1 and tier % 3 == 2 and len({self.symbols.get(g) for g in genes}) > 1:
                    self.ambiguous.add(name)
                    return set()
                return genes
        return set()

    def resolve(self, names: Iterable[str]) -> dict[str, set[str]]:
        """The genes for one file's names. A name that is new becomes a gene, for the files that follow."""
        distinct = list(dict.fromkeys(names))
        prefix = _common_prefix(distinct)
        found = {}
        for name in distinct:
            bare = name.removeprefix(prefix)
            # Without a version too: ENSG00000141510.17 is ENSG00000141510.
            unversioned = re.sub(r"^(ENS[A-Z]*\d{11})\.\d+$", r"\1", bare)
            found[name] = (prefix and self.find(name)) or self.find(unversioned) or {unversioned}
        for gene in {gene for genes in found.values() for gene in genes if gene not in self.symbols}:
            if gene not in self.ambiguous:
                self._add(gene, 0, [gene])
        return found


def _common_prefix(names: list[str]) -> str:
    """Such as KEGG's sce:."""
    prefix = re.match(r"\w+:", names[0]) if names else None
    return prefix[0] if prefix and all(name.startswith(prefix[0]) for name in names) else ""
