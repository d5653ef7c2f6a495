"""From the terms in the files to the items that genes get."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from miner.engine.checks import Names, as_list
from miner.engine.errors import MinerError, quoted, unknown
from miner.genes.annotations import Annotations
from miner.genes.ontology import ASPECT_LETTERS, ASPECTS, ROOTS, Ontology
from miner.io.gene_items import GO_ID
from miner.model.words import counted


@dataclass(frozen=True)
class TermFilter:
    """Which annotations count, and what each stands for. An empty `evidence` or `aspects` keeps all."""

    ontology: Ontology | None
    propagate: bool
    slim: str | None
    evidence: set[str]
    exclude_evidence: set[str]
    aspects: set[str]

    def __post_init__(self) -> None:
        if self.slim is not None and self.ontology is None:
            raise MinerError(f"The slim {self.slim!r} needs an ontology. Add an OBO file, like go-basic.obo.")
        if self.slim is not None and self.ontology and self.slim not in self.ontology.slims:
            raise unknown("slim", self.slim, sorted(self.ontology.slims))

    def described(self, has_evidence: bool) -> list[str]:
        """The ontology and the filters, as a paper's methods would give them."""
        notes, filters = [], []
        if ontology := self.ontology:
            release = f"release {ontology.release}" if ontology.release else "which names no release"
            ancestors = "also get" if self.propagate else "do not get"
            notes.append(
                f"The ontology is {ontology.file}, {release}. Genes {ancestors} their terms' ancestors."
            )
        if has_evidence and self.evidence:
            filters.append(
                f"only the evidence codes {', '.join(sorted(filter(self._accepts, self.evidence)))}"
            )
        elif has_evidence:
            dropped = ", ".join(sorted(self.exclude_evidence))
            filters.append(f"every evidence code but {dropped}" if dropped else "every evidence code")
        if self.aspects:
            names = [name.replace("_", " ") for name, letter in ASPECTS.items() if letter in self.aspects]
            filters.append(f"of GO, only {' and '.join(names)}")
        if self.slim:
            filters.append(f"only the terms of {self.slim}")
        return notes + ([f"Annotations kept: {'; '.join(filters)}."] if filters else [])

    def accepted(self, file: Annotations, notes: list[str]) -> pd.DataFrame:
        """The lines of `file` that pass. What is left out is added to `notes`."""
        lines = file.lines
        passes = {}
        if "negated" in lines:
            passes["that say NOT"] = ~lines["negated"]
        if "evidence" in lines:
            codes = [code for code in lines["evidence"].unique() if self._accepts(code.upper())]
            passes["for their evidence code"] = lines["evidence"].isin(codes)
        if self.aspects and "aspect" in lines:
            passes["for their aspect"] = lines["aspect"].isin(self.aspects)
        elif self.aspects and not self.ontology and any(map(GO_ID.fullmatch, lines["term"].unique())):
            raise MinerError(f"{file.name} does not give its terms' aspects. Add go-basic.obo, which does.")
        kept = pd.Series(True, lines.index)
        for reason, flags in passes.items():
            if dropped := (kept & ~flags).sum():
                notes.append(f"Left out {counted(dropped, 'lines')} of {file.name} {reason}.")
            kept &= flags
        return lines.loc[kept, ["gene", "term"]]

    def _accepts(self, code: str) -> bool:
        """Asking for ND by name outweighs the default of leaving it out."""
        if code in self.evidence:
            return code == "ND" or code not in self.exclude_evidence
        return not self.evidence and code not in self.exclude_evidence

    def items(self, terms: Iterable[str], notes: list[str]) -> dict[str, set[str]]:
        """For each of the `terms`, the items that it gives a gene. What was changed is added to `notes`."""
        ontology = self.ontology
        if ontology is None:
            return {term: {term} - ROOTS for term in terms}
        items = {}
        replaced, obsolete, absent = [], [], []
        for term in terms:
            if not ontology.governs(term):
                items[term] = {term} - ROOTS
                continue
            current = ontology.current(term)
            if current != {term}:
                replaced.append(term)
            elif ontology.is_obsolete(term):
                obsolete.append(term)
            elif term not in ontology:
                absent.append(term)
            implied = current.union(*map(ontology.ancestors, current)) if self.propagate else current
            implied = (implied & ontology.slims[self.slim] if self.slim else implied) - ontology.roots
            if self.aspects:
                implied = {t for t in implied if ontology.aspect(t) in {*self.aspects, None}}
            items[term] = implied
        fate = "left out" if self.slim else "kept as they are"
        for found, words in (
            (replaced, "Obsolete or alternative ids were replaced by their current terms"),
            (obsolete, f"Obsolete terms with no replacement were {fate}"),
            (absent, f"Ids that {ontology.file} lacks were {fate}; a full or newer release may have them"),
        ):
            if found:
                notes.append(f"{words}: {quoted(found)}.")
        return items


def evidence_codes(codes: Names | None) -> set[str]:
    return {code.strip().upper() for code in as_list(codes)}


def aspect_letters(aspects: Names | None) -> set[str]:
    """From P, BP, process or biological_process, and the like."""
    try:
        return {ASPECT_LETTERS[aspect.lower()] for aspect in as_list(aspects)}
    except KeyError as error:
        raise unknown("GO aspect", error.args[0], [*ASPECTS.values(), *ASPECTS]) from None
