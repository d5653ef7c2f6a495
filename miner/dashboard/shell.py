"""What surrounds every page: the sidebar, the search that it starts, and errors as sentences."""

from dataclasses import dataclass

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from miner import Dataset, MinerError
from miner.dashboard import runs, sidebar
from miner.dashboard.pickers import Pickers
from miner.dashboard.query import Answer, Query
from miner.dashboard.source import Source, choose_source
from miner.dashboard.text import BRAND, STYLE, aside, notice
from miner.model.words import counted


@dataclass(frozen=True, eq=False)
class Asked:
    source: Source
    query: Query
    data: Dataset  # with the query's changes

    def run(self) -> runs.Run[Answer]:
        return runs.start(
            "search", (self.source.id, self.query), lambda *control: self.query.answer(self.data, *control)
        )


def show(page: StreamlitPage) -> None:
    st.html(STYLE)
    with st.sidebar:
        st.html(BRAND)
        source = choose_source()
        aside(
            f"{counted(len(source.data), source.data.row_noun)}, {counted(len(source.data.items), 'items')}"
        )
        st.page_link("pages/data.py", label="Open your own file", icon=":material/upload:")
        st.session_state["pickers"] = pick = Pickers(source)
        make_query = sidebar.ask(pick)
    try:
        _ask(source, make_query())
    except MinerError as error:
        runs.forget_all()
        st.session_state["asked"] = error  # the pages that need an answer report it
    try:
        page.run()
    except MinerError as error:
        notice(str(error), "error")


def _ask(source: Source, query: Query) -> None:
    before = st.session_state.get("asked")
    if not isinstance(before, Asked) or (before.source, before.query.changes) != (source, query.changes):
        runs.forget_all()
        pickers().set("lattice focus", None)  # that rule's items may be gone
        st.session_state["asked"] = Asked(source, query, query.changes.apply(source.data))
    elif before.query != query:
        runs.forget_all(but="lattice")  # which depends on the data alone
        st.session_state["asked"] = Asked(source, query, before.data)


def pickers() -> Pickers:
    return st.session_state["pickers"]


def asked() -> Asked:
    if isinstance(current := st.session_state["asked"], MinerError):
        raise current
    return current


def answer() -> Answer:
    """The result for the settings on screen. The page ends here while it is on its way."""
    current = asked()
    found = runs.wait_for(current.run(), "Searching")
    if not found.complete:
        runs.flag_incomplete(
            "search",
            "The search was stopped early: these are the best found so far, and better ones may exist.",
        )
    aside(*current.data.notes[len(current.source.data.notes) :])
    return found
