import streamlit as st

from miner.analysis.store import MOST_ANALYSES, MOST_BYTES
from miner.dashboard import controls, state, workspaces
from miner.dashboard.data_menu import describe, own_analyses
from miner.dashboard.text import aside, notice
from miner.dashboard.workspaces import STORE

st.title("Kept analyses", anchor=False)
st.markdown(
    "Every change is kept by itself, with your uploads, so a reload or a restart returns to where you were. "
    f"Past {MOST_ANALYSES} analyses or {MOST_BYTES >> 30} GB, the oldest go. To keep one for good, or "
    "to pass it on, save it on the Export page."
)
if workspaces.is_private():
    aside(
        f"They are in {STORE.folder}, which only you can read. The uploads take "
        f"{STORE.size() / 2**20:,.1f} MB."
    )
    st.toggle(
        "Keep my analyses on this computer", **controls.showing("keeping", STORE.is_on, state.turn_store)
    )
else:
    notice(
        "Others can reach this server, so only this tab's analyses are listed. Bookmark one to return to it."
    )

kept = own_analyses(MOST_ANALYSES)
for each in kept:
    with st.container(horizontal=True, vertical_alignment="center"):
        aside(describe(each) + (" (open here)" if each.id == state.tab().workspace.id else ""))
        if st.button("Open", key=f"open {each.id}"):
            state.open_kept(each.id)
            st.switch_page("pages/rules.py")
        st.button("Delete", key=f"delete {each.id}", on_click=state.delete_kept, args=[each.id])
if kept:
    with st.popover("Delete all"):
        st.button(
            f"Yes, delete all {len(kept):,}", on_click=state.delete_kept, args=[each.id for each in kept]
        )
else:
    st.caption("Nothing is kept.")
