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


def _customer_columns(a: Dataset, b: Dataset) -> tuple[pd.Series, pd.Series] | None:
    """Whose each row of each side is, or None if that is not known.

    A side with two customers, or with one row for each, does not look as if it had such a column. It has,
    if the other side's column of that name does.
    """
    in_a, in_b = customer_column(a), customer_column(b)
    if in_a is None and in_b is not None:
        in_a = a.row_table.get(in_b.name)
    if in_b is None and in_a is not None:
        in_b = b.row_table.get(in_a.name)
    return None if in_a is None or in_b is None else (in_a, in_b)


def are_different_customers(a: Dataset, b: Dataset) -> bool:
    """Whether most rows with a known customer are from one who is on that side only.

    Not so if a side is a single customer: that customer's habits are then the very thing asked about.
    """
    columns = _customer_columns(a, b)
    if columns is None or any(column.nunique() < 2 for column in columns):
        return False
    in_a, in_b = columns
    on_both_sides = in_a.dropna().isin(in_b).sum() + in_b.dropna().isin(in_a).sum()
    return bool(2 * on_both_sides < in_a.count() + in_b.count())


def log_p_by_customer(a: Dataset, b: Dataset, lines: np.ndarray, higher_in_a: np.ndarray) -> np.ndarray:
    """Per line, the logarithm of twice Fisher's one-sided p, in the direction that the rows show.

    a, b: the sides, with the same items.
    lines: an item on each, to test among all customers; or a condition and a consequent, to test among the
        customers who ever had the condition.
    higher_in_a: per line, the direction.
    """
    columns = _customer_columns(a, b)
    assert columns is not None
    given_a, both_a = _customer_counts(a, columns[0], lines)
    given_b, both_b = _customer_counts(b, columns[1], lines)
    table = both_a, both_a + both_b, given_a, given_a + given_b
    return np.where(higher_in_a, log_upper_tails(*table), log_lower_tails(*table)) + math.log(2)


def _customer_counts(data: Dataset, customers: pd.Series, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per line, the customers that it is tested among, and those with a row that holds all its items."""
    codes, known = pd.factorize(customers)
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
