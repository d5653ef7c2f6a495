"""The arrays that the search kernel works on. It allocates nothing, so it can pause and resume anywhere."""

from typing import NamedTuple

import numpy as np

from miner.sky.indexes import Counter, Indexes
from miner.sky.scoring import Scoring

CLAIM_LINES = 16  # threads work on neighbouring roots, whose counters must not share a cache line

# A pattern on the path from the empty one. Its free items are the entries from `start` to `stop`.
NODE = np.dtype(
    [
        ("count", np.int64),
        ("inside", np.int64),
        ("outside", np.int64),
        ("length", np.int64),  # how much of `Path.items` is its own
        ("start", np.int64),
        ("stop", np.int64),
        ("next", np.int64),  # the entry after the last that was branched on
        ("refused", np.int64),  # x⁻ gains the entries from here to `stop`
        ("spared", np.int64),  # outside rows that hold every item before `next`, at the least
        ("weighed", np.int64),  # the entry after the last that its rows' weights count
        ("blocks", np.int64),  # how many blocks of its cover are not empty
        ("inside_blocks", np.int64),  # how many of those hold rows of the target class; they come first
        ("classed_blocks", np.int64),  # and how many hold rows of any class; rows with none come last
    ]
)

CURSOR = np.dtype(
    [
        ("depth", np.int64),
        ("root", np.int64),
        ("floor", np.int64),  # the least support worth looking at under this root
        ("helping", np.int64),  # how many threads' roots this one has joined since the roots ran out
        ("stride", np.int64),  # words in a line of the matrix; 0 while a projection is still to be made
        ("pairs_only", np.int64),  # 1 once branches below a root's own are postponed
        ("least_floor", np.int64),  # rarer patterns are unwanted, or left for later
        ("effort", np.int64),  # left before the next pause
    ]
)


class Queue(NamedTuple):
    """The roots to search, and the counters by which threads share them out."""

    roots: np.ndarray
    turns: np.ndarray  # one number: how many are handed out
    claims: np.ndarray  # [root % CLAIM_LINES, root // CLAIM_LINES]: its branches handed out so far
    busy: np.ndarray  # per thread, the root that it took last


def new_queue(roots: np.ndarray, threads: int) -> Queue:
    cache_line = 8
    claims = np.zeros((CLAIM_LINES, roots.max(initial=0) // CLAIM_LINES + cache_line), np.int64)
    return Queue(roots, np.zeros(1, np.int64), claims, np.full(threads, -1))


class Problem(NamedTuple):
    """What threads share. Items are numbered in the order in which they serve as roots."""

    scoring: Scoring
    items: np.ndarray  # an ENTRY per item, against all rows
    roots: int  # the items from here on are forbidden
    reach: np.ndarray  # per root, the tally of all items up to it
    longest: np.ndarray  # per item, the length of the longest row that holds it
    second: np.ndarray  # per root, a floor on s2 in all its patterns of two items or more
    fixed: np.ndarray  # per item, its value if roots fix the least value, else 0
    min_length: int
    min_support: int
    lookahead: bool
    projected: bool  # sparse data: each root gets a small matrix of its own, made from the index
    indexes: Indexes
    queue: Queue
    postponed: np.ndarray  # per root, its floor if a part of it was left for later, else 0


class Path(NamedTuple):
    """One thread's stack. Line d of an array belongs to the node at depth d."""

    cursor: np.ndarray  # one CURSOR
    nodes: np.ndarray
    entries: np.ndarray
    items: np.ndarray  # x⁺
    tallies: np.ndarray
    reach: np.ndarray  # the tally with every item before `next` added
    covers: np.ndarray
    blocks: np.ndarray  # the first words of a cover's non-empty blocks; no other word of it is kept up
    spared: np.ndarray  # of a cover's outside rows, those that hold every item before `next`
    weights: np.ndarray  # per row of a cover, how many of the first free items it holds
    matrix: np.ndarray  # the items' covers, flat
    line_of: np.ndarray  # per item, its line in the matrix
    row_of: np.ndarray  # per bit of a projection, its row
    counter: Counter
    suspects: np.ndarray  # scratch: items
    point: np.ndarray  # scratch: scores
