"""An ontology, such as GO or HPO, from an OBO file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

from miner.engine.errors import MinerError
from miner.io.files import Source, encoding_note, read_file

ROOTS = frozenset({"GO:0008150", "GO:0003674", "GO:0005575"})
ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}
# In lower case, each way to write an aspect: p, bp, process, biological process and biological_process.
ASPECT_LETTERS = {
    spelling: letter
    for name, letter in ASPECTS.items()
    for spelling in (
        letter.lower(),
        name[0] + letter.lower(),
        name.split("_")[1],
        name.replace("_", " "),
        name,
    )
}

WORD = r"([^\s!{]+)"  # modifiers in braces and a comment may follow it
ID = re.compile(rf"\nid: *{WORD}")
PARENT = re.compile(rf"\n(?:is_a:|relationship: *part_of ) *{WORD}")
AFTER_NAME = re.compile(r"(?:\s+\{[^{}]*=[^{}]*\})?(?:\s+!.*|\s*)$")


class Ontology:
    """A species uses few of the terms, so a term's stanza is parsed when it is asked for."""

    def __init__(self, file: str, text: bytes, notes: Sequence[str] = ()) -> None:
        self.file = file
        self.notes = notes
        version = re.search(rb"(?m)^data-version: *(?:\S*releases/)?([^\s/]+)", text[: text.find(b"[Term]")])
        self.release = version[1].decode() if version else None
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
        return re.sub(r"\\(.)", r"\1", AFTER_NAME.sub("", found[1]).strip()) if found else term

    def governs(self, term: str) -> bool:
        """Whether `term` is an id of this ontology, though this file may lack it."""
        prefix, colon, _ = term.partition(":")
        return term in self._stanzas or term in self._successors or (bool(colon) and prefix in self._prefixes)

    @cached_property
    def _prefixes(self) -> set[str]:
        return {term.partition(":")[0] for term in self._stanzas}

    @cached_property
    def roots(self) -> frozenset[str]:
        """The terms that have children and no parent. A part of GO may have others, which are no roots."""
        others = [term for term in self._stanzas if not term.startswith("GO:")]
        parents = {parent for term in others for parent in self._parents(term)}
        return ROOTS | {term for term in others if term in parents and not self._parents(term)}

    def aspect(self, term: str) -> str | None:
        """P, F or C."""
        return next(map(ASPECTS.get, _tagged("namespace", self._stanzas.get(term, ""))), None)

    def is_obsolete(self, term: str) -> bool:
        return "true" in _tagged("is_obsolete", self._stanzas.get(term, ""))

    def current(self, term: str) -> set[str]:
        """The ids that stand for this one today."""
        reached = _reachable(term, lambda old: self._successors.get(old, ()), {})
        return {found for found in reached if found not in self._successors} or {term}

    def ancestors(self, term: str) -> set[str]:
        """By is_a and part_of."""
        if term not in self._ancestors:
            self._ancestors[term] = _reachable(term, self._parents, self._ancestors) - {term}
        return self._ancestors[term]


def _tagged(tag: str, stanza: str) -> list[str]:
    """The first word of each line with this tag."""
    return re.findall(rf"\n{tag}: *{WORD}", stanza) if tag in stanza else []


def _reachable(term: str, links: Callable[[str], Iterable[str]], known: dict[str, set[str]]) -> set[str]:
    """All that the `links` lead to from `term`. For some terms, that is already `known`."""
    found: set[str] = set()
    waiting = [term]
    while waiting:
        for linked in links(waiting.pop()):
            if linked not in found:
                found.add(linked)
                if linked in known:
                    found |= known[linked]
                else:
                    waiting.append(linked)
    return found


def read_ontology(source: Source, encoding: str | None = None) -> Ontology:
    """Read the OBO file `source`. `encoding` is as for `load_genes`."""
    file = read_file(source)
    text, encoding = file.decoded(encoding)
    ontology = Ontology(file.name, text, encoding_note(file.name, encoding, ()))
    if not len(ontology):
        raise MinerError(f"{file.name} holds no [Term]. The ontology must be an OBO file, like go-basic.obo.")
    return ontology
