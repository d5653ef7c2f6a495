"""Reading files, against bare passes over the same files."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import miner
from benchmarks import synthetic
from benchmarks.measuring import against, best_time, peak_mb, verify
from benchmarks.reference import SHARED


def write_orders(data: miner.Dataset, path: Path) -> None:
    """As a till exports them."""
    basket, item = data.rows.owners, data.rows.items
    days = pd.date_range("2025-01-01", periods=365).strftime("%Y-%m-%d")
    columns = {
        "Invoice": basket + 500_000,
        "Description": pd.Categorical.from_codes(item, [f"PRODUCT {name}" for name in data.items]),
        "Quantity": 1 + item % 5,
        "Date": pd.Categorical.from_codes(basket.astype(np.int64) * 365 // len(data), days),
        "Price": (1 + item % 400) / 20,
        "Country": pd.Categorical.from_codes(basket % 3, ["United Kingdom", "France", "Germany"]),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def _orders() -> tuple[float, str, float]:
    data = synthetic.retail_like(215_000)
    with TemporaryDirectory() as folder:
        write_orders(data, path := Path(folder, "orders.csv"))
        ours, read = best_time(lambda: miner.load(path))
        verify((len(read), len(read.rows.items)) == (len(data), len(data.rows.items)), "the orders")
        return ours, peak_mb(), best_time(lambda: pd.read_csv(path))[0]


def _genes() -> tuple[float, str, float]:
    matrix, gaf, obo = (
        SHARED / "data/genes" / name for name in ("eisen-expression.txt", "sgd.gaf.gz", "go-basic.obo.gz")
    )

    def bare() -> int:
        pd.read_csv(gaf, sep="\t", comment="!", header=None, dtype=str)
        with gzip.open(obo, "rt") as lines:
            return sum(1 for _ in lines)

    ours, read = best_time(lambda: miner.load_genes(matrix, [gaf], obo))
    verify(len(read) == pd.read_csv(matrix, sep="\t").iloc[:, 0].nunique(), "the genes")
    return ours, peak_mb(), best_time(bare)[0]


FILES = {"100 MB of orders, as CSV": (_orders, 3), "SGD's GAF, go-basic and Eisen's matrix": (_genes, 4)}


def versus_pandas(name: str) -> dict:
    measure, target = FILES[name]
    ours, peak, peer = measure()
    return {
        "files": name,
        "Skyminer, s": ours,
        "bare pass, s": peer,
        **against(ours / peer, target, at_most=True),
        "peak MB": peak,
    }
