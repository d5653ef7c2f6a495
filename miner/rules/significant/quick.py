"""How many conditions a search can try while someone waits."""

import numpy as np
from scipy.special import comb

from miner.engine.blocks import BLOCK_BITS
from miner.engine.checks import Names
from miner.model.chance import ALPHA
from miner.model.dataset import Dataset
from miner.rules.significant.space import Space

LONGEST = 3  # a rule with more conditions is hard to read and to act on
QUICK_WORK = 2e9  # blocks of bits that are counted in a second or two
FEWEST_ROWS = 5  # hardly any rule with fewer rows beats chance
RULE_COST = 10  # judging a rule takes about as long as counting this many blocks


def quick_length(
    data: Dataset,
    target: str | None = None,
    antecedent: Names | None = None,
    consequent: Names | None = None,
) -> int:
    """The largest `max_antecedent`, from 1 to 3, at which `significant_rules` should take a second or two.

    It is worked out from the sizes of the data, so it is the same on every computer.

    data, target, antecedent, consequent: as for `significant_rules`.

    >>> quick_length(Dataset.from_transactions(["abcd", "ab"]))
    3
    """
    space = Space.of(data, ALPHA, target, antecedent, consequent)
    length = 1
    while length < LONGEST and _work(space, length + 1) <= QUICK_WORK:
        length += 1
    return length


def _work(space: Space, length: int) -> float:
    """An estimate, in blocks counted: the rules with enough rows to be judged, times the cost of each."""
    data = space.searched
    conditions = space.conditions & (data.counts >= FEWEST_ROWS)
    held_by_row = comb(data.rows.count(conditions), length)
    occurrences = np.bincount(data.rows.items, held_by_row[data.rows.owners], len(data.items))
    # The longer a rule, the more of its occurrences are one-offs that the search never reaches.
    reached = occurrences[space.consequents] / FEWEST_ROWS ** (length - 1)
    rules = np.minimum(reached, comb(conditions.sum(), length)).sum()
    return rules * (len(data) / BLOCK_BITS + RULE_COST)
