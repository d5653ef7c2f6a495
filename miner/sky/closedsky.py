"""The ClosedSky search kernel (Vernerey, Loudni, Aribi and Lebbah, IJCAI 2022).

A node is a pattern x⁺ with its free items, most frequent first. Branch j adds free item j, keeps the
ones before it free and puts the ones after it in x⁻, so each pattern is reached once, from its rarest
item. The branches of the empty pattern are the *roots*. Threads claim roots; when none is left they
join each other's, and claim branches of those.
"""

from typing import Any

from miner.compiled import lean_kernel, step
from miner.intrinsics import fetch_add
from miner.pareto import Archive, admit, dominators, is_dominated
from miner.sky.counting import (
    count_items,
    count_root_items,
    cover_root,
    heaviest_row,
    holds_everywhere,
    narrow,
    project,
    rows_share_later_root,
    sort_entries,
)
from miner.sky.scoring import S2, add_item, fewest_outside, is_neutral, meets_every_set, score
from miner.sky.state import Finds, Path, Problem


@lean_kernel
def search(problem: Problem, path: Path, archive: Archive, finds: Finds, thread: int) -> bool:
    """Search until the effort is spent or an array is full. Returns True when nothing is left to do."""
    cursor = path.cursor[0]
    while cursor.effort > 0 and _has_room(problem, path, finds):
        cursor.effort -= 32
        depth = cursor.depth
        branch = _next_root(problem, path, thread) if depth == 0 else _next_branch(problem, path, depth)
        if branch < 0:
            if depth == 0:
                return True
            cursor.depth -= 1
            continue

        _add_to_pattern(problem, path, depth, branch)
        if _is_hopeless(problem, path, archive, depth, branch):
            continue
        if depth == 0:
            cursor.floor = _least_useful_support(problem, path, archive, branch)
        _narrow_cover(problem, path, depth, branch)
        if not _adequate_closure(problem, path, depth + 1, branch):
            continue
        if depth or not cursor.helping:  # a root that is joined has been offered by its owner
            _offer(problem, path, archive, finds, depth + 1)
        cursor.depth += 1
    return False


@step
def _has_room(problem: Problem, path: Path, finds: Finds) -> bool:
    cursor = path.cursor[0]
    return (
        cursor.found < len(finds.nodes)
        and cursor.found_items + len(path.items) <= len(finds.items)
        and path.nodes[cursor.depth].stop + 2 * len(problem.items) < len(path.entries)
    )


@step
def _next_root(problem: Problem, path: Path, thread: int) -> int:
    cursor, node = path.cursor[0], path.nodes[0]
    root = fetch_add(problem.claims, problem.roots, 1)
    if root < problem.roots:
        problem.busy[thread] = root
    else:
        root = -1
        while root < 0 and cursor.helping + 1 < len(problem.busy):
            cursor.helping += 1
            root = problem.busy[(thread + cursor.helping) % len(problem.busy)]
    if root >= 0:
        cursor.root = root
        node.refused = node.stop = len(problem.items)
        path.tallies[0, S2] = problem.second[root]
        _copy(problem.reach[root], path.reach[0])
    return root


@step
def _next_branch(problem: Problem, path: Path, depth: int) -> int:
    node = path.nodes[depth]
    branch = node.start + fetch_add(problem.claims, path.cursor[0].root, 1) if depth == 1 else node.next
    if branch >= node.stop:
        return -1
    for position in range(node.next, branch + 1):
        entry = path.entries[position]
        add_item(problem.scoring, path.reach[depth], entry.item, path.reach[depth])
        node.spared -= (node.count - node.inside) - (entry.count - entry.inside)
    node.next = node.refused = branch + 1
    return branch


@step
def _add_to_pattern(problem: Problem, path: Path, depth: int, branch: int) -> None:
    entry, parent, child = path.entries[branch], path.nodes[depth], path.nodes[depth + 1]
    child.count, child.inside, child.length = entry.count, entry.inside, parent.length + 1
    path.items[parent.length] = entry.item
    add_item(problem.scoring, path.tallies[depth], entry.item, path.tallies[depth + 1])


@step
def _is_hopeless(problem: Problem, path: Path, archive: Archive, depth: int, branch: int) -> bool:
    """Bound the branch by the number of its free items and then, if its rows are few, by the heaviest row."""
    length = min(path.reach[depth, -1], problem.longest[path.entries[branch].item])
    for by_rows in (False, True):  # a loop, so that the bound is compiled in once
        if by_rows:
            if not _worth_weighing(path, depth, branch):
                break
            project(problem, path)
            length = path.tallies[depth, -1] + heaviest_row(path, depth, branch)
        if _bound_is_dominated(problem, path, archive, depth, branch, length):
            return True
    return False


@step
def _worth_weighing(path: Path, depth: int, branch: int) -> bool:
    """Weighing costs a step per row, and saves several per free item if the branch drops many rows."""
    node = path.nodes[depth]
    few_rows = node.count <= 8 * (branch - node.start) and 2 * path.entries[branch].count <= node.count
    return few_rows and 0 < depth < len(path.weights)


