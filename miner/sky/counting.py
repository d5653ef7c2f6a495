"""Kernel steps that touch the rows: a node's cover, and the supports of items within it.

Dense data is searched on one bit matrix. On sparse data a root's rows are counted from the index
arrays, and projected into a small matrix only if one of its branches survives the bound.
"""

import numpy as np

from miner.engine.blocks import BLOCK_BITS, intersect, is_subset
from miner.engine.compiled import step, view
from miner.engine.intrinsics import BLOCK, and_block, count_common, lowest_bit, part, shared_words
from miner.sky.indexes import items_of, rows_of
from miner.sky.scoring import INSIDE, NO_CLASS, OUTSIDE, is_neutral
from miner.sky.state import Path, Problem


@view
def _line(path: Path, item: int) -> np.ndarray:
    stride = path.cursor[0].stride
    return part(path.matrix, path.line_of[np.uint32(item)] * stride, stride)


@step
def narrow(path: Path, depth: int, item: int) -> None:
    """The cover at depth + 1: the rows at `depth` that hold the item."""
    parent, child = path.nodes[depth], path.nodes[depth + 1]
    before, after, line = path.covers[depth], path.covers[depth + 1], _line(path, item)
    blocks, filled = path.blocks[depth, : parent.blocks], path.blocks[depth + 1]
    child.inside_blocks = inside = intersect(before, blocks[: parent.inside_blocks], line, after, filled)
    outside_blocks = blocks[parent.inside_blocks : parent.classed_blocks]
    child.classed_blocks = classed = inside + intersect(before, outside_blocks, line, after, filled[inside:])
    child.blocks = classed + intersect(before, blocks[parent.classed_blocks :], line, after, filled[classed:])


@step
def count_items(path: Path, depth: int, start: int, stop: int, into: int) -> None:
    """Copy these entries to `into` onwards, with their supports within the cover at `depth`."""
    node, cover = path.nodes[depth], path.covers[depth]
    inside_blocks = path.blocks[depth, : node.inside_blocks]
    outside_blocks = path.blocks[depth, node.inside_blocks : node.classed_blocks]
    other_blocks = path.blocks[depth, node.classed_blocks : node.blocks]
    for position in range(stop - start):
        item, entry = path.entries[start + position].item, path.entries[into + position]
        line = _line(path, item)
        entry.item = item
        entry.inside = count_common(cover, line, inside_blocks) if node.inside_blocks else 0
        entry.outside = count_common(cover, line, outside_blocks) if len(outside_blocks) else 0
        others = count_common(cover, line, other_blocks) if len(other_blocks) else 0
        entry.count = entry.inside + entry.outside + others
    path.cursor[0].effort -= (stop - start) * (node.blocks + 8)


@step
def count_spared(problem: Problem, path: Path, depth: int, position: int) -> int:
    """The outside rows that hold every free item up to this one. No pattern of those items can lose them."""
    node, entry, spared = path.nodes[depth], path.entries[position], path.spared[depth]
    if problem.projected and depth == 1:  # there may be no matrix yet, so suppose that each loses other rows
        return node.spared - (node.outside - entry.outside)
    before, line = path.covers[depth] if position == node.start else spared, _line(path, entry.item)
    blocks = path.blocks[depth, node.inside_blocks : node.classed_blocks]
    for start in blocks:
        and_block(before, line, spared, start)
    return count_common(spared, spared, blocks)


@step
def holds_everywhere(path: Path, depth: int, item: int) -> bool:
    """Whether every row of the cover at `depth` holds the item."""
    return is_subset(path.covers[depth], path.blocks[depth, : path.nodes[depth].blocks], _line(path, item))


@step
def heaviest_row(path: Path, depth: int, branch: int) -> int:
    """The most of the branch's free items, its own among them, that any one of its rows holds."""
    node, cover, weights = path.nodes[depth], path.covers[depth], path.weights[depth]
    heaviest = 0
    # One turn before the first entry sets the weights to zero.
    for position in range(node.weighed, branch + 1):
        clearing = position < node.start
        line = cover if clearing else _line(path, path.entries[position].item)
        heaviest = 0
        for start in path.blocks[depth, : node.blocks]:
            words = shared_words(cover, line, start)
            while words:
                word = np.uint64(start + lowest_bit(words))
                words &= words - 1
                bits = cover[word] & line[word]
                while bits:
                    bit = np.uint64(64) * word + np.uint64(lowest_bit(bits))
                    bits &= bits - np.uint64(1)
                    weights[bit] = weight = 0 if clearing else weights[bit] + 1
                    heaviest = max(heaviest, weight)
    path.cursor[0].effort -= (branch + 1 - node.weighed) * node.count
    node.weighed = branch + 1
    return heaviest


