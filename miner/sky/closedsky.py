"""The ClosedSky search kernel (Vernerey, Loudni, Aribi and Lebbah, IJCAI 2022).

A node is a pattern x⁺ with its free items, most frequent first. Branch j adds free item j, keeps the
ones before it free and puts the ones after it in x⁻, so each pattern is reached once, from its rarest
item. The branches of the empty pattern are the *roots*. Threads claim roots; when none is left they
join each other's, and claim branches of those. `stages.py` decides when it runs, and on which roots.
"""

from miner.engine.compiled import copy_into, search_kernel, step
from miner.engine.intrinsics import fetch_add
from miner.engine.pareto import Archive
from miner.sky.bound import is_hopeless, least_useful_support
from miner.sky.closure import add_to_pattern, adequate_closure, refuse_later_roots
from miner.sky.counting import count_spared, cover_root, narrow, project
from miner.sky.finds import Finds, has_room, is_promising, keep
from miner.sky.scoring import S2, add_item
from miner.sky.state import CLAIM_LINES, Path, Problem


@search_kernel
def search(problem: Problem, path: Path, archive: Archive, finds: Finds, thread: int) -> bool:
    """Search until the effort is spent or an array is full. Returns True when nothing is left to do."""
    cursor = path.cursor[0]
    while cursor.effort > 0 and has_room_for_entries(problem, path) and has_room(finds, len(path.items)):
        cursor.effort -= 32
        depth = cursor.depth
        branch = _next_root(problem, path, thread) if depth == 0 else _next_branch(problem, path, depth)
        if branch < 0:
            if depth == 0:
                return True
            cursor.depth -= 1
            continue

        add_to_pattern(problem, path, depth, branch)
        if is_hopeless(problem, path, archive, depth, branch):
            continue
        if depth == 0:
            cursor.floor = least_useful_support(problem, path, archive, branch)
        _narrow_cover(problem, path, depth, branch)
        if not adequate_closure(problem, path, depth + 1, branch):
            continue
        if depth or not cursor.helping:  # a root that is joined has been offered by its owner
            _offer(problem, path, archive, finds, depth + 1)
        cursor.depth += 1
    return False


@step
def has_room_for_entries(problem: Problem, path: Path) -> bool:
    """Whether the next node's free and refused items are sure to fit."""
    return path.nodes[path.cursor[0]["depth"]]["stop"] + 2 * len(problem.items) < len(path.entries)


@step
def _next_root(problem: Problem, path: Path, thread: int) -> int:
    cursor, node, queue = path.cursor[0], path.nodes[0], problem.queue
    turn = fetch_add(queue.turns, 0, 1)
    if turn < len(queue.roots):
        root = queue.busy[thread] = queue.roots[turn]
    else:
        root = -1
        while root < 0 and cursor.helping + 1 < len(queue.busy):
            cursor.helping += 1
            root = queue.busy[(thread + cursor.helping) % len(queue.busy)]
    if root >= 0:
        cursor.root = root
        node.refused = node.stop = len(problem.items)
        path.tallies[0, S2] = problem.second[root]
        copy_into(problem.reach[root], path.reach[0])
    return root


@step
def _next_branch(problem: Problem, path: Path, depth: int) -> int:
    node = path.nodes[depth]
    branch = node.next
    if depth == 1:
        root = path.cursor[0].root
        branch = node.start + fetch_add(problem.queue.claims[root % CLAIM_LINES], root // CLAIM_LINES, 1)
    if branch >= node.stop:
        return -1
    for position in range(node.next, branch + 1):
        add_item(problem.scoring, path.reach[depth], path.entries[position].item, path.reach[depth])
        if node.spared > 0:
            node.spared = count_spared(problem, path, depth, position)
    node.next = node.refused = branch + 1
    return branch


@step
def _narrow_cover(problem: Problem, path: Path, depth: int, branch: int) -> None:
    item = path.entries[branch].item
    if depth == 0 and problem.projected:
        cover_root(problem, path, item)
        return
    project(problem, path)
    narrow(path, depth, item)
    if depth == 0:
        refuse_later_roots(problem, path, item)


@step
def _offer(problem: Problem, path: Path, archive: Archive, finds: Finds, depth: int) -> None:
    """Keep the pattern if it meets the constraints and the archive does not dominate it."""
    node, tally = path.nodes[depth], path.tallies[depth]
    if tally[-1] >= problem.min_length and is_promising(problem.scoring, archive, finds, node, tally):
        keep(problem.scoring, archive, finds, node, tally, path.items)
