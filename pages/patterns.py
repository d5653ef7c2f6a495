import pandas as pd
import streamlit as st

from miner import MinerError, Skyline
from miner.dashboard import shell, widgets
from miner.dashboard.glossary import describe
from miner.dashboard.text import aside, notice
from miner.engine.errors import quoted
from miner.model.words import counted, in_words, number
from miner.plots.front import MOST_POINTS, front_plot, parallel_plot, telling_first
from miner.sky.explain import why_not

answer, pick = shell.answer(), shell.pickers()
sky, data = answer.sky, answer.sky.data
titles = {measure.name: describe(measure.name, data)[0] for measure in sky.measures}


def table(patterns: Skyline) -> pd.DataFrame:
    lines = patterns.values().rename(columns=titles)
    lines.insert(0, "Pattern", in_words(data)(patterns.patterns, data.items))
    return lines if "support" in titles else lines.assign(Support=patterns.counts)


def show(lines: pd.DataFrame) -> None:
    columns = {title: st.column_config.NumberColumn(format="localized") for title in titles.values()}
    columns["Pattern"] = st.column_config.TextColumn(width=380)
    st.dataframe(lines, hide_index=True, column_config=columns, height=min(330, 38 + 35 * len(lines)))


st.title(counted(len(sky), "skypatterns"), anchor=False)
beaten = "no other pattern beats" if sky.depth == 1 else f"fewer than {sky.depth:,} other patterns beat"
aside(
    f"These are the sets of items that {beaten}. To beat one, a pattern must match it on every measure and "
    "do better on one."
)
with st.container(horizontal=True, vertical_alignment="center"):
    widgets.depth_buttons()
    views = ["Three measures", "All measures"]
    view = st.segmented_control(
        "View", views, required=True, label_visibility="collapsed", **pick.kept("front view", views[0])
    )
    widgets.download_csv("CSV", "patterns", sky)

if len(sky):
    lines = table(sky.head(MOST_POINTS))
    names, values = list(titles.values()), lines[list(titles.values())]
    if view == views[0]:
        chart, menus = st.columns([3, 1])
        ranked = [titles[name] for name in telling_first(list(titles))]
        x, y, colour = (
            menus.selectbox(label, names, **pick.kept(f"{label} {names}", ranked[place % len(names)]))
            for place, label in enumerate(["Across", "Up", "Colour"])
        )
        with chart:
            widgets.plot(front_plot(lines["Pattern"], values, x, y, colour), "front")
        st.caption(
            "Each point is a pattern. One that looks beaten here wins on a measure that is not on the axes."
        )
    else:
        widgets.plot(parallel_plot(values), "parallel")
        st.caption(
            "Each line is a pattern, and higher is better. Lines cross because winning on one measure costs "
            "on another. Drag along an axis to pick lines out."
        )
    show(lines)
    widgets.say_if_cut(len(lines), len(sky), "skypatterns")
    st.header("What the measures mean", anchor=False)
    example = lines.iloc[len(lines) // 2]
    aside(f"The examples are for {example['Pattern']}.")
    for name, title in titles.items():
        st.text(f"{title}: {describe(name, data)[1]} Here, {number(example[title])}.")
else:
    widgets.nothing_found("patterns")

st.header("Why isn't this here?", anchor=False)
if chosen := pick.items("Name the items of a pattern that you expected", "why", groups=False):
    items = pick.selection(chosen).within(pick.data)
    if gone := set(items).difference(data.items):
        raise MinerError(f"The sidebar's settings take {quoted(sorted(gone))} out of the data.")
    verdict = why_not(sky, items)
    notice(verdict.reason, "rule")
    if len(verdict.itemset):
        rivals = table(verdict.rivals.head(20))
        show(pd.concat([table(verdict.itemset).assign(Which="yours"), rivals.assign(Which="beats it")]))
