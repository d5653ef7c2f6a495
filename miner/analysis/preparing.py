"""From the settings to the dataset that is mined: read it, settle its items, then make the changes."""

from dataclasses import dataclass
from typing import Any

from miner import genes, io
from miner.analysis.options import CHANGES, GROUP, SOURCE
from miner.analysis.questions import (
    QUESTIONS,
    has_conditions,
    is_answerable,
    natural_question,
    natural_target,
)
from miner.analysis.samples import sample
from miner.analysis.script import Script, Written
from miner.analysis.selection import check_choices, gene_kinds, select
from miner.analysis.settings import Settings
from miner.engine.errors import MinerError
from miner.genes.choosing import terms_outside, with_background
from miner.model.dataset import Dataset
from miner.sky.measures import MR, MR_LIFT, SURPRISE, ms

MEASURE_SETS = {"mr": MR, "mr+lift": MR_LIFT, "mr_lift": MR_LIFT, "surprise": SURPRISE}
RANDOM_COLUMNS = ("val0", "val1")
ITEM_CHOICES = ("without", "include", "forbid", "antecedent", "consequent")


class GroupNeeded(MinerError):
    """The question is about a group, and none has been chosen yet."""


@dataclass(frozen=True, eq=False)
class Stage:
    """A dataset, and the Python lines that give it."""

    data: Dataset
    lines: tuple[str, ...]


def read(settings: Settings) -> Stage:
    """The data as its files, or the sample, give it."""
    script, keywords = Script(), settings.given(SOURCE)
    file, name = keywords.pop("file", None), keywords.pop("sample", None)
    if name is not None:
        _check_keywords(settings.given(SOURCE), {"sample"}, "does not apply to a sample")
        data = script.call("data", sample, name)
    elif keywords.keys() & {"expression", "annotations"}:
        _check_keywords(keywords, {option.name for option in genes.OPTIONS}, "does not apply to gene files")
        if file is not None and "expression" in keywords:
            raise MinerError("Give the matrix as FILE or with --expression, not both.")
        data = script.call("data", genes.load_genes, **({"expression": file} if file else {}), **keywords)
    elif file is not None:
        _check_keywords(
            keywords, {option.name for option in io.OPTIONS}, "needs --expression or --annotations"
        )
        data = script.call("data", io.load, file, **keywords)
    else:
        raise MinerError(
            "Name a FILE to read, before the flags; or gene files with --expression and --annotations."
        )
    return Stage(data, tuple(script.lines))


def _check_keywords(keywords: dict[str, Any], allowed: set[str], complaint: str) -> None:
    if unused := keywords.keys() - allowed:
        raise MinerError(f"--{min(unused).replace('_', '-')} {complaint}.")


def name_items(settings: Settings, loaded: Stage) -> Stage:
    """The `loaded` data with its lookup table, at the chosen level. The other settings name its items."""
    script, data = Script(loaded.lines), loaded.data
    if settings["item_table"] is not None:
        data = script.call("data", data.with_item_table, settings["item_table"])
    if settings["level"] is not None:
        data = script.call("data", data.roll_up, settings["level"])
    return Stage(data, tuple(script.lines))


def question_of(settings: Settings, named: Dataset) -> str:
    return settings["question"] or ("group" if settings.given(GROUP) else natural_question(named))


def shape_of(settings: Settings, question: str, data: Dataset) -> str:
    """Until one is chosen, annotations explain expression. "My own" does only what it is told."""
    if not has_conditions(data):
        return "any"
    if question == "conditions":
        return "annotations_to_expression"
    if settings["shape"] is not None or data.expression is None or question == "own":
        return settings["shape"] or "any"
    return "annotations" if question == "group" else "annotations_to_expression"


