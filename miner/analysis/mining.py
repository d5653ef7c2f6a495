"""Each question's calls to the miners."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event
from typing import Any, TypedDict

from miner.analysis.answer import Answer
from miner.analysis.constraints import item_choices
from miner.analysis.preparing import Prepared, measures_of
from miner.analysis.questions import QUESTIONS
from miner.analysis.script import Script
from miner.analysis.settings import Settings
from miner.engine.control import Progress
from miner.engine.errors import LimitError, MinerError
from miner.model.rules import Rules
from miner.model.words import counted
from miner.rules.ranking import Ranking
from miner.rules.significant import partners, quick_length, significant_rules
from miner.rules.sky4mnr import class_rules, sky_rules
from miner.rules.worth import bundles
from miner.sky.skyline import Skyline, skypatterns


class Controls(TypedDict, total=False):
    """What every long call takes."""

    progress: Progress | None
    stop: Event | None
    threads: int | None


def skyline_keywords(settings: Settings, prepared: Prepared) -> dict[str, Any]:
    """What `skypatterns` is given, beside the data and the controls."""
    measures = measures_of(settings, prepared.question, prepared.data)
    return {
        "measures": measures,
        "target": prepared.target,
        **item_choices(settings, prepared).for_skyline(),
        "min_length": settings["min_length"] or QUESTIONS[prepared.question].min_length,
        "min_support": 1 if settings["min_support"] is None else settings["min_support"],
        "steps": settings["steps"]
        if prepared.question == "own"
        else {name: step for name, step in settings["steps"].items() if name in measures},
        **{name: settings[name] for name in ("depth", "lookahead", "time_limit")},
    }


@dataclass(frozen=True, eq=False)
class Mining:
    """One run. `best_so_far` gets incomplete answers while a skyline is being searched."""

    settings: Settings
    prepared: Prepared
    controls: Controls
    best_so_far: Callable[[Answer], None] | None = None

    def patterns(self) -> Answer:
        """The question's skyline, without rules."""
        return self._skyline(self.best_so_far)

    def rules(self) -> Answer:
        """The question's rules, and the skyline if they come from one."""
        if not QUESTIONS[self.prepared.question].from_skyline:
            return self._searched_rules()
        show = self.best_so_far

        def show_with_rules(early: Answer) -> None:
            # A long pattern has too many rules to list each time that the search improves.
            if show:
                show(self._sky_rules(early, longest=1))

        return self._sky_rules(self._skyline(show and show_with_rules), self.settings["max_antecedent"])

    def _answer(self, script: Script, **parts: Any) -> Answer:
        prepared = self.prepared
        return Answer(self.settings, prepared.data, prepared.question, tuple(script.lines), **parts)

    def _skyline(self, show: Callable[[Answer], None] | None) -> Answer:
        script = Script(self.prepared.lines)

        def show_early(sky: Skyline) -> None:
            if show:
                show(self._answer(script, sky=sky))

        keywords = skyline_keywords(self.settings, self.prepared) | {"best_so_far": show and show_early}
        sky = script.call("sky", skypatterns, self.prepared.data, **keywords, **self.controls)
        return self._answer(script, sky=sky)

    def _sky_rules(self, found: Answer, longest: int | None) -> Answer:
        assert found.sky is not None
        script, choices = Script(found.lines), item_choices(self.settings, self.prepared)
        # After Stop, the patterns found so far still get their rules.
        stop = self.controls.get("stop") if found.sky.complete else None
        keywords = {"antecedent": choices.antecedent, "stop": stop, "threads": self.controls.get("threads")}
        if self.settings["class_rules"] and QUESTIONS[self.prepared.question].takes_group:
            if self.settings["consequent"]:
                raise MinerError("A class rule's consequent is the class. Leave the consequent out.")
            parts = _within_limit(script, class_rules, found.sky, longest, keywords)
        else:
            parts = _within_limit(
                script, sky_rules, found.sky, longest, keywords | {"consequent": choices.consequent}
            )
        return replace(found, lines=tuple(script.lines), **parts)

    def _searched_rules(self) -> Answer:
        settings, data, question = self.settings, self.prepared.data, self.prepared.question
        script = Script(self.prepared.lines)
        keywords = item_choices(settings, self.prepared).for_rules(data)
        keywords |= {"alpha": settings["alpha"], "time_limit": settings["time_limit"], **self.controls}
        if question == "worth":
            return self._answer(script, ranking=Ranking.of(script.call("rules", bundles, data, **keywords)))
        if question != "partners":
            if question == "group":
                keywords |= {"target": self.prepared.target, "consequent": None}
            return self._answer(script, **self._significant(script, keywords))
        return self._partners(script, keywords)

    def _partners(self, script: Script, keywords: dict[str, Any]) -> Answer:
        data, focus, avoid = self.prepared.data, self.settings["focus"], self.settings["avoid"]
        rules = script.call("rules", partners, data, top=self.settings["top"], avoid=avoid, **keywords)
        parts: dict[str, Any] = {"ranking": Ranking.of(rules).with_extra_rows()}
        if focus is None:
            return self._answer(script, **parts)
        on_left, on_right = (
            focus in (data.items if keywords[side] is None else keywords[side])
            for side in ("antecedent", "consequent")
        )
        if on_right and not avoid:
            found = self._significant(script, keywords | {"consequent": [focus]}, "combinations", least=2)
            leading, parts["caveats"] = found["ranking"], found["caveats"]
            # Its partners are the rules of one condition, read backwards.
            parts["combinations"] = leading.where(
                leading.table["length"] > (2 if on_left else 0)
            ).with_extra_rows()
        if not on_left and "combinations" not in parts:
            parts["caveats"] = (
                f"{data.label(focus)!r} was not tested: there is no such item, or the sidebar's "
                "settings leave it out.",
            )
        return self._answer(script, **parts)

    def _significant(
        self, script: Script, keywords: dict[str, Any], variable: str = "rules", least: int = 1
    ) -> dict[str, Any]:
        data = self.prepared.data
        sides = {name: keywords.get(name) for name in ("target", "antecedent", "consequent")}
        longest = self.settings["max_antecedent"] or max(least, quick_length(data, **sides))
        return _within_limit(script, significant_rules, data, longest, keywords, variable)


def _within_limit(
    script: Script,
    miner: Callable[..., Rules],
    source: object,
    longest: int | None,
    keywords: dict[str, Any],
    variable: str = "rules",
) -> dict[str, Any]:
    """An answer's parts. Where there are too many rules, the shorter ones are given, with a caveat."""
    caveats: tuple[str, ...] = ()
    try:
        rules = script.call(variable, miner, source, max_antecedent=longest, **keywords)
    except LimitError as error:
        longest = error.fits
        rules = script.call(variable, miner, source, max_antecedent=longest, **keywords)
        caveats = (
            f"There are too many rules to list, so only those with at most {counted(longest, 'items')} in "
            "their “if” are given.",
        )
    return {"ranking": Ranking.of(rules), "max_antecedent": longest, "caveats": caveats}
