"""The question and its constraints, in the sidebar of every page."""

import re
from collections.abc import Callable

import numpy as np
import streamlit as st

import miner
from miner.dashboard import expert
from miner.dashboard.glossary import describe
from miner.dashboard.pickers import Pickers
from miner.dashboard.query import Changes, Query, Search, Selection, Sides
from miner.engine.errors import MinerError
from miner.model.words import class_text
from miner.sky.measures import PLAIN, VALUED

# Each question, with its name in the paper or its measures.
QUESTIONS = {
    "surprising": ("What goes together surprisingly?", "Mr + lift"),
    "strong": ("What goes together strongly?", "Mr"),
    "item": ("What goes with this item?", "Mr + lift"),
    "class": ("What sets this class apart?", "growth"),
    "worth": ("Which are worth most?", "Ms"),
    "own": ("My own measures", ""),
}
NO_CLASS, BY_ITEM, BY_LIST = ("none",), ("item",), ("list",)


def ask(pick: Pickers) -> Callable[[], Query]:
    """Draw every widget. The query is made afterwards, so that a mistake in one hides no other."""
    data = pick.data
    question = st.radio(
        "Your question",
        QUESTIONS,
        format_func=lambda name: (
            "{} :gray[{}]".format(*QUESTIONS[name]) if name != "own" else QUESTIONS[name][0]
        ),
        help="Each question is a set of measures, named in grey. You get the patterns that no other beats on "
        "all of them.",
        **pick.kept("question", "surprising" if data.classes is None else "class"),
    )
    focus = pick.item("Item", "focus") if question == "item" else []
    measures, seed = _measures(pick, question)
    target = _target(pick, optional=question == "worth") if "growth_rate" in measures else NO_CLASS
    if target == NO_CLASS:
        measures = tuple(measure for measure in measures if measure != "growth_rate")
    class_item = pick.item("The item", "class item") if target == BY_ITEM else []
    listed = (
        st.text_area("Their names", placeholder="One a line, or with commas", **pick.kept("class rows", ""))
        if target == BY_LIST
        else ""
    )
    shape_left, shape_right, shape_without = _shape(pick, target != NO_CLASS)

    include = pick.items("Must include", "include", groups=False, help="Every pattern holds all of these.")
    any_of = pick.items(
        "At least one of",
        "any",
        help="Every pattern holds one or more of these. A pattern such as `PMID:*` stands for every name "
        "that fits.",
    )
    left_out, forbidden, everywhere = _exclusions(pick)
    with st.expander("Expert options", key="expert options", on_change="rerun"):
        limits = expert.limits(pick, measures, 1 if question in ("class", "worth") else 2)
        left, right, longest = expert.sides(pick)

    def query() -> Query:
        without = everywhere + shape_without + pick.selection(left_out)
        changes = Changes(
            without,
            _one_item(pick, class_item),
            _row_names(pick, listed) if target == BY_LIST else None,
            seed,
        )
        search = Search(
            measures,
            None if target == NO_CLASS else "yes" if target in (BY_ITEM, BY_LIST) else target[1],
            pick.selection(focus + include),
            tuple(filter(None, [pick.selection(any_of), shape_left, shape_right])),
            pick.selection(forbidden),
            **limits,
        )
        sides = Sides(pick.selection(left) or shape_left, pick.selection(right) or shape_right, longest)
        return Query(QUESTIONS[question][0], changes, search, sides)

    return query


def _measures(pick: Pickers, question: str) -> tuple[tuple[str, ...], int | None]:
    """The question's measures, and the seed of the random values if they need those."""
    data = pick.data
    fixed = {
        "surprising": miner.MR_LIFT,
        "strong": miner.MR,
        "item": miner.MR_LIFT,
        "class": ("support", "growth_rate"),
    }
    if question in fixed:
        return fixed[question], None
    columns = list(data.values) or ["val0", "val1"]
    if question == "own":
        names = [*PLAIN, *(f"{kind}:{column}" for column in columns for kind in VALUED)]
        titles = {
            name: describe(name, data)[0] + (" (random)" if ":" in name and not data.values else "")
            for name in names
        }
        measures = tuple(
            st.multiselect(
                "Measures",
                names,
                format_func=titles.__getitem__,
                select_all=False,
                **pick.kept("measures", list(miner.MR)),
            )
        )
    elif data.values:
        mean = st.selectbox("Mid-range of", columns, **pick.kept("mean", columns[0]))
        measures = miner.ms(mean, st.selectbox("Greatest of", columns, **pick.kept("max", columns[:2][-1])))
        if st.checkbox(
            "Also what a pattern brings in",
            help="Its support times the total of the first column.",
            **pick.kept("takings", False),
        ):
            measures += (f"weighted_area:{mean}",)
    else:
        measures = miner.ms()
    if data.values or not any(":" in measure for measure in measures):
        return measures, None
    st.caption(
        "This data has no item values, so they are drawn at random, as in the paper. Add your own on the "
        "Data page."
    )
    return measures, st.number_input("Seed of the random values", 0, **pick.kept("seed", 0))


