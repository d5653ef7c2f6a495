"""How the gene files were understood, with the controls that correct it.

Each function takes the `reading` of the data in use, which fills the menus. It is empty until files are read.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from miner.dashboard import gene_draft, widgets
from miner.dashboard.callbacks import latest
from miner.dashboard.figure_files import figure_buttons
from miner.dashboard.gene_reader import show_upload
from miner.dashboard.text import aside
from miner.engine.errors import quoted
from miner.model.dataset import Dataset
from miner.model.words import counted
from miner.plots.genes import cutoff_plot

Reading = Mapping[str, Any]
MATRICES = {"ratios": "log-ratios", "counts": "counts or intensities", "logs": "logarithms of levels"}
FIRST_DRAWN, MOST_DRAWN = 4, 24  # histograms
COMMON_CODES = ("ND", "IEA")


def in_words(reading: Reading) -> list[str]:
    """A sentence for each file."""
    sentences = []
    for file in reading.get("expression", ()):
        if file["contrasts"]:
            kind = f"a differential-expression table, by its columns {quoted(file['values'], 4)}"
        else:
            kind = f"a matrix of {MATRICES[reading['scale']]} in {counted(len(file['values']), 'columns')}"
        sentences.append(f"{file['file']} is {kind}.")
    for file in reading.get("annotations", ()):
        kind = "table" if file["format"] == "table" else f"{file['format']} file"
        sentences.append(f"{file['file']} is a {kind} of {counted(file['lines'], 'annotations')}.")
    return sentences


def show_expression_options(reading: Reading) -> None:
    files = reading.get("expression", [])
    columns = list(dict.fromkeys(column for file in files for column in file["columns"]))
    has_contrast = any(file["contrasts"] for file in files)
    may_have_matrix = "scale" in reading or not files
    method = gene_draft.value("discretise") or reading.get("discretise")
    with st.container(horizontal=True):
        if has_contrast:
            gene_draft.number("padj", 0.01)
        if may_have_matrix:
            gene_draft.menu("scale", [], reading.get("scale"), placeholder="Work it out")
            gene_draft.menu("discretise", [], reading.get("discretise"), placeholder="Work it out")
        if method in ("nordi", "zscore"):
            gene_draft.number("z", 0.1)
        if has_contrast or method == "fold":
            gene_draft.number("fold", 0.25)
    with st.container(horizontal=True):
        gene_draft.multiple_menu("ignore", columns, "None")
        gene_draft.menu("gene_column", columns, placeholder="The column that matches best")
        sheets = [sheet for file in files for sheet in file["sheets"]]
        if len(sheets) > 1 or not files:
            gene_draft.menu("sheet", sheets, placeholder="The first")


def show_groups(reading: Reading) -> None:
    """The matrix's replicates and baseline, from a sample sheet or typed in."""
    samples, groups = reading.get("matrix_columns", []), reading.get("samples", {})
    left, right = st.columns(2)
    with left:
        baselines = list(dict.fromkeys(groups.values() or samples))
        no_baseline = "None" if reading.get("scale") == "ratios" else "Each gene's mean over all groups"
        gene_draft.menu("baseline", baselines, placeholder=no_baseline)
        show_upload("sample_sheet")
        if gene_draft.value("sample_sheet"):
            gene_draft.menu("group_by", reading.get("sample_sheet_columns", []), reading.get("group_by"))
    if samples:
        with right:
            _edit_groups({sample: groups.get(sample, "") if groups else sample for sample in samples})


def _edit_groups(groups: dict[str, str]) -> None:
    groups |= {
        sample: group for sample, group in (gene_draft.value("samples") or {}).items() if sample in groups
    }
    turn = st.session_state.get("sample groups turn", 0)
    key = f"sample-groups-{turn}"

    def take() -> None:
        samples = list(groups)
        edits = st.session_state[key]["edited_rows"].items()
        edited = groups | {samples[line]: (cells["group"] or "").strip() for line, cells in edits}
        baseline = gene_draft.value("baseline")
        baseline = baseline if baseline in edited.values() else None
        gene_draft.change(samples=edited, sample_sheet=None, baseline=baseline)
        st.session_state["sample groups turn"] = turn + 1  # or the editor would make its edits again

    table = pd.DataFrame({"sample": groups.keys(), "group": groups.values()})
    titles = {"sample": "Column", "group": "Its group"}
    height = min(250, 38 + 35 * len(table))
    st.data_editor(
        table,
        hide_index=True,
        disabled=["sample"],
        column_config=titles,
        height=height,
        key=key,
        on_change=latest("sample groups", take),
    )
    st.caption("Type the same group beside replicates. A column with no group is left out.")


def show_annotation_options(reading: Reading) -> None:
    codes = sorted({*COMMON_CODES, *reading.get("evidence_codes", ())})
    if reading.get("evidence_codes") or gene_draft.value("ontology") or gene_draft.pending():
        with st.container(horizontal=True):
            gene_draft.multiple_menu("exclude_evidence", codes, "None")
            gene_draft.multiple_menu("evidence", codes, "All")
            gene_draft.multiple_menu("aspects", [], "All")
    else:
        st.caption("These annotations have no evidence codes or ontology to filter by.")
    if gene_draft.value("ontology"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            gene_draft.menu("slim", reading.get("slims", []), placeholder="All terms")
            st.checkbox(**gene_draft.bound("propagate"))


def show_cutoffs(data: Dataset) -> None:
    """Each condition's cut-offs as numbers and as histograms, with how many genes pass them."""
    assert data.expression is not None and data.cutoffs is not None
    counts = dict(zip(data.items, data.counts.tolist(), strict=True))
    table = data.cutoffs.rename_axis("condition").reset_index()
    for side in ("under", "over"):
        table[f"genes_{side}"] = [counts.get(f"{condition}_{side}", 0) for condition in table["condition"]]
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = {
        "condition": "Condition",
        "under": number("Under: log-ratio below", format="%.4f"),
        "over": number("Over: log-ratio above", format="%.4f"),
        "genes_under": number("Genes under", format="%,d"),
        "genes_over": number("Genes over", format="%,d"),
    }
    st.dataframe(table, hide_index=True, column_config=columns, height=min(213, 38 + 35 * len(table)))
    widgets.download_csv("The cut-offs (CSV)", "cutoffs", table, type="tertiary")
    drawn = conditions = list(data.expression)
    if len(conditions) > FIRST_DRAWN:
        label = f"Conditions to draw, of {len(conditions):,}"
        drawn = st.multiselect(
            label, conditions, conditions[:FIRST_DRAWN], max_selections=MOST_DRAWN, select_all=False
        )
    if drawn:
        widgets.plot(cutoff_plot(data.expression, data.cutoffs, drawn), "cutoffs")
        figure_buttons("cutoffs")


def show_matching(reading: Reading) -> None:
    """The mapping file, and the genes that found no annotation."""
    left, right = st.columns(2)
    with left:
        show_upload("mapping")
        st.caption("For files that name genes in different ways, such as by Ensembl id and by symbol.")
    if unmatched := reading.get("unmatched"):
        with right:
            aside(f"{counted(len(unmatched), 'genes')} found no match in the annotation files.")
            table = pd.DataFrame({"gene": unmatched})
            st.dataframe(table.head(widgets.MOST_LINES), hide_index=True, height=180)
            widgets.download_csv("All of them (CSV)", "unmatched", table, type="tertiary")
