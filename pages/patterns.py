import pandas as pd
import streamlit as st

from miner.analysis.glossary import describe
from miner.analysis.selection import check_choices, select
from miner.dashboard import controls, results, widgets
from miner.dashboard.text import aside, notice
from miner.engine.errors import MinerError
from miner.model.words import class_text, counted, in_words, number
from miner.plots.front import MOST_POINTS, front_plot, parallel_plot, telling_first
from miner.sky.explain import why_not
from miner.sky.skyline import Skyline

with st.container():
    answer = results.patterns()
assert answer.sky is not None
sky, data = answer.sky, answer.data
titles = {measure.name: describe(measure.name, data)[0] for measure in sky.measures}


def table(patterns: Skyline, compared: bool = False) -> pd.DataFrame:
    lines = patterns.values(compared=compared).rename(columns=titles)
    lines.insert(0, "Pattern", in_words(data)(patterns.patterns, data.items))
    return lines if "support" in titles else lines.assign(**{describe("support", data)[0]: patterns.counts})


def show(lines: pd.DataFrame) -> None:
    columns = {title: st.column_config.NumberColumn(format="localized") for title in titles.values()}
    columns["Pattern"] = st.column_config.TextColumn(width=380)
    st.dataframe(lines, hide_index=True, column_config=columns, height=min(330, 38 + 35 * len(lines)))


def show_front(lines: pd.DataFrame, all_measures: bool) -> None:
    names, values = list(titles.values()), lines[list(titles.values())]
    if all_measures:
        widgets.plot(parallel_plot(values), "parallel")
        st.caption(
            "Each line is a pattern, and higher is better. Lines cross because winning on one measure costs "
            "on another. Drag along an axis to pick lines out."
        )
        return
    axes = [titles[name] for name in telling_first(list(titles))]
    widgets.plot(front_plot(lines["Pattern"], values, axes[0], axes[:2][-1], *axes[2:3]), "front")
    if sky.depth > 1:
        st.caption(
            "Each point is a pattern. The runners-up are among them, so some are beaten by a few others."
        )
    elif len(names) > 2:
        st.caption(
            "Each point is a pattern. One that looks beaten here wins on a measure that is not on the axes."
        )


st.title(counted(len(sky), "skypatterns"), anchor=False)
beaten = "no other pattern beats" if sky.depth == 1 else f"fewer than {sky.depth:,} other patterns beat"
aside(
    f"These are the sets of items that {beaten}. To beat one, a pattern must match it on every measure and "
    "do better on one. Being here does not mean that it beats chance: the Rules page tests that.",
    "" if sky.target is None else f"The group is {class_text(data, sky.target)}.",
)
with st.container(horizontal=True, vertical_alignment="center"):
    widgets.depth_buttons()
    widgets.download_csv("Download", "patterns", sky)
    all_measures = len(titles) > 2 and st.toggle("All measures", key="all measures", persist_state="session")

if len(sky):
    lines = table(sky.head(MOST_POINTS))
    show_front(lines, all_measures)
    show(lines)
    widgets.say_if_cut(len(lines), len(sky), "skypatterns")
    example = lines.iloc[len(lines) // 2]
    st.header("What the measures mean", anchor=False)
    aside(f"The examples are for {example['Pattern']}.")
    for name, title in titles.items():
        st.text(f"{title}: {describe(name, data)[1]} Here, {number(example[title])}.")
else:
    notice("No pattern meets these settings. Loosen them in the sidebar.")

st.header("Why isn't this here?", anchor=False)
label, menu = "Name the items of a pattern that you expected", controls.item_menu([], groups=False)
if choices := st.multiselect(label, **menu, select_all=False, key=f"why {answer.settings.title}"):
    check_choices(results.named().data, choices)
    if not all(select(data, [choice]) for choice in choices):
        raise MinerError("The sidebar's settings take one of these items out of the data.")
    verdict = why_not(sky, select(data, choices))
    notice(verdict.reason, "rule")
    if len(verdict.itemset):
        yours, rivals = (
            table(patterns, compared=True) for patterns in (verdict.itemset, verdict.rivals.head(20))
        )
        show(pd.concat([yours.assign(Which="yours"), rivals.assign(Which="beats it")]))
