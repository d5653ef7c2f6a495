"""The optimistic bound: a branch ends when the archive dominates the best that it could give."""

from miner.engine.compiled import step
from miner.engine.pareto import Archive, dominators, is_dominated
from miner.sky.counting import (
    heaviest_row,
    project,
)
from miner.sky.scoring import fewest_outside, meets_every_set, score, score_all
from miner.sky.state import Path, Problem


@step
def is_hopeless(problem: Problem, path: Path, archive: Archive, depth: int, branch: int) -> bool:
    """Bound the branch by the number of its free items and, if it survives that, by a shorter length.

    That is the heaviest row's where rows are few. In a search of pairs alone it is the pair's own, and
    the root is postponed for the rest.
    """
    cursor = path.cursor[0]
    length = min(path.reach[depth, -1], problem.longest[path.entries[branch].item])
    pairs_only = cursor.pairs_only and depth > 0
    # A loop, so that the bound is compiled in once.
    for attempt in range(int(pairs_only and problem.postponed[cursor.root] > 0), 2):
        if attempt and pairs_only:
            problem.postponed[cursor.root] = cursor.floor
            length = path.tallies[2, -1] if depth == 1 else 0.0
        elif attempt and _worth_weighing(path, depth, branch):
            project(problem, path)
            length = path.tallies[depth, -1] + heaviest_row(path, depth, branch)
        elif attempt:
            break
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
    inside, outside, rest = entry.inside, entry.outside, entry.count - entry.outside
    fewest = outside
    if scoring.growth >= 0:
        fewest = max(0, path.nodes[depth].spared, problem.min_support - rest)

    # The end of the profile with the highest growth rate escapes most often, so it goes first.
    score_all(problem.scoring, rest + fewest, inside, fewest, length, least, most, 1.0, point)
    if not is_dominated(archive, point):
        return False
    growth = scoring.formulas[scoring.growth]
    while outside > fewest:
        score_all(problem.scoring, rest + outside, inside, outside, length, least, most, 1.0, point)
        found, their_growth = dominators(archive, point, scoring.growth)
        if found < archive.depth:
            return False
        # Jump past the points that the same members dominate.
        jump = int(min(max(fewest, fewest_outside(growth, inside, their_growth)), outside))
        if jump < outside:
            point[scoring.growth] = score(
                scoring, scoring.growth, rest + jump, inside, jump, length, least, most, 1.0
            )
            if is_dominated(archive, point):
                outside = jump
        outside -= 1
        path.cursor[0].effort -= 32
    return True


@step
def least_useful_support(problem: Problem, path: Path, archive: Archive, root: int) -> int:
    """Bisect for the support below which the archive dominates all that the root could give."""
    length = min(path.reach[0, -1], problem.longest[root])
    low, high = path.cursor[0].least_floor, path.nodes[1].count
    while low < high:
        middle = (low + high) // 2
        score_all(problem.scoring, middle, middle, 0, length, path.tallies[1], path.reach[0], 1.0, path.point)
        if is_dominated(archive, path.point):
            low = middle + 1
        else:
            high = middle
    return low
