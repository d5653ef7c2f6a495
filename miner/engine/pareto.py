"""The Pareto archive: the points that are not yet dominated. Larger is better in every measure."""

from typing import NamedTuple

import numpy as np

from miner.engine.compiled import lean_kernel, step
from miner.engine.intrinsics import LANES, lanes_at_least, lowest_bit


class Archive(NamedTuple):
    scores: np.ndarray  # [member // LANES, measure, member % LANES]; NaN where there is no member
    ties: np.ndarray  # how many points have the member's scores
    beaten: np.ndarray  # how many are known to dominate them
    seeds: np.ndarray  # how many of the ties may be offered a second time
    size: np.ndarray  # one number
    depth: int


class Front:
    """An archive that grows as needed. A point is dominated once `depth` others dominate it."""

    def __init__(self, measures: int, depth: int = 1) -> None:
        counts = np.zeros(0, np.int64)
        self.archive = Archive(
            np.zeros((0, measures, LANES)), counts, counts, counts, np.zeros(1, np.int64), depth
        )

    def make_room(self, members: int) -> None:
        archive = self.archive
        if archive.size[0] + members > len(archive.ties):
            chunks = (archive.size[0] + members) // LANES + 1
            blank = np.full((chunks, *archive.scores.shape[1:]), np.nan)
            zeros = np.zeros(chunks * LANES, np.int64)
            self.archive = archive._replace(
                scores=np.concatenate([archive.scores, blank]),
                ties=np.concatenate([archive.ties, zeros]),
                beaten=np.concatenate([archive.beaten, zeros]),
                seeds=np.concatenate([archive.seeds, zeros]),
            )

    def add(self, points: np.ndarray) -> None:
        self.make_room(len(points))
        _admit_all(self.archive, np.ascontiguousarray(points, dtype=float))

    def seed(self, points: np.ndarray) -> None:
        """Start with points that a search may find again. Each then still counts once towards the depth."""
        self.add(points)
        self.archive.seeds[:] = self.archive.ties

    def dominates(self, points: np.ndarray) -> np.ndarray:
        marks = np.zeros(len(points), bool)
        _mark_dominated(self.archive, np.ascontiguousarray(points, dtype=float), marks)
        return marks


def undominated(points: np.ndarray, depth: int = 1) -> np.ndarray:
    """A flag per point, set where fewer than `depth` points dominate it. Ties are all kept.

    >>> undominated(np.array([[1, 2], [2, 1], [1, 1], [1, 2]])).tolist()
    [True, True, False, True]
    """
    front = Front(points.shape[1], depth)
    front.add(points)
    return ~front.dominates(points)


@step
def dominators(archive: Archive, point: np.ndarray, watched: int) -> tuple[int, float]:
    """Count the points that dominate this one, up to the depth; and give their least `watched` score."""
    found, least = 0, np.inf
    for chunk in range((archive.size[0] + LANES - 1) // LANES):
        members = -1
        for measure in range(len(point)):
            members &= lanes_at_least(archive.scores, (chunk * len(point) + measure) * LANES, point[measure])
            if not members:
                break
        while members:
            lane = lowest_bit(members)
            members &= members - 1
            measure = 0
            while measure < len(point) and archive.scores[chunk, measure, lane] == point[measure]:
                measure += 1
            if measure == len(point):
                continue  # equalling a member is not being dominated by it
            member = chunk * LANES + lane
            found += archive.ties[member]
            least = min(least, archive.scores[chunk, watched, lane])
            if chunk:
                # Useful members drift to the front, where the next point meets them first.
                _swap(archive, member, member // 4)
            if found >= archive.depth:
                return found, least
    return found, least


@step
def is_dominated(archive: Archive, point: np.ndarray) -> bool:
    return dominators(archive, point, 0)[0] >= archive.depth


@step
def _swap(archive: Archive, a: int, b: int) -> None:
    for measure in range(archive.scores.shape[1]):
        first, second = archive.scores[a // LANES, measure], archive.scores[b // LANES, measure]
        first[a % LANES], second[b % LANES] = second[b % LANES], first[a % LANES]
    archive.ties[a], archive.ties[b] = archive.ties[b], archive.ties[a]
    archive.beaten[a], archive.beaten[b] = archive.beaten[b], archive.beaten[a]
    archive.seeds[a], archive.seeds[b] = archive.seeds[b], archive.seeds[a]


@step
def _use_up_seed(archive: Archive, point: np.ndarray) -> bool:
    """Whether a seed has these scores and is not yet matched. The point may be that seed, found again."""
    for member in range(archive.size[0]):
        same = archive.seeds[member] > 0
        for measure in range(len(point) if same else 0):
            same &= archive.scores[member // LANES, measure, member % LANES] == point[measure]
        if same:
            archive.seeds[member] -= 1
            return True
    return False


@step
def admit(archive: Archive, point: np.ndarray) -> None:
    """Add a point, and drop the members that enough points now dominate."""
    beaten, _ = dominators(archive, point, 0)
    if beaten >= archive.depth:
        return
    if archive.depth > 1 and _use_up_seed(archive, point):  # at depth 1, counting twice does no harm
        return
    tied = False
    for chunk in range((archive.size[0] - 1) // LANES, -1, -1):
        members = (1 << min(LANES, archive.size[0] - chunk * LANES)) - 1
        for measure in range(len(point)):
            above = np.nextafter(point[measure], np.inf) if point[measure] < np.inf else np.nan
            members &= ~lanes_at_least(archive.scores, (chunk * len(point) + measure) * LANES, above)
        for lane in range(LANES - 1 if members else -1, -1, -1):
            if not members >> lane & 1:
                continue
            member = chunk * LANES + lane
            worse = False
            for measure in range(len(point)):
                worse |= archive.scores[chunk, measure, lane] < point[measure]
            if not worse:
                archive.ties[member] += 1
                tied = True
                continue
            archive.beaten[member] += 1
            if archive.beaten[member] >= archive.depth:
                archive.size[0] -= 1
                last = archive.size[0]
                _swap(archive, member, last)
                archive.scores[last // LANES, 0, last % LANES] = np.nan
    if not tied:
        member = archive.size[0]
        archive.size[0] += 1
        for measure in range(len(point)):
            archive.scores[member // LANES, measure, member % LANES] = point[measure]
        archive.ties[member], archive.beaten[member], archive.seeds[member] = 1, beaten, 0


@lean_kernel
def _admit_all(archive: Archive, points: np.ndarray) -> None:
    for position in range(len(points)):
        admit(archive, points[position])


@lean_kernel
def _mark_dominated(archive: Archive, points: np.ndarray, marks: np.ndarray) -> None:
    for position in range(len(points)):
        marks[position] = is_dominated(archive, points[position])