@step
def _bound_is_dominated(
    problem: Problem, path: Path, archive: Archive, depth: int, branch: int, length: float
) -> bool:
    """Whether the archive dominates the optimistic bound of every pattern in the branch.

    At best a pattern keeps all the branch's rows and gains all its free items. The growth rate alone
    gains by losing rows, so with it the bound is a profile: a point for each number of outside rows.
    """
    scoring, entry, point = problem.scoring, path.entries[branch], path.point
    least, most = path.tallies[depth + 1], path.reach[depth]
    if length < problem.min_length or not meets_every_set(scoring, most):
        return True
    inside, outside = entry.inside + 0, entry.count - entry.inside
    fewest = outside
    if scoring.growth >= 0:
        fewest = max(0, path.nodes[depth].spared, problem.min_support - inside)

    # The end of the profile with the highest growth rate escapes most often, so it goes first.
    _score_all(problem, inside, fewest, length, least, most, 1.0, point)
    if not is_dominated(archive, point):
        return False
    growth = scoring.formulas[scoring.growth]
    while outside > fewest:
        _score_all(problem, inside, outside, length, least, most, 1.0, point)
        found, their_growth = dominators(archive, point, scoring.growth)
        if found < archive.depth:
            return False
        # Jump past the points that the same members dominate.
        jump = int(min(max(fewest, fewest_outside(growth, inside, their_growth)), outside))
        if jump < outside:
            point[scoring.growth] = score(scoring, scoring.growth, inside, jump, length, least, most, 1.0)
            if is_dominated(archive, point):
                outside = jump
        outside -= 1
        path.cursor[0].effort -= 32
    return True


@step
def _least_useful_support(problem: Problem, path: Path, archive: Archive, root: int) -> int:
    """Bisect for the support below which the archive dominates all that the root could give."""
    length = min(path.reach[0, -1], problem.longest[root])
    low, high = problem.min_support, path.nodes[1].count
    while low < high:
        middle = (low + high) // 2
        _score_all(problem, middle, 0, length, path.tallies[1], path.reach[0], 1.0, path.point)
        if is_dominated(archive, path.point):
            low = middle + 1
        else:
            high = middle
    return low


@step
def _narrow_cover(problem: Problem, path: Path, depth: int, branch: int) -> None:
    item = path.entries[branch].item
    if depth == 0 and problem.projected:
        cover_root(problem, path, item)
        return
    project(problem, path)
    narrow(path, depth, item)
    if depth == 0:
        _refuse_later_roots(problem, path, item)


@step
def _refuse_later_roots(problem: Problem, path: Path, root: int) -> None:
    """List the root's x⁻, less the items below its least value, which can never be neutral."""
    node = path.nodes[0]
    for item in range(root + 1, len(problem.items)):
        path.entries[node.stop].item = item
        node.stop += problem.fixed[item] >= problem.fixed[root]
    count_items(path, 1, node.refused, node.stop, node.refused)
    sort_entries(path.entries[node.refused : node.stop])


@step
def _adequate_closure(problem: Problem, path: Path, depth: int, branch: int) -> bool:
    """Filter the new node by R1, and by R2 with lookahead. Returns False if it fails."""
    if _forces_refused_item(problem, path, depth):
        return False
    scoring, parent, node, tally = (
        problem.scoring,
        path.nodes[depth - 1],
        path.nodes[depth],
        path.tallies[depth],
    )
    node.start = node.next = node.stop = parent.stop
    if depth == 1 and problem.projected:
        stop = count_root_items(problem, path, branch, node.start)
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
    sort_entries(path.entries[node.start : node.stop])
    if problem.lookahead:
        _look_ahead(problem, path, depth)
    node.spared, node.weighed = node.count - node.inside, node.start - 1
    _copy(tally, path.reach[depth])
    return True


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
        _add_to_pattern(problem, path, depth, branch)
        narrow(path, depth, path.entries[branch].item)
        if not _forces_refused_item(problem, path, depth + 1):
            path.entries[stop] = path.entries[branch]
            stop += 1
    path.cursor[0].effort -= (node.stop - node.start) * (node.blocks + 32)
    node.stop = stop


@step
def _offer(problem: Problem, path: Path, archive: Archive, finds: Finds, depth: int) -> None:
    """Keep the pattern if it meets the constraints and the archive does not dominate it."""
    cursor, node, tally = path.cursor[0], path.nodes[depth], path.tallies[depth]
    if tally[-1] < problem.min_length or not meets_every_set(problem.scoring, tally):
        return
    inside, outside = node.inside, node.count - node.inside
    _score_all(problem, inside, outside, tally[-1], tally, tally, 1.0, finds.upper[cursor.found])
    if is_dominated(archive, finds.upper[cursor.found]):
        return
    _score_all(problem, inside, outside, tally[-1], tally, tally, -1.0, finds.lower[cursor.found])
    admit(archive, finds.lower[cursor.found])
    finds.nodes[cursor.found] = node
    _copy(path.items[: node.length], finds.items[cursor.found_items :])
    cursor.found += 1
    cursor.found_items += node.length


@step
def _score_all(
    problem: Problem, inside: int, outside: int, length: float, least: Any, most: Any, lean: float, point: Any
) -> None:
    for measure in range(len(point)):
        point[measure] = score(problem.scoring, measure, inside, outside, length, least, most, lean)


@step
def _copy(source: Any, target: Any) -> None:
    for position in range(len(source)):
        target[position] = source[position]
