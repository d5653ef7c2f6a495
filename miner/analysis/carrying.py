"""Settings meet other data: next week's export, another level, another reading of the file."""

from collections.abc import Callable
from typing import Any, TypeVar

from miner.analysis import values
from miner.analysis.options import OPTIONS
from miner.analysis.preparing import ITEM_CHOICES, RANDOM_COLUMNS, Stage, name_items
from miner.analysis.questions import is_answerable
from miner.analysis.selection import select
from miner.analysis.settings import Settings
from miner.engine.checks import support_rows
from miner.engine.errors import MinerError
from miner.model.categories import categories_of
from miner.model.dataset import Dataset
from miner.rules.across import SIMILAR_NAMES

S = TypeVar("S", bound=Settings)


def fitted(settings: S, loaded: Stage) -> tuple[S, Stage, list[str]]:
    """The `settings` that apply to the `loaded` data, the named data, and the other settings in words."""
    dropped: list[str] = []
    if settings["item_table"] is not None and not settings["item_table"].is_at_hand:
        return settings, loaded, dropped  # running asks for it; until then, nothing can be told

    def keep(name: str, applies: Callable[[Any], Any]) -> None:
        nonlocal settings
        option, value = OPTIONS[name], settings[name]
        kept: Any
        lost: Any
        if option.kind in values.LISTS:
            parts = value or ()
            kept = tuple(part for part in parts if _holds(applies, part))
            lost = tuple(part for part in parts if part not in kept)
        else:
            kept, lost = (value, None) if value is None or _holds(applies, value) else (None, value)
        if lost:
            dropped.append(f"{option.title}: {values.in_words(option, lost)}")
            settings = settings.replace(**{name: kept or None})

    keep("item_table", lambda _: name_items(settings.replace(level=None), loaded))
    keep("level", lambda _: name_items(settings, loaded))
    named = name_items(settings, loaded)
    for name, applies in _tests(named.data).items():
        keep(name, applies)
    if not settings["include_any"]:
        return settings, named, dropped
    sets = [
        [choice for choice in choices if select(named.data, [choice])] for choices in settings["include_any"]
    ]
    if lost := {choice for choices in settings["include_any"] for choice in choices}.difference(*sets):
        dropped.append(f"{OPTIONS['include_any'].title}: {', '.join(sorted(lost))}")
    return settings.replace(include_any=list(filter(None, sets))), named, dropped


def _holds(applies: Callable[[Any], Any], value: Any) -> bool:
    try:
        return bool(applies(value))
    except MinerError:
        return False


def _tests(data: Dataset) -> dict[str, Callable[[Any], Any]]:
    """For each option that names something in the data, whether a value still does."""
    columns = {"", *data.values, *RANDOM_COLUMNS}
    labels = {"yes", "no"} if data.classes is None else set(data.classes.categories)
    tests: dict[tuple[str, ...], Callable[[Any], Any]] = {
        (*ITEM_CHOICES, "find"): lambda choice: select(data, [choice]),
        ("class_item", "focus"): lambda item: item in data.item_table.index,
        ("where", "class_segment", "segment", "against"): lambda segment: segment.flags(data).any(),
        ("min_support", "lattice_support", "threshold_support"): lambda support: support_rows(
            support, len(data)
        ),
        ("target",): lambda label: label in labels,
        ("measures",): lambda measure: measure.partition(":")[2] in columns,
        ("across",): lambda column: column == SIMILAR_NAMES or len(categories_of(data, column)),
        ("question",): lambda question: is_answerable(question, data),
    }
    return {name: test for names, test in tests.items() for name in names}


def no_longer_applies(dropped: list[str]) -> str:
    return f"These settings do not apply to this data, and were set aside. {'. '.join(dropped)}."
