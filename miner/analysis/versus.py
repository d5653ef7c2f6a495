"""An answer against classical mining: the thresholds that would find it too, and what else they let in."""

from dataclasses import dataclass
from fractions import Fraction

from miner.analysis.answer import Answer
from miner.analysis.options import CHANGES, NAMED
from miner.analysis.settings import Settings
from miner.engine.checks import confidence_share, support_rows
from miner.model.dataset import Dataset
from miner.model.words import counted
from miner.rules.focus import with_class_as_item
from miner.rules.implied import implied_thresholds, rule_thresholds
from miner.rules.ranking import Ranking
from miner.rules.threshold import ThresholdRules


def as_in_the_paper(settings: Settings) -> Settings:
    """Mr on the same rows and items as these `settings`, with no constraint."""
    return Settings(**settings.given(NAMED + CHANGES), question="mr", shape="any")


@dataclass(frozen=True, eq=False)
class Versus:
    own: Ranking
    noun: str  # what `own` holds: "findings" or "rules"
    data: Dataset  # for the classical miner, to which a class is one more item
    support: int  # the highest thresholds that keep all of `own`
    confidence: Fraction

    @classmethod
    def of(cls, answer: Answer) -> "Versus | None":
        """The `answer`'s findings or, under Mr as in the paper, all its rules. None if there are none."""
        assert answer.ranking is not None
        if answer.question == "mr" and answer.ranking and answer.sky:
            return cls(answer.ranking, "rules", answer.data, *implied_thresholds(answer.sky))
        if not answer.findings or answer.rules.avoid:
            return None
        rules = answer.findings.in_order()
        return cls(answer.findings, "findings", with_class_as_item(rules), *rule_thresholds(rules))

    def thresholds(self, settings: Settings) -> tuple[int, Fraction]:
        """The support, in rows, and the confidence to mine at: those of the `settings`, where given."""
        support, confidence = settings["threshold_support"], settings["threshold_confidence"]
        return (
            self.support if support is None else support_rows(support, len(self.data)),
            self.confidence if confidence is None else confidence_share(confidence),
        )

    def headline(self, rivals: ThresholdRules) -> str:
        """How the `rivals`, which thresholds gave, compare."""
        own, theirs = counted(len(self.own), self.noun), counted(len(rivals), "rules")
        instead = f"{len(rivals):,}" if self.noun == "rules" else theirs
        if not rivals.complete:  # only those of a higher support were counted, which may be none
            return f"{own} instead of over {instead}" if len(rivals) > len(self.own) else "Versus thresholds"
        if missed := self._missed(rivals):
            return f"These thresholds give {theirs}, and miss {missed:,} of the {own}"
        if len(rivals) > len(self.own):
            return f"{own} instead of {instead}"
        return f"Thresholds do as well here, with {theirs}"

    def _missed(self, rivals: ThresholdRules) -> int:
        table = self.own.table
        counts = zip(table["count"].tolist(), table["antecedent_count"].tolist(), strict=True)
        return sum(both < max(rivals.min_support, rivals.min_confidence * left) for both, left in counts)
