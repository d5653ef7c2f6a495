"""Prince's second step: group the generators into classes, and join each class to its predecessors.

A class's immediate predecessors are its closed itemset less each minimal transversal of its
generators, so the order needs no pass over the data. A closed itemset is looked up by its key: the
exclusive or of a random number per item.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from miner.engine.compiled import grown, kernel, step
from miner.engine.control import EFFORT, Control
from miner.engine.intrinsics import lowest_bit
from miner.engine.itemsets import Itemsets


class Classes(NamedTuple):
    """Most frequent first, so ∅'s class is 0 and a predecessor comes before its successors."""

    class_of: np.ndarray  # per generator
    members: Itemsets  # per class, its generators' positions, shortest first
    closed: Itemsets
    counts: np.ndarray


class _Index(NamedTuple):
    item_keys: np.ndarray
    slots: np.ndarray  # open addressing: [slot] is (key, class), or (0, -1) if free


class _Hypergraphs(NamedTuple):
    generator_offsets: np.ndarray
    generator_items: np.ndarray
    member_offsets: np.ndarray
    members: np.ndarray
    closed_offsets: np.ndarray
    closed_items: np.ndarray


def order_generators(
    generators: Itemsets,
    counts: np.ndarray,
    closures: Itemsets,
    width: int,
    control: Control,
    most_edges: int,
) -> tuple[Classes, Itemsets]:
    """The classes, and for each its immediate predecessors, in no order."""
    by_support = Itemsets.grouping(counts[0] - counts, counts[0]).items
    for seed in count():  # should two closed itemsets ever share a key, draw new keys
        slots = np.full((2 << len(counts).bit_length(), 2), [0, -1])
        index = _Index(np.random.default_rng(seed).integers(0, 2**63, width), slots)
        class_of, first = _group(index, closures.offsets, closures.items, by_support)
        if len(first):
            break
    classes = Classes(class_of, Itemsets.grouping(class_of, len(first)), closures.take(first), counts[first])
    sets = (generators, classes.members, classes.closed)
    graphs = _Hypergraphs(*(array for each in sets for array in (each.offsets, each.items)))

    def link(place_of: np.ndarray, start: int, stop: int) -> tuple[int, Itemsets, int]:
        offsets, lower = _link(index, graphs, place_of, start, stop)
        return start + len(offsets) - 1, Itemsets(offsets, lower), len(lower)

    parts = control.in_slices(len(first), lambda: np.zeros(width, np.int64), link, most_edges)
    return classes, Itemsets.concatenate(parts)


@step
def _key(index: _Index, items: np.ndarray, start: int, stop: int) -> int:
    key = 0
    for item in items[start:stop]:
        key ^= index.item_keys[item]
    return key


@step
def _slot(index: _Index, key: int) -> int:
    slot = key & (len(index.slots) - 1)
    while index.slots[slot, 0] != key and index.slots[slot, 1] >= 0:
        slot = (slot + 1) & (len(index.slots) - 1)
    return slot


@kernel
def _group(index: _Index, offsets: np.ndarray, items: np.ndarray, order: np.ndarray) -> tuple:
    """Each generator's class, and each class's first generator; no classes if keys collide."""
    class_of, first = np.empty(len(order), np.int32), np.empty(len(order), np.int64)
    keys = np.empty(len(order), np.int64)
    for generator in range(len(order)):
        keys[generator] = _key(index, items, offsets[generator], offsets[generator + 1])
    classes = 0
    for generator in order:
        slot = _slot(index, keys[generator])
        if index.slots[slot, 1] < 0:
            index.slots[slot, 0], index.slots[slot, 1] = keys[generator], classes
            first[classes] = generator
            classes += 1
        class_of[generator] = index.slots[slot, 1]
    for generator in range(len(order)):
        other = first[class_of[generator]]
        if other != generator and not _same(offsets, items, generator, other):
            return class_of, first[:0]
    return class_of, first[:classes]


@step
def _same(offsets: np.ndarray, items: np.ndarray, a: int, b: int) -> bool:
    length = offsets[a + 1] - offsets[a]
    same = length == offsets[b + 1] - offsets[b]
    for place in range(length if same else 0):
        same &= items[offsets[a] + place] == items[offsets[b] + place]
    return same