@step
def cover_root(problem: Problem, path: Path, root: int) -> None:
    """Give each of the root's rows a bit, the target class's first, and make them the cover at depth 1."""
    node, cover = path.nodes[1], path.covers[1]
    node.inside_blocks = (node.inside + BLOCK_BITS - 1) // BLOCK_BITS
    node.classed_blocks = node.inside_blocks + (node.outside + BLOCK_BITS - 1) // BLOCK_BITS
    node.blocks = (
        node.classed_blocks + (node.count - node.inside - node.outside + BLOCK_BITS - 1) // BLOCK_BITS
    )
    for block in range(node.blocks):
        path.blocks[1, block] = block * BLOCK
    for word in range(node.blocks * BLOCK):
        cover[word] = 0
    next_inside, next_outside, next_other = (
        0,
        node.inside_blocks * BLOCK_BITS,
        node.classed_blocks * BLOCK_BITS,
    )
    for row in rows_of(problem.indexes, root):
        kind = problem.indexes.row_kind[row]
        bit = next_inside if kind == INSIDE else next_outside if kind == OUTSIDE else next_other
        next_inside += kind == INSIDE
        next_outside += kind == OUTSIDE
        next_other += kind == NO_CLASS
        path.row_of[bit] = row
        cover[bit >> 6] |= np.uint64(1 << (bit & 63))
    path.cursor[0].stride = 0


@step
def project(problem: Problem, path: Path) -> None:
    """Make the matrix of the root's rows and its free items, unless it is there."""
    cursor, node = path.cursor[0], path.nodes[1]
    if cursor.stride:
        return
    cursor.stride = stride = node.blocks * BLOCK
    lines = node.stop - node.start
    for line in range(lines):
        path.line_of[path.entries[node.start + line].item] = line
    for word in range(lines * stride):
        path.matrix[word] = 0
    for word in range(stride):
        bits = path.covers[1, word]
        while bits:
            bit = lowest_bit(bits)
            bits &= bits - np.uint64(1)
            for item in items_of(problem.indexes, path.row_of[64 * word + bit]):
                if item >= cursor.root:
                    break
                line = path.line_of[item]  # it may be left over from another root
                if line < lines and path.entries[node.start + line].item == item:
                    path.matrix[line * stride + word] |= np.uint64(1 << bit)
    cursor.effort -= 64 * node.count + lines * node.blocks


@step
def rows_share_later_root(problem: Problem, path: Path, depth: int) -> bool:
    """Whether a neutral item that comes after the root, and so has no line, is in every row at `depth`."""
    node, suspects = path.nodes[depth], -1
    for position in range(node.blocks * BLOCK):
        word = path.blocks[depth, position // BLOCK] + position % BLOCK
        bits = path.covers[depth, word]
        while bits:
            items = items_of(problem.indexes, path.row_of[64 * word + lowest_bit(bits)])
            bits &= bits - np.uint64(1)
            if suspects < 0:
                suspects = _list_suspects(problem, path, depth, items)
            else:
                suspects = _keep_suspects(path, suspects, items)
            if suspects == 0:
                return False
    return True


@step
def _list_suspects(problem: Problem, path: Path, depth: int, items: np.ndarray) -> int:
    suspects = 0
    for position in range(len(items) - 1, -1, -1):
        item = items[position]
        if item <= path.cursor[0].root:
            break
        path.suspects[suspects] = item
        frequent = problem.items[item].count >= path.nodes[depth].count
        suspects += frequent and is_neutral(problem.scoring, path.tallies[depth], item)
    return suspects


@step
def _keep_suspects(path: Path, suspects: int, items: np.ndarray) -> int:
    """Suspects descend and a row's items ascend, so one walk back along the row meets them all."""
    kept, position = 0, len(items) - 1
    for suspect in path.suspects[:suspects]:
        while position > 0 and items[position] > suspect:
            position -= 1
        path.suspects[kept] = suspect
        kept += items[position] == suspect
    return kept
