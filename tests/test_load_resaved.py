"""A file as people save or type it reads like a clean one."""

import csv
import gzip
import io
import re
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pytest
from test_load import rows, upload, workbook

from miner.io import load
from miner.io.cells import numbers

FILES = {
    "baskets": [["tea", "crème", "nuts, salted"], ["tea"], ["crème", "oat milk"]],
    "long": [
        ["order", "item", "quantity", "price"],
        ["1", "tea", "1", "2.5"],
        ["1", "nuts, salted", "0.5", "1234.25"],
        ["2", "crème", "2", "3"],
        ["2", "tea", "-1", "2.5"],
    ],
    "onehot": [["id", "tea", "crème"], ["a", "1", "0"], ["b", "0", "2"], ["c", "0", "0"]],
    "table": [["colour", "weight"], *([["crème", "red, dark"][i % 2], f"{i}.5"] for i in range(6))],
}


def written(cells, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **dialect).writerows(cells)
    return text.getvalue()


def changed(cells, change):
    return [[change(cell) for cell in row] for row in cells]


def typed(cell):
    return float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell


def zipped(text):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("data.csv", text)
    return stream.getvalue()


RESAVINGS = {
    "semicolons": lambda cells: written(changed(cells, lambda cell: cell.replace(".", ",")), ";"),
    "tabs": lambda cells: written(cells, "\t"),
    "bars": lambda cells: written(cells, "|"),
    "quotes": lambda cells: written(cells, quoting=csv.QUOTE_ALL),
    "spaces": lambda cells: written(changed(cells, lambda cell: f" {cell}\xa0")),
    "space before quotes": lambda cells: written(cells, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "bom": lambda cells: written(cells).encode("utf-8-sig"),
    "utf-16": lambda cells: written(cells, "\t").encode("utf-16"),
    "windows": lambda cells: written(cells).replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda cells: written(cells).replace("\n", "\r"),
    "loose accents": lambda cells: unicodedata.normalize("NFD", written(cells)),
    "blank lines": lambda cells: "\n" + written(cells).replace("\n", "\n \n"),
    "title": lambda cells: "Sales in May\n\n" + written(cells),
    "separator line": lambda cells: "sep=;\n" + written(cells, ";"),
    "trailing separators": lambda cells: written([[*row, ""] for row in cells]) + ",,\n",
    "gzip": lambda cells: gzip.compress(written(cells).encode()),
    "zip": lambda cells: zipped(written(cells)),
    "xlsx": lambda cells: workbook(Sales=changed(cells, typed)).getvalue(),
    "xlsx with a title": lambda cells: workbook(Sales=[["Sales in May"], [], *cells]).getvalue(),
}
WITH_A_HEADER = {
    "title right above": lambda cells: "Sales\n" + written(cells),
    "total": lambda cells: written([*cells, ["Total", *[""] * (len(cells[0]) - 2), "12"]]),
    "parquet": lambda cells: pd.DataFrame(changed(cells[1:], typed), columns=cells[0]).to_parquet(),
}


@pytest.mark.parametrize(
    ("layout", "resaving"),
    [(layout, way) for layout in FILES for way in RESAVINGS | ({} if layout == "baskets" else WITH_A_HEADER)],
)
def test_a_resaved_file_reads_the_same(layout, resaving):
    clean = load(upload(written(FILES[layout])))
    data = load(upload((RESAVINGS | WITH_A_HEADER)[resaving](FILES[layout])))
    assert data.reading["layout"] == layout
    assert (rows(data), data.values, data.row_names) == (rows(clean), clean.values, clean.row_names)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "1.234,5", "1 234,5"], [1234, 1234.5, 1234.5]),
        (["$1,234.50", "(3)", "3-", "−3", "1e3"], [1234.5, -3, -3, -3, 1000]),
        (["2 kg", "0,5 kg"], [2, 0.5]),
        (["2 kg", "500 g", "85123A", "1_0", "1.2.3", ""], [np.nan] * 6),
    ],
)
def test_numbers_as_people_write_them(texts, expected):
    np.testing.assert_array_equal(numbers(texts), expected)