@kernel
def _link(index: _Index, graphs: _Hypergraphs, place_of: np.ndarray, start: int, stop: int) -> tuple:
    """The predecessors of as many classes as one effort allows."""
    ends = np.zeros(min(stop - start, EFFORT // 256) + 1, np.int64)
    keys, work = np.empty(8 * len(ends), np.int64), np.empty(1024, np.int64)
    done, effort = 0, EFFORT
    while done + 1 < len(ends) and effort > 0:
        upper = start + done
        members = graphs.member_offsets[upper + 1] - graphs.member_offsets[upper]
        length = graphs.closed_offsets[upper + 1] - graphs.closed_offsets[upper]
        room = (length + 2) * (3 * ((members + 63) // 64) + 4)
        if room > len(work):
            work = grown(work, room)
        size = _transversals(index, graphs, upper, place_of, work, keys, ends[done])
        if size > len(keys):
            keys = grown(keys, size)  # and try the class again
            continue
        effort -= (size - ends[done]) * (members + 16)
        done += 1
        ends[done] = size
    # Looking the keys up in a loop of their own lets the memory reads overlap.
    lower = np.empty(ends[done], np.int32)
    for edge in range(len(lower)):
        lower[edge] = index.slots[_slot(index, keys[edge]), 1]
    return ends[: done + 1], lower


@step
def _transversals(
    index: _Index,
    graphs: _Hypergraphs,
    upper: int,
    place_of: np.ndarray,
    work: np.ndarray,
    keys: np.ndarray,
    size: int,
) -> int:
    """Append the key of the closed itemset less each minimal transversal, and return the size needed.

    Depth first, as in Murakami and Uno's MMCS: take the first generator not yet hit, and try each of its
    items that leaves every chosen item the only one to hit some generator.
    """
    closed = graphs.closed_items[graphs.closed_offsets[upper] : graphs.closed_offsets[upper + 1]]
    members = graphs.members[graphs.member_offsets[upper] : graphs.member_offsets[upper + 1]]
    offsets, items = graphs.generator_offsets, graphs.generator_items
    words, levels = (len(members) + 63) // 64, len(closed) + 2
    # Sets of generators, `words` each: those that hold an item; by depth, those hit once or more, and twice.
    holds, hit, twice = work, work[levels * words :], work[2 * levels * words :]
    # Per item, the depth that has tried it. By depth: the generator to hit, its next entry, the choice.
    tried_at = work[3 * levels * words :]
    target, entry, chosen = tried_at[levels:], tried_at[2 * levels :], tried_at[3 * levels :]
    for place in range(len(closed)):
        place_of[closed[place]], tried_at[place] = place, -1
    for word in range(len(closed) * words):
        holds[word] = 0
    for word in range(words):
        hit[word] = twice[word] = 0
    for member in range(len(members)):
        for item in items[offsets[members[member]] : offsets[members[member] + 1]]:
            holds[place_of[item] * words + (member >> 6)] |= 1 << (member & 63)

    key, depth = _key(index, closed, 0, len(closed)), 0
    target[0], entry[0] = members[0], offsets[members[0]]
    while depth >= 0:
        if entry[depth] == offsets[target[depth] + 1]:
            for item in items[offsets[target[depth]] : entry[depth]]:
                if tried_at[place_of[item]] == depth:
                    tried_at[place_of[item]] = -1
            depth -= 1
            if depth >= 0:
                key ^= index.item_keys[closed[chosen[depth]]]
            continue
        item = items[entry[depth]]
        entry[depth] += 1
        chosen[depth] = place = place_of[item]
        if tried_at[place] >= 0:
            continue
        tried_at[place] = depth
        here, below, missed = depth * words, (depth + 1) * words, 64 * words
        for word in range(words - 1, -1, -1):
            twice[below + word] = twice[here + word] | hit[here + word] & holds[place * words + word]
            hit[below + word] = hit[here + word] | holds[place * words + word]
            if ~hit[below + word]:
                missed = 64 * word + lowest_bit(~hit[below + word])
        if not _all_needed(holds, chosen[:depth], twice[below : below + words]):
            continue
        if missed < len(members):
            key ^= index.item_keys[item]
            depth += 1
            target[depth], entry[depth] = members[missed], offsets[members[missed]]
        else:
            if size < len(keys):
                keys[size] = key ^ index.item_keys[item]
            size += 1
    return size


@step
def _all_needed(holds: np.ndarray, chosen: np.ndarray, twice: np.ndarray) -> bool:
    for place in chosen:
        alone = 0
        for word in range(len(twice)):
            alone |= holds[place * len(twice) + word] & ~twice[word]
        if not alone:
            return False
    return True
