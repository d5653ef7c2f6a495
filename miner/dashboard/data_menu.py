"""The sidebar's Data menu: this analysis, the recent ones, and the samples."""

import streamlit as st

from miner.analysis.questions import QUESTIONS
from miner.analysis.samples import SAMPLES
from miner.analysis.store import Kept
from miner.dashboard import controls, state, workspaces
from miner.dashboard.text import notice

MOST_RECENT = 8


def own_analyses(most: int) -> list[Kept]:
    """The latest in the store. Where others can reach the server, only those that this tab has had."""
    if workspaces.is_private():
        return workspaces.STORE.recent(most)
    return [kept for kept in workspaces.STORE.recent() if kept.id in state.tab().visited][:most]


def describe(kept: Kept) -> str:
    question = QUESTIONS.get(kept.analysis["question"])
    asked = f" · {question.title}" if question else ""
    return f"{kept.analysis.title.partition(':')[0]} · {kept.changed:%d %b, %H:%M:%S}{asked}"


def show_data_menu() -> None:
    tab = state.tab()
    current = tab.workspace.id if tab.workspace.is_kept else tab.analysis["sample"]
    recent = {} if workspaces.STORE.is_on else dict(tab.visited)  # then only the server's memory has them
    recent |= {kept.id: describe(kept) for kept in own_analyses(MOST_RECENT)}
    order = dict.fromkeys([*reversed(tab.visited), *recent])  # the one that this tab has just left is first
    titles = {id: f"Recent: {recent[id]}" for id in order if id in recent and id != current}
    if tab.workspace.is_kept:
        titles = {current: tab.analysis.title} | titles
    for name, sample in SAMPLES.items():
        prefix = "" if name == current else "Download: " if sample.remote else "Sample: "
        titles[name] = prefix + sample.title
    st.selectbox(
        "Data",
        titles,
        format_func=titles.__getitem__,
        **controls.showing(f"data {current} {titles[current]}", current, _open),
    )
    if tab.workspace.trouble:
        notice(
            f"This analysis cannot be kept on disk ({tab.workspace.trouble}). Save it on the Export page.",
            "warning",
        )


def _open(choice: str) -> None:
    (state.open_sample if choice in SAMPLES else state.open_kept)(choice)
