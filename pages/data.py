import streamlit as st

from miner.dashboard import file_draft, state
from miner.dashboard.file_reader import show_problem, show_reading, show_upload
from miner.dashboard.lookup import show_lookup_upload
from miner.dashboard.overview import show_contents, show_notes, show_summary
from miner.dashboard.text import title

title("Open your own data")
show_upload()
if draft := file_draft.draft():
    with st.container():
        show_problem(draft)
    show_reading(draft.error.data if isinstance(draft.error, file_draft.Doubtful) else None)
else:
    with st.container():
        show_summary()
    show_reading(state.loaded().data)
    show_notes()
    with st.expander("Names, categories and prices", expanded=state.analysis()["item_table"] is not None):
        show_lookup_upload()
    show_contents()
