"""The measures in plain words."""

import numpy as np
import pandas as pd

from miner.analysis.preparing import RANDOM_COLUMNS
from miner.model.dataset import Dataset
from miner.model.words import singular
from miner.rules.ranking import Ranking

# A title and a sentence for each. {column} is a column of item values.
PATTERN_MEASURES = {
    "support": ("{Rows}", "How many {rows} hold all the pattern's items: its support, as a count."),
    "length": ("Length", "How many items the pattern has."),
    "area": ("Area", "Support times length: how much of the data the pattern accounts for."),
    "all_confidence": (
        "All-confidence",
        "Given any one of its items, the least chance that a {row} has them all.",
    ),
    "all_lift": (
        "All-lift",
        "However the items are split in two, they meet at least this many times as often as by chance.",
    ),
    "growth_rate": (
        "Growth rate",
        "How many times as common it is in the class as outside; ∞ if it is never outside.",
    ),
    "min": ("Least {column}", "The lowest {column} among its items."),
    "max": ("Greatest {column}", "The highest {column} among its items."),
    "mean": (
        "Mid-range {column}",
        "Halfway between its items' lowest and highest {column}: the paper's “mean”, not the average.",
    ),
    "sum": ("Total {column}", "Its items' {column}, added up."),
    "weighted_area": (
        "Support × total {column}",
        "What it brings in: its items' total {column}, for every {row} that holds it.",
    ),
}
RULE_COLUMNS = {
    "count": ("{Rows}", "How many {rows} follow the rule: they have both the “if” and the “then”."),
    "confidence": (
        "How often",
        "Of the {rows} with the “if”, the share that have the “then”: the confidence.",
    ),
    "usual_rate": ("Usually", "The share of all {rows} that have the “then”."),
    "lift": (
        "Times the usual",
        "How often against usually: the lift. 1 is no link; below 1 they avoid each other.",
    ),
    "reverse_confidence": (
        "Other way round",
        "For a pair: of the {rows} with the “then”, the share with the “if”.",
    ),
    "extra_count": ("Extra {rows}", "How many more {rows} have both than if there were no link."),
    "extra_worth": ("Their worth", "The extra {rows} times the price of the “then”."),
    "takings": ("Takings", "The {rows} that hold the whole bundle, times the price of one of each item."),
    "role": (
        "Why listed",
        "A driver explains {rows} that earlier drivers do not. No rule is broader, surer and shorter "
        "than a best one.",
    ),
    "verdict": ("Beats chance", "Whether it is too strong to be luck, allowing for the whole search."),
}
EXPERT_COLUMNS = {
    "share": ("Support", "The share of all {rows} that follow the rule."),
    "leverage": ("Leverage", "The support, less the share that chance would give."),
    "conviction": (
        "Conviction",
        "How many times as often the rule would fail by chance; ∞ if it never fails.",
    ),
    "p_value": ("p", "Fisher's one-sided p-value. It ignores the search, so it overstates the evidence."),
    "p_adjusted": ("Adjusted p", "The p-value, paying for the search. A rule beats chance at 0.05 or less."),
}


def describe(name: str, data: Dataset) -> tuple[str, str]:
    """The title and meaning of a column of rules or a measure of patterns. They may hold users' text."""
    kind, _, column = name.partition(":")
    if column in data.roles.random or (column in RANDOM_COLUMNS and not data.values):
        column = f"random value {RANDOM_COLUMNS.index(column) + 1}"
    title, meaning = (PATTERN_MEASURES | RULE_COLUMNS | EXPERT_COLUMNS).get(kind, ("{name}", ""))
    noun = data.row_noun
    words = {"rows": noun, "Rows": noun.capitalize(), "row": singular(noun), "column": column, "name": name}
    return title.format(**words), meaning.format(**words)


def rule_lines(ranking: Ranking, expert: bool = False, items: int = 12) -> pd.DataFrame:
    """The `ranking` as it is shown: its sides in words, and only the columns that tell its lines apart.

    expert: add the columns of `EXPERT_COLUMNS`.
    items: the most that a side names.
    """
    lines = ranking.in_words(items).rename(columns={"support": "share"})
    if not lines["beats_chance"].all():
        lines["verdict"] = np.where(lines["beats_chance"], "yes", "no")
    if ranking.rules.target is not None:
        lines = lines.drop(columns="then")
        if "driver" in lines:
            lines["role"] = np.select([lines["driver"], lines["best"]], ["driver", "best"], "")
    if "reverse_confidence" in lines and lines["reverse_confidence"].isna().all():
        lines = lines.drop(columns="reverse_confidence")
    return lines.filter(["if", "then", *RULE_COLUMNS, *(EXPERT_COLUMNS if expert else ())])
