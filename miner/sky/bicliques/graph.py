"""The graph of one task's rows and items, and the stack of nodes that search it."""

from typing import NamedTuple

import numpy as np

from miner.engine.blocks import BLOCK_BITS, scratch_matrix, words_for
from miner.engine.compiled import copy_into, step, view
from miner.engine.intrinsics import BLOCK, part
from miner.sky.finds import FIND
from miner.sky.indexes import (
    ENTRY,
    Counter,
    Indexes,
    count_earlier_items,
    items_of,
    new_counter,
    rows_of,
    sort_entries,
)
from miner.sky.scoring import NO_CLASS, S1, Scoring, add_item, is_neutral

ROWS, ITEMS = 0, 1  # the two sides. A vertex's degree is the number of the other side's that it meets.
# A node's sets of vertices on each side. Those alive and not free are taken: they are in all its bicliques.
ALIVE, FREE, REFUSED = range(3)

SIDE = np.dtype(
    [
        ("least", np.int64),  # the fewest vertices of this side in a biclique that is wanted from the node
        ("most", np.int64),
        ("taken", np.int64),
        ("free", np.int64),  # how many were free when it was last trimmed
    ]
)
MOST_ROWS = 2**31 - 1
MOST_SPLITS = 32  # of the range of supports, on one path
PLANNED = 16  # the most branches that a node makes between one trimming and the next
# The keys of the vertices that a node is yet to branch on, the last first.
PLAN = np.dtype([("side", np.int64), ("size", np.int64), ("keys", np.int64, PLANNED)])
CURSOR = np.dtype([("depth", np.int64), ("effort", np.int64)])


class Tasks(NamedTuple):
    """What threads share. A task is a root, or the patterns that occur in one row alone."""

    scoring: Scoring
    indexes: Indexes
    base: np.ndarray  # the tally of the included items
    allowed: int  # the items from here on are forbidden
    min_length: int
    single_rows: bool  # whether the queue holds rows, not roots
    queue: np.ndarray
    floors: np.ndarray  # per root, the least support worth looking at
    turns: np.ndarray  # one number: how much of the queue is handed out


class Graph(NamedTuple):
    """One thread's state. Items are placed rarest first. Line d of a stack belongs to the node at depth d."""

    cursor: np.ndarray  # one CURSOR
    words: np.ndarray  # per side, the words in a set of its vertices
    unplaced: np.ndarray  # per side, how many belong to every biclique and so have no vertex
    lines: np.ndarray  # per side and flat: each vertex's neighbours
    entries: np.ndarray  # an ENTRY per item vertex; its count is MOST_ROWS less its support, to sort by
    sets: np.ndarray  # stack: [depth, side, ALIVE or FREE or REFUSED, word]
    sides: np.ndarray  # stack: a SIDE for each
    plans: np.ndarray  # stack: a PLAN
    areas: np.ndarray  # stack: the least score on area that the archive may not dominate
    tallies: np.ndarray  # stack: of the taken items
    patterns: np.ndarray  # stack: a FIND, whose length tells how much of `items` is the node's
    items: np.ndarray
    counter: Counter
    numbers: np.ndarray  # scratch: a number for each vertex of a side
    keys: np.ndarray  # scratch: per side, a key for each free vertex that sorts by degree
    met: np.ndarray  # scratch: two sets of items
    blocks: np.ndarray  # scratch: the blocks of a set that are not empty
    floor: np.ndarray  # scratch: a tally
    ceiling: np.ndarray  # scratch: a tally
    point: np.ndarray  # scratch: scores


def matrix_words(rows: np.ndarray, items: np.ndarray) -> np.ndarray:
    """The words that a side's lines may take, in graphs of these sizes."""
    return np.maximum(rows * words_for(items), items * words_for(rows))


