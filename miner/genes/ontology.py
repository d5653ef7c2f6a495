"""The Gene Ontology, from an OBO file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from miner.engine.errors import MinerError
from miner.io.files import Source, read_file

ROOTS = frozenset({"GO:0008150", "GO:0003674", "GO:0005575"})
ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}

ID = re.compile(r"\nid: *(\S+)")
PARENT = re.compile(r"\n(?:is_a:|relationship: *part_of ) *(\S+)")


class Ontology:
    """A species uses few of the terms, so a term's stanza is parsed when it is asked for."""

    def __init__(self, text: bytes) -> None:
        self._stanzas: dict[str, str] = {}
        self._successors: dict[str, list[str]] = defaultdict(list)  # of ids that are no longer used
        self.slims: dict[str, set[str]] = defaultdict(set)
        for stanza in map(bytes.decode, (b"\n" + text).split(b"\n[")):
            if stanza.startswith("Term]") and (found := ID.search(stanza)):
                term = found[1]
                self._stanzas[term] = stanza
                for slim in _tagged("subset", stanza):
                    self.slims[slim].add(term)
                for alternative in _tagged("alt_id", stanza):
                    self._successors[alternative].append(term)
                for replacement in _tagged("replaced_by", stanza):
                    self._successors[term].append(replacement)
        self._parents = cache(lambda term: PARENT.findall(self._stanzas.get(term, "")))
        self._ancestors: dict[str, set[str]] = {}

    def __contains__(self, term: str) -> bool:
        return term in self._stanzas

    def __len__(self) -> int:
        return len(self._stanzas)

    def name(self, term: str) -> str:
        found = re.search(r"\nname:(.*)", self._stanzas[term])
        return found[1].strip().replace("\\", "") if found else term

    def aspect(self, term: str) -> str | None:
        """P, F or C."""
        return next(map(ASPECTS.get, _tagged("namespace", self._stanzas.get(term, ""))), None)

    def is_obsolete(self, term: str) -> bool:
        return "true" in _tagged("is_obsolete", self._stanzas.get(term, ""))

    def current(self, term: str) -> set[str]:
        """The ids that stand for this one today."""
        reached = _reachable(term, lambda old: self._successors.get(old, ()))
        return {found for found in reached if found not in self._successors} or {term}

    def ancestors(self, term: str) -> set[str]:
        """By is_a and part_of."""
        if term not in self._ancestors:
            self._ancestors[term] = _reachable(term, self._parents) - {term}
        return self._ancestors[term]


def _tagged(tag: str, stanza: str) -> list[str]:
    """The first word of each line with this tag. A comment may follow it."""
    return re.findall(rf"\n{tag}: *(\S+)", stanza) if tag in stanza else []


def _reachable(term: str, links: Callable[[str], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    waiting = [term]
    while waiting:
        for linked in links(waiting.pop()):
            if linked not in found:
                found.add(linked)
                waiting.append(linked)
    return found


def read_ontology(source: Source) -> Ontology:
    file = read_file(source)
    ontology = Ontology(file.utf8())
    if not len(ontology):
        raise MinerError(f"{file.name} holds no [Term]. The ontology must be an OBO file, like go-basic.obo.")
    return ontology
