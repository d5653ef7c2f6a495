"""The questions that an analysis can ask, and which of them suit a dataset."""

from typing import NamedTuple

from miner.genes.choosing import EXPRESSION
from miner.model.dataset import Dataset


class Question(NamedTuple):
    title: str
    measures: tuple[str, ...]  # of its skyline: names of measures, or of sets of them
    min_length: int = 2
    from_skyline: bool = True  # its rules are SKY4MNR's; the others have a miner of their own
    takes_group: bool = False


# The keys are stored in saved analyses, so they never change.
QUESTIONS = {
    "surprising": Question("What goes together surprisingly?", ("Surprise",)),
    "partners": Question("What goes with each item?", ("Surprise",), from_skyline=False),
    "conditions": Question("What explains each condition?", ("Surprise",), from_skyline=False),
    "group": Question(
        "What sets this group apart?", ("support", "growth_rate"), 1, from_skyline=False, takes_group=True
    ),
    "worth": Question("Which are worth most?", ("Surprise",), from_skyline=False),
    "significant": Question("Which rules beat chance?", ("Surprise",), from_skyline=False),
    "mr": Question("Mr", ("Mr",)),
    "mr_lift": Question("Mr + lift", ("Mr+lift",)),
    "ms": Question("Ms", ("Ms",), 1, takes_group=True),
    "own": Question("My own", (), takes_group=True),
}
BY_MEASURES = ("mr", "mr_lift", "ms", "own")


def has_conditions(data: Dataset) -> bool:
    """Whether it holds both gene expression and annotations to explain it."""
    groups = set(data.groups.values())
    return data.genes is not None and EXPRESSION in groups and len(groups) > 1


def is_answerable(question: str, data: Dataset) -> bool:
    if question == "conditions":
        return has_conditions(data)
    return question != "worth" or data.roles.price is not None


def natural_question(data: Dataset) -> str:
    """What the data is asked until someone chooses."""
    if data.classes is not None:
        return "group"
    return "conditions" if data.expression is not None and has_conditions(data) else "surprising"


def natural_target(data: Dataset) -> str | None:
    """The second commonest class. Of two, the rarer is nearly always the one of interest."""
    if data.classes is None or not len(data.classes.categories):
        return None
    return data.classes.value_counts().sort_values(ascending=False, kind="stable").index[:2][-1]
