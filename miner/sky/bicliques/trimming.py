"""Trim a node to the vertices that may be part of a biclique which the archive does not dominate."""

import numpy as np

from miner.engine.blocks import is_subset
from miner.engine.compiled import copy_into, step, view
from miner.engine.intrinsics import (
    BLOCK,
    bit_count,
    count_common,
    lowest_bit,
    part,
    shared_words,
)
from miner.engine.pareto import Archive, dominators
from miner.sky.bicliques.graph import (
    ALIVE,
    FREE,
    ITEMS,
    REFUSED,
    ROWS,
    Graph,
    add_to_pattern,
    flip,
    neighbours,
)
from miner.sky.scoring import ROUNDING, S1, S2, Scoring, add_item, is_neutral, meets_every_set, score_all

LOW_HALF = (1 << 32) - 1  # of a key, which holds a degree and a vertex
ROW_PASS_COST = 2  # a pass over one block of a row's items costs about as much as counting this many items


@step
def trim(scoring: Scoring, graph: Graph, archive: Archive, depth: int) -> bool:
    """Trim the items and then the rows. Returns False if nothing in the node is wanted."""
    area = _needed_area(scoring, graph, archive, depth)
    for side in range(ITEMS, ROWS - 1, -1):
        if not _trim_side(scoring, graph, depth, side, area):
            return False
    return _can_meet_every_set(scoring, graph, depth)


@step
def _key(degree: int, vertex: int) -> int:
    """Sorts by degree. Of two with one degree the later is first: among items, that is the commoner."""
    return degree << 32 | LOW_HALF - vertex


@step
def vertex_of(key: int) -> int:
    return LOW_HALF - (key & LOW_HALF)


@step
def degree_of(key: int) -> int:
    return key >> 32


