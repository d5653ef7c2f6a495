"""The definitions, by brute force and in exact arithmetic. Nothing here uses the package."""

import math
from fractions import Fraction
from itertools import combinations


def subsets(items):
    items = sorted(items)
    return (frozenset(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size))


def dominates(a, b):
    return a != b and all(x >= y for x, y in zip(a, b, strict=True))


class Oracle:
    def __init__(self, rows, classes=None, values=None):
        self.rows = [frozenset(row) for row in rows]
        self.items = frozenset().union(*self.rows)
        self.classes = classes
        self.values = {
            column: {item: Fraction(str(value)) for item, value in table.items()}
            for column, table in (values or {}).items()
        }
        self._covers = {}

    def cover(self, items):
        items = frozenset(items)
        if items not in self._covers:
            self._covers[items] = frozenset(i for i, row in enumerate(self.rows) if items <= row)
        return self._covers[items]

    def support(self, items):
        return len(self.cover(items))

    def closure(self, items):
        return self.items.intersection(*(self.rows[i] for i in self.cover(items)))

    def is_generator(self, items):
        return all(self.support(items - {item}) > self.support(items) for item in items)

    def occurring(self):
        return {subset for row in set(self.rows) for subset in subsets(row)}

    def class_rows(self, target):
        return frozenset(i for i, label in enumerate(self.classes) if label == target)

    def top_supports(self, items):
        return sorted((self.support([item]) for item in items), reverse=True)[:2]

    def value(self, measure, items, target=None):
        name, _, column = measure.partition(":")
        count, rows, top = self.support(items), len(self.rows), self.top_supports(items)
        values = [self.values[column][item] for item in items] if column else []
        if name == "growth_rate":
            members = self.class_rows(target)
            inside = len(self.cover(items) & members)
            others = frozenset(i for i, label in enumerate(self.classes) if label not in (target, None))
            outside = len(self.cover(items) & others)
            if not outside:
                return math.inf if inside else 0
            return Fraction(inside, len(members)) / Fraction(outside, len(others))
        return {
            "support": lambda: count,
            "length": lambda: len(items),
            "area": lambda: count * len(items),
            "all_confidence": lambda: Fraction(count, top[0]),
            "all_lift": lambda: Fraction(rows * count, top[0] * top[1]),
            "min": lambda: min(values),
            "max": lambda: max(values),
            "mean": lambda: (min(values) + max(values)) / 2,
            "sum": lambda: sum(values),
            "weighted_area": lambda: count * sum(values),
        }[name]()

    def kept_quantities(self, measures, items):
        kept = [self.support(items)]
        for measure in measures:
            name, _, column = measure.partition(":")
            if name in ("all_confidence", "all_lift"):
                kept.append(self.top_supports(items)[: 1 if name == "all_confidence" else 2])
            if name in ("min", "mean"):
                kept.append(min(self.values[column][item] for item in items))
        return kept

    def candidates(self, measures, include=(), include_any=(), forbid=(), min_length=2, min_support=1):
        return [
            items
            for items in self.occurring()
            if len(items) >= min_length
            and self.support(items) >= min_support
            and items >= set(include)
            and all(items & set(members) for members in include_any)
            and not items & set(forbid)
            and all(
                self.kept_quantities(measures, items | {other}) != self.kept_quantities(measures, items)
                for other in self.items - items
            )
        ]

    def best(self, candidates, measures, target=None, steps=None, depth=1):
        def compared(measure, items):
            value = self.value(measure, items, target)
            stepped = measure in (steps or {}) and value != math.inf
            return value // Fraction(str(steps[measure])) if stepped else value

        points = {items: tuple(compared(measure, items) for measure in measures) for items in candidates}
        kept = []
        for items in sorted(points, key=points.get, reverse=True):
            if sum(dominates(points[other], points[items]) for other in kept) < depth:
                kept.append(items)
        return set(kept)

    def skypatterns(self, measures, target=None, steps=None, depth=1, **constraints):
        return self.best(self.candidates(measures, **constraints), measures, target, steps, depth)

    def sky_rules(self, patterns):
        return {
            (left, self.closure(pattern) - left)
            for pattern in patterns
            for left in subsets(pattern)
            if left and self.is_generator(left) and left != self.closure(pattern)
        }

    def class_rules(self, patterns, target):
        return {
            left
            for pattern in patterns
            if self.cover(pattern) & self.class_rows(target)
            for left in subsets(pattern)
            if left and self.is_generator(left) and self.cover(left) == self.cover(pattern)
        }

    def generators(self, min_support):
        return {
            items
            for items in self.occurring()
            if self.support(items) >= min_support and self.is_generator(items)
        }

    def negative_border(self, min_support):
        generators = self.generators(min_support)
        return {
            items
            for items in subsets(self.items)
            if self.support(items) < min_support and all(items - {item} in generators for item in items)
        }

    def edges(self, min_support):
        closed = {self.closure(generator) for generator in self.generators(min_support)}
        return {(a, b) for a in closed for b in closed if a < b and not any(a < c < b for c in closed)}

    def threshold_rules(self, min_support, min_confidence):
        generators = self.generators(min_support)
        return {
            (left, closed - left)
            for closed in map(self.closure, generators)
            for left in generators
            if left and left < closed and self.confidence(left, closed) >= Fraction(str(min_confidence))
        }

    def confidence(self, left, right):
        return Fraction(self.support(left | right), self.support(left))

    def front(self, rules):
        def point(left, right):
            confidence = self.confidence(left, right)
            return self.support(left | right), confidence, confidence / self.support(right)

        points = {rule: point(*rule) for rule in rules}
        distinct = set(points.values())
        return {rule for rule in rules if not any(dominates(other, points[rule]) for other in distinct)}
