"""The small lattice of a few findings' items: how the rows narrow down to each finding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from miner.lattice.prince import Lattice, prince
from miner.model.chance import classed_rows
from miner.model.dataset import Dataset
from miner.model.needed import needed_items
from miner.model.rules import Rules
from miner.model.words import class_text

# What a diagram half a page wide can hold and still be read at a glance.
MOST_FINDINGS = 5
MOST_SIDES = 8
MOST_BOXES = 12  # beyond the findings and their sides, boxes are added only up to this
MOST_ITEMS = 16  # n items can make 2ⁿ classes, and this many are built at once
LONG_RULE = 8  # a rule with more items is cut down to those that change its counts
MOST_RULES_READ = 200  # a finding may have many rules, so more are read than are drawn


class Star(NamedTuple):
    """A finding in a lattice."""

    rule: int  # its position among the rules that were given
    start: int  # the class of its antecedent
    items: list[str]  # the antecedent's, then the consequent's


@dataclass(frozen=True, eq=False)
class Focus:
    """A small lattice, and which of its classes to draw and to star."""

    data: Dataset  # the lattice's rows, with all their items
    lattice: Lattice  # of the findings' items alone, among which a class rule's class is one
    shown: np.ndarray  # the ascending positions of the classes to draw
    rules: Rules  # those that were given
    stars: dict[int, Star]  # by class, in reading order


class _Sides(NamedTuple):
    rule: int
    antecedent: frozenset[str]
    consequent: frozenset[str]

    @property
    def both(self) -> frozenset[str]:
        return self.antecedent | self.consequent


def focus_on(rules: Rules) -> Focus | None:
    """The lattice of the first findings among `rules`, or None if there is none that can be drawn.

    rules: in reading order, from any miner. For one rule's lattice, give `rules.take([position])`.

    >>> import miner
    >>> data = Dataset.from_transactions(["abx", "ab", "a", "b", "x"])
    >>> focus = focus_on(miner.sky_rules(miner.skypatterns(data, include="a", forbid="x")))
    >>> focus.lattice.data.items, len(focus.shown), [star.items for star in focus.stars.values()]
    (('a', 'b'), 4, [['a', 'b']])
    """
    findings = _leading(rules)
    if not findings:
        return None
    data = rules.counted_on
    narrow = with_class_as_item(rules, frozenset().union(*(finding.both for finding in findings)))
    # The sides of an avoiding rule may never meet. Then its antecedent is the most that can be drawn.
    known = set(narrow.items)
    itemsets = [side for found in findings for side in (found.antecedent, found.consequent, found.both)]
    counts = {items: narrow.cover(items).count() if items <= known else 0 for items in itemsets}
    lattice = prince(narrow, min(filter(None, counts.values()), default=1), min_confidence=0)
    lattice = _corrected_for(lattice, max(len(data.items), len(narrow.items)))
    position = {items: int(lattice.holding(items)[0]) for items, count in counts.items() if count}
    stars: dict[int, Star] = {}
    for found in findings:
        if found.both in position:
            star = Star(found.rule, position[found.antecedent], _in_order(found))
            stars.setdefault(position[found.both], star)
    return Focus(data, lattice, _classes_to_draw(lattice, set(position.values()), list(stars)), rules, stars)


def _corrected_for(lattice: Lattice, items: int) -> Lattice:
    """The lattice's few items were picked from so many `items`, which its p-values must allow for."""
    exact, approximate = (
        replace(rules, allowed_left=items, allowed_right=items)
        for rules in (lattice.exact_rules, lattice.approximate_rules)
    )
    return replace(lattice, exact_rules=exact, approximate_rules=approximate)


def stars_in(lattice: Lattice, rules: Rules) -> dict[int, Star]:
    """The stars for a `lattice` of all the items: the classes that the first of these `rules` end in.

    Class rules get none, because their class is not an item of that lattice.
    """
    stars: dict[int, Star] = {}
    if rules.target is None:
        first = rules.head(MOST_RULES_READ)
        for found, count in zip(_sides(first), first.counts, strict=True):
            if count >= lattice.min_support:
                start, end = (int(lattice.holding(items)[0]) for items in (found.antecedent, found.both))
                stars.setdefault(end, Star(found.rule, start, _in_order(found)))
    return stars


def _in_order(found: _Sides) -> list[str]:
    return [*sorted(found.antecedent), *sorted(found.consequent)]


def _class_item(rules: Rules) -> str:
    """The name under which the target class is an item."""
    name = class_text(rules.data, str(rules.target))
    while name in rules.data.item_table.index:
        name += " (the class)"
    return name


def _sides(rules: Rules) -> Iterator[_Sides]:
    names = rules.data.items
    consequents = rules.consequents.named(names)
    for position, antecedent in enumerate(rules.antecedents.named(names)):
        consequent = consequents[position] if rules.target is None else frozenset([_class_item(rules)])
        yield _Sides(position, antecedent, consequent)


def _leading(rules: Rules) -> list[_Sides]:
    """The first rule of each finding, for as many findings as fit one diagram."""
    findings: list[_Sides] = []
    seen = set()
    for found in _sides(rules.head(MOST_RULES_READ)):
        if found.both in seen:
            continue
        seen.add(found.both)
        if len(found.both) > LONG_RULE and rules.target is None:
            found = found._replace(consequent=frozenset(needed_items(rules.data, found.consequent)))
        if len(found.both) > MOST_ITEMS:
            continue
        wanted = [*findings, found]
        sides = {side for each in wanted for side in (each.antecedent, each.consequent)}
        items = frozenset().union(*sides)
        if len(wanted) > MOST_FINDINGS or len(sides) > MOST_SIDES or len(items) > MOST_ITEMS:
            break
        findings = wanted
    return findings


def with_class_as_item(rules: Rules, items: frozenset[str] | None = None) -> Dataset:
    """The rows that the `rules` are counted on, with the class of class rules as one more item.

    items: if given, the only other items to keep.
    """
    data = rules.data if items is None else rules.data.without(set(rules.data.items) - items)
    if rules.target is None:
        return data
    data = classed_rows(data)
    inside = np.flatnonzero(data.in_class(rules.target))
    return Dataset.from_pairs(
        np.concatenate([data.rows.owners, inside]),
        np.concatenate([data.rows.items, np.full(len(inside), len(data.items))]),
        len(data),
        [*data.items, _class_item(rules)],
        data.row_table,
        genes=data.genes,
        row_noun=data.row_noun,
    ).with_item_columns({"label": data.labels}, label="label")


def _classes_to_draw(lattice: Lattice, needed: set[int], starred: list[int]) -> np.ndarray:
    """∅ and the `needed` classes, and then each of three kinds of class if all of that kind fit.

    The kinds are those just below a star, those just above ∅ that lead to a star, and all that lead to one.
    """
    closed = lattice.structure.classes.closed
    on_the_way = np.zeros(len(lattice), bool)
    for position in starred:
        in_star = np.isin(np.arange(len(lattice.data.items)), closed[position])
        on_the_way |= closed.count(in_star) == closed.lengths
    kinds = (
        [lower for position in starred for lower in lattice.below(position).tolist()],
        [upper for upper in lattice.above(0).tolist() if on_the_way[upper]],
        np.flatnonzero(on_the_way).tolist(),
    )
    shown = {0, *needed}
    for kind in kinds:
        if len(shown.union(kind)) <= MOST_BOXES:
            shown.update(kind)
    return np.array(sorted(shown))
