import streamlit as st

from miner.dashboard import rule_browser, shell, widgets
from miner.dashboard.rule_evidence import show_evidence
from miner.dashboard.text import aside, notice
from miner.model.words import counted
from miner.rules.evidence import Evidence

answer, pick = shell.answer(), shell.pickers()
for_class = answer.class_rules is not None and pick.get("rule kind", "For the class") == "For the class"
found = answer.class_rules if answer.class_rules and for_class else answer.item_rules
st.title(f"{counted(len(found.rules), 'rules')} from {counted(len(answer.sky), 'skypatterns')}", anchor=False)
aside(
    "A rule says that “if” some items are there, “then” others tend to be. Skypatterns are the sets of items "
    f"that answer your question best. {pick.source.hint}"
)
widgets.say_if_capped(found)

with st.container(horizontal=True, vertical_alignment="center"):
    if answer.class_rules:
        kinds = ["For the class", "Between items"]
        st.segmented_control(
            "Rules", kinds, required=True, label_visibility="collapsed", **pick.kept("rule kind", kinds[0])
        )
    widgets.depth_buttons()
    ranking, choice = rule_browser.filtered(found.ranking)
    view = st.segmented_control(
        "View",
        ["Plots", "Network"],
        required=True,
        label_visibility="collapsed",
        **pick.kept("view", "Plots"),
    )
    widgets.download_csv(
        "CSV", "class-rules" if for_class else "rules", found.rules, help="Every rule, whatever the filter."
    )

if not len(found.rules):
    widgets.nothing_found("rules", len(answer.sky))
    st.stop()
if len(ranking) < len(found.rules):
    notice(f"The filter leaves {len(ranking):,} of {counted(len(found.rules), 'rules')}.")
if choice.rule is None:
    st.stop()

if view == "Plots":
    rule_browser.show_plots(ranking, choice)
else:
    rule_browser.show_network(ranking)
evidence = Evidence.of(found.rules, choice.rule)
doubt = ranking.table.at[choice.rule, "doubt"]
notice(evidence.sentence() + (f" Doubtful: {doubt}." if doubt else ""), "rule")
rule_browser.show_table(ranking, choice, pick.get("grouped", False))
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(
        "Each point is a rule; up and to the right is better. Click one, or tick a line, to ring it and see "
        "its evidence."
    )
    st.toggle(
        "Group rules",
        help="One line for all the rules that share a closed itemset, and so rest on the same rows.",
        **pick.kept("grouped", False),
    )
show_evidence(answer, found.ranking, choice.rule, evidence)
