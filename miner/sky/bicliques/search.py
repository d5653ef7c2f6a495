"""The biclique search kernel. A turn trims the node on top of the stack, then ends it or splits it in two.

A node stands for the patterns that hold its taken items, lie in its taken rows, and have a support in its
range. Each pattern belongs to one side of every split, so it is reached once.
"""

import math

from miner.engine.compiled import copy_into, find_sorted, search_kernel, step
from miner.engine.intrinsics import BLOCK, and_block, fetch_add
from miner.engine.pareto import Archive
from miner.sky.bicliques.graph import (
    FREE,
    ITEMS,
    PLANNED,
    ROWS,
    Graph,
    Tasks,
    add_to_pattern,
    flip,
    load,
    neighbours,
)
from miner.sky.bicliques.trimming import degree_of, forces_refused_vertex, trim, vertex_of
from miner.sky.finds import Finds, has_room, is_promising, keep
from miner.sky.indexes import Indexes, items_of, rows_of
from miner.sky.scoring import INSIDE, OUTSIDE, Scoring, is_neutral

WIDEST_RANGE = 2  # a node's greatest support over its least; the wider, the less that trimming drops
SPARE_PER_BRANCH = 4  # a node is trimmed again once it has refused one in this many of its spare vertices
BEYOND_KEYS = 1 << 62


@search_kernel
def search_bicliques(tasks: Tasks, graph: Graph, archive: Archive, finds: Finds) -> bool:
    """Search until the effort is spent or the finds are full. Returns True when nothing is left to do."""
    cursor, scoring = graph.cursor[0], tasks.scoring
    while cursor.effort > 0 and has_room(finds, len(graph.items)):
        cursor.effort -= 128
        if cursor.depth < 0:
            turn = fetch_add(tasks.turns, 0, 1)
            if turn >= len(tasks.queue):
                return True
            load(tasks, graph, turn)

        depth = cursor.depth
        rows, items, plan = graph.sides[depth, ROWS], graph.sides[depth, ITEMS], graph.plans[depth]
        if plan.size == 0:
            if not trim(scoring, graph, archive, depth) or forces_refused_vertex(scoring, graph, depth):
                cursor.depth -= 1
                continue
            if items.free == 0:
                _offer(tasks, graph, archive, finds, depth)
                cursor.depth -= 1
                continue
            if rows.most <= WIDEST_RANGE * rows.least:
                _plan(graph, depth)

        _push(graph, depth)
        if plan.size:
            _branch(scoring, graph, depth)
        else:  # the copy takes the higher supports, and the node goes on with the lower
            middle = int(math.sqrt(rows.least * rows.most))
            graph.sides[depth + 1, ROWS].least, rows.most = middle + 1, middle
    return False


@step
def _plan(graph: Graph, depth: int) -> None:
    """Choose the vertices of least degree, on the side that lacks fewer and so is decided sooner."""
    rows, items, plan = graph.sides[depth, ROWS], graph.sides[depth, ITEMS], graph.plans[depth]
    by_rows = rows.free > 0 and rows.least - rows.taken < items.least - items.taken
    plan.side = ROWS if by_rows else ITEMS
    own, keys = graph.sides[depth, plan.side], graph.keys[plan.side]
    spare = min(own.free, own.taken + own.free - own.least)
    plan.size = min(1 + spare // SPARE_PER_BRANCH, PLANNED)
    previous = -1
    for place in range(plan.size - 1, -1, -1):
        lowest = BEYOND_KEYS
        for position in range(own.free):
            lowest = min(lowest, keys[position] if keys[position] > previous else BEYOND_KEYS)
        plan.keys[place] = previous = lowest


@step
def _push(graph: Graph, depth: int) -> None:
    """Put a copy of the node on top of it."""
    for side in range(2):
        graph.sides[depth + 1, side] = graph.sides[depth, side]
        for kind in range(3):
            source, copy = graph.sets[depth, side, kind], graph.sets[depth + 1, side, kind]
            for start in range(0, graph.words[side], BLOCK):
                and_block(source, source, copy, start)
    graph.areas[depth + 1], graph.patterns[depth + 1].length = (
        graph.areas[depth],
        graph.patterns[depth].length,
    )
    copy_into(graph.tallies[depth], graph.tallies[depth + 1])
    graph.cursor[0].depth += 1


@step
def _branch(scoring: Scoring, graph: Graph, depth: int) -> None:
    """The copy takes the plan's next vertex, and the node itself goes on without it."""
    plan = graph.plans[depth]
    plan.size -= 1
    side, vertex = plan.side, vertex_of(plan.keys[plan.size])
    other = graph.sides[depth + 1, 1 - side]
    other.most = min(other.most, degree_of(plan.keys[plan.size]))
    line = neighbours(graph, side, vertex)
    for kind in range(3):
        flip(graph.sets[depth, side, kind], vertex)  # out of ALIVE and FREE, into REFUSED
        others = graph.sets[depth + 1, 1 - side, kind]
        for start in range(0, len(line), BLOCK):
            and_block(others, line, others, start)
    flip(graph.sets[depth + 1, side, FREE], vertex)
    graph.sides[depth + 1, side].taken += 1
    if side == ITEMS:
        add_to_pattern(scoring, graph, depth + 1, graph.entries[vertex].item)


@step
def _offer(tasks: Tasks, graph: Graph, archive: Archive, finds: Finds, depth: int) -> None:
    pattern, tally = graph.patterns[depth], graph.tallies[depth]
    pattern.count = graph.sides[depth, ROWS].taken
    if is_promising(tasks.scoring, archive, finds, pattern, tally) and _is_candidate(tasks, graph, depth):
        keep(tasks.scoring, archive, finds, pattern, tally, graph.items)


@step
def _is_candidate(tasks: Tasks, graph: Graph, depth: int) -> bool:
    """Whether, in all the data and not just the graph, the pattern has these rows and is M′-closed."""
    indexes, pattern, cover = tasks.indexes, graph.patterns[depth], graph.numbers
    items = graph.items[: pattern.length]
    rarest = count = pattern.inside = pattern.outside = 0
    for item in items:
        rarest = max(rarest, item)
    graph.cursor[0].effort -= 16 * len(rows_of(indexes, rarest))
    for row in rows_of(indexes, rarest):
        held = 0
        while held < len(items) and _holds(indexes, row, items[held]):
            held += 1
        if held == len(items):
            if count == pattern.count:
                return False
            cover[count] = row
            count += 1
            pattern.inside += indexes.row_kind[row] == INSIDE
            pattern.outside += indexes.row_kind[row] == OUTSIDE

    forced = 0  # the neutral items of every row must all be the pattern's own
    for item in items_of(indexes, cover[0]):
        held = 0
        while held < count and _holds(indexes, cover[held], item):
            held += 1
        forced += held == count and is_neutral(tasks.scoring, graph.tallies[depth], item)
    for item in items:
        forced -= is_neutral(tasks.scoring, graph.tallies[depth], item)
    return forced == 0


@step
def _holds(indexes: Indexes, row: int, item: int) -> bool:
    return find_sorted(indexes.row_items, indexes.row_offsets[row], indexes.row_offsets[row + 1], item) >= 0
