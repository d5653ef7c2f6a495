"""Which format a source has, and the sheet that it holds."""

import re
from typing import TypeAlias

import pandas as pd

from miner.engine.errors import MinerError, quoted
from miner.io import arff, delimited, limits, mining_formats
from miner.io.files import OLD_EXCEL, PARQUET, ZIP, File, Source, read_file
from miner.io.frames import FrameSheet, read_parquet
from miner.io.items import BRACKETED
from miner.io.sheets import HEAD_ROWS, Sheet, TextSheet
from miner.io.workbooks import read_workbook

Tabular: TypeAlias = Source | pd.DataFrame

HEAD_BYTES = 4 * limits.MB  # of a text file, for a preview
MARKUP = re.compile(rb'(?i)\s*(<!doctype|<html|<\?xml|\[\s*[\[{]|\{\s*"[^"]*"\s*:)')


class GeneFile(MinerError):
    """The file is gene data, which has a reader of its own."""


class EmptySheet(MinerError):
    """The file, or the sheet of it that was chosen, holds nothing."""

    def __init__(self, message: str, sheets: list[str] | None = None) -> None:
        super().__init__(message)
        self.sheets = sheets or []


def open_sheet(
    source: Tabular,
    sheet: str | int | None = None,
    *,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    head_only: bool = False,
) -> Sheet:
    """The cells of a file or a frame. The content tells the format, since a file's name often doesn't.

    source, sheet, separator, encoding, decimal: as for `miner.load`.
    head_only: the first rows are enough.
    """
    found: Sheet
    if isinstance(source, pd.DataFrame):
        found = FrameSheet("The frame", source.head(HEAD_ROWS) if head_only else source)
    else:
        file = read_file(source, HEAD_BYTES if head_only else None)
        if file.content.startswith((ZIP, OLD_EXCEL)):
            found = read_workbook(file, sheet, head_only)
        elif file.content.startswith(PARQUET) and (
            file.content.endswith(PARQUET) or file.suffix == ".parquet"
        ):
            found = read_parquet(file, head_only)
        else:
            text, encoding = file.decoded(encoding)
            found = _text_sheet(file, text, separator, head_only)
            found.encoding = encoding
    if not any(map(any, found.head)):
        if others := [name for name in found.sheets if name != found.sheet]:
            raise EmptySheet(
                f"The sheet {found.sheet!r} is empty. Choose another: {quoted(others)}.", [*found.sheets]
            )
        raise EmptySheet(f"{found.name} is empty. Export or save it again.")
    found = _unpacked(found, separator)
    if decimal:
        found.decimal = decimal
    return found


def _text_sheet(file: File, text: bytes, separator: str | None, head_only: bool) -> Sheet:
    start = text[: limits.MB]
    if arff.START.match(start):
        return arff.read_arff(file.name, text.decode())
    if file.suffix == ".cxt":
        return mining_formats.read_context(file.name, text.decode(), head_only)
    if MARKUP.match(start):
        raise MinerError(f"{file.name} is a web page, XML or JSON, not a table. Export it as CSV or xlsx.")
    if start.startswith(b"format-version:"):
        raise GeneFile(f"{file.name} is an ontology. Give it as the ontology of gene data.")
    if mining_formats.SPMF_ITEM.search(start):
        return mining_formats.read_spmf(file, text, separator)
    sheet = TextSheet(file, text, separator)
    if file.suffix == ".basket":
        return mining_formats.read_orange_baskets(sheet)
    return mining_formats.read_orange_table(sheet) if mining_formats.has_orange_header(sheet) else sheet


def _unpacked(sheet: Sheet, separator: str | None) -> Sheet:
    """A spreadsheet that opens a CSV file with the wrong separator puts each whole line in one cell."""
    rows = [row for row in sheet.head if any(row)]
    if sheet.has_header or sheet.has_baskets or any(row[1:] or BRACKETED.fullmatch(row[0]) for row in rows):
        return sheet
    lines = [row[0] for row in rows]
    inner = delimited.likeliest_separator(lines, ".csv")
    counts = {re.sub(r'"[^"]*"', "", line).count(inner) for line in lines}
    if len(counts) > 1 or counts == {0} or inner == " " or separator not in (None, inner):
        return sheet
    text = "\n".join(row[0] if row else "" for row in sheet.rows()).encode(errors="replace")
    unpacked = TextSheet(File(sheet.name, text), text, inner)
    unpacked.encoding, unpacked.sheet, unpacked.sheets = sheet.encoding, sheet.sheet, sheet.sheets
    return unpacked