def new_graph(tasks: Tasks, rows: np.ndarray, items: np.ndarray, longest: int) -> Graph:
    """Room for graphs of each of these sizes, and for patterns of this length."""
    levels = 2 * longest + MOST_SPLITS  # a branch takes an item, or a row that lacks one
    vertices, all_items = int(max(rows.max(), items.max())), len(tasks.scoring.gains)
    words = words_for(vertices)
    return Graph(
        cursor=np.array([(-1, 0)], CURSOR),
        words=np.zeros(2, np.int64),
        unplaced=np.zeros(2, np.int64),
        lines=scratch_matrix(2, int(matrix_words(rows, items).max())),
        entries=np.zeros(all_items + 1, ENTRY),
        sets=scratch_matrix(levels * 6, words).reshape(levels, 2, 3, words),
        sides=np.zeros((levels, 2), SIDE),
        plans=np.zeros(levels, PLAN),
        areas=np.zeros(levels),
        tallies=np.zeros((levels, len(tasks.base))),
        patterns=np.zeros(levels, FIND),
        items=np.zeros(longest, np.int32),
        counter=new_counter(all_items),
        numbers=np.zeros(vertices + int(tasks.base[-1]) + 2, np.int32),
        keys=np.zeros((2, vertices + 1), np.int64),
        met=scratch_matrix(2, words),
        blocks=np.zeros(words // BLOCK, np.int32),
        floor=tasks.base.copy(),
        ceiling=tasks.base.copy(),
        point=np.zeros(len(tasks.scoring.formulas)),
    )


@view
def neighbours(graph: Graph, side: int, vertex: int) -> np.ndarray:
    words = graph.words[1 - side]
    return part(graph.lines[side], vertex * words, words)


@step
def flip(bits: np.ndarray, vertex: int) -> None:
    bits[np.uint64(vertex) >> np.uint64(6)] ^= np.uint64(1 << (vertex & 63))


@step
def add_to_pattern(scoring: Scoring, graph: Graph, depth: int, item: int) -> None:
    graph.items[graph.patterns[depth].length] = item
    graph.patterns[depth].length += 1
    add_item(scoring, graph.tallies[depth], item, graph.tallies[depth])


@step
def load(tasks: Tasks, graph: Graph, turn: int) -> None:
    """Make the graph of this task in the queue, and its first node."""
    scoring, tally = tasks.scoring, graph.tallies[0]
    copy_into(tasks.base, tally)
    graph.patterns[0].length, graph.areas[0] = 0, 0
    rows, before, floor = part(tasks.queue, turn, 1), tasks.allowed, 1
    if not tasks.single_rows:
        root = tasks.queue[turn]
        rows, before, floor = rows_of(tasks.indexes, root), root, tasks.floors[root]
        add_to_pattern(scoring, graph, 0, root)

    items = 0
    for position in range(
        count_earlier_items(tasks.indexes, rows, before, floor, graph.counter, graph.entries)
    ):
        item = graph.entries[position].item
        if graph.entries[position].count == len(rows) and is_neutral(scoring, tally, item):
            add_to_pattern(scoring, graph, 0, item)
        else:
            graph.entries[items].item, graph.entries[items].count = item, MOST_ROWS - scoring.gains[item, S1]
            items += 1
    sort_entries(graph.entries[:items], graph.counter)

    graph.unplaced[ITEMS] = tally[-1]
    for side in range(2):
        _start_side(graph, side, len(rows) if side == ROWS else items)
    graph.sides[0, ROWS].least, graph.sides[0, ITEMS].least = floor, tasks.min_length
    _draw_edges(tasks.indexes, graph, rows, before, items)
    graph.cursor[0].depth = 0
    graph.cursor[0].effort -= 64 * (len(rows) + items)


@step
def _start_side(graph: Graph, side: int, vertices: int) -> None:
    graph.words[side] = (vertices + BLOCK_BITS - 1) // BLOCK_BITS * BLOCK
    sets = graph.sets[0, side]
    for word in range(graph.words[side]):
        bits = min(max(vertices - 64 * word, 0), 64)
        sets[ALIVE, word] = sets[FREE, word] = -1 if bits == 64 else (1 << bits) - 1
        sets[REFUSED, word] = 0
    graph.sides[0, side].free = vertices
    graph.sides[0, side].taken = graph.unplaced[side]
    graph.sides[0, side].most = graph.unplaced[side] + vertices


@step
def _draw_edges(indexes: Indexes, graph: Graph, rows: np.ndarray, before: int, items: int) -> None:
    for word in range(len(rows) * graph.words[ITEMS]):
        graph.lines[ROWS, word] = 0
    for word in range(items * graph.words[ROWS]):
        graph.lines[ITEMS, word] = 0
    vertex_after = graph.counter.counts[NO_CLASS]  # borrowed: per item, its vertex + 1, or 0
    for vertex in range(items):
        vertex_after[graph.entries[vertex].item] = vertex + 1
    for row in range(len(rows)):
        for item in items_of(indexes, rows[row]):
            if item >= before:
                break
            vertex = vertex_after[np.uint32(item)] - 1
            if vertex >= 0:
                flip(neighbours(graph, ROWS, row), vertex)
                flip(neighbours(graph, ITEMS, vertex), row)
    for vertex in range(items):
        vertex_after[graph.entries[vertex].item] = 0
