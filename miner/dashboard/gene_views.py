"""The Rules page for gene data: the dot plot, the enrichment table, and a rule's genes."""

import numpy as np
import pandas as pd
import streamlit as st

from miner.analysis.answer import Answer
from miner.dashboard import rule_choice, widgets
from miner.dashboard.figure_files import figure_buttons
from miner.dashboard.rule_plots import show_pictures
from miner.dashboard.rule_table import HEADER_PIXELS, ROW_PIXELS, selecting, show_rules
from miner.dashboard.text import aside, notice
from miner.genes.choosing import conditions_of
from miner.genes.enrichment import best_single_terms, symbols_of
from miner.model.words import counted, times
from miner.plots.enrichment import dot_plot
from miner.plots.genes import MOST_GENES, heat_map
from miner.rules.evidence import Evidence
from miner.rules.ranking import Ranking

MOST_SYMBOLS = 300  # to read on the page
TABLE_LINES = 7.5  # half a line shows that more follow
# After a click on a tall plot, the rule that it opens may be below the window.
SCROLL = """<script data-click="{click}">setTimeout(() => document.querySelector(".notice.rule")
  ?.scrollIntoView({{ block: "center", behavior: "smooth" }}), 300);</script>"""


def show_enrichment(answer: Answer, rule: Ranking, evidence: Evidence, expert: bool) -> None:
    """Conditions lead with their plot, and a list with its table.

    rule, evidence: the chosen rule.
    expert: give the table all the measures of a rule.
    """

    def show_table() -> None:
        if expert:
            show_rules(answer.listed, "rule-table", rule, expert=True)
        elif answer.listed:
            _show_terms(answer.listed, rule)

    def show_rule() -> None:
        with st.container():
            notice(evidence.sentence(), "rule")
            show_genes(evidence)

    if answer.question == "conditions":
        _show_dots(answer, rule)
        show_rule()
        show_table()
    else:
        show_table()
        show_rule()
        _show_dots(answer, rule)
    with st.expander(
        "Every rule's support, confidence and lift", key="all gene rules", on_change="rerun"
    ) as more:
        if more.open:
            show_pictures(answer, rule)


def _show_dots(answer: Answer, chosen: Ranking) -> None:
    """The dot plot of the `answer`, with a ring on the `chosen` rule."""
    rules = answer.filtered
    if not answer.findings:
        return

    def choose(positions: list[int]) -> None:
        for position in positions[:1]:
            rule_choice.choose(rules.rules, position)
            st.session_state["dot clicked"] = True

    figure, left_out = dot_plot(answer.findings, rules, rule_choice.position_in(rules, chosen))
    widgets.plot(figure, "dot-plot", choose)
    with st.container(horizontal=True, vertical_alignment="center"):
        more = f" {left_out:,} weaker ones are in the table only." if left_out else ""
        st.caption(f"A driver explains genes that stronger terms do not. Click a dot for its genes.{more}")
        figure_buttons("dot-plot")
        if st.session_state.pop("dot clicked", False):
            click = st.session_state["dot-plot clicks"]
            st.html(SCROLL.format(click=click), unsafe_allow_javascript=True, width="content")


def show_genes(evidence: Evidence) -> None:
    """The genes that follow a rule, and their expression."""
    data, rows = evidence.data, evidence.following
    if data.expression is not None:
        marked = conditions_of(data, evidence.items)
        widgets.plot(heat_map(data, rows, marked), "heat-map")
        with st.container(horizontal=True, vertical_alignment="center"):
            framed = " The rule's condition is framed." if marked else ""
            cut = f" These are the {MOST_GENES} genes that change most." if len(rows) > MOST_GENES else ""
            st.caption(f"Orange is up, blue is down, and grey is missing.{framed}{cut}")
            figure_buttons("heat-map")
    symbols = sorted(symbols_of(data)[rows])
    more = f" and {len(symbols) - MOST_SYMBOLS:,} more" if len(symbols) > MOST_SYMBOLS else ""
    aside(f"Its {counted(len(rows), 'genes')}: {', '.join(symbols[:MOST_SYMBOLS])}{more}.")


def _show_terms(ranking: Ranking, chosen: Ranking | None) -> None:
    """The `ranking` as an enrichment table, in which the `chosen` rule is ticked."""
    first = ranking.head(widgets.MOST_LINES)
    lines, number, text = _term_lines(first), st.column_config.NumberColumn, st.column_config.TextColumn
    columns = {
        "if": text("Term", width=280 if "then" in lines else 380),
        "then": text("Condition", width=150),
        "genes": text(
            "Genes", help="Of the background's genes with the term, those in the group or condition."
        ),
        "lift": number("Fold", format="%.1f×", help="Fold enrichment: how many times the background's rate."),
        "p_adjusted": number(
            "Adjusted p", format="%.1e", help="Fisher's p, paying for every rule that was tried."
        ),
        "driver": text("Driver", help="It explains genes that the drivers before it do not."),
        "alone": text("Its best single term", help="How the strongest part of a combination does alone."),
    }
    st.dataframe(
        lines,
        hide_index=True,
        column_config=columns,
        placeholder="",
        row_height=ROW_PIXELS,
        height=HEADER_PIXELS + int(ROW_PIXELS * min(TABLE_LINES, len(lines))),
        **selecting(first, "rule-table", chosen),
    )
    widgets.say_if_cut(len(first), len(ranking), "rules")


def _term_lines(ranking: Ranking) -> pd.DataFrame:
    lines = ranking.in_words().reset_index(drop=True)
    lines["genes"] = [f"{line['count']:,} of {line['antecedent_count']:,}" for _, line in lines.iterrows()]
    lines["driver"] = np.where(lines["driver"], "yes", "")
    if len(alone := best_single_terms(ranking.in_order())):
        words = [
            f"{times(term.lift)}×, {term.count:,} of {term.antecedent_count:,}: "
            + ranking.data.label(term.term)
            for term in alone.itertuples()
        ]
        lines["alone"] = pd.Series(words, alone.index)
    sides = ["if"] if ranking.rules.target else ["if", "then"]
    return lines.filter([*sides, "genes", "lift", "p_adjusted", "driver", "alone"])