@step
def _needed_area(scoring: Scoring, graph: Graph, archive: Archive, depth: int) -> int:
    """The least area that the archive may not dominate here.

    A larger area takes more items, so commoner ones, so a lower all-confidence and all-lift. More of the
    archive then competes, which may raise the area again.
    """
    rows, items, point = graph.sides[depth, ROWS], graph.sides[depth, ITEMS], graph.point
    formula = scoring.formulas[scoring.area]
    unit = formula.over / formula.times * (1 - ROUNDING) if formula.over else 1.0
    while True:
        area = int(min(graph.areas[depth] * unit, 1.0 + rows.most * items.most))
        items.least = max(items.least, -(-area // rows.most))
        if items.least > items.most:
            return area
        _floor_supports(scoring, graph, depth, items.least - items.taken)
        score_all(scoring, rows.most, 0, 0, float(items.most), graph.floor, graph.floor, 1.0, point)
        point[scoring.area] = graph.areas[depth]
        found, their_area = dominators(archive, point, scoring.area)
        if found < archive.depth:
            return area
        graph.areas[depth] = max(graph.areas[depth] + 1, their_area)


@step
def _floor_supports(scoring: Scoring, graph: Graph, depth: int, more: int) -> None:
    """Set `graph.floor` to the lowest s1 and s2 that the pattern can have with this many more items."""
    floor, free = graph.floor, graph.sets[depth, ITEMS, FREE]
    floor[S1], floor[S2] = graph.tallies[depth, S1], graph.tallies[depth, S2]
    for word in range(graph.words[ITEMS]):
        bits = free[word]
        if more <= 0:
            break
        if more > bit_count(bits) + 1:
            more -= bit_count(bits)
            continue
        while bits and more > 0:
            if more <= 2:  # only the two commonest count
                support = scoring.gains[graph.entries[64 * word + lowest_bit(bits)].item, S1]
                floor[S1], floor[S2] = max(floor[S1], support), max(floor[S2], min(floor[S1], support))
            bits &= bits - np.uint64(1)
            more -= 1
    support = graph.sides[depth, ROWS].least  # no item is rarer than the pattern
    floor[S1], floor[S2] = max(floor[S1], support), max(floor[S2], support)


@view
def _filled_blocks(graph: Graph, side: int, bits: np.ndarray) -> np.ndarray:
    size = 0
    for start in range(0, graph.words[side], BLOCK):
        graph.blocks[size] = start
        size += shared_words(bits, bits, start) != 0
    return part(graph.blocks, 0, size)


@step
def _trim_side(scoring: Scoring, graph: Graph, depth: int, side: int, area: int) -> bool:
    """Drop the free vertices of too low a degree, and take those that meet the whole other side.

    Returns False if no biclique of this area is left.
    """
    own, other = graph.sides[depth, side], graph.sides[depth, 1 - side]
    others = graph.sets[depth, 1 - side, ALIVE]
    blocks = _filled_blocks(graph, 1 - side, others)
    full = graph.unplaced[1 - side] + count_common(others, others, blocks)
    other.most = min(other.most, full)
    if other.least > other.most:
        return False
    blocks_in_rows = full * graph.words[ITEMS] // BLOCK
    if side == ITEMS and other.least > 1 and ROW_PASS_COST * blocks_in_rows < own.free:
        _drop_items_of_one_row(graph, depth)

    keys, by_degree, own.free = graph.keys[side], graph.numbers, 0
    for degree in range(other.least, other.most + 1):
        by_degree[np.uint64(degree)] = 0
    for position in range(_drop_weak(graph, depth, side, blocks)):
        key = keys[position]
        if degree_of(key) < full or not _take_if_forced(scoring, graph, depth, side, vertex_of(key)):
            by_degree[np.uint64(min(degree_of(key), other.most))] += 1
            keys[np.uint64(own.free)] = key
            own.free += 1
    return _narrow_sizes(graph, depth, side, area)


@step
def _drop_weak(graph: Graph, depth: int, side: int, blocks: np.ndarray) -> int:
    """Count each free vertex's degree. Write the keys of those that stay, and return their number."""
    sets, others = graph.sets[depth, side], graph.sets[depth, 1 - side, ALIVE]
    lines, keys, words = graph.lines[side], graph.keys[side], graph.words[1 - side]
    least, unplaced = graph.sides[depth, 1 - side].least, graph.unplaced[1 - side]
    kept = 0
    for word in range(graph.words[side]):
        bits = sets[FREE, word]
        if not bits:
            continue
        graph.cursor[0].effort -= bit_count(bits) * (len(blocks) + 2)
        weak = np.uint64(0)
        while bits:
            bit = lowest_bit(bits)
            bits &= bits - np.uint64(1)
            vertex = 64 * word + bit
            degree = unplaced + count_common(part(lines, vertex * words, words), others, blocks)
            keys[np.uint64(kept)] = _key(degree, vertex)
            kept += degree >= least
            weak |= np.uint64((degree < least) << bit)
        sets[FREE, word] &= ~weak
        sets[ALIVE, word] &= ~weak
    return kept


@step
def _drop_items_of_one_row(graph: Graph, depth: int) -> None:
    """Where a few sparse rows are left, this drops most items without counting each."""
    once, twice, items = graph.met[0], graph.met[1], graph.sets[depth, ITEMS]
    for word in range(graph.words[ITEMS]):
        once[word] = twice[word] = 0
    for row_word in range(graph.words[ROWS]):
        rows = graph.sets[depth, ROWS, ALIVE, row_word]
        while rows:
            line = neighbours(graph, ROWS, 64 * row_word + lowest_bit(rows))
            rows &= rows - np.uint64(1)
            for word in range(len(line)):
                twice[word] |= once[word] & line[word]
                once[word] |= line[word]
    for word in range(graph.words[ITEMS]):
        items[FREE, word] &= twice[word]
        items[ALIVE, word] &= twice[word]


@step
def _take_if_forced(scoring: Scoring, graph: Graph, depth: int, side: int, vertex: int) -> bool:
    """A row that holds every item is in every cover. An item of every row is forced if it is neutral (R1)."""
    if side == ITEMS:
        if not is_neutral(scoring, graph.tallies[depth], graph.entries[vertex].item):
            return False
        add_to_pattern(scoring, graph, depth, graph.entries[vertex].item)
    flip(graph.sets[depth, side, FREE], vertex)
    graph.sides[depth, side].taken += 1
    return True


@step
def _narrow_sizes(graph: Graph, depth: int, side: int, area: int) -> bool:
    """A biclique with d vertices on the other side has, on this side, only vertices of degree d or more."""
    own, other = graph.sides[depth, side], graph.sides[depth, 1 - side]
    least, own_most = max(own.least, own.taken), own.most
    vertices, highest, lowest, most = own.taken, 0, 0, 0
    for degree in range(other.most, other.least - 1, -1):
        vertices = min(vertices + graph.numbers[np.uint64(degree)], own_most)
        if vertices >= least and vertices * degree >= area:
            highest, lowest, most = max(highest, degree), degree, vertices
    if highest == 0:
        return False
    other.least, other.most = lowest, highest
    own.least, own.most = max(least, -(-area // highest)), most
    return True


@step
def _can_meet_every_set(scoring: Scoring, graph: Graph, depth: int) -> bool:
    if len(scoring.needed) == 0:
        return True
    copy_into(graph.tallies[depth], graph.ceiling)
    for word in range(graph.words[ITEMS]):
        bits = graph.sets[depth, ITEMS, FREE, word]
        while bits:
            add_item(scoring, graph.ceiling, graph.entries[64 * word + lowest_bit(bits)].item, graph.ceiling)
            bits &= bits - np.uint64(1)
    return meets_every_set(scoring, graph.ceiling)


@step
def forces_refused_vertex(scoring: Scoring, graph: Graph, depth: int) -> bool:
    """Whether a refused row or neutral item fits every biclique here. An earlier branch then had them all."""
    for side in range(2):
        refused, others = graph.sets[depth, side, REFUSED], graph.sets[depth, 1 - side, ALIVE]
        blocks = _filled_blocks(graph, 1 - side, others)
        for word in range(graph.words[side]):
            bits = refused[word]
            while bits:
                vertex = 64 * word + lowest_bit(bits)
                bits &= bits - np.uint64(1)
                if not is_subset(others, blocks, neighbours(graph, side, vertex)):
                    continue
                if side == ROWS or is_neutral(scoring, graph.tallies[depth], graph.entries[vertex].item):
                    return True
    return False
