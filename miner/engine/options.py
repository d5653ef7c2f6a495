"""An option is declared once. Flags, widgets, the report's settings and saved files all come from that."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

# The kinds of value. All but files are plain JSON.
Kind = Literal[
    "flag",  # true or false
    "whole",
    "number",
    "share",  # a number, or text such as "5%"; for a support, a whole number means rows
    "text",
    "texts",
    "column",  # a column's name or position, or false for none
    "columns",
    "items",  # names, globs and groups of items
    "item sets",  # a list of such lists
    "mapping",  # text for each name, written NAME=VALUE in a flag
    "segment",  # a choice of rows
    "segments",
    "file",
    "files",
]


@dataclass(frozen=True)
class Option:
    """`name` is the keyword in Python, the key in a saved file and, with dashes, the flag."""

    name: str
    kind: Kind
    title: str  # on the page and in the report
    help: str  # a sentence, for the flag and the tooltip
    default: Any = None
    choices: Mapping[str, str] = field(default_factory=dict)  # each allowed text, and its title
    least: float | None = None
    most: float | None = None
