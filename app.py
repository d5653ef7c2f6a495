"""Skyminer's dashboard. Start it with `streamlit run app.py`."""

import streamlit as st

from miner.dashboard import shell
from miner.dashboard.menu import PAGES


def main() -> None:
    # An emoji, because a Material icon here would be fetched from an outside host.
    st.set_page_config(page_title="Skyminer", page_icon="⛰️", layout="wide", initial_sidebar_state=325)
    sections = {
        section: [st.Page(f"pages/{name}.py", title=title) for name, title in pages.items()]
        for section, pages in PAGES.items()
    }
    shell.show(st.navigation(sections, position="top"))


app = st.App(main)