def measures_of(settings: Settings, question: str, data: Dataset) -> list[str]:
    """The measures of the question's skyline, with each set's name replaced by its members."""
    columns = list(dict.fromkeys([data.roles.price, *data.values] if data.roles.price else data.values))
    mean, greatest = (columns[0], columns[:2][-1]) if columns else RANDOM_COLUMNS
    has_group = data.classes is not None or bool(settings.given(GROUP))
    sets = MEASURE_SETS | {
        "ms": tuple(name for name in ms(mean, greatest) if has_group or name != "growth_rate")
    }
    names = QUESTIONS[question].measures or settings["measures"]
    return list(dict.fromkeys(measure for name in names for measure in sets.get(name.lower(), [name])))


@dataclass(frozen=True, eq=False)
class Prepared(Stage):
    """The data that is mined."""

    question: str
    shape: str
    target: str | None  # the class that the question is about


def prepare(settings: Settings, named: Stage) -> Prepared:
    """The `named` data with the settings' filters, group and exclusions."""
    question = question_of(settings, named.data)
    if not is_answerable(question, named.data):
        needs = "prices" if question == "worth" else "both expression and annotations"
        raise MinerError(f"“{QUESTIONS[question].title}” needs data with {needs}.")
    for choices in (*(settings[name] for name in ITEM_CHOICES), *settings["include_any"]):
        check_choices(named.data, choices)

    script = Script(named.lines)
    data = _narrowed(settings, named.data, script)
    measures, target = measures_of(settings, question, named.data), None
    if QUESTIONS[question].takes_group:
        data, target = _with_group(settings, data, script)
    if (
        target is None
        and ("growth_rate" in measures or settings["class_rules"])
        and QUESTIONS[question].takes_group
    ):
        target = natural_target(data)
    if target is None and question == "group":
        raise GroupNeeded(f"Choose which {data.row_noun} are the group.")
    if target is not None and data.classes is not None and len(data.classes.dropna().unique()) < 2:
        raise MinerError(
            f"The group must have some of the {data.row_noun}, and the rest must be outside it. "
            "Choose another "
            "group, or loosen the filter."
        )

    if settings["min_term_size"] or settings["max_term_size"]:
        sizes = settings["min_term_size"], settings["max_term_size"]
        outside = Written(
            terms_outside(data, *sizes), f"{script.name(terms_outside)}(data, {sizes[0]}, {sizes[1]})"
        )
        data = script.call("data", data.without, outside)
    shape = shape_of(settings, question, named.data)
    if shape in ("annotations", "expression"):
        annotations, expression = gene_kinds(data)
        data = script.call("data", data.without, expression if shape == "annotations" else annotations)
    if settings["without"]:
        data = script.call("data", data.without, select(data, settings["without"]))
    needs_random = any(
        measure.partition(":")[2] in {*RANDOM_COLUMNS} - {*data.values} for measure in measures
    )
    if needs_random or (settings["random_values"] is not None and question == "own"):
        data = script.call("data", data.with_random_values, settings["random_values"] or 0)
    return Prepared(data, tuple(script.lines), question, shape, target)


def preparation_key(settings: Settings, named: Dataset) -> tuple:
    """What `prepare` depends on, beside the named data."""
    question = question_of(settings, named)
    choices = tuple(settings[name] for name in (*ITEM_CHOICES, "include_any", "class_rules", "shape"))
    return settings.key(CHANGES + GROUP), question, tuple(measures_of(settings, question, named)), choices


def _narrowed(settings: Settings, data: Dataset, script: Script) -> Dataset:
    for segment in settings["where"]:
        data = script.call("data", data.where, segment)
    if settings["background"]:
        data = script.call("data", with_background, data, settings["background"])
    return data


def _with_group(settings: Settings, data: Dataset, script: Script) -> tuple[Dataset, str | None]:
    """The data with the class that the settings make, if they make one, and the target class."""
    ways = {
        "item": settings["class_item"],
        "rows": settings["class_rows"],
        "segment": settings["class_segment"],
    }
    given = {way: group for way, group in ways.items() if group is not None}
    if given.get("rows") == ():
        raise GroupNeeded(f"Paste the names of the {data.row_noun} that make up the group.")
    if not given:
        return data, settings["target"]
    return script.call("data", data.with_class, **given), settings["target"] or "yes"
