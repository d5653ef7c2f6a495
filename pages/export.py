import streamlit as st

from miner.dashboard import shell, widgets
from miner.dashboard.report import report
from miner.export import tables as export
from miner.model.words import counted

st.title("Take it away", anchor=False)
asked, answer = shell.asked(), shell.answer()
source, query, suffix = asked.source, asked.query, "" if answer.complete else "-incomplete"

st.header("A report to show", anchor=False)
st.caption(
    "One file that opens in any browser, offline: the data, the settings, the plots, the rules and the "
    "lattice."
)
widgets.download(
    "Report (HTML)", f"skyminer-report{suffix}.html", lambda: report(source, query, answer), type="primary"
)

st.header("Tables to work with", anchor=False)
tables: dict[str, export.Exportable] = {"patterns": answer.sky, "rules": answer.item_rules.rules}
if answer.class_rules:
    tables["class rules"] = answer.class_rules.rules
st.caption(
    "In full, whatever the pages show: "
    f"{', '.join(counted(len(table), name) for name, table in tables.items())}."
)
widgets.say_if_capped(answer.item_rules, answer.class_rules)
with st.container(horizontal=True):
    widgets.download(
        "Everything (Excel)", f"skyminer{suffix}.xlsx", lambda: export.as_bytes(export.write_xlsx, tables)
    )
    for name, table in tables.items():
        widgets.download_csv(f"{name.capitalize()} (CSV)", name.replace(" ", "-"), table)

st.header("The same in Python", anchor=False)
st.caption(
    "Run it in the folder that holds your files."
    + ("" if answer.complete else " A run that is stopped at another moment finds other patterns.")
)
st.code(query.code(source.code, source.data, answer), wrap_lines=True)
