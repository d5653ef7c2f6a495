"""AdequateClosure: the filter that keeps the search to M′-closed patterns.

R1: an item whose addition changes nothing in M′ must be added, and the node fails if it is in x⁻.
R2: a free item is dropped if adding it would force an item of x⁻.
"""

from miner.engine.compiled import copy_into, step
from miner.sky.counting import (
    count_items,
    holds_everywhere,
    narrow,
    project,
    rows_share_later_root,
)
from miner.sky.indexes import count_earlier_items, rows_of, sort_entries
from miner.sky.scoring import add_item, is_neutral
from miner.sky.state import Path, Problem


@step
def add_to_pattern(problem: Problem, path: Path, depth: int, branch: int) -> None:
    entry, parent, child = path.entries[branch], path.nodes[depth], path.nodes[depth + 1]
    child.count, child.inside, child.outside = entry.count, entry.inside, entry.outside
    child.length = parent.length + 1
    path.items[parent.length] = entry.item
    add_item(problem.scoring, path.tallies[depth], entry.item, path.tallies[depth + 1])


@step
def adequate_closure(problem: Problem, path: Path, depth: int, branch: int) -> bool:
    """Filter the new node by R1, and by R2 with lookahead. Returns False if it fails."""
    if _forces_refused_item(problem, path, depth):
        return False
    parent, node = path.nodes[depth - 1], path.nodes[depth]
    scoring, tally = problem.scoring, path.tallies[depth]
    node.start = node.next = node.stop = parent.stop
    if depth == 1 and problem.projected:
        rows, least = rows_of(problem.indexes, branch), min(path.cursor[0].floor, node.count)
        entries = path.entries[node.start :]
        stop = node.start + count_earlier_items(problem.indexes, rows, branch, least, path.counter, entries)
        path.cursor[0].effort -= 64 * (node.count + stop - node.start)
    else:
        count_items(path, depth, parent.start, branch, node.start)
        stop = node.start + branch - parent.start

    for position in range(node.start, stop):
        entry = path.entries[position]
        if entry.count == node.count and is_neutral(scoring, tally, entry.item):  # R1
            path.items[node.length] = entry.item
            node.length += 1
            add_item(scoring, tally, entry.item, tally)
        elif entry.count >= path.cursor[0].floor:
            path.entries[node.stop] = entry
            node.stop += 1
    sort_entries(path.entries[node.start : node.stop], path.counter)
    if problem.lookahead:
        _look_ahead(problem, path, depth)
    node.spared, node.weighed = node.outside, node.start - 1
    copy_into(tally, path.reach[depth])
    return True


@step
def refuse_later_roots(problem: Problem, path: Path, root: int) -> None:
    """List the root's x⁻, less the items below its least value, which can never be neutral."""
    node = path.nodes[0]
    for item in range(root + 1, len(problem.items)):
        path.entries[node.stop].item = item
        node.stop += problem.fixed[item] >= problem.fixed[root]
    count_items(path, 1, node.refused, node.stop, node.refused)
    sort_entries(path.entries[node.refused : node.stop], path.counter)


@step
def _forces_refused_item(problem: Problem, path: Path, depth: int) -> bool:
    """R1's failure: an item of x⁻ changes nothing in M′, so no pattern from here on is M′-closed."""
    count = path.nodes[depth].count
    for level in range(depth - 1, -1, -1):
        for position in range(path.nodes[level].refused, path.nodes[level].stop):
            entry = path.entries[position]
            if entry.count < count:
                break
            neutral = is_neutral(problem.scoring, path.tallies[depth], entry.item)
            if neutral and holds_everywhere(path, depth, entry.item):
                return True
    return problem.projected and rows_share_later_root(problem, path, depth)


@step
def _look_ahead(problem: Problem, path: Path, depth: int) -> None:
    """R2: drop each free item that would force an item of x⁻."""
    node = path.nodes[depth]
    project(problem, path)
    node.refused, stop = node.stop, node.start
    for branch in range(node.start, node.stop):
        add_to_pattern(problem, path, depth, branch)
        narrow(path, depth, path.entries[branch].item)
        if not _forces_refused_item(problem, path, depth + 1):
            path.entries[stop] = path.entries[branch]
            stop += 1
    path.cursor[0].effort -= (node.stop - node.start) * (node.blocks + 32)
    node.stop = stop
