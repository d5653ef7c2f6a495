from functools import partial

import streamlit as st

import miner
from miner.dashboard import lattice_browser, runs, shell, widgets
from miner.dashboard.text import aside, notice
from miner.model.words import listing
from miner.plots.lattice import lattice_plot
from miner.rules.focus import stars_in

asked, pick = shell.asked(), shell.pickers()
data, focus = asked.data, pick.get("lattice focus")
items, antecedent, rule_count = focus or ((), (), None)

st.title("The lattice: how the data narrows down", anchor=False)
aside(
    f"Each box is a class: a group of {data.row_noun}, with the fewest items that pick it out (its "
    f"generators, split by |) and its size. ∅ is all {data.row_noun}. Going up a line adds items and keeps a "
    f"share of the {data.row_noun}: the confidence. ★ marks a class that holds a skypattern. Click a box to "
    "read its rules."
)
if pick.source.id == "prince":
    notice(
        "To read it: all 5 baskets have E, so ∅ ⇒ E is an exact rule. 4 of them have C, so the line from ∅ "
        "to C says 80%. A, F and C + D pick out the same 3 baskets, so they share a box."
    )
if focus:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"Only the items of your rule: {listing(data, items)}.")
        st.button("Use all items", on_click=pick.set, args=["lattice focus", None])

support_key = f"lattice support {focus}" if focus else "lattice support"
with st.container(horizontal=True):
    support = st.number_input(
        f"Least support, in {data.row_noun}",
        1,
        len(data),
        placeholder="Automatic",
        width=185,
        help="Left empty, it is the lowest at which the lattice can still be drawn.",
        **pick.kept(support_key, rule_count),
    )
    confidence = st.number_input(
        "Least confidence, %",
        0,
        100,
        step=5,
        width=185,
        help="For the approximate rules.",
        **pick.kept("lattice confidence", 50),
    )
    view = lattice_browser.view_controls()

key = (focus, support, confidence)
run = runs.start(
    "lattice",
    key,
    lambda progress, stop: miner.prince(
        data.without(set(data.items) - set(items)) if focus else data,
        support,
        f"{confidence}%",
        progress=progress,
        stop=stop,
    ),
)
try:
    lattice = runs.wait_for(run, "Building the lattice")
except miner.LimitError as error:
    lattice_browser.offer_support(error, support_key)
    st.stop()
if not lattice.complete:
    runs.flag_incomplete(
        "lattice",
        f"It was stopped, so this is only the part with a support of {lattice.min_support:,} or more.",
    )

search = asked.run()
if search.finished.wait(runs.PATIENCE) and not search.failed:
    starred = {} if focus else stars_in(lattice, search.result().item_rules.rules)
else:
    starred = {}
    st.caption("No class is starred, because the Rules page has no skypatterns yet.")

chosen = lattice_browser.chosen_class(lattice, focus, antecedent)
shown = lattice_browser.classes_to_draw(lattice, chosen, *view)
if len(shown):
    chosen = chosen if chosen in shown else int(shown[0])
    choose = partial(lattice_browser.choose_class, lattice, focus)
    widgets.plot(lattice_plot(lattice, shown, chosen, starred), "lattice-plot", choose)
    lattice_browser.show_class(lattice, chosen)
else:
    st.info("No class has this item at this support. Lower the least support.")
st.header("The whole lattice as tables", anchor=False)
lattice_browser.show_tables(lattice, support_key)
