"""What surrounds every page: the sidebar, the address, and errors as sentences."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from miner.analysis.preparing import GroupNeeded
from miner.dashboard import results, sidebar, state
from miner.dashboard.data_menu import show_data_menu
from miner.dashboard.presets import FIRST_SAMPLE
from miner.dashboard.text import BRAND, STYLE, notice
from miner.engine.errors import MinerError


def show(page: StreamlitPage) -> None:
    st.html(STYLE)
    state.begin()
    with st.sidebar:
        _write_address()
        st.html(BRAND)
        show_data_menu()
        try:
            data = results.named().data
        except MinerError:  # the page reports it
            data = None
        with st.container(horizontal=True, vertical_alignment="center"):
            if data is not None:
                sidebar.show_size(data)
            st.page_link("pages/data.py", label="Open a file", icon=":material/upload:")
        if data is not None:
            sidebar.show_settings(data)
    with st.container():  # always there, so that a message does not shift, and so reset, what follows
        if message := state.message_on(page.url_path):
            notice(*message)
    try:
        page.run()
    except GroupNeeded as prompt:
        st.title("What sets this group apart?", anchor=False)
        notice(f"{prompt} That is in the sidebar.")
    except MinerError as error:
        notice(str(error), "error")


def _write_address() -> None:
    """A reload, or a link, returns to the analysis or the untouched sample that the address names.

    Streamlit empties the address on a change of page, except for widgets' values. So a hidden one holds it.
    """
    workspace = state.tab().workspace
    name = workspace.id if workspace.is_kept else workspace.analysis["sample"]
    st.session_state[state.ADDRESS] = "" if name == FIRST_SAMPLE else name
    with st.container(key="address"):
        st.text_input("Address", key=state.ADDRESS, bind="query-params")
