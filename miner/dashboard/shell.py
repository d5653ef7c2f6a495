"""What surrounds every page: the sidebar, the address, and errors as sentences."""

import json

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from miner.analysis.preparing import GroupNeeded
from miner.dashboard import results, sidebar, state
from miner.dashboard.data_menu import show_data_menu
from miner.dashboard.presets import FIRST_SAMPLE
from miner.dashboard.text import BRAND, STYLE, notice
from miner.engine.errors import MinerError

# st.query_params would add a step to the browser's history each time, and so break Back. Streamlit remembers
# an address that it has seen, and sends it when it reconnects, so it is told when that one is replaced.
ADDRESS = """<script data-page="{page}">{{
  const before = location.search, wanted = {search};
  if (before !== wanted) history.replaceState(null, "", location.pathname + wanted);
  if (before && before !== wanted) dispatchEvent(new PopStateEvent("popstate"));
}}</script>"""


def show(page: StreamlitPage) -> None:
    st.html(STYLE)
    state.begin()
    with st.sidebar:
        _write_address(page)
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
        if message := state.tab().message:
            notice(*message)
    try:
        page.run()
    except GroupNeeded as prompt:
        st.title("What sets this group apart?", anchor=False)
        notice(f"{prompt} That is in the sidebar.")
    except MinerError as error:
        notice(str(error), "error")


def _write_address(page: StreamlitPage) -> None:
    """A reload, or a link, returns to the analysis that the address names."""
    workspace = state.tab().workspace
    sample = workspace.analysis["sample"]
    search = (
        f"?analysis={workspace.id}"
        if workspace.is_kept
        else ""
        if sample == FIRST_SAMPLE
        else f"?sample={sample}"
    )
    with st.container(key="address"):
        st.html(ADDRESS.format(page=page.url_path, search=json.dumps(search)), unsafe_allow_javascript=True)
