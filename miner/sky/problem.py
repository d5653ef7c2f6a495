"""Lay a dataset, measures and constraints out as the arrays of the search kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from miner.engine.blocks import blank_matrix, cover_matrix, scratch_matrix, words_for
from miner.engine.compiled import kernel
from miner.engine.intrinsics import BLOCK
from miner.model.dataset import Dataset
from miner.sky.constraints import Constraints
from miner.sky.indexes import ENTRY, Indexes, new_counter
from miner.sky.measures import Measure, row_kinds
from miner.sky.scoring import INSIDE, NO_CLASS, OUTSIDE, S1, S2
from miner.sky.state import CURSOR, NODE, Path, Problem, new_queue
from miner.sky.tallies import scoring_for, tally_of

DENSITY = 1 / 32  # from here up, counting on one bit matrix beats projecting each root
PROJECTION_WORDS = 1 << 25  # the most for a root's graph, or for its projection when roots go by value
WEIGHED_LEVELS = 16  # deeper than this, rows are not weighed for the bound
LEFT_OUT = -1  # the kind of a row that lacks an included item


class Matrix(NamedTuple):
    """The items' covers. Each kind of row has blocks of its own: inside, outside, with no class."""

    lines: np.ndarray
    inside_words: int
    classed_words: int


@dataclass(frozen=True, eq=False)
class Layout:
    """A `Problem`, with what it takes to start a thread on it and to read its finds."""

    data: Dataset
    problem: Problem
    order: np.ndarray  # the dataset's number for each of the problem's items
    base: np.ndarray  # the tally of the included items
    neighbours: np.ndarray  # per item, a limit on the earlier items that share a row with it
    words: int  # in the longest cover
    matrix: Matrix | None  # on dense data
    projection_words: int  # on sparse data

    @property
    def levels(self) -> int:
        """More than the items in any pattern."""
        return int(self.problem.longest.max(initial=0)) + 3

    def new_path(self) -> Path:
        problem, items, levels = self.problem, len(self.order), self.levels
        path = Path(
            cursor=np.zeros(1, CURSOR),
            nodes=np.zeros(levels, NODE),
            entries=np.concatenate([problem.items, np.zeros(4 * items + 1, ENTRY)]),
            items=np.zeros(levels, np.int32),
            tallies=np.tile(self.base, (levels, 1)),
            reach=np.tile(self.base, (levels, 1)),
            covers=blank_matrix(levels, self.words),
            blocks=np.zeros((levels, self.words // BLOCK + 1), np.int32),
            spared=scratch_matrix(levels, self.words),
            weights=np.empty((WEIGHED_LEVELS, 64 * self.words), np.int32),
            matrix=(self.matrix.lines if self.matrix else scratch_matrix(1, self.projection_words)).ravel(),
            line_of=np.arange(items),
            row_of=np.empty(64 * self.words, np.int32),
            counter=new_counter(items),
            suspects=np.zeros(items + 1, np.int32),
            point=np.zeros(len(problem.scoring.formulas)),
        )
        path.cursor["least_floor"] = problem.min_support
        if self.matrix:
            path.cursor["stride"] = self.words
            path.covers[0] = ~np.uint64(0)
            path.blocks[0, :-1] = np.arange(0, self.words, BLOCK)
            path.nodes[0]["blocks"] = self.words // BLOCK
            path.nodes[0]["inside_blocks"] = self.matrix.inside_words // BLOCK
            path.nodes[0]["classed_blocks"] = self.matrix.classed_words // BLOCK
        return path


def lay_out(
    data: Dataset,
    measures: Sequence[Measure],
    constraints: Constraints,
    target: str | None,
    lookahead: bool,
) -> Layout:
    included = np.flatnonzero(constraints.include)
    row_kind = row_kinds(data, target)
    if len(included):
        row_kind[data.rows.count(constraints.include) < len(included)] = LEFT_OUT
    counts, inside, outside, longest, pairs = _survey(
        data.columns.offsets, data.columns.items, row_kind, data.rows.lengths
    )
    rules = scoring_for(data, measures, constraints)

    # The included items start every pattern. One stays on as a blank item, to be the root of themselves.
    base = tally_of(rules, included)
    rules.gains[included] = tally_of(rules, [])
    usable = counts >= constraints.min_support
    usable[included[1:]] = False

    rows = int((row_kind != LEFT_OUT).sum())
    projected = bool(counts[usable].sum() < DENSITY * usable.sum() * rows)
    root_words = words_for(inside) + words_for(outside) + words_for(counts - inside - outside)

    def root_order(fixed: np.ndarray) -> tuple[np.ndarray, int]:
        order = np.lexsort((-counts, -fixed, ~constraints.include, constraints.forbid))
        order = order[usable[order]]
        return order, int((root_words[order] * _neighbours(order, pairs)).max(initial=0))

    # A root that fixes the least value makes the bound on min and mean tight. Otherwise rarest goes last.
    least = [column for column in rules.kept if column > S2]
    fixed = -np.maximum(rules.gains[:, least[0]], base[least[0]]) if least else np.zeros(len(counts))
    order, projection_words = root_order(fixed)
    if projected and projection_words > PROJECTION_WORDS:
        fixed = np.zeros(len(counts))
        order, projection_words = root_order(fixed)

    gains = rules.gains[order]
    reach = np.maximum(base, np.maximum.accumulate(gains))
    reach[:, rules.first_sum :] = (base + gains.cumsum(axis=0))[:, rules.first_sum :]
    entries = np.zeros(len(order), ENTRY)
    entries["item"], entries["count"], entries["inside"] = np.arange(len(order)), counts[order], inside[order]
    entries["outside"] = outside[order]
    roots = int((~constraints.forbid[order]).sum())
    problem = Problem(
        scoring=rules._replace(gains=gains),
        items=entries,
        roots=roots,
        reach=reach,
        longest=longest[order].astype(float),
        second=np.maximum(base[S2], np.minimum.accumulate(gains[:, S1])),
        fixed=fixed[order],
        min_length=min(constraints.min_length, len(data.items) + 1),
        min_support=constraints.min_support,
        lookahead=bool(lookahead),
        projected=projected,
        indexes=indexes_for(data, order if projected else order[:0], row_kind),
        postponed=np.zeros(roots, np.int64),
        queue=new_queue(np.zeros(0, np.int64), 1),  # each stage sets its own
    )
    matrix = None if projected else _matrix_for(data, order, row_kind)
    words = matrix.lines.shape[1] if matrix else int(root_words.max())
    return Layout(data, problem, order, base, _neighbours(order, pairs), words, matrix, projection_words)


def _neighbours(order: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Per root, a limit on its free items: those before it, or the total length of its rows."""
    return np.minimum(np.arange(len(order)), pairs[order])


def _matrix_for(data: Dataset, order: np.ndarray, row_kind: np.ndarray) -> Matrix:
    inside_words = words_for(int((row_kind == INSIDE).sum()))
    classed_words = inside_words + words_for(int((row_kind == OUTSIDE).sum()))
    bit_of_row = np.full(len(data), -1)
    for kind, first in ((INSIDE, 0), (OUTSIDE, 64 * inside_words), (NO_CLASS, 64 * classed_words)):
        bit_of_row[row_kind == kind] = first + np.arange((row_kind == kind).sum())
    return Matrix(cover_matrix(data.columns, order, bit_of_row), inside_words, classed_words)


def indexes_for(data: Dataset, order: np.ndarray, row_kind: np.ndarray) -> Indexes:
    """These items' rows, and the rows' items by their new numbers."""
    columns = data.columns.take(order)
    if (row_kind == LEFT_OUT).any():
        columns = columns.only(row_kind != LEFT_OUT)
    rows = columns.transposed(len(data))
    return Indexes(columns.offsets, columns.items, rows.offsets, rows.items, row_kind)


@kernel
def _survey(offsets: np.ndarray, rows: np.ndarray, row_kind: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Per item, of its rows that take part: how many, inside, outside, the longest, their total length."""
    totals = np.zeros((5, len(offsets) - 1), np.int64)
    for item in range(len(offsets) - 1):
        count = inside = outside = longest = pairs = 0
        for row in rows[offsets[item] : offsets[item + 1]]:
            if row_kind[row] != LEFT_OUT:
                count += 1
                inside += row_kind[row] == INSIDE
                outside += row_kind[row] == OUTSIDE
                longest = max(longest, lengths[row])
                pairs += lengths[row]
        totals[0, item], totals[1, item], totals[2, item] = count, inside, outside
        totals[3, item], totals[4, item] = longest, pairs
    return totals
