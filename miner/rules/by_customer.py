"""A second test for sides that are different people, in which each customer counts once.

Customers repeat themselves. Tested row by row, even a random split of them shows dozens of differences.
"""

import math

import numpy as np
import pandas as pd
from scipy import sparse

from miner.engine.itemsets import Itemsets
from miner.model.chance import as_probability, classed_rows
from miner.model.dataset import Dataset
from miner.model.fisher import log_lower_tails, log_upper_tails
from miner.model.rules import Rules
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


def class_rules_by_customer(rules: Rules) -> np.ndarray | None:
    """The adjusted p of each of these class `rules` when each customer counts once.

    None unless the class is mostly other customers than the rest.
    """
    data = classed_rows(rules.data)
    if customer_column(data) is None:
        return None
    inside = data.in_class(str(rules.target))
    group, others = (data.rows_at(np.flatnonzero(side)) for side in (inside, ~inside))
    columns = _customer_columns(group, others)
    if columns is None or not are_different_customers(group, others):
        return None
    size, both = _customers_with(group, columns[0], rules.antecedents)
    other_size, other_both = _customers_with(others, columns[1], rules.antecedents)
    log_p = log_upper_tails(both, both + other_both, np.full(len(rules), size), size + other_size)
    return as_probability(log_p + rules.log_ways)


def _customer_counts(data: Dataset, customers: pd.Series, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per line, the customers that it is tested among, and those with a row that holds all its items."""
    everyone, buyers = _customers_with(data, customers, Itemsets.from_matrices([lines[:, :1]]))
    if lines.shape[1] == 1:
        return np.full(len(lines), everyone), buyers
    return buyers, _customers_with(data, customers, Itemsets.from_matrices([lines]))[1]


def _customers_with(data: Dataset, customers: pd.Series, itemsets: Itemsets) -> tuple[int, np.ndarray]:
    """How many customers there are, and how many have a row that holds each of the `itemsets`."""
    codes, known = pd.factorize(customers)
    strangers = np.flatnonzero(codes < 0)  # a row with no customer is a customer of its own
    codes[strangers] = len(known) + np.arange(len(strangers))
    owners = sparse.csr_array((np.ones(len(data), bool), (np.arange(len(data)), codes)))
    columns = data.columns
    holding = sparse.csr_array(
        (np.ones(len(columns.items), bool), columns.items, columns.offsets), (len(columns), len(data))
    )
    counts = [np.zeros(0, np.int64)]
    for start in range(0, len(itemsets), LINES_AT_ONCE):
        part = itemsets.take(np.arange(start, min(start + LINES_AT_ONCE, len(itemsets))))
        rows = holding[part.items[part.offsets[:-1]]]
        for place in range(1, part.lengths.max()):  # a shorter itemset repeats its last item
            rows = rows.multiply(holding[part.items[part.offsets[:-1] + np.minimum(place, part.lengths - 1)]])
        counts.append(np.diff((rows @ owners).indptr))
    return owners.shape[1], np.concatenate(counts)
