"""The sidebar's choice of the group that a question is about."""

import re
from typing import Any

import streamlit as st

from miner.analysis.options import GROUP
from miner.analysis.questions import natural_target
from miner.dashboard import controls, segment_picker, state
from miner.model.dataset import Dataset
from miner.model.words import class_text

NO_GROUP = dict.fromkeys(option.name for option in GROUP)
MOST_CLASSES = 200  # in the menu


def choose_group(data: Dataset, is_optional: bool) -> None:
    """`is_optional` where the question has an answer without one."""
    analysis = state.analysis()
    labels = [] if data.classes is None else list(data.classes.categories[:MOST_CLASSES])
    # Each entry of the menu, with the settings that choosing it starts from.
    ways: dict[str, dict[str, Any]] = {class_text(data, label): {"target": label} for label in labels}
    if is_optional and not labels:
        ways["No group"] = {}
    if segment_picker.subjects(data):
        ways[f"A segment of the {data.row_noun}"] = {"class_segment": segment_picker.first_segment(data)}
    ways[f"The {data.row_noun} with an item"] = {"class_item": data.items[data.commonest(1)[0]]}
    ways[f"A pasted list of {data.row_noun}"] = {"class_rows": []}

    made_by = analysis.given(GROUP).keys() - {"target"}
    if not made_by and segment_picker.pending("class_segment") in segment_picker.subjects(data):
        made_by = {"class_segment"}  # its last value was removed, to choose another
    target = {"target": analysis["target"] or natural_target(data)}
    matching = (
        title for title, way in ways.items() if (way.keys() == made_by if made_by else way in (target, {}))
    )
    st.selectbox(
        "The group",
        ways,
        index=None,
        required=True,
        placeholder=f"Which {data.row_noun}?",
        **controls.showing("group", next(matching, None), lambda way: _start_group(ways.get(way, {}))),
    )
    if "class_segment" in made_by:
        segment_picker.pick_option("class_segment", data, label="Chosen by")
    if analysis["class_item"] is not None:
        controls.item("class_item", required=True)
    if analysis["class_rows"] is not None:
        _name_list("class_rows", data)
        if data.genes:
            _name_list("background", data, placeholder="Optional: all the genes that could have been listed")


def _start_group(settings: dict[str, Any]) -> None:
    segment_picker.set_pending("class_segment", None)
    state.change(**NO_GROUP | settings)


def split_names(text: str, data: Dataset) -> list[str]:
    """The names of rows of `data` in a pasted `text`."""
    # A gene's name has no space. It may have a comma between digits, as yeast's ARG5,6 does.
    separators = r"""[\s;"]+|,(?!\d\b)|(?<![A-Za-z]\d),""" if data.genes else r"[\n\t,;]+"
    return [part.strip() for part in re.split(separators, text) if part.strip()]


def _name_list(name: str, data: Dataset, placeholder: str = "One a line, or with commas") -> None:
    def take(text: str) -> None:
        state.change(**{name: split_names(text, data)})

    text = "\n".join(state.analysis()[name] or ())
    st.text_area(**controls.described(name), placeholder=placeholder, **controls.showing(name, text, take))
