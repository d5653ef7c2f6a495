"""Telling which gene a name stands for."""

import re
from collections.abc import Iterable

SHARED = ""  # in place of the gene, for a name that several bear
ID, SYMBOL, SYNONYM = range(3)
VERSIONED = re.compile(r"(ENS[A-Z]*\d{11}|[NX][MRP]_\d+)\.\d+")  # ENSG00000141510.17 is ENSG00000141510


class GeneNames:
    """Ids come before symbols and symbols before synonyms; the exact spelling before any letter case.

    A gene goes by its id. Ids that share a symbol are one gene, which goes by the first of them.
    """

    def __init__(self, described: Iterable[tuple[str, str, str]] = ()) -> None:
        """`described` gives ids, each with its symbol and its synonyms, separated by bars."""
        self.symbols: dict[str, str] = {}
        self._exact: list[dict[str, str]] = [{}, {}, {}]
        self._any_case: list[dict[str, str]] = [{}, {}, {}]
        self._capitals: set[str] = set()  # every name in capitals, to rule out an unknown one quickly
        for accession, symbol, synonyms in described:
            gene = self._exact[ID].get(accession) or self._exact[SYMBOL].get(symbol) or accession
            self.symbols.setdefault(gene, symbol or gene)
            self._add(gene, ID, [accession, accession.rpartition(":")[2]])
            self._add(gene, SYMBOL, [symbol])
            self._add(gene, SYNONYM, synonyms.split("|"))

    def _add(self, gene: str, kind: int, names: list[str]) -> None:
        for name in filter(None, map(str.strip, names)):
            self._capitals.add(name.upper())
            for known, spelling in ((self._exact[kind], name), (self._any_case[kind], name.upper())):
                if known.setdefault(spelling, gene) != gene:
                    known[spelling] = SHARED

    def add(self, genes: Iterable[str]) -> None:
        """Make each of these `genes` that is new a gene of its own, for the files that follow."""
        for gene in [gene for gene in genes if self._look_up(gene)[0] is None]:
            self._add(gene, ID, [gene])

    def _look_up(self, name: str) -> tuple[str | None, int | None]:
        if name.upper() not in self._capitals:
            return None, None
        for kinds, spelling in ((self._exact, name), (self._any_case, name.upper())):
            for kind, known in enumerate(kinds):
                if spelling in known:
                    return known[spelling], kind
        return None, None

    def find(self, name: str) -> str | None:
        """The gene that `name` stands for. There is none for an unknown name, or one that two genes share."""
        return self._look_up(name)[0] or None

    def is_shared_synonym(self, name: str) -> bool:
        """Whether `name` is only a synonym, and of several genes."""
        return self._look_up(name) == (SHARED, SYNONYM)

    def is_synonym(self, name: str) -> bool:
        """Whether `name` is known as a synonym, and not as an id or a symbol."""
        return self._look_up(name)[1] == SYNONYM

    def resolve(self, names: Iterable[str]) -> dict[str, str]:
        """The gene for each of one file's `names`. A name that is not known stands for itself."""
        distinct = list(dict.fromkeys(names))
        prefix = _common_prefix(distinct)
        genes = {}
        for name in distinct:
            bare = name.removeprefix(prefix)
            if "." in bare and (versioned := VERSIONED.fullmatch(bare)):
                bare = versioned[1]
            genes[name] = self.find(name) or (bare != name and self.find(bare)) or bare
        return genes


def _common_prefix(names: list[str]) -> str:
    """The prefix that all the names share, such as KEGG's "sce:", or else ""."""
    prefix = re.match(r"\w+:", names[0]) if names else None
    return prefix[0] if prefix and all(name.startswith(prefix[0]) for name in names) else ""
