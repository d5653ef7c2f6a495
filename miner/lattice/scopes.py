"""Which of some itemsets hold a given set of items. SKY4MNR keeps generators within the skypatterns by it."""

from typing import NamedTuple

import numpy as np

from miner.engine.compiled import find_sorted, step
from miner.engine.itemsets import Itemsets


class Scopes(NamedTuple):
    """Per item, a bit for each itemset that holds it. Words of zeros are left out, so its size is linear."""

    offsets: np.ndarray  # where each item's words begin
    places: np.ndarray  # a word at place p has the bits of the itemsets from 64 × p on
    words: np.ndarray


class Scope(NamedTuple):
    """Room for the words of one set of items: the bits of the itemsets that hold them all."""

    places: np.ndarray
    words: np.ndarray


def scopes_of(itemsets: Itemsets, items: int) -> Scopes:
    """The scopes of itemsets over this many items."""
    holders = itemsets.transposed(items)
    places, owners = holders.items // 64, holders.owners
    starts = np.flatnonzero(np.diff(places, prepend=-1) | np.diff(owners, prepend=-1))
    words = np.bitwise_or.reduceat(np.uint64(1) << (holders.items % 64).astype(np.uint64), starts)
    return Scopes(np.searchsorted(starts, holders.offsets), places[starts], words)


def new_scope(scopes: Scopes) -> Scope:
    most = int(np.diff(scopes.offsets).max(initial=0))
    return Scope(np.zeros(most, np.int32), np.zeros(most, np.uint64))


@step
def find_scope(scopes: Scopes, items: np.ndarray, scope: Scope) -> int:
    """Write the scope of these items, and return its number of words. Rarest first is quickest."""
    size = 0
    for position in range(scopes.offsets[items[0]], scopes.offsets[items[0] + 1]):
        place, word = scopes.places[position], scopes.words[position]
        for other in range(1, len(items)):
            word &= _word_at(scopes, items[other], place)
        scope.places[size], scope.words[size] = place, word
        size += word != 0
    return size


@step
def is_in_scope(scopes: Scopes, scope: Scope, size: int, item: int) -> bool:
    """Whether one of the scope's itemsets also holds the item."""
    for position in range(size):
        if scope.words[position] & _word_at(scopes, item, scope.places[position]):
            return True
    return False


@step
def _word_at(scopes: Scopes, item: int, place: int) -> np.uint64:
    position = find_sorted(scopes.places, scopes.offsets[item], scopes.offsets[item + 1], place)
    return scopes.words[position] if position >= 0 else np.uint64(0)
