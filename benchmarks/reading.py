"""Reading files, against bare passes over the same files."""

import gzip
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

import miner
from benchmarks import synthetic
from benchmarks.measuring import against, best_time, peak_mb, verify
from benchmarks.reference import SHARED

DECIMALS_SHAPE = (500_000, 20)
MATRIX_SHAPE = (60_000, 60)
MOST_MB_PER_MB = 6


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


class Timing(NamedTuple):
    ours: float
    peak: str
    peer: float
    memory: str = ""  # what reading adds to the peak, against its target


def _written(write: Callable[[Path], None], folder: str) -> Path:
    """Another process writes the file, so that this one's peak is that of reading it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(write, path := Path(folder, "data.csv")).result()
    return path


def _write_decimals(path: Path) -> None:
    values = np.random.default_rng(0).normal(size=DECIMALS_SHAPE).round(4)
    pd.DataFrame(values).add_prefix("m").to_csv(path, index=False)


def _decimals() -> Timing:
    with TemporaryDirectory() as folder:
        path = _written(_write_decimals, folder)
        before = int(peak_mb().replace(",", ""))
        pairs = len(miner.load(path).rows.items)
        peak = peak_mb()
        verify(pairs == np.prod(DECIMALS_SHAPE), "the decimals")
        per_mb = (int(peak.replace(",", "")) - before) / (path.stat().st_size / 2**20)
        memory = " ".join(against(per_mb, MOST_MB_PER_MB, at_most=True).values())
        ours = best_time(lambda: miner.load(path))[0]
        return Timing(ours, peak, best_time(lambda: pd.read_csv(path))[0], memory)


def _orders() -> Timing:
    data = synthetic.retail_like(215_000)
    with TemporaryDirectory() as folder:
        write_orders(data, path := Path(folder, "orders.csv"))
        ours, read = best_time(lambda: miner.load(path))
        verify((len(read), len(read.rows.items)) == (len(data), len(data.rows.items)), "the orders")
        verify({"Date", "Country"} <= set(read.row_table), "the orders' other columns")
        return Timing(ours, peak_mb(), best_time(lambda: pd.read_csv(path))[0])


def _online_retail() -> Timing:
    path = SHARED / "data/files/online_retail.csv.gz"
    ours, read = best_time(lambda: miner.load(path))
    peak = peak_mb()
    peer, lines = best_time(lambda: pd.read_csv(path))
    bought = lines[(lines["Quantity"] > 0) & lines["Description"].notna()]
    verify(len(read) == bought["InvoiceNo"].astype("str").nunique(), "Online Retail")
    return Timing(ours, peak, peer)


def _genes() -> Timing:
    matrix, gaf, obo = (
        SHARED / "data/genes" / name for name in ("eisen-expression.txt", "sgd.gaf.gz", "go-basic.obo.gz")
    )

    def bare() -> int:
        pd.read_csv(gaf, sep="\t", comment="!", header=None, dtype=str)
        with gzip.open(obo, "rt") as lines:
            return sum(1 for _ in lines)

    ours, read = best_time(lambda: miner.load_genes(matrix, [gaf], obo))
    verify(len(read) == pd.read_csv(matrix, sep="\t").iloc[:, 0].nunique(), "the genes")
    return Timing(ours, peak_mb(), best_time(bare)[0])


def _matrix() -> Timing:
    values = np.random.default_rng(0).normal(size=MATRIX_SHAPE).round(3)
    genes = pd.Index([f"ENSG{number:011}" for number in range(len(values))], name="gene")
    with TemporaryDirectory() as folder:
        pd.DataFrame(values, genes).add_prefix("s").to_csv(path := Path(folder, "ratios.csv"))
        ours, read = best_time(lambda: miner.load_genes(path))
        verify(list(read.row_names) == list(genes), "the matrix")
        return Timing(ours, peak_mb(), best_time(lambda: pd.read_csv(path))[0])


FILES: dict[str, tuple[Callable[[], Timing], int | None]] = {
    "100 MB of orders, as CSV": (_orders, 3),
    "Online Retail, gzipped": (_online_retail, None),
    "70 MB of decimals, as CSV": (_decimals, 4),
    "SGD's GAF, go-basic and Eisen's matrix": (_genes, 4),
    "60,000 genes in 60 conditions, with NorDi": (_matrix, 4),
}


def versus_pandas(name: str) -> dict:
    measure, target = FILES[name]
    ours, peak, peer, memory = measure()
    return {
        "files": name,
        "Skyminer, s": ours,
        "bare pass, s": peer,
        **(
            against(ours / peer, target, at_most=True)
            if target
            else {"ratio": f"{ours / peer:.2g}×", "target": "about 1 s"}
        ),
        "peak MB": peak,
        "memory per MB of file": memory,
    }
