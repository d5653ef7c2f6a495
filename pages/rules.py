import streamlit as st

from miner.analysis import summary
from miner.dashboard import gene_views, results, rule_choice
from miner.dashboard.rule_evidence import show_evidence
from miner.dashboard.rule_filter import show_toolbar
from miner.dashboard.rule_plots import show_pictures
from miner.dashboard.rule_table import show_rules
from miner.dashboard.text import aside, notice, title
from miner.model.words import counted
from miner.rules.evidence import Evidence

with st.container():  # progress and notes come and go here, without shifting what follows
    answer = results.answer()
title(summary.headline(answer))
aside(*summary.lead(answer))
show_toolbar(answer)

rule, expert = rule_choice.chosen(answer), st.session_state.get("expert columns", False)
if rule is not None and answer.is_enrichment:
    gene_views.show_enrichment(answer, rule, evidence := Evidence.of(rule.rules, rule.positions[0]), expert)
    show_evidence(answer, rule, evidence)
    st.stop()
if answer.listed:
    show_rules(answer.listed, "rule-table", rule, expert=expert)
if answer.settings["focus"] is not None and answer.question == "partners":
    item = answer.data.label(answer.settings["focus"])
    if not (answer.listed or answer.combinations or answer.caveats):
        notice(f"No partner of {item} is left that beats chance.")
    if answer.combinations is not None:
        aside(
            f"What leads to {item}, where each item adds to the others: "
            f"{counted(len(answer.combinations), 'rules')}."
        )
    if answer.combinations:
        show_rules(answer.combinations, "combination-table", rule, expert=expert, rows=5, hide=["then"])
if rule is not None:
    evidence = Evidence.of(rule.rules, rule.positions[0])
    beats_chance = rule.table["beats_chance"].all()
    if beats_chance or answer.listed:
        notice(evidence.sentence() + ("" if beats_chance else " It could be chance."), "rule")
        if warnings := evidence.steadiness.warnings():
            notice(" ".join(["Not steady.", *warnings]), "warning")
    if answer.filtered:
        show_pictures(answer, rule)
    show_evidence(answer, rule, evidence)
