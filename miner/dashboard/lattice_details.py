"""The lattice's diagram, with the chosen class's details beside it."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape

import numpy as np
import streamlit as st
from pandas.api.types import is_integer_dtype

from miner.dashboard import widgets
from miner.dashboard.text import aside, notice
from miner.export import tables
from miner.lattice.prince import Lattice
from miner.model.rules import Rules
from miner.model.words import counted, listing, percent, singular, times
from miner.plots.lattice import COLUMN_PIXELS, lattice_plot
from miner.rules.evidence import Evidence, rows_in_words
from miner.rules.focus import Focus
from miner.rules.highest import highest
from miner.rules.ranking import Ranking

DETAILS_PIXELS = 260  # beside a diagram of `COLUMN_PIXELS`, in a window 1280 wide
MOST_ENTRIES = 50  # rules or rows in a tab
MOST_GENERATORS = 8
MOST_NAMED_ITEMS = 30
# The details stay in sight while a tall diagram scrolls.
STYLE = """<style>
[data-testid="stColumn"]:has(.st-key-class-details) { position: sticky; top: 4rem; align-self: flex-start; }
.entries { max-height: 250px; overflow-y: auto; font-size: 0.875rem; overflow-wrap: anywhere; }
.entries p { margin: 0 0 0.45rem; font-size: inherit; } .entries span { opacity: 0.75; }
</style>"""


def chosen_class(lattice: Lattice, view: str) -> int | None:
    """The position of the class that was last chosen in this `view`, if the `lattice` still has it."""
    among, items = st.session_state.get(f"lattice class {view}", (None, None))
    if among != lattice.data.items:
        return None
    found = lattice.holding(items)
    return int(found[0]) if len(found) else None


def _choose(lattice: Lattice, view: str, positions: list[int]) -> None:
    """The class is kept by its items, which outlast a change of support or confidence."""
    for position in positions[:1]:
        closed = [lattice.data.items[item] for item in lattice.structure.classes.closed[position]]
        st.session_state[f"lattice class {view}"] = lattice.data.items, closed


def show_diagram(focus: Focus, view: str) -> None:
    """The classes that the `focus` shows. Each `view` of the page remembers its own chosen class."""
    lattice, shown = focus.lattice, focus.shown
    chosen = chosen_class(lattice, view)
    if chosen is None or chosen not in shown:
        # The first finding, or else the commonest class that is not all the rows.
        chosen = next(int(position) for position in (*focus.stars, *shown[shown > 0], 0) if position in shown)
        _choose(lattice, view, [chosen])
    st.html(STYLE)
    diagram, details = st.columns([COLUMN_PIXELS + 20, DETAILS_PIXELS])
    with diagram:
        plot = lattice_plot(lattice, shown, chosen, focus.stars)
        widgets.plot(plot, "lattice-plot", partial(_choose, lattice, view))
        dashed = any(len(line.x) > 1 for line in plot.select_traces({"name": "skips"}))
        st.caption(
            "Click a box for its details." + " A dashed line skips classes that are not drawn." * dashed
        )
    with details, st.container(key="class-details", gap="xsmall"):
        _show_class(focus, chosen)


def _show_class(focus: Focus, position: int) -> None:
    lattice, data = focus.lattice, focus.lattice.data
    found = lattice.classes.take(np.array([position])).to_frame().iloc[0]
    size, closed, generators = counted(found["count"], data.row_noun), found["itemsets"], found["generators"]
    if star := focus.stars.get(position):
        notice(f"★ {Evidence.of(focus.rules, star.rule).sentence()}", "rule")
    else:
        notice(f"{size} with {listing(data, generators[0])}." if position else f"All {size}.", "rule")
    if closed and generators != [closed]:
        shared = listing(data, closed, MOST_NAMED_ITEMS)
        aside(f"Closed itemset, what all {found['count']:,} have of this lattice's items: {shared}.")
    if position and generators != [closed]:
        named = [listing(data, items) for items in generators[:MOST_GENERATORS]]
        more = [f"{len(generators) - len(named):,} more"] * (len(generators) > len(named))
        aside(f"Generator{'s' * (len(generators) > 1)}, enough to pick them out: {' | '.join(named + more)}.")

    exact, approximate = lattice.rules_from(position)
    tabs: dict[str, Callable[[], None]] = {
        f"{kind} ({len(rules):,})": partial(_show_rules, focus, position, rules, kind.lower(), meaning)
        for kind, rules, meaning in (
            ("Exact", exact, "What always comes along."),
            ("Approximate", approximate, "Where one more step can lead, the surest first."),
        )
        if rules  # so that the tab on top has something in it
    }
    tabs[data.row_noun.capitalize()] = partial(_show_rows, focus, np.flatnonzero(data.holds(closed)))
    for tab, show in zip(st.tabs(list(tabs)), tabs.values(), strict=True):
        with tab:
            show()


def _show_entries(entries: Iterable[tuple[str, str]]) -> None:
    """A line and a fainter one for each. A table would not fit the column."""
    paragraphs = (f"<p>{escape(first)}<br><span>{escape(second)}</span></p>" for first, second in entries)
    st.html(f'<div class="entries" tabindex="0">{"".join(paragraphs)}</div>')


def _show_rules(focus: Focus, position: int, rules: Rules, kind: str, meaning: str) -> None:
    first = Ranking.of(highest(rules, "confidence", MOST_ENTRIES)).as_mined()
    entries = []
    for upper, (_, rule) in zip(first.rules.right.tolist(), first.in_words().iterrows(), strict=True):
        is_starred = upper in focus.stars and focus.stars[upper].start == position
        remark = "; ★" if is_starred else "" if rule["beats_chance"] else "; could be chance"
        strength = (
            f", {times(rule['lift'])}× the usual{remark}" if position else ""
        )  # ∅'s rate is the usual one
        entries.append((f"{rule['if']} ⇒ {rule['then']}", percent(rule["confidence"]) + strength))
    aside(meaning + f" Here are the first {len(first):,}." * (len(rules) > len(first)))
    _show_entries(entries)
    widgets.download_csv(f"{counted(len(rules), 'rules')} (CSV)", f"{kind}-rules", rules, key=f"class {kind}")


def _show_rows(focus: Focus, rows: np.ndarray) -> None:
    data = focus.data
    first = rows_in_words(data, rows[:MOST_ENTRIES])
    names = first.filter(["name", "symbol", "class"]).fillna("").astype("str").agg(" · ".join, axis=1)
    if is_integer_dtype(data.row_table.index):  # a bare number would read as a count
        names = f"{singular(data.row_noun).capitalize()} " + names
    aside(f"The first {len(first):,}, with all their items." * (len(rows) > len(first)))
    _show_entries(zip(names, first["items"], strict=True))
    widgets.download(
        f"{counted(len(rows), data.row_noun)} (CSV)",
        "class-rows.csv",
        lambda: tables.as_bytes(tables.write_csv, rows_in_words(data, rows)),
    )
