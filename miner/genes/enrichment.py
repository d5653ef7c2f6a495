"""What an enrichment table shows beside each rule: its genes and, for a combination, its best single term."""

from functools import cache

import numpy as np
import pandas as pd

from miner.model.chance import as_probability, classed_rows, log_ways
from miner.model.dataset import Dataset
from miner.model.fisher import log_upper_tails
from miner.model.rules import Rules


def symbols_of(data: Dataset) -> np.ndarray:
    """What people call each row of `data`."""
    symbols = data.genes.symbols if data.genes else None
    return np.array(data.row_names, object) if symbols is None else symbols


def gene_columns(rules: Rules, with_single_terms: bool) -> pd.DataFrame:
    """What an exported table adds to `rules`: their genes and, if asked for, their best single terms."""
    columns = pd.DataFrame({"genes": pd.Series(genes_of(rules), dtype="str")})
    if not with_single_terms:
        return columns
    alone = best_single_terms(rules)
    alone["term"] = alone["term"].map(rules.data.label).astype("str")
    whole = alone.astype({"count": "Int64", "antecedent_count": "Int64"})  # they stay whole beside gaps
    return columns.join(whole.add_prefix("best_single_"))


def genes_of(rules: Rules) -> list[str]:
    """For each of the `rules`, the symbols of the genes that follow it, in alphabetical order."""
    covers = _Covers(rules)
    symbols = symbols_of(covers.data)

    # A class rule's items are its antecedent, and another's are its closed itemset, which many rules share.
    itemsets, used = (rules.closed, rules.right) if rules.target is None else (rules.generators, rules.left)

    @cache
    def listing(itemset: int) -> str:
        return ", ".join(sorted(symbols[covers.rows_with(itemsets[itemset].tolist())]))

    return [listing(itemset) for itemset in used.tolist()]


def best_single_terms(rules: Rules) -> pd.DataFrame:
    """For each combination among the `rules`, how its strongest condition does alone.

    The frame is indexed by position in `rules`, and has the columns term, count, antecedent_count, lift and
    p_adjusted. Rules with one condition have no line.
    """
    covers = _Covers(rules)
    data = covers.data
    antecedents, consequents = rules.antecedents, rules.consequents
    combinations = np.flatnonzero(antecedents.lengths > 1)
    lines = [
        (rule, term, len(covers.rows_with([term, *consequents[rule].tolist()])))
        for rule in combinations.tolist()
        for term in antecedents[rule].tolist()
    ]
    rule, term, count = np.array(lines, np.int64).reshape(-1, 3).T
    given, wanted = data.counts[term], rules.consequent_counts[rule]
    log_p = log_upper_tails(count, given, wanted, len(data))
    # Alone, a term pays for a search among single terms, and the same for its consequent.
    allowed = len(data.items) if rules.allowed_left is None else rules.allowed_left
    ways = rules.log_ways[rule] - log_ways(allowed, antecedents.lengths[rule]) + log_ways(allowed, 1)
    alone = pd.DataFrame(
        {
            "term": np.array(data.items, object)[term],
            "count": count,
            "antecedent_count": given,
            "lift": count / given * len(data) / wanted,
            "p_adjusted": as_probability(log_p + ways),
        },
        index=rule,
    ).iloc[np.argsort(log_p, kind="stable")]
    return alone[~alone.index.duplicated()].sort_index()


class _Covers:
    """The rows that some rules are counted on, and those among them that could follow one."""

    def __init__(self, rules: Rules) -> None:
        self.data = rules.data if rules.target is None else classed_rows(rules.data)
        self._wanted = (
            np.ones(len(self.data), bool) if rules.target is None else self.data.in_class(rules.target)
        )

    def rows_with(self, items: list[int]) -> np.ndarray:
        """The rows that hold these item numbers and, for class rules, are in the class."""
        rows, *others = sorted((self.data.columns[item] for item in items), key=len)
        for other in others:
            rows = np.intersect1d(rows, other, assume_unique=True)
        return rows[self._wanted[rows]]
