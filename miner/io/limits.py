"""How much the readers take. Past a limit they refuse before they use up the memory."""

from miner.engine.errors import MinerError

MOST_UPLOAD_MB = 500
MOST_UNZIPPED_MB = 1000
MOST_LINE_MB = 20
MOST_ROWS = 20_000_000
MOST_ITEMS = 1_000_000
MOST_PAIRS = 100_000_000  # of a row and an item
MOST_CELLS = 100_000_000  # of a spreadsheet, a sparse ARFF or a ragged table, the empty ones too

MB = 2**20


def check(name: str, count: float, most: int, what: str) -> None:
    if count > most:
        raise MinerError(f"{name} is too large: the limit is {most:,} {what}. Try a part of the data.")


def check_unzipped(name: str, size: int) -> None:
    check(name, size / MB, MOST_UNZIPPED_MB, "MB after unzipping")


def check_size(name: str, rows: int = 0, items: int = 0, pairs: int = 0, cells: int = 0) -> None:
    check(name, rows, MOST_ROWS, "rows")
    check(name, items, MOST_ITEMS, "different items")
    check(name, pairs, MOST_PAIRS, "pairs of a row and an item")
    check(name, cells, MOST_CELLS, "cells")
