"""SKY4MNR: the minimal non-redundant rules of skypatterns, and their class rules."""

from collections.abc import Callable
from dataclasses import replace
from threading import Event

import numpy as np

from miner.engine.checks import Names, check_kind, whole_number
from miner.engine.compiled import lean_kernel
from miner.engine.control import Control, Halted, Progress, TooLarge
from miner.engine.errors import LimitError, MinerError
from miner.engine.intrinsics import lowest_bit
from miner.engine.itemsets import Itemsets
from miner.lattice.generators import generator_levels
from miner.lattice.scopes import Scope, Scopes, find_scope, new_scope, scopes_of
from miner.model.chance import classed_rows
from miner.model.covers import closures, supports
from miner.model.dataset import Dataset
from miner.model.rules import Rules
from miner.sky.skyline import Skyline

MOST_RULES = 500_000
MOST_GENERATORS = 2_000_000  # that are looked at; side constraints and class rules keep only some
PAIRS = 1 << 18  # about this many (generator, pattern) pairs are tried at once


def sky_rules(
    sky: Skyline,
    antecedent: Names | None = None,
    consequent: Names | None = None,
    max_antecedent: int | None = None,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Rules:
    """X ⇒ clos(P) ∖ X for each skypattern P and each non-empty generator X within it.

    sky: the result of `skypatterns`. If it is incomplete, so are the rules.
    antecedent: the items allowed on the left; by default all.
    consequent: the items allowed on the right. A rule with any other is dropped.
    max_antecedent: the most items on the left. Past 500,000 rules, a `LimitError` names one that fits.
    threads: how many to work with; by default one per core.
    progress: called now and then with the share of the work that is done.
    stop: an event that ends the work. The rules with the shorter antecedents are then returned as incomplete.

    >>> import miner
    >>> rules = sky_rules(miner.skypatterns(Dataset.from_transactions(["ab", "ab", "a", "c"])))
    >>> [(*rule.antecedents, *rule.consequents, rule.confidence) for rule in rules.to_frame().itertuples()]
    [('b', 'a', 1.0), ('a', 'b', 0.6666666666666666)]
    """
    check_kind("sky", sky, Skyline, "the result of miner.skypatterns")
    data = sky.data
    patterns = sky.patterns if antecedent is None else sky.patterns.only(data.mask(antecedent))
    barred = np.zeros(len(data.items), bool) if consequent is None else ~data.mask(consequent)
    closed = _closures(sky, threads)
    lengths, barred_counts = closed.lengths, closed.count(barred)

    def keep(generators: Itemsets, counts: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        stated = data.with_ancestors(generators)  # within the closed itemset, so counting is enough
        return (stated.lengths[left] < lengths[right]) & (stated.count(barred)[left] == barred_counts[right])

    control = Control(progress=progress, stop=stop, threads=threads)
    rules = _rules(sky, patterns, closed, keep, max_antecedent, control)
    return replace(rules, allowed_left=_allowed(data, antecedent), allowed_right=_allowed(data, consequent))


def class_rules(
    sky: Skyline,
    max_antecedent: int | None = None,
    *,
    antecedent: Names | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Rules:
    """X ⇒ target class, for each generator X within a skypattern that covers the same rows as it.

    sky: the result of `skypatterns` with a `target`.
    max_antecedent, antecedent, threads, progress, stop: as for `sky_rules`.
    """
    check_kind("sky", sky, Skyline, "the result of miner.skypatterns")
    if sky.target is None:
        raise MinerError("Class rules need a class to predict. Give skypatterns a target.")
    closed = _closures(sky, threads)
    in_class = np.repeat(sky.inside > 0, sky.patterns.lengths)
    patterns = Itemsets.from_lengths(sky.patterns.lengths * (sky.inside > 0), sky.patterns.items[in_class])
    patterns = patterns if antecedent is None else patterns.only(sky.data.mask(antecedent))

    def keep(generators: Itemsets, counts: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return counts[left] == sky.counts[right]

    control = Control(progress=progress, stop=stop, threads=threads)
    rules = _rules(sky, patterns, closed, keep, max_antecedent, control)
    return replace(
        rules,
        closed=Itemsets.from_lengths(np.zeros(len(sky)), []),
        closed_counts=sky.inside,
        generator_counts=supports(classed_rows(sky.data), rules.generators),
        target=sky.target,
        allowed_left=_allowed(sky.data, antecedent),
    )


def _closures(sky: Skyline, threads: int | None) -> Itemsets:
    patterns = sky.patterns
    rarest_first = np.lexsort((sky.data.counts[patterns.items], patterns.owners))
    return closures(
        sky.data, Itemsets(patterns.offsets, patterns.items[rarest_first]), Control(threads=threads)
    )


def _allowed(data: Dataset, side: Names | None) -> int | None:
    return None if side is None else len(data.numbers(side))


def _rules(
    sky: Skyline,
    patterns: Itemsets,
    closed: Itemsets,
    keep: Callable[[Itemsets, np.ndarray, np.ndarray, np.ndarray], np.ndarray],
    max_antecedent: int | None,
    control: Control,
) -> Rules:
    """Pair generators, shortest first, with the patterns that hold them. A rule's `right` is its pattern."""
    longest = np.inf if max_antecedent is None else whole_number("max_antecedent", max_antecedent)
    scopes = scopes_of(patterns, len(sky.data.items))
    scope, closure, pairs = new_scope(scopes), closed.ranks(), np.empty((2, PAIRS + len(sky)), np.int64)
    matrices: list[np.ndarray] = []
    counts, left, right = ([np.zeros(0, np.int64)] for _ in range(3))
    complete, found, before = sky.complete, 0, 0
    try:
        for level in generator_levels(sky.data, 1, control, MOST_GENERATORS, scopes=scopes):
            generators = Itemsets.from_matrices([np.sort(level.items)])
            start = 0
            while start < len(generators):
                control.check()
                taken_by = np.full(len(sky), -1)
                done, size = _holders(scopes, scope, level.items[start:], closure, taken_by, pairs)
                part, (generator, pattern) = np.arange(start, start + done), pairs[:, :size]
                kept = keep(generators.take(part), level.counts[part], generator, pattern)
                left.append(before + start + generator[kept])
                right.append(pattern[kept])
                start, found = start + done, found + kept.sum()
                if found > MOST_RULES:
                    raise TooLarge
            matrices.append(generators.items.reshape(level.items.shape))
            counts.append(level.counts)
            before += len(generators)
            if len(matrices) >= longest:
                break
            control.enter(1 - 0.7 ** len(matrices), 1 - 0.7 ** (len(matrices) + 1))
    except Halted:
        complete = False
    except TooLarge:
        raise _refusal(len(matrices)) from None
    generator, pattern = np.concatenate(left), np.concatenate(right)
    order = np.lexsort((generator, pattern))
    order = order[generator[order] < before]  # Stop may have cut a level short
    tables = Itemsets.from_matrices(matrices), np.concatenate(counts), closed, sky.counts
    return Rules(sky.data, complete, *tables, generator[order], pattern[order])


def _refusal(fits: int) -> MinerError:
    problem = f"These skypatterns hold more than {MOST_RULES:,} rules or {MOST_GENERATORS:,} antecedents"
    if not fits:
        return MinerError(f"{problem}, even with one item on the left. Ask for fewer skypatterns.")
    return LimitError(f"{problem}. The largest max_antecedent that fits is {fits}.", "max_antecedent", fits)


@lean_kernel
def _holders(
    scopes: Scopes,
    scope: Scope,
    generators: np.ndarray,
    closure: np.ndarray,
    taken_by: np.ndarray,
    pairs: np.ndarray,
) -> tuple[int, int]:
    """Fill `pairs` with each (generator, pattern that holds it). Returns how many generators and pairs.

    Of patterns with one closure only the first counts: `taken_by` has the last generator of each closure.
    """
    generator = size = 0
    while generator < len(generators) and size + len(closure) <= pairs.shape[1]:
        for position in range(find_scope(scopes, generators[generator], scope)):
            bits = scope.words[position]
            while bits:
                pattern = 64 * scope.places[position] + lowest_bit(bits)
                bits &= bits - np.uint64(1)
                if taken_by[closure[pattern]] != generator:
                    taken_by[closure[pattern]] = generator
                    pairs[0, size], pairs[1, size] = generator, pattern
                    size += 1
        generator += 1
    return generator, size
