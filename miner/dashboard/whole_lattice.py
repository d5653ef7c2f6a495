"""The lattice of all the items: its thresholds, which of its classes to draw, and its tables."""

import numpy as np
import streamlit as st

from miner.analysis.answer import Answer
from miner.analysis.selection import select
from miner.dashboard import controls, results, state, waiting, widgets
from miner.dashboard.lattice_details import chosen_class, show_diagram
from miner.dashboard.rule_table import show_rules
from miner.dashboard.text import aside, notice
from miner.dashboard.thresholds import confidence_control, offer_support
from miner.engine.errors import LimitError
from miner.export import tables
from miner.lattice.prince import Lattice, prince
from miner.lattice.structure import DRAWABLE_CLASSES
from miner.model.dataset import Dataset
from miner.model.results import Result
from miner.model.rules import Rules
from miner.model.words import counted, in_words
from miner.plots.lattice import how_to_read
from miner.rules.focus import Focus, stars_in
from miner.rules.highest import Measure, highest
from miner.rules.ranking import Ranking

PARTS = {"frequent": "The most frequent", "around": "Around the chosen class", "item": "Those with an item"}
MOST_BOXES = 100
TABLES = {
    "approximate_rules": ("Approximate basis", "A rule for each line that reaches the least confidence."),
    "exact_rules": ("Exact basis", "The rules that never fail. Every other such rule follows from them."),
    "classes": ("Classes", "Each closed itemset with its generators."),
    "negative_border": (
        "Negative border",
        "The smallest itemsets below the support: where the search stopped.",
    ),
}
ORDERS: dict[Measure, str] = {"lift": "Times the usual", "confidence": "How often", "count": "Support"}
MOST_GRAPHML_EDGES = 2_000_000  # about 250 MB, which a download must hold in memory
PAPERS_EXAMPLE = (
    "To read it: all 5 baskets have E, so ∅ ⇒ E is an exact rule. 4 of them have C, so the line from ∅ to C "
    "says 80%. A, F and C + D pick out the same 3 baskets, so they share a box."
)


