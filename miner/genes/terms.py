"""From the terms in the files to the items that genes get."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from miner.engine.checks import Names, as_list
from miner.engine.errors import MinerError, quoted, unknown
from miner.genes.ontology import ASPECTS, ROOTS, Ontology
from miner.io.gene_items import GO_ID
from miner.model.words import counted


@dataclass(frozen=True)
class TermFilter:
    """Which annotations count, and what each stands for."""

    ontology: Ontology | None
    propagate: bool
    slim: str | None
    evidence: set[str] | None
    exclude_evidence: set[str]
    aspects: set[str] | None

    def __post_init__(self) -> None:
        if self.slim is not None and self.ontology is None:
            raise MinerError(f"The slim {self.slim!r} needs an ontology. Add an OBO file, like go-basic.obo.")
        if self.slim is not None and self.ontology and self.slim not in self.ontology.slims:
            raise unknown("slim", self.slim, sorted(self.ontology.slims))

    def accepted(self, name: str, gaf: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
        """The lines of a GAF that pass."""
        codes = {code for code in gaf["evidence"].unique() if self._accepts(code.upper())}
        for reason, passes in (
            ("that say NOT", lambda lines: ~lines["negated"]),
            ("for their evidence code", lambda lines: lines["evidence"].isin(codes)),
            (
                "for their aspect",
                lambda lines: lines["aspect"].isin(self.aspects or lines["aspect"].unique()),
            ),
        ):
            kept = passes(gaf)
            if not kept.all():
                notes.append(f"Left out {counted((~kept).sum(), 'lines')} of {name} {reason}.")
                gaf = gaf[kept]
        return gaf

    def _accepts(self, code: str) -> bool:
        """Asking for a code by name outweighs the default of leaving ND out."""
        excluded = code in self.exclude_evidence
        return (
            not excluded
            if self.evidence is None
            else code in self.evidence and (not excluded or code == "ND")
        )

    def items(self, terms: Iterable[str], notes: list[str]) -> dict[str, set[str]]:
        """For each term, the items that it gives a gene."""
        ontology = self.ontology
        if ontology is None:
            return {term: {term} - ROOTS for term in terms}
        items = {}
        replaced, obsolete, absent = [], [], []
        for term in terms:
            if not (term in ontology or GO_ID.fullmatch(term)):
                items[term] = {term}
                continue
            current = ontology.current(term)
            if current != {term}:
                replaced.append(term)
            elif ontology.is_obsolete(term):
                obsolete.append(term)
            elif term not in ontology:
                absent.append(term)
            implied = current.union(*map(ontology.ancestors, current)) if self.propagate else current
            implied = (implied & ontology.slims[self.slim] if self.slim else implied) - ROOTS
            if self.aspects:
                implied = {t for t in implied if ontology.aspect(t) in {*self.aspects, None}}
            items[term] = implied
        fate = "left out" if self.slim else "kept as they are"
        for found, words in (
            (replaced, "Obsolete or alternative GO ids were replaced by their current terms"),
            (obsolete, f"Obsolete GO terms with no replacement were {fate}"),
            (absent, f"GO ids that the ontology lacks were {fate}; the full go-basic.obo may have them"),
        ):
            if found:
                notes.append(f"{words}: {quoted(found)}.")
        return items


def evidence_codes(codes: Names | None) -> set[str]:
    return {code.strip().upper() for code in as_list(codes or ())}


def aspect_letters(aspects: Names | None) -> set[str]:
    """From P, BP, process or biological_process, and the like."""
    letters: dict[str, str] = {}
    for name, letter in ASPECTS.items():
        first, second = name.split("_")
        letters |= dict.fromkeys(
            [name, f"{first} {second}", second, first[0] + second[0], letter.lower()], letter
        )
    try:
        return {letters[aspect.lower()] for aspect in as_list(aspects or ())}
    except KeyError as error:
        raise unknown("GO aspect", error.args[0], [*ASPECTS.values(), *ASPECTS]) from None
