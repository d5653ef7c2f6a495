import streamlit as st

from miner.analysis.saving import SUFFIX
from miner.dashboard import results, state, widgets
from miner.dashboard.copying import show_to_copy
from miner.dashboard.text import title
from miner.export import tables
from miner.export.provenance import methods, provenance
from miner.export.report import report

analysis = state.analysis()
title("Take it away")
# Saving comes first in this script, so that it works while the search has nothing to show, or fails.
with_results, saving, code = st.container(), st.container(), st.container()

with saving:
    st.header("The analysis, to open again", anchor=False)
    st.caption(
        "Open it on the Data page, or run it with `skyminer run`."
        + " Without its data it holds just the settings, ready for next week's export."
        * bool(analysis.files())
    )
    with st.container(horizontal=True):
        if analysis.files():
            lacks_data = not all(file.is_at_hand for file in analysis.files())
            widgets.download(
                "Save with its data", f"analysis{SUFFIX}", analysis.to_bytes, disabled=lacks_data
            )
            widgets.download("Save without its data", f"settings{SUFFIX}", lambda: analysis.to_bytes(False))
        else:  # a sample comes with Skyminer
            widgets.download("Save the analysis", f"analysis{SUFFIX}", analysis.to_bytes)

with with_results:
    with st.container():
        answer = results.answer()
    mark = "" if answer.complete else "-incomplete"
    sheets = {
        "findings": answer.findings,
        "all rules": answer.ranking,
        "combinations": answer.combinations,
        "patterns": answer.sky,
    }
    found = {name: table for name, table in sheets.items() if table is not None}

    def workbook() -> bytes:
        return tables.as_bytes(tables.write_xlsx, {**found, "about": provenance(analysis, answer)})

    st.header("The results, to show or to work with", anchor=False)
    st.caption(
        "The report opens in any browser, offline, with the findings, their plots and their lattice. The "
        "workbook has every table in full. Both say what made them."
    )
    with st.container(horizontal=True):
        widgets.download(
            "Report (HTML)", f"skyminer-report{mark}.html", lambda: report(analysis, answer), type="primary"
        )
        widgets.download("Everything (Excel)", f"skyminer{mark}.xlsx", workbook)
        for name, table in found.items():
            label = f"{name.capitalize()} (CSV)"
            widgets.download_csv(label, name.replace(" ", "-"), table, help=f"Lines: {len(table):,}.")

with code:
    st.header("The same in Python", anchor=False)
    st.caption(
        "Run it in the folder that holds your files."
        + ("" if answer.complete else " A run that is stopped at another moment finds other rules.")
    )
    show_to_copy(answer.code, "python", "Copy the lines", "python")
    with st.expander("Words for a methods section"):
        show_to_copy(methods(answer), "methods", "Copy the words")
