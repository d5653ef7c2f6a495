"""Seeded data of shapes that the reference sets lack."""

import numpy as np

import miner


def from_pairs(row: np.ndarray, item: np.ndarray) -> miner.Dataset:
    return miner.Dataset.from_pairs(row, item, int(row.max()) + 1, [f"p{i}" for i in range(item.max() + 1)])


def retail_like(
    baskets: int, items: int = 50_000, flatness: int = 0, companions: bool = True
) -> miner.Dataset:
    """About ten items a basket, with weights 1 / (rank + flatness). Some may bring a companion."""
    rng = np.random.default_rng(0)
    row = np.repeat(np.arange(baskets, dtype=np.int32), rng.geometric(1 / 10.3, baskets))
    weights = 1 / (np.arange(1, items + 1) + flatness)
    item = rng.choice(items, len(row), p=weights / weights.sum()).astype(np.int32)
    accompanied = companions & (item % 7 == 6) & (rng.random(len(row)) < 0.5)
    return from_pairs(np.concatenate([row, row[accompanied]]), np.concatenate([item, item[accompanied] - 1]))


def dna_like(rows: int, motif: int, columns: int = 60) -> miner.Dataset:
    """Wide and even: four equally likely letters a column, but a quarter of the rows share a motif."""
    letters = np.random.default_rng(0).integers(0, 4, (rows, columns))
    letters[: rows // 4, :motif] = 0
    return from_pairs(np.repeat(np.arange(rows), columns), (letters + 4 * np.arange(columns)).ravel())


def long_rows(rows: int = 2000, items: int = 20_000, length: int = 150) -> miner.Dataset:
    rng = np.random.default_rng(0)
    weights = 1 / (np.arange(items) + 200)
    return from_pairs(
        np.repeat(np.arange(rows), length), rng.choice(items, rows * length, p=weights / weights.sum())
    )


def prince_worst_case(n: int) -> miner.Dataset:
    return miner.Dataset.from_transactions([set(range(n)) - {lacking} for lacking in range(n + 1)])
