"""Every option of an analysis, by the stage that it acts in. Their names are stored, so they never change."""

from miner import genes, io
from miner.analysis.questions import QUESTIONS
from miner.engine.options import Option

SHAPES = {
    "any": "Any",
    "annotations_to_expression": "Annotations ⇒ expression",
    "expression_to_annotations": "Expression ⇒ annotations",
    "annotations": "Annotations only",
    "expression": "Expression only",
}
ORDERS = {
    "evidence": "Evidence",
    "lift": "Times the usual",
    "confidence": "How often",
    "count": "Rows",
}
LATTICE_TABLES = ("classes", "generators", "edges", "negative_border", "exact_rules", "approximate_rules")
DIFFERENCE_TABLES = ("differing_items", "differing_rules")
TABLES = ("findings", "rules", "patterns", *LATTICE_TABLES, *DIFFERENCE_TABLES)
FORMATS = ("csv", "json", "xlsx", "graphml")
MOST_COUNT = 1_000_000_000  # of anything that is counted, so that no number outgrows a widget or a kernel


def _count(name: str, title: str, help: str, default: int | None = None, least: int = 1) -> Option:
    return Option(name, "whole", title, help, default, least=least, most=MOST_COUNT)


SOURCE = (
    Option("sample", "text", "Sample", "A bundled data set, such as groceries."),
    Option("file", "file", "File", "Baskets, an order table or a table of attributes."),
    *{option.name: option for option in (*genes.OPTIONS, *io.OPTIONS)}.values(),
)

# These settle which items there are to choose from.
ITEMS = (
    Option("item_table", "file", "Lookup table", "Names, categories or prices, with the item in column one."),
    Option("level", "text", "Level", "Mine the categories in this column of the item table, not the items."),
)

CHANGES = (
    Option("where", "segments", "Only the rows", "Keep the rows that pass, such as Country=France.", ()),
    Option("background", "texts", "Background", "Keep only these genes, to compare a list with."),
    _count("min_term_size", "Smallest term", "Leave out the annotations that fewer genes hold."),
    _count("max_term_size", "Largest term", "Leave out the annotations that more genes hold."),
    Option("without", "items", "Exclude", "Take these items out of the data. Every row stays.", ()),
    _count("random_values", "Seed of the random values", "For the item values val0 and val1.", least=0),
)

# At most one of the last three says which rows are the group.
GROUP = (
    Option("target", "text", "Class", "The class to set apart from the others."),
    Option("class_item", "text", "The item", "The rows with this item are the group."),
    Option("class_rows", "texts", "Their names", "These rows or genes are the group."),
    Option("class_segment", "segment", "The group", "The rows that pass, such as Date:weekend=weekend."),
)

QUESTION = (
    Option(
        "question",
        "text",
        "Your question",
        "Left open, it follows from the data.",
        choices={name: question.title for name, question in QUESTIONS.items()},
    ),
    Option(
        "shape", "text", "Shape of the rules", "What may stand on each side, for gene data.", None, SHAPES
    ),
    Option("include", "items", "Must include", "Every pattern or rule holds all of these.", ()),
    Option("include_any", "item sets", "At least one of", "It holds one or more of these.", ()),
    Option("forbid", "items", "Forbid", "It holds none of these, which stay in the data.", ()),
    Option("time_limit", "number", "Time limit, in seconds", "Then give what was found.", least=0),
)

SKYLINE = (
    Option("measures", "texts", "Measures", "Mr, Mr+lift, Ms, Surprise, or single measures.", ("Mr",)),
    _count("depth", "Depth", "Keep the patterns that fewer than this many others beat.", 1),
    _count("min_length", "Least length", "The fewest items in a pattern."),
    Option("min_support", "share", "Least support", "Rows (5), or a share of them (0.05 or 5%)."),
    Option("steps", "mapping", "Compare in steps", "Values within one step tie, as in area=10.", {}),
    Option("lookahead", "flag", "Look ahead", "ClosedSky's second filter. The results are the same.", False),
)

