"""Each item's partners: the items that it meets more often, or less often, than chance allows."""

from collections.abc import Iterable
from contextlib import suppress
from threading import Event
from typing import Any

import numpy as np

from miner.engine.checks import Names, whole_number
from miner.engine.control import Control, Halted, Progress, TooLarge
from miner.engine.errors import MinerError
from miner.model.chance import ALPHA
from miner.model.dataset import Dataset
from miner.model.fisher import log_lower_tails, log_upper_tails
from miner.model.rules import Rules
from miner.rules.significant.pairs import COUNT, ITEM, PARENT, PairSearch, new_lines
from miner.rules.significant.search import MOST_RULES
from miner.rules.significant.space import Found, Space


def partners(
    data: Dataset,
    top: int = 5,
    avoid: bool = False,
    *,
    antecedent: Names | None = None,
    consequent: Names | None = None,
    alpha: float = ALPHA,
    include: Names = (),
    include_any: Iterable[Names] = (),
    time_limit: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Rules:
    """The rules item ⇒ partner that beat chance: the commonest item first, and its strongest evidence first.

    data: the rows to mine.
    top: the most partners for one item.
    avoid: give the items that meet less often than chance allows. Values of one table column are left out.
    The other keywords are those of `significant_rules`.

    >>> data = Dataset.from_transactions(["ab"] * 9 + ["c"] * 9)
    >>> [(*rule.antecedents, *rule.consequents) for rule in partners(data).to_frame().itertuples()]
    [('a', 'b'), ('b', 'a')]
    """
    control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
    space = Space.of(data, alpha, None, antecedent, consequent, include, include_any)
    try:
        found, complete = strongest_pairs(space, whole_number("top", top), bool(avoid), control)
    except TooLarge:
        raise MinerError(f"There are more than {MOST_RULES:,} partners in all. Lower top.") from None
    order = np.lexsort((found.items[:, 1], -found.antecedent_counts))
    return Rules(**space.rule_fields(found.take(order)), complete=complete, avoid=bool(avoid))


def strongest_pairs(space: Space, top: int, avoid: bool, control: Control) -> tuple[Found, bool]:
    """Each condition's `top` rules, strongest first, and whether the search ran to its end.

    Raises `TooLarge` past the limit on rules.
    """
    data = space.data
    search, tests = PairSearch(space, space.conditions, space.consequents, top, avoid), space.tests(1, 1)
    tails = log_lower_tails if avoid else log_upper_tails
    parts, complete = [new_lines(0)[:0]], False

    def advance(scratch: Any, start: int, stop: int) -> tuple[int, None, int]:
        reached, lines = search.run(tests, scratch, start, stop)
        items, others = lines[:, PARENT], lines[:, ITEM]
        log_p = tails(lines[:, COUNT], data.counts[items], data.counts[others], len(data))
        place = np.arange(len(lines)) - np.searchsorted(items, items)  # the lines come item by item
        kept = lines[np.lexsort((others, log_p, items))[place < top]]
        parts.append(kept)
        return reached, None, len(kept)

    with suppress(Halted):
        control.in_slices(len(search), search.new_scratch, advance, MOST_RULES)
        complete = True
    lines = np.concatenate(parts)
    return Found(lines[:, [ITEM, PARENT]], lines[:, COUNT], data.counts[lines[:, PARENT]]), complete
