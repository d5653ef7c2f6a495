"""The Gene Ontology, from an OBO file."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from miner.errors import MinerError
from miner.io.files import Source, read_file

ROOTS = frozenset({"GO:0008150", "GO:0003674", "GO:0005575"})
ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}

LINE = re.compile(
    rb"\n[ \t]*(\[|id:|name:|namespace:|is_a:|relationship: +part_of |subset:|alt_id:"
    rb"|replaced_by:|is_obsolete:) *(.*)"
)


@dataclass
class Ontology:
    names: dict[str, str] = field(default_factory=dict)
    aspects: dict[str, str] = field(default_factory=dict)  # P, F or C
    parents: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # is_a and part_of
    slims: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    successors: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # of retired ids
    obsolete: set[str] = field(default_factory=set)

    def current(self, term: str) -> set[str]:
        """The ids that stand for this one today."""
        reached = _reachable(term, self.successors) | {term}
        return {found for found in reached if found not in self.successors} or {term}

    def ancestors(self, term: str) -> set[str]:
        return _reachable(term, self.parents) - {term}


def _reachable(term: str, links: dict[str, list[str]]) -> set[str]:
    found: set[str] = set()
    waiting = [term]
    while waiting:
        for linked in links.get(waiting.pop(), ()):
            if linked not in found:
                found.add(linked)
                waiting.append(linked)
    return found


def read_ontology(source: Source) -> Ontology:
    file = read_file(source)
    ontology = Ontology()
    term, in_term = "", False
    for tag, rest in LINE.findall(b"\n" + file.utf8()):
        if tag == b"[":
            term, in_term = "", rest.startswith(b"Term]")
            continue
        words = rest.split(None, 1)
        word = words[0].decode() if words else ""  # a comment may follow it
        if tag == b"id:" and in_term:
            term = word
            ontology.names[term] = term
        elif not term:
            continue
        elif tag == b"is_a:" or tag.startswith(b"relationship"):
            ontology.parents[term].append(word)
        elif tag == b"name:":
            ontology.names[term] = rest.decode().strip().replace("\\", "")
        elif tag == b"namespace:":
            ontology.aspects[term] = ASPECTS.get(word, "")
        elif tag == b"subset:":
            ontology.slims[word].add(term)
        elif tag == b"alt_id:":
            ontology.successors[word].append(term)
        elif tag == b"replaced_by:":
            ontology.successors[term].append(word)
        elif tag == b"is_obsolete:" and word == "true":
            ontology.obsolete.add(term)
    if not ontology.names:
        raise MinerError(f"{file.name} holds no [Term]. The ontology must be an OBO file, like go-basic.obo.")
    return ontology
