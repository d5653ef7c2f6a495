"""The text formats of other mining tools: SPMF, Orange and Burmeister's contexts."""

import re

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError
from miner.io import delimited
from miner.io.cells import clean
from miner.io.files import File
from miner.io.frames import FrameSheet
from miner.io.margins import header_row, skipped_note
from miner.io.sheets import HEAD_ROWS, Declared, Sheet, TextSheet

SPMF_ITEM = re.compile(rb"(?m)^@ITEM=([^=\n]*)=(.*)")
ORANGE_TYPE = re.compile(r"d|c|s|t|discrete|continuous|string|text|time|(?P<values>\S+( \S+)+)|")
ORANGE_FLAG = re.compile(r"c|m|i|w|class|meta|ignore|weight|\S+=\S*")
ORANGE_QUANTITY = re.compile(r"\s*=\s*(-?[\d.]+)\s*$")


def read_spmf(file: File, text: bytes, separator: str | None) -> Sheet:
    """Numbered items under lines such as @ITEM=1=tea. A name may hold commas and quotation marks."""
    sheet = TextSheet(file, re.sub(rb"(?m)^@.*\n?", b"", text), separator)
    sheet.item_names = {
        clean(number): clean(name) or clean(number) for number, name in SPMF_ITEM.findall(text)
    }
    sheet.has_baskets = sheet.has_exact_names = True
    return sheet


def read_orange_baskets(text: TextSheet) -> Sheet:
    """Lines such as `tea=2, jam | good`: items, their quantities and, after a bar, the class."""
    lines = [line for line in text.lines() if not line.startswith("#")]
    parts = [re.split(r'\|(?=(?:[^"]*"[^"]*")*[^"]*$)', line) for line in lines]
    rows = [_bought(row) for row in delimited.rows(text.name, (part[0] for part in parts), text.separator)]
    classes = [", ".join(_bought(part[1].split(text.separator))) if part[1:] else "" for part in parts]
    if any(classes) and len(classes) == len(rows):
        sheet = Sheet(
            text.name, [["class", "items"], *([c, *row] for c, row in zip(classes, rows, strict=True))]
        )
        sheet.has_header, sheet.declared = True, {"class": "class"}
    else:
        sheet = Sheet(text.name, rows)
    sheet.separator, sheet.has_baskets = text.separator, True
    return sheet


def _bought(cells: list[str]) -> list[str]:
    quantities = (ORANGE_QUANTITY.search(cell) for cell in cells)
    return [
        cell[: found.start() if found else None].strip()
        for cell, found in zip(cells, quantities, strict=True)
        if cell.strip() and not (found and re.fullmatch(r"-.*|[0.]+", found[1]))
    ]


def has_orange_header(sheet: Sheet) -> bool:
    """Whether the line of names has a line of types and a line of flags under it."""
    top = header_row(sheet) if any(map(any, sheet.head)) else 0
    if not sheet.head[top + 3 :]:
        return False
    _, types, flags = sheet.head[top : top + 3]
    known = [found for cell in types if (found := ORANGE_TYPE.fullmatch(cell))]
    named = [found[0] for found in known if found[0] and not found["values"]]
    # One letter may as well be a value, as in the mushroom data.
    is_sure = sheet.suffix == ".tab" or any(len(name) > 1 for name in named)
    are_flags = all(ORANGE_FLAG.fullmatch(flag) for cell in flags for flag in cell.split())
    return len(known) == len(types) > 1 and any(types) and are_flags and is_sure


def read_orange_table(text: Sheet) -> Sheet:
    top = header_row(text)
    names, types, flags = text.head[top : top + 3]
    columns = text.columns(top + 3)
    if len(columns) != len(names):
        raise MinerError(f"{text.name} names {len(names):,} columns, but its lines have {len(columns):,}.")
    frame = pd.DataFrame(dict(enumerate(column.cells for column in columns)), dtype=object)
    frame = frame[(frame != "").any(axis="columns")].reset_index(drop=True)
    sheet = FrameSheet(text.name, frame.set_axis(names, axis="columns"))
    padding = [""] * len(names)
    kinds = map(_orange_kind, types + padding, flags + padding)
    sheet.declared = {name: kind for name, kind in zip(names, kinds, strict=False) if kind}
    sheet.separator = text.separator
    sheet.skipped = skipped_note(text.head[:top], "what stands above the table")
    return sheet


def _orange_kind(kind: str, flags: str) -> Declared | None:
    if {"c", "class"} & set(flags.split()):
        return "class"
    if {"m", "meta", "i", "ignore", "w", "weight"} & set(flags.split()) or kind in (
        "s",
        "string",
        "t",
        "time",
    ):
        return "detail"
    return "codes" if kind in ("d", "discrete") or " " in kind else None


def read_context(name: str, text: str, head_only: bool) -> Sheet:
    """Burmeister's format: B, a title, two counts, the objects, the attributes, then a line of marks each."""
    top = re.match(r"\s*B[ \t]*\n(?:.*\n)??\s*(\d{1,9})\s+(\d{1,9})[ \t]*\n", text)
    lines = [line.strip() for line in text[top.end() :].split("\n") if line.strip()] if top else []
    height, width = (int(top[1]), int(top[2])) if top else (0, 0)
    marks = [line.upper() for line in lines[height + width :]][: HEAD_ROWS if head_only else None]
    is_whole = len(marks) == height or (head_only and len(marks) < height)
    if not marks or not is_whole or any(len(line) != width or line.strip("X.?") for line in marks):
        raise MinerError(
            f"{name} is not a whole Burmeister context. It needs a line with B, the numbers of objects and "
            "of attributes, their names, and for each object a line with an X or a dot per attribute."
        )
    held = np.array([list(line) for line in marks]) == "X"
    sheet = FrameSheet(name, pd.DataFrame(held, lines[: len(marks)], lines[height : height + width]))
    sheet.has_exact_names = True
    return sheet
