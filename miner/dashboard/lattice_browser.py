"""The Lattice page's parts: which classes to draw, the chosen class, and the tables."""

import numpy as np
import streamlit as st

from miner import Lattice, LimitError, Rules
from miner.dashboard import shell, widgets
from miner.dashboard.text import aside, notice
from miner.export import tables as export
from miner.model.words import counted, in_words, listing
from miner.rules.ranking import Ranking

VIEWS = ("The most frequent", "Around the chosen class", "Those with an item")
MOST_GRAPHML_EDGES = 1_000_000


def offer_support(error: LimitError, key: str) -> None:
    notice(str(error), "error")
    st.button(
        f"Use a support of {error.fits:,}",
        on_click=shell.pickers().set,
        args=[key, error.fits],
        type="primary",
    )


def view_controls() -> tuple[str, int, list[str]]:
    pick = shell.pickers()
    view = st.selectbox("Show", VIEWS, width=210, **pick.kept("lattice view", VIEWS[0]))
    named = pick.item("Item", "lattice item", width=200) if view == VIEWS[2] else []
    return (
        view,
        st.number_input("Most boxes", 2, 100, step=5, width=130, **pick.kept("lattice most", 40)),
        named,
    )


def choose_class(lattice: Lattice, focus: object, boxes: list[int]) -> None:
    """The class is kept by its items, which outlast a change of support or confidence."""
    if boxes:
        closed = lattice.classes.take(np.array(boxes[:1])).to_frame()["itemsets"][0]
        shell.pickers().set("lattice class", (focus, closed))


def chosen_class(lattice: Lattice, focus: object, antecedent: tuple[str, ...]) -> int:
    """The class that was clicked, or else that of the rule in focus, or else the commonest after ∅'s."""
    clicked_under, items = shell.pickers().get("lattice class", (False, None))
    if clicked_under != focus:
        items = antecedent or None
    found: np.ndarray | list = (
        lattice.holding(items) if items is not None and set(items) <= set(lattice.data.items) else []
    )
    return int(found[0]) if len(found) else min(1, len(lattice) - 1)


def classes_to_draw(lattice: Lattice, chosen: int, view: str, most: int, named: list[str]) -> np.ndarray:
    pick = shell.pickers()
    if view == VIEWS[0]:
        wanted, which = np.arange(len(lattice)), ""
    elif view == VIEWS[1]:
        wanted = np.concatenate([[chosen], lattice.below(chosen), lattice.above(chosen)])
        which = f", of the {len(wanted):,} at or next to the chosen one"
    else:
        items = pick.selection(named).within(lattice.data)
        wanted = lattice.holding(items) if items else np.zeros(0, int)
        which = f", of the {len(wanted):,} with this item"
    shown = np.sort(wanted[:most])
    amount = "all" if len(shown) == len(lattice) else f"{len(shown):,} (the most frequent{which}) of"
    st.text(
        f"Showing {amount} {counted(len(lattice), 'classes')} at a support of {lattice.min_support:,} or "
        "more."
    )
    return shown


def show_class(lattice: Lattice, position: int) -> None:
    data = lattice.data
    found = lattice.classes.take(np.array([position])).to_frame().iloc[0]
    generators = [listing(data, generator) for generator in found["generators"][:20]]
    more = f" | and {len(found['generators']) - 20:,} more" if len(found["generators"]) > 20 else ""
    shared = listing(data, found["itemsets"], 20) if found["itemsets"] else "nothing"
    notice(
        f"The chosen class has {counted(found['count'], data.row_noun)}. What they all have (its closed "
        f"itemset): {shared}.",
        "rule",
    )
    aside(
        f"Its generators, each enough to pick out exactly these {data.row_noun}: "
        f"{' | '.join(generators)}{more}"
    )
    exact, approximate = lattice.rules_from(position)
    tabs = st.tabs(
        [f"Exact rules ({len(exact):,})", f"Approximate rules ({len(approximate):,})", f"Its {data.row_noun}"]
    )
    for tab, rules in zip(tabs, (exact, approximate), strict=False):
        with tab:
            _rules(rules)
    with tabs[2]:
        widgets.rows_to_read(data, np.flatnonzero(data.holds(found["itemsets"])), "class-rows")


def _rules(rules: Rules) -> None:
    if not len(rules):
        st.caption(
            "There are none. An exact rule needs items that always come along; an approximate one, an edge "
            "that reaches the least confidence."
        )
        return
    first = rules.head(widgets.MOST_LINES)
    widgets.rule_table(Ranking.of(first).head(len(first)), rules.data)
    widgets.say_if_cut(len(first), len(rules), "rules")


def show_tables(lattice: Lattice, support_key: str) -> None:
    meanings = {
        "Exact basis": ("exact_rules", "The rules that never fail. Every other such rule follows from them."),
        "Approximate basis": ("approximate_rules", "A rule for each edge that reaches the least confidence."),
        "Classes": ("classes", "Each closed itemset with its generators."),
        "Negative border": (
            "negative_border",
            "The smallest itemsets that fall below the support: where the search stopped.",
        ),
    }
    title = st.segmented_control(
        "Table",
        meanings,
        required=True,
        label_visibility="collapsed",
        **shell.pickers().kept("lattice table", "Approximate basis"),
    )
    name, meaning = meanings[title]
    try:
        table = getattr(lattice, name)
    except LimitError as error:
        return offer_support(error, support_key)
    st.caption(f"{counted(len(table), table.noun)}. {meaning}")
    if isinstance(table, Rules):
        _rules(table)
    else:
        first = table.head(widgets.MOST_LINES)
        st.dataframe(
            first.to_frame(in_words(lattice.data)),
            hide_index=True,
            column_config={"support": st.column_config.NumberColumn("share", format="percent")},
        )
        widgets.say_if_cut(len(first), len(table), table.noun)
    with st.container(horizontal=True):
        widgets.download_csv("This table (CSV)", name, table)
        too_large = len(lattice.edges) > MOST_GRAPHML_EDGES
        widgets.download(
            "The lattice (GraphML)",
            "lattice.graphml",
            lambda: export.as_bytes(export.write_graphml, lattice),
            disabled=too_large,
            help=f"For Gephi, Cytoscape or yEd; up to {MOST_GRAPHML_EDGES:,} edges.",
        )
