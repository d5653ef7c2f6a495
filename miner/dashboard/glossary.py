"""The measures in plain words."""

from miner.model.dataset import Dataset
from miner.model.words import singular

# A title and a sentence for each. {column} is a column of item values.
PATTERN_MEASURES = {
    "support": ("Support", "How many {rows} hold all the pattern's items."),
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
RULE_MEASURES = {
    "count": ("Support", "How many {rows} follow the rule: they have both the “if” and the “then”."),
    "confidence": ("Confidence", "Of the {rows} with the “if”, the share that also have the “then”."),
    "lift": (
        "Lift",
        "The confidence against the usual rate of the “then”. 1 is chance; below 1 they avoid each other.",
    ),
    "leverage": (
        "Leverage",
        "The share of all {rows} that follow the rule, less the share that chance would give.",
    ),
    "conviction": (
        "Conviction",
        "How many times as often the rule would fail by chance; ∞ if it never fails.",
    ),
    "p_value": (
        "p (unadjusted)",
        "Fisher's one-sided p-value. It is not adjusted for the search, which picked this rule from very "
        "many, so it overstates the evidence.",
    ),
}


def describe(measure: str, data: Dataset) -> tuple[str, str]:
    """A measure's title and meaning. They may hold users' text."""
    kind, _, column = measure.partition(":")
    if column in ("val0", "val1") and any("are random" in note for note in data.notes):
        column = f"random value {int(column[-1]) + 1}"
    title, meaning = (PATTERN_MEASURES | RULE_MEASURES)[kind]
    words = {"rows": data.row_noun, "row": singular(data.row_noun), "column": column}
    return title.format(**words), meaning.format(**words)
