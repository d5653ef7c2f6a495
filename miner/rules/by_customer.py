"""A second test for sides that are different people, in which each customer counts once.

Customers repeat themselves. Tested row by row, even a random split of them shows dozens of differences.
"""

import math

import numpy as np
import pandas as pd
from scipy import sparse

from miner.model.dataset import Dataset
from miner.model.fisher import log_lower_tails, log_upper_tails
from miner.rules.steadiness import customer_column

LINES_AT_ONCE = 1_000  # each holds its rows in memory while it is counted


def are_different_customers(a: Dataset, b: Dataset) -> bool:
    """Whether most rows with a known customer are from one who is on that side only."""
    in_a, in_b = customer_column(a), customer_column(b)
    if in_a is None or in_b is None:
        return False
    on_both_sides = in_a.dropna().isin(in_b).sum() + in_b.dropna().isin(in_a).sum()
    return bool(2 * on_both_sides < in_a.count() + in_b.count())


def log_p_by_customer(a: Dataset, b: Dataset, lines: np.ndarray, higher_in_a: np.ndarray) -> np.ndarray:
    """Per line, the logarithm of twice Fisher's one-sided p, in the direction that the rows show.

    a, b: the sides, with the same items.
    lines: an item on each, to test among all customers; or a condition and a consequent, to test among the
        customers who ever had the condition.
    higher_in_a: per line, the direction.
    """
    (given_a, both_a), (given_b, both_b) = _customer_counts(a, lines), _customer_counts(b, lines)
    table = both_a, both_a + both_b, given_a, given_a + given_b
    return np.where(higher_in_a, log_upper_tails(*table), log_lower_tails(*table)) + math.log(2)


def _customer_counts(data: Dataset, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per line, the customers that it is tested among, and those with a row that holds all its items."""
    codes, known = pd.factorize(customer_column(data))
    strangers = np.flatnonzero(codes < 0)  # a row with no customer is a customer of its own
    codes[strangers] = len(known) + np.arange(len(strangers))
    owners = sparse.csr_array((np.ones(len(data), bool), (np.arange(len(data)), codes)))
    columns = data.columns
    holding = sparse.csr_array(
        (np.ones(len(columns.items), bool), columns.items, columns.offsets), (len(columns), len(data))
    )
    buyers = np.diff((holding @ owners).indptr)[lines[:, 0]]
    if lines.shape[1] == 1:
        return np.full(len(lines), owners.shape[1]), buyers
    parts = np.array_split(lines, len(lines) // LINES_AT_ONCE + 1)
    followers = (holding[part[:, 0]].multiply(holding[part[:, 1]]) @ owners for part in parts)
    return buyers, np.concatenate([np.diff(matrix.indptr) for matrix in followers])
