import streamlit as st

from miner.dashboard.file_reader import show_upload
from miner.dashboard.overview import show_contents, show_summary

st.title("Open your own data", anchor=False)
st.caption(
    "Your file stays on this computer. Samples are in the sidebar's Data menu, and gene files go on the "
    "Genes page."
)
show_upload()
show_summary()
show_contents()