SIDES = (
    Option("antecedent", "items", "Allowed in “if”", "Only these items may stand on the left.", ()),
    Option("consequent", "items", "Allowed in “then”", "Only these items may stand on the right.", ()),
    _count("max_antecedent", "Most items in “if”", "The longest left side of a rule."),
)

RULES = (
    Option(
        "class_rules", "flag", "Rules for the class", "Those that lead to the class, not to items.", False
    ),
    Option(
        "alpha",
        "number",
        "Risk of a chance finding",
        "The most that p_adjusted may be.",
        0.05,
        least=0,
        most=1,
    ),
    _count("top", "Partners per item", "The most partners to give for each item.", 5),
    Option("avoid", "flag", "Rarely together", "Items that meet less often than chance allows.", False),
    Option("focus", "text", "Item", "Give this item's partners, and the combinations that lead to it."),
)

# These pick among the rules that were found, and mine nothing.
VIEW = (
    Option("all_rules", "flag", "All rules", "List every rule, and not only the findings.", False),
    Option("find", "items", "With any of these items", "List only the rules that hold one of these.", ()),
    Option(
        "find_side",
        "text",
        "Where",
        "The side on which to look for them.",
        "either",
        {"either": "Either side", "if": "In “if”", "then": "In “then”"},
    ),
    _count("least_count", "Fewest rows", "List only the rules that this many rows follow."),
    Option("least_percent", "number", "How often, at least (%)", "The least confidence.", least=0, most=100),
    Option("least_lift", "number", "Times the usual, at least", "The least lift.", least=0),
    Option(
        "across", "text", "Only across", "Hide rules within a category of this column, or “similar names”."
    ),
    Option("order", "text", "Sort by", "Left open, the question decides.", choices=ORDERS),
)

LATTICE = (
    Option("lattice_support", "share", "Least support", "Left open, the lowest that can still be drawn."),
    Option("min_confidence", "share", "Least confidence", "For the approximate rules: 0.5 or 50%.", 0.5),
)

THRESHOLDS = (
    Option("threshold_support", "share", "Least support", "For a classical miner. Left open, what it needs."),
    Option("threshold_confidence", "share", "Least confidence", "For the same miner: 0.5 or 50%."),
)

COMPARISON = (
    Option("segment", "segment", "Compare", "The rows on one side, such as Date:weekend=weekend."),
    Option("against", "segment", "Against", "The rows on the other side. Left open, the rest."),
    Option("earlier", "file", "Earlier file", "Compare with this file, read in the same way."),
)

OUTPUT = (
    Option("table", "text", "Table", "What to print.", "findings", {name: name for name in TABLES}),
    Option("format", "text", "Format", "How to print it.", "csv", {name: name for name in FORMATS}),
)

# The options that each stage's result depends on.
READ = SOURCE
NAMED = READ + ITEMS
MINED = NAMED + CHANGES + GROUP + QUESTION + SKYLINE + SIDES + RULES

OPTIONS = {option.name: option for option in MINED + VIEW + LATTICE + THRESHOLDS + COMPARISON + OUTPUT}


def unused_by(question: str) -> set[str]:
    """The names of the options that make no difference to this question's rules."""
    asked = QUESTIONS[question]
    uses = {
        tuple(option.name for option in SKYLINE if option.name != "measures"): asked.from_skyline,
        tuple(option.name for option in GROUP): asked.takes_group,
        ("measures",): question == "own",
        ("class_rules",): asked.from_skyline and asked.takes_group,
        ("alpha",): not asked.from_skyline,
        ("top", "avoid", "focus"): question == "partners",
        ("consequent",): question != "group",
        ("max_antecedent",): question != "worth",
    }
    return {name for names, is_used in uses.items() if not is_used for name in names}
