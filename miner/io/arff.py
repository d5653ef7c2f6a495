"""Weka's ARFF, dense or sparse. (SciPy's reader takes neither sparse data nor text attributes.)"""

import re

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError
from miner.io import limits

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)")
VALUE = re.compile(rf"(?:^|[,\t])\s*((?:\d+\s+)?(?:{QUOTED})|[^,\t]*)")
CONTENT = re.compile(rf"(?:{QUOTED}|[^%])*")  # a line up to its comment


def read_arff(name: str, text: str) -> pd.DataFrame:
    names: list[str] = []
    defaults: list[str] = []  # what a sparse line means by leaving an attribute out
    lines: list[tuple[int, str]] = []
    for number, whole in enumerate(text.split("\n"), 1):
        line = (CONTENT.findall(whole)[0] if "%" in whole else whole).strip()
        if attribute := ATTRIBUTE.match(line):
            kind = attribute[2]
            names.append(_unquoted(attribute[1]))
            defaults.append(_unquoted(_values(kind.strip("{}"))[0]) if kind.startswith("{") else "0")
        elif line and not line.startswith("@"):
            lines.append((number, re.sub(r",\s*\{[\d.]+\}$", "", line)))  # without the line's weight
    limits.check_size(name, cells=len(lines) * len(names))
    cells = np.tile(np.array(defaults, object), (len(lines), 1))
    for row, (number, line) in zip(cells, lines, strict=True):
        if not _fill(row, line):
            raise MinerError(
                f"{name}, line {number:,} does not fit the {len(names):,} declared attributes. "
                "Give a value for each, with ? for a missing one."
            )
    return pd.DataFrame(cells, columns=names, dtype=object)


def _fill(row: np.ndarray, line: str) -> bool:
    if not line.startswith("{"):
        values = _values(line)
        if len(values) == len(row):
            row[:] = [_unquoted(value) for value in values]
        return len(values) == len(row)
    for entry in filter(str.strip, _values(line.strip("{}"))):
        position, _, value = entry.strip().partition(" ")
        if not position.isdecimal() or int(position) >= len(row):
            return False
        row[int(position)] = _unquoted(value)
    return True


def _values(line: str) -> list[str]:
    return VALUE.findall(line)


def _unquoted(value: str) -> str:
    value = value.strip()
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value.startswith(("'", '"')) else value
