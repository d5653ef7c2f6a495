"""Skyminer's dashboard. Start it with `streamlit run app.py`."""

import streamlit as st

from miner.dashboard import shell

PAGES = {
    "rules": "Rules",
    "patterns": "Patterns",
    "lattice": "Lattice",
    "comparison": "Comparison",
    "data": "Data",
    "genes": "Genes",
    "export": "Export",
    "method": "How it works",
}


def main() -> None:
    # An emoji, because a Material icon here would be fetched from an outside host.
    st.set_page_config(page_title="Skyminer", page_icon="⛰️", layout="wide", initial_sidebar_state=325)
    pages = [st.Page(f"pages/{name}.py", title=title) for name, title in PAGES.items()]
    home = st.Page(
        lambda: st.switch_page(pages[0], query_params=st.query_params),
        title="Skyminer",
        default=True,
        visibility="hidden",
    )
    shell.show(st.navigation([home, *pages], position="top"))


app = st.App(main)