def show_whole_lattice(data: Dataset, answer: Answer | None) -> None:
    """The lattice of the `data`, with the findings of the `answer`, if there is one, starred."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.support("lattice_support", data, placeholder="Automatic", width=175)
        confidence_control("min_confidence", width=150, help="For the approximate rules.")
        part = st.selectbox(
            "Show",
            PARTS,
            format_func=PARTS.__getitem__,
            width=205,
            key="lattice part",
            persist_state="session",
        )
        item = _item_control() if part == "item" else None
        most = st.number_input(
            "Most boxes",
            2,
            MOST_BOXES,
            DRAWABLE_CLASSES,
            5,
            width=90,
            key="lattice boxes",
            persist_state="session",
        )
    try:
        with st.container():
            lattice = _built(data)
        wanted, which = _wanted(lattice, part, item)
        if len(wanted):
            _show_part(lattice, answer, np.sort(wanted[:most]), f"{len(wanted):,} {which}" if which else "")
        _show_tables(lattice)
    except LimitError as error:
        offer_support(error, "lattice_support")


def _item_control() -> str | None:
    key = f"lattice item {state.analysis().title}"
    chosen = st.session_state.get(key)
    menu = controls.item_menu([chosen] if chosen else [], groups=False)
    return st.selectbox(
        "Item", **menu, index=None, placeholder="Choose one", width=190, key=key, persist_state="session"
    )


def _built(data: Dataset) -> Lattice:
    thresholds = state.analysis()["lattice_support"], state.analysis()["min_confidence"]
    seconds = state.analysis()["time_limit"]
    run = state.runs().start(
        "lattice",
        (data, repr(thresholds), seconds),  # by its text, since a support of 1 is not one of 1.0
        lambda run: prince(data, *thresholds, time_limit=seconds, **results.controls(run)),
    )
    lattice = waiting.wait_for(run, "Building the lattice")
    if not lattice.complete:
        text = f"It was stopped, so this is only the part with a support of {lattice.min_support:,} or more."
        waiting.flag_incomplete("lattice", text)
    return lattice


def _wanted(lattice: Lattice, part: str, item: str | None) -> tuple[np.ndarray, str]:
    """The positions of the classes that were asked for, the most wanted first, and words for them."""
    chosen = chosen_class(lattice, "whole")
    if part == "around" and chosen is not None:
        return np.concatenate(
            [[chosen], lattice.below(chosen), lattice.above(chosen)]
        ), "at or next to the chosen one"
    if part != "item" or item is None:
        return np.arange(len(lattice)), ""
    items = select(lattice.data, [item])
    holding = lattice.holding(items) if items else np.zeros(0, int)
    if not len(holding):
        count = lattice.data.cover(items).count() if items else 0
        notice(
            f"No class has {item}, which is in {counted(count, lattice.data.row_noun)}."
            + f" Lower the least support to {count:,} or less." * (count > 0)
        )
    return holding, "with this item"


def _show_part(lattice: Lattice, answer: Answer | None, shown: np.ndarray, among: str) -> None:
    findings = lattice.exact_rules.head(0) if answer is None else answer.findings.in_order()
    stars = results.remembered("stars", (lattice, answer), lambda: stars_in(lattice, findings))
    amount = "all" if len(shown) == len(lattice) else f"{len(shown):,} of"
    whence = (
        "" if amount == "all" else f": the most frequent of the {among}" if among else ": the most frequent"
    )
    aside(
        f"Showing {amount} {counted(len(lattice), 'classes')} at a support of {lattice.min_support:,} or "
        f"more{whence}. {how_to_read(lattice.data, bool(stars.keys() & set(shown.tolist())), 'a finding')}",
        PAPERS_EXAMPLE * (state.analysis()["sample"] == "prince"),
    )
    show_diagram(Focus(lattice.data, lattice, shown, findings, stars), "whole")


def _show_tables(lattice: Lattice) -> None:
    st.header("The whole lattice as tables", anchor=False)
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    name = bar.segmented_control(
        "Table",
        TABLES,
        default=next(iter(TABLES)),
        format_func=lambda name: TABLES[name][0],
        required=True,
        label_visibility="collapsed",
        key="lattice table",
        persist_state="session",
    )
    table = _border(lattice) if name == "negative_border" else getattr(lattice, name)
    st.caption(
        f"{counted(len(table), table.noun)}. {TABLES[name][1]}"
        + " Lower thresholds may give some." * (not table)
    )
    if not isinstance(table, Rules):
        first = table.head(widgets.MOST_LINES)
        titles = {
            "itemsets": "Items",
            "generators": "Generators",
            "count": lattice.data.row_noun.capitalize(),
        }
        st.dataframe(
            first.to_frame(in_words(lattice.data)).filter(titles).rename(columns=titles), hide_index=True
        )
    elif first := table:
        order = bar.selectbox(
            "Highest first",
            ORDERS,
            format_func=ORDERS.__getitem__,
            width=170,
            key="lattice order",
            persist_state="session",
        )
        first = _sorted(table, order)
        show_rules(first, rows=10)
    widgets.say_if_cut(len(first), len(table), table.noun)
    with st.container(horizontal=True):
        widgets.download_csv("This table (CSV)", name.replace("_", "-"), table)
        widgets.download(
            "The lattice (GraphML)",
            "lattice.graphml" if lattice.complete else "lattice-incomplete.graphml",
            lambda: tables.as_bytes(tables.write_graphml, lattice),
            disabled=len(lattice.structure.predecessors.items) > MOST_GRAPHML_EDGES,
            help=f"For Gephi or Cytoscape; up to {MOST_GRAPHML_EDGES:,} edges. The command has no limit.",
        )


def _sorted(rules: Rules, order: Measure) -> Ranking:
    run = state.runs().start(
        "sorted",
        (rules, order),
        lambda run: highest(rules, order, widgets.MOST_LINES, progress=run.report, stop=run.stop),
    )
    first = waiting.wait_for(run, "Sorting the rules")
    if rules.complete and not first.complete:
        waiting.flag_incomplete(
            "sorted", "Sorting was stopped, so these are the highest of those seen by then."
        )
    return Ranking.of(first).as_mined()


def _border(lattice: Lattice) -> Result:
    run = state.runs().start(
        "border", lattice, lambda run: lattice.find_negative_border(**results.controls(run))
    )
    border = waiting.wait_for(run, "Finding the negative border")
    if lattice.complete and not border.complete:
        waiting.flag_incomplete("border", "It was stopped, so the longer itemsets are missing.")
    return border
