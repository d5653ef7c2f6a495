"""What an analysis gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from miner.analysis import listing
from miner.analysis.options import DIFFERENCE_TABLES, LATTICE_TABLES
from miner.analysis.script import Script
from miner.analysis.settings import Settings
from miner.lattice.prince import Lattice
from miner.model.dataset import Dataset
from miner.model.rules import Rules
from miner.rules.difference import Difference
from miner.rules.ranking import Ranking
from miner.sky.skyline import Skyline

PRINTED_COLUMNS = ["antecedents", "consequents", "count", "confidence", "lift", "p_adjusted"]


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """The results of an analysis. The parts that its `table` setting does not need are None."""

    settings: Settings
    data: Dataset  # as it was mined, with the filters and exclusions
    question: str
    lines: tuple[str, ...]  # the Python that ran
    sky: Skyline | None = None
    ranking: Ranking | None = None  # every rule
    combinations: Ranking | None = None  # those that lead to the item in focus
    lattice: Lattice | None = None
    difference: Difference | None = None
    max_antecedent: int | None = None  # the longest left side that was searched
    caveats: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<Answer: {self.table!r}>"

    @property
    def complete(self) -> bool:
        """False after Stop or a time limit."""
        parts = (
            self.sky,
            self.ranking,
            self.combinations,
            self.lattice,
            self.difference and self.difference.rules,
        )
        return all(part.complete for part in parts if part is not None)

    @property
    def is_enrichment(self) -> bool:
        """Whether it is about the terms that explain conditions, or a group of genes."""
        return self.data.genes is not None and self.question in ("conditions", "group")

    @property
    def rules(self) -> Rules:
        """Every rule, as the miner gave them."""
        assert self.ranking is not None, "this analysis asks for a table that needs no rules"
        return self.ranking.rules

    @cached_property
    def filtered(self) -> Ranking:
        """The rules that pass the filter. The plots show these."""
        assert self.ranking is not None, "this analysis asks for a table that needs no rules"
        return listing.filtered(self.settings, self.question, self.ranking)

    @cached_property
    def findings(self) -> Ranking:
        """Those of them to read first. All beat chance."""
        return listing.findings(self.settings, self.question, self.filtered)

    @property
    def listed(self) -> Ranking:
        """The lines of the Rules page's table."""
        return self.filtered if self.settings["all_rules"] else self.findings

    @property
    def table(self) -> Any:
        """What the command prints."""
        name = self.settings["table"]
        if name in LATTICE_TABLES:
            return getattr(self.lattice, name)
        if name in DIFFERENCE_TABLES:
            return getattr(self.difference, name.removeprefix("differing_"))
        return self.sky if name == "patterns" else self.rules if name == "rules" else self.listed

    def to_frame(self) -> pd.DataFrame:
        """The `table` as a frame."""
        return self.table.to_frame()

    @property
    def code(self) -> str:
        """The Python that gives the same rules, to be run in the folder that holds the files."""
        printing = [
            'frame = rules.to_frame().sort_values("p_adjusted")',
            f"columns = {PRINTED_COLUMNS}",
            "print(frame[columns].head(50).to_string())",
        ]
        return str(Script([*self.lines, *(printing if self.ranking is not None else [])]))
