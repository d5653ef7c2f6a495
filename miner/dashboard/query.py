"""What the user asked, as a value: it keys the runs, answers itself, and writes itself as Python."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from threading import Event
from typing import Any

import pandas as pd

import miner
from miner import Dataset, LimitError, MinerError, Rules, Skyline
from miner.engine.control import Progress
from miner.engine.errors import quoted
from miner.model.words import counted
from miner.rules.ranking import Ranking


@dataclass(frozen=True)
class Selection:
    """Items chosen by name, by group or by name pattern."""

    items: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.items or self.groups or self.globs)

    def __add__(self, other: "Selection") -> "Selection":
        return Selection(self.items + other.items, self.groups + other.groups, self.globs + other.globs)

    def __str__(self) -> str:
        return ", ".join([*self.items, *(f"the group {group}" for group in self.groups), *self.globs])

    def _named(self, data: Dataset) -> list[str]:
        return sorted(set(self.items).intersection(data.items))

    def within(self, data: Dataset) -> list[str]:
        found = [self._named(data), *map(data.group, self.groups), *map(data.match, self.globs)]
        return [item for part in found for item in part]

    def code(self, data: Dataset) -> str:
        parts = [f"data.group({group!r})" for group in self.groups] + [
            f"data.match({glob!r})" for glob in self.globs
        ]
        return " + ".join([repr(self._named(data)), *parts] if self._named(data) or not parts else parts)


@dataclass(frozen=True)
class Changes:
    """What is done to the data before any mining."""

    without: Selection = Selection()
    class_item: str | None = None
    class_rows: tuple[str, ...] | None = None
    random_seed: int | None = None

    def apply(self, data: Dataset) -> Dataset:
        if self.class_item is not None or self.class_rows is not None:
            data = data.with_class(self.class_item, self.class_rows)
        data = data.without(self.without.within(data))
        return data if self.random_seed is None else data.with_random_values(self.random_seed)

    def code(self, data: Dataset) -> list[str]:
        calls = []
        if self.class_item is not None:
            calls.append(f"with_class(item={self.class_item!r})")
            data = data.with_class(self.class_item)
        if self.class_rows is not None:
            calls.append(f"with_class(rows={list(self.class_rows)!r})")
        if self.without:
            calls.append(f"without({self.without.code(data)})")
        if self.random_seed is not None:
            calls.append(f"with_random_values({self.random_seed})")
        return [f"data = data.{call}" for call in calls]


@dataclass(frozen=True)
class Search:
    """The keywords of `miner.skypatterns`, with its defaults."""

    measures: tuple[str, ...] = ()
    target: str | None = None
    include: Selection = Selection()
    include_any: tuple[Selection, ...] = ()
    forbid: Selection = Selection()
    min_length: int = 2
    min_support: int = 1
    depth: int = 1
    steps: tuple[tuple[str, float], ...] = ()
    lookahead: bool = False
    time_limit: float | None = None


@dataclass(frozen=True)
class Sides:
    """The keywords of `miner.sky_rules`."""

    antecedent: Selection = Selection()
    consequent: Selection = Selection()
    max_antecedent: int | None = None


def keywords(options: Search | Sides, selected: Callable[[Selection], Any]) -> dict[str, Any]:
    """The options that differ from their defaults, with each selection turned into something else."""

    def plain(name: str, value: Any) -> Any:
        if name == "include_any":
            return [selected(members) for members in value]
        return dict(value) if name == "steps" else selected(value) if isinstance(value, Selection) else value

    values = ((field, getattr(options, field.name)) for field in fields(options))
    return {field.name: plain(field.name, value) for field, value in values if value != field.default}


@dataclass(frozen=True, eq=False)
class RuleSet:
    ranking: Ranking
    max_antecedent: int | None
    capped: bool  # max_antecedent was lowered to keep within the limit

    @property
    def rules(self) -> Rules:
        return self.ranking.rules

    @property
    def caveat(self) -> str:
        kind = "rules" if self.rules.target is None else "rules for the class"
        most = counted(self.max_antecedent or 0, "items")
        return (
            f"There are too many {kind} to list, so only those with at most {most} in their “if” are given."
        )


@dataclass(frozen=True, eq=False)
class Answer:
    sky: Skyline
    item_rules: RuleSet
    class_rules: RuleSet | None

    @property
    def complete(self) -> bool:
        return all(each.rules.complete for each in (self.item_rules, self.class_rules) if each)

    @cached_property
    def values(self) -> pd.DataFrame:
        return self.sky.values()


@dataclass(frozen=True)
class Query:
    question: str
    changes: Changes
    search: Search
    sides: Sides

    def answer(self, data: Dataset, progress: Progress, stop: Event) -> Answer:
        """Mine the data that `changes` gave."""
        if gone := set(self.search.include.items).difference(data.items):
            raise MinerError(f"{quoted(sorted(gone))} cannot be both included and left out, or be the class.")
        for members in (self.search.include, *self.search.include_any):
            if members and not members.within(data):
                raise MinerError(f"A pattern must hold an item of {members}, but all of them are left out.")
        options = {"measures": (), **keywords(self.search, lambda chosen: chosen.within(data))}
        sky = miner.skypatterns(data, **options, progress=progress, stop=stop)
        # After Stop, the patterns found so far still get their rules.
        control: dict[str, Any] = {"stop": stop} if sky.complete else {}
        sides = keywords(self.sides, lambda chosen: chosen.within(data))
        longest = sides.pop("max_antecedent", None)
        item_rules = _within_limit(
            lambda most: miner.sky_rules(sky, **sides, max_antecedent=most, **control), longest
        )
        if sky.target is None:
            return Answer(sky, item_rules, None)
        left = sides.get("antecedent")
        class_rules = _within_limit(
            lambda most: miner.class_rules(sky, most, antecedent=left, **control), longest
        )
        return Answer(sky, item_rules, class_rules)

    def code(self, loading: str, original: Dataset, answer: Answer) -> str:
        """The Python lines that give this answer. `loading` is the expression that reads the data."""

        def arguments(options: Search | Sides) -> list[str]:
            given = keywords(options, lambda chosen: _Code(chosen.code(answer.sky.data)))
            return [f"{name}={value!r}" for name, value in given.items()]

        def rules(function: str, sides: Sides) -> str:
            return call(f"miner.{function}", ["sky", *arguments(sides)])

        lines = ["import miner", "", f"data = {loading}", *self.changes.code(original)]
        lines.append("sky = " + call("miner.skypatterns", ["data", *arguments(self.search)]))
        sides = Sides(self.sides.antecedent, self.sides.consequent, answer.item_rules.max_antecedent)
        lines.append("rules = " + rules("sky_rules", sides))
        if answer.class_rules:
            lines.append(
                "class_rules = "
                + rules(
                    "class_rules",
                    Sides(self.sides.antecedent, max_antecedent=answer.class_rules.max_antecedent),
                )
            )
        return "\n".join(
            [*lines, f"print({'class_rules' if answer.class_rules else 'rules'}.to_frame())", ""]
        )


class _Code(str):
    def __repr__(self) -> str:
        return str(self)


def call(function: str, arguments: list[str]) -> str:
    line = f"{function}({', '.join(arguments)})"
    return (
        line
        if len(line) < 75
        else "\n    ".join([f"{function}(", *(f"{each}," for each in arguments)]) + "\n)"
    )


def _within_limit(make: Callable[[int | None], Rules], longest: int | None) -> RuleSet:
    try:
        return RuleSet(Ranking.of(make(longest)), longest, capped=False)
    except LimitError as error:
        return RuleSet(Ranking.of(make(error.fits)), error.fits, capped=True)