def _target(pick: Pickers, optional: bool) -> tuple[str, ...]:
    data = pick.data
    labels = [] if data.classes is None else list(data.classes.categories)
    titles: dict[tuple[str, ...], str] = {("label", label): class_text(data, label) for label in labels}
    titles |= {NO_CLASS: "No class"} if optional else {}
    titles |= {BY_ITEM: f"The {data.row_noun} with an item", BY_LIST: f"A pasted list of {data.row_noun}"}
    preset = ("label", pick.source.preset.get("target"))
    default = preset if preset in titles else next(iter(titles))
    return st.selectbox(
        "Class", titles, format_func=titles.__getitem__, **pick.kept(f"class {optional}", default)
    )


def _shape(pick: Pickers, has_class: bool) -> tuple[Selection, Selection, Selection]:
    """For gene data: what stands on the left, what on the right, and what leaves the data."""
    nothing, groups = Selection(), set(pick.data.groups.values())
    if "expression" not in groups or len(groups) < 2:
        return nothing, nothing, nothing
    expression = Selection(groups=("expression",))
    annotations = Selection(groups=tuple(sorted(groups - {"expression"})))
    shapes = {"Any": (nothing, nothing, nothing)}
    if not has_class:  # with one, the class is the right side
        shapes["Annotations ⇒ expression"] = (annotations, expression, nothing)
        shapes["Expression ⇒ annotations"] = (expression, annotations, nothing)
    shapes["Annotations only"] = (nothing, nothing, expression)
    if has_class:
        shapes["Expression only"] = (nothing, nothing, annotations)
    shape = st.radio(
        "Shape of the rules",
        shapes,
        help="A shape with an arrow also makes every pattern hold an item of each side.",
        **pick.kept(f"shape {has_class}", list(shapes)[pick.data.expression is not None]),
    )
    return shapes[shape]


def _exclusions(pick: Pickers) -> tuple[list[str], list[str], Selection]:
    """What is left out, what is forbidden, and the items of every row if those go too."""
    data, forbid = pick.data, False
    if chosen := pick.items(
        "Exclude", "exclude", help="A pattern such as `PMID:*` stands for every name that fits."
    ):
        meaning = (
            "**Leave out** takes the items out of the data. **Forbid**, as in the paper, keeps them in the "
            "data but out of patterns: a pattern that always comes with one is lost, and a rule's “then” may "
            "still show one."
        )
        ways = ["Leave out", "Forbid"]
        forbid = (
            st.radio("How to exclude", ways, horizontal=True, help=meaning, **pick.kept("how", ways[0]))
            == ways[1]
        )
    everywhere = tuple(data.items[item] for item in np.flatnonzero(data.counts == len(data)))
    label = f"Leave out items that all {data.row_noun} have ({len(everywhere):,})"
    dropped = Selection(
        everywhere if everywhere and st.checkbox(label, **pick.kept("everywhere", False)) else ()
    )
    return ([], chosen, dropped) if forbid else (chosen, [], dropped)


def _one_item(pick: Pickers, chosen: list[str]) -> str | None:
    items = pick.selection(chosen).within(pick.data)
    if len(items) > 1:
        raise MinerError(f"The class must be one item, but {chosen[0]!r} fits {len(items):,}.")
    return items[0] if items else None


def _row_names(pick: Pickers, text: str) -> tuple[str, ...]:
    separators = r"[\s,;]+" if pick.data.row_noun == "genes" else r"[\n\t,;]+"
    names = tuple(name.strip() for name in re.split(separators, text) if name.strip())
    if not names:
        raise MinerError(
            f"Paste the names of the {pick.data.row_noun} that make up the class in the sidebar."
        )
    return names
