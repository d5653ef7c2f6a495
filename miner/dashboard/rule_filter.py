"""The Rules page's row of controls. They pick among the rules at hand, and most mine nothing."""

import streamlit as st

from miner.analysis.answer import Answer
from miner.analysis.listing import FILTERS, has_filter
from miner.analysis.options import OPTIONS
from miner.analysis.questions import QUESTIONS
from miner.dashboard import controls, state, widgets
from miner.dashboard.text import notice
from miner.model.words import counted
from miner.rules.across import across_choices


def show_toolbar(answer: Answer) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if answer.question == "partners":
            controls.item("focus", placeholder="Find an item", label_visibility="collapsed", width=250)
            st.toggle(**controls.described("avoid"), **controls.bound("avoid"))
        elif answer.question != "worth":
            titles = {
                False: f"Findings ({len(answer.findings):,})",
                True: f"All rules ({len(answer.filtered):,})",
            }
            st.segmented_control(
                "List",
                titles,
                format_func=titles.__getitem__,
                required=True,
                label_visibility="collapsed",
                **controls.bound("all_rules"),
            )
        if QUESTIONS[answer.question].from_skyline:
            widgets.depth_buttons()
            if answer.sky is not None and answer.sky.target is not None:
                st.toggle(**controls.described("class_rules"), **controls.bound("class_rules"))
        _filter_menu(answer)
        _download_menu(answer)
    if answer.ranking is not None and has_filter(answer.settings):
        with st.container(horizontal=True, vertical_alignment="center"):
            left = f"The filter leaves {len(answer.filtered):,} of {counted(len(answer.ranking), 'rules')}."
            notice(left if answer.sky is None else f"{left} “Show more” adds others to choose from.")
            st.button("Clear the filter", on_click=state.change, kwargs=dict.fromkeys(FILTERS))


def _filter_menu(answer: Answer) -> None:
    with st.popover("Filter", icon=":material/filter_list:", key="filter menu", on_change="rerun") as menu:
        if not menu.open:
            return
        controls.items("find")
        sides = OPTIONS["find_side"].choices
        st.radio(
            "Where",
            sides,
            format_func=sides.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
            **controls.bound("find_side"),
        )
        left, right = st.columns(2)
        with left:
            controls.control("least_count", label=f"Fewest {answer.data.row_noun}", help=None)
            controls.control("least_lift", step=0.5, format="%g", help=None)
        with right:
            controls.control("least_percent", step=5.0, format="%g", help=None)
            controls.control("order", placeholder="Best first", help=None)
        if columns := across_choices(answer.data):
            st.selectbox(
                "Only across categories",
                list(dict.fromkeys([*columns, *filter(None, [answer.settings["across"]])])),
                index=None,
                placeholder="Choose the kind of category",
                help="Hide the rules that stay within one category, such as two colours of one product.",
                **controls.bound("across"),
            )
        st.checkbox(
            "Expert columns",
            key="expert columns",
            persist_state="session",
            help="Support, leverage, conviction and p-values.",
        )


def _download_menu(answer: Answer) -> None:
    assert answer.ranking is not None
    with st.popover("Download", icon=":material/download:"):
        shown = answer.listed
        widgets.download_csv(f"This table ({counted(len(shown), 'lines')})", "findings", shown)
        widgets.download_csv(f"All {counted(len(answer.ranking), 'rules')}", "rules", answer.ranking)
        if answer.combinations:
            widgets.download_csv(
                f"The {counted(len(answer.combinations), 'combinations')}",
                "combinations",
                answer.combinations,
            )
