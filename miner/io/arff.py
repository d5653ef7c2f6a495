"""Weka's ARFF, dense or sparse. (SciPy's reader takes neither sparse data nor text attributes.)"""

import re

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError
from miner.io import limits
from miner.io.cells import clean
from miner.io.frames import FrameSheet
from miner.io.sheets import Sheet

START = re.compile(rb"(?i)(?:\s|%.*\n)*@(?:relation|attribute)\s")
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)")
VALUE = re.compile(rf"(?:^|[,\t])\s*((?:\d+\s+)?(?:{QUOTED})|[^,\t]*)")
SPACED_VALUE = re.compile(rf"{QUOTED}|\S+")
CONTENT = re.compile(rf"(?:{QUOTED}|[^%])*")  # a line up to its comment
WEIGHT = re.compile(r"(?<=.)[,\s]\s*\{\s*(\d+\.?\d*(?:[eE][-+]?\d+)?)\s*\}$")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")


def read_arff(name: str, text: str) -> Sheet:
    kinds: list[tuple[str, str]] = []  # each attribute's name and type
    lines: list[tuple[int, str]] = []
    for number, whole in enumerate(text.split("\n"), 1):
        line = (CONTENT.findall(whole)[0] if "%" in whole else whole).strip()
        if attribute := ATTRIBUTE.match(line):
            kinds.append((clean(_unquoted(attribute[1])), attribute[2]))
        elif line and not line.startswith("@"):
            lines.append((number, _without_weight(name, number, line)))
    if any(kind.lower() == "relational" for _, kind in kinds):
        raise MinerError(f"{name} has a relational attribute, which holds a table in each cell. Flatten it.")
    limits.check_size(name, cells=len(lines) * len(kinds))
    # A sparse line leaves out zeros, and the first of the declared values.
    defaults = [_unquoted(VALUE.findall(kind.strip("{}"))[0]) if "{" in kind else "0" for _, kind in kinds]
    cells = np.tile(np.array(defaults, object), (len(lines), 1))
    for row, (number, line) in zip(cells, lines, strict=True):
        if not _fill(row, line):
            raise MinerError(
                f"{name}, line {number:,} does not fit the {len(kinds):,} declared attributes. "
                "Give a value for each, with ? for a missing one."
            )
    sheet = FrameSheet(name, pd.DataFrame(cells, columns=[column for column, _ in kinds], dtype=object))
    sheet.declared = {column: "codes" for column, kind in kinds if "{" in kind}
    sheet.has_exact_names = True
    return sheet


def _without_weight(name: str, number: int, line: str) -> str:
    weight = WEIGHT.search(line) if line.endswith("}") else None
    if weight and float(weight[1]) != 1:
        raise MinerError(
            f"{name}, line {number:,} has the weight {weight[1]}, but every row counts once here. "
            "Remove the weights, or repeat each line as often as it should count."
        )
    return line[: weight.start()].rstrip(", ") if weight else line


def _fill(row: np.ndarray, line: str) -> bool:
    """Put the line's values into `row`, and tell whether they fit."""
    if not line.startswith("{"):
        is_spaced = len(row) > 1 and "," not in line and "\t" not in line
        values = (SPACED_VALUE if is_spaced else VALUE).findall(line)
        if len(values) == len(row):
            row[:] = [_unquoted(value) for value in values]
        return len(values) == len(row)
    for entry in filter(str.strip, VALUE.findall(line.strip("{}"))):
        position, _, value = entry.strip().partition(" ")
        if not position.isdecimal() or int(position) >= len(row):
            return False
        row[int(position)] = _unquoted(value)
    return True


def _unquoted(value: str) -> str:
    value = value.strip()
    return ESCAPE.sub(_unescaped, value[1:-1]) if value.startswith(("'", '"')) else value


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "r": "\r", "t": "\t"}.get(code, code)
