"""The command's flags. They mirror the keywords of the Python functions."""

import argparse
from typing import Any

from miner.genes.options import METHODS
from miner.io import LAYOUTS

MANY: dict[str, Any] = {"nargs": "+", "action": "extend"}
ITEMS: dict[str, Any] = {**MANY, "metavar": "ITEM"}
LATTICE_TABLES = ("classes", "generators", "edges", "negative_border", "exact_rules", "approximate_rules")

FILE_KEYWORDS: dict[str, dict[str, Any]] = {
    "layout": {"choices": LAYOUTS, "help": "worked out if not given"},
    "sheet": {"help": "a workbook's sheet"},
    "basket": {**MANY, "metavar": "COLUMN", "help": "the columns that name a basket"},
    "item": {"metavar": "COLUMN", "help": "the column that names the item"},
    "quantity": {"metavar": "COLUMN", "help": "lines with 0 or less in it are no purchase"},
    "price": {"metavar": "COLUMN", "help": "gives the items' values"},
    "category": {"metavar": "COLUMN", "help": "gives the items' groups"},
    "class_column": {"metavar": "COLUMN", "help": "for baskets, 0 or -1: the first or last item"},
    "ignore": {**MANY, "metavar": "COLUMN", "help": "columns to leave out"},
    "ranges": {"type": int, "metavar": "N", "help": "quantile ranges for a table's numbers"},
    "values": {"metavar": "FILE", "help": "a table of item values"},
    "names": {"metavar": "FILE", "help": "line n names item n"},
}
GENE_KEYWORDS: dict[str, dict[str, Any]] = {
    "expression": {"metavar": "FILE", "help": "a matrix of genes and conditions; FILE serves too"},
    "annotations": {**MANY, "metavar": "FILE", "help": "GAF, GMT or two-column files"},
    "ontology": {"metavar": "FILE", "help": "an OBO file"},
    "propagate": {"action": argparse.BooleanOptionalAction, "help": "give genes their terms' ancestors"},
    "slim": {"help": "keep this subset of the ontology"},
    "discretise": {"choices": METHODS, "help": "how to set the cut-offs; nordi by default"},
    "z": {"type": float, "help": "standard deviations, for nordi and zscore"},
    "fold": {"type": float, "help": "the log-ratio, for fold"},
    "evidence": {**MANY, "metavar": "CODE", "help": "keep only these evidence codes"},
    "exclude_evidence": {**MANY, "metavar": "CODE", "help": "drop these; ND by default"},
    "aspects": {**MANY, "metavar": "P|F|C", "help": "keep only these aspects"},
}
CHANGES: dict[str, dict[str, Any]] = {
    "without": {**ITEMS, "default": [], "help": "take these out of the data"},
    "class_item": {"metavar": "ITEM", "help": "the rows with this item are the class 'yes'"},
    "class_rows": {**MANY, "metavar": "NAME", "help": "these rows are the class 'yes'"},
    "random_values": {"type": int, "metavar": "SEED", "help": "add random item values val0 and val1"},
}
RUN: dict[str, dict[str, Any]] = {
    "min_support": {"metavar": "N", "help": "rows (5), or a share (0.05, 5%%)"},
    "time_limit": {"type": float, "metavar": "SECONDS", "help": "then give what was found"},
    "threads": {"type": int, "metavar": "N", "help": "all cores by default"},
}
SEARCH: dict[str, dict[str, Any]] = {
    "measures": {
        "nargs": "+",
        "default": ["Mr"],
        "metavar": "NAME",
        "help": "Mr (default), Mr+lift, Ms, or names",
    },
    "target": {"metavar": "CLASS", "help": "the class for growth_rate and class rules"},
    "include": {**ITEMS, "default": [], "help": "a pattern holds all of these"},
    "include_any": {**ITEMS, "action": "append", "default": [], "help": "and one of these; may be repeated"},
    "forbid": {**ITEMS, "default": [], "help": "and none of these, which stay in the data"},
    "min_length": {"type": int, "metavar": "N", "help": "2 by default"},
    "depth": {"type": int, "metavar": "N", "help": "keep patterns that fewer than N others beat"},
    "steps": {**MANY, "default": [], "metavar": "MEASURE=STEP", "help": "compare in whole steps"},
    "lookahead": {"action": "store_true", "help": "apply the filtering rule R2 too"},
}
RULES: dict[str, dict[str, Any]] = {
    "antecedent": {**ITEMS, "help": "the items allowed on the left"},
    "consequent": {**ITEMS, "help": "the items allowed on the right"},
    "max_antecedent": {"type": int, "metavar": "N", "help": "the most items on the left"},
    "class_rules": {"action": "store_true", "help": "print the rules that predict the target"},
}
LATTICE: dict[str, dict[str, Any]] = {
    "min_confidence": {"metavar": "SHARE", "help": "for the approximate rules; 0.5 by default"},
    "table": {"type": lambda name: name.replace("-", "_"), "choices": LATTICE_TABLES, "default": "classes"},
}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="skyminer",
        description="Association rules without thresholds. With no command, it starts the dashboard "
        "(Streamlit's --server.port and the like are passed on).",
    )
    commands = top.add_subparsers(dest="command", required=True)
    for name, summary, own in (
        ("patterns", "print the skypatterns", SEARCH),
        ("rules", "print the skypatterns' rules", SEARCH | RULES),
        ("lattice", "print a table of the minimal-generator lattice", LATTICE),
    ):
        command = commands.add_parser(
            name, help=summary, epilog="An ITEM is a name, or a glob such as 'PMID:*'."
        )
        command.add_argument("file", nargs="?", metavar="FILE")
        formats = ["csv", "json", "xlsx", *(["graphml"] if name == "lattice" else [])]
        command.add_argument("--format", choices=formats, default="csv", help="of the standard output")
        groups = {name: own | RUN, "reading": FILE_KEYWORDS, "gene files": GENE_KEYWORDS, "changes": CHANGES}
        for title, flags in groups.items():
            group = command.add_argument_group(title)
            for keyword, details in flags.items():
                group.add_argument(f"--{keyword.replace('_', '-')}", **details)
    return top
