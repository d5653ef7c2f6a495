"""The findings' lattice, its diagram, its sorted tables and its border."""

import random
from dataclasses import replace
from itertools import combinations, pairwise
from threading import Event

import numpy as np
import pandas as pd
import pytest
from random_cases import random_data

import miner
from miner.plots import layers
from miner.plots.box_labels import shortened, text_pixels, wrapped
from miner.plots.lattice import COLUMN_PIXELS, diagram, lattice_plot
from miner.rules import highest as sorting
from miner.rules.focus import focus_on, stars_in


def findings(data, target=None):
    rules = (
        miner.significant_rules(data, target)
        if target
        else miner.sky_rules(miner.skypatterns(data, miner.MR_LIFT))
    )
    return rules.take(np.argsort(rules.log_p_adjusted, kind="stable"))


@pytest.mark.parametrize("seed", range(15))
def test_each_star_holds_the_rows_of_its_rule(seed):
    data, oracle = random_data(random.Random(seed), 12, 6)
    rules = miner.sky_rules(miner.skypatterns(data, depth=3))
    focus, frame = focus_on(rules), rules.to_frame()
    assert (focus is None) == frame.empty
    if focus:
        counts = focus.lattice.to_frame()["count"]
        assert next(iter(focus.stars.values())).rule == 0
        for position, star in focus.stars.items():
            rule = frame.iloc[star.rule]
            assert {position, star.start, 0} <= set(focus.shown)
            assert counts[position] == oracle.support(rule.antecedents | rule.consequents)
            assert counts[star.start] == oracle.support(rule.antecedents)


def test_a_class_rule_is_in_its_own_lattice_and_its_rows_keep_their_items():
    data = miner.sample("titanic")
    data = replace(data, classes=pd.Categorical([None] * 100 + list(data.classes[100:])))
    rule = findings(data, "yes").head(1)
    focus, line = focus_on(rule), rule.to_frame().iloc[0]
    ((position, star),) = focus.stars.items()
    assert star.items == [*sorted(line.antecedents), "survived = yes"]
    counts = focus.lattice.to_frame()["count"]
    assert (counts[0], counts[star.start], counts[position]) == (2101, line.antecedent_count, line["count"])
    assert focus.data.transactions() == data.transactions()[100:]


def test_a_long_rule_is_cut_down_to_the_items_that_change_its_counts():
    many = [f"i{number:03}" for number in range(150)]
    data = miner.Dataset.from_transactions([many] * 3 + [many[:70]] * 2 + [many[70:]] * 2 + [["i000"]])
    rules = miner.sky_rules(miner.skypatterns(data, min_length=150), antecedent=["i000"])
    focus = focus_on(rules)
    assert len(focus.lattice.data.items) == 3
    assert focus.lattice.to_frame()["count"][list(focus.stars)].tolist() == [3]


def test_sides_that_never_meet_are_drawn_without_a_star():
    data = miner.Dataset.from_transactions(["a", "b"] * 50)
    focus = focus_on(miner.partners(data, avoid=True))
    assert (len(focus.shown), focus.stars) == (3, {})


def test_the_whole_lattice_stars_the_findings_that_it_reaches():
    data = miner.sample("groceries")
    rules, lattice = findings(data), miner.prince(data, 400)
    frame, classes = rules.to_frame(), lattice.to_frame()
    expected = {rule.antecedents | rule.consequents for rule in frame[frame["count"] >= 400].itertuples()}
    assert set(classes.itemsets[list(stars_in(lattice, rules))]) == expected != set()


@pytest.fixture(scope="module", params=["groceries", "yeast", "mushroom", "titanic"])
def views(request):
    """The findings' lattice and the whole one, each as the arguments of a diagram."""
    data = miner.sample(request.param)
    focus = focus_on(findings(data, None if data.classes is None else data.classes.categories[-1]))
    whole = miner.prince(data)
    return [(focus.lattice, focus.shown, focus.stars), (whole, np.arange(len(whole)), {})]


def gaps(point, boxes):
    """How far a point is from each box."""
    across, up = abs(point[0] - boxes.x) - boxes.width / 2, abs(point[1] - boxes.y) - boxes.height / 2
    return np.hypot(np.maximum(across, 0), np.maximum(up, 0))


def test_boxes_differ_and_neither_overlap_nor_hide_an_edge(views):
    for view in views:
        labels, boxes, _, paths = diagram(*view, COLUMN_PIXELS)
        assert len({tuple(lines[:-1]) for lines in labels}) == len(labels)
        left, right = boxes.x - boxes.width / 2, boxes.x + boxes.width / 2
        assert left.min() >= 0 and right.max() <= COLUMN_PIXELS
        for a, b in combinations(range(len(labels)), 2):
            assert boxes.y[a] != boxes.y[b] or right[a] < left[b] or right[b] < left[a]
        middles = [
            start + share * (end - start)
            for path in paths
            for start, end in pairwise(path)
            for share in (0.1, 0.9)
        ]
        assert all(gaps(point, boxes).min() > 0 for point in middles)


def test_an_edges_label_is_nearest_to_a_box_that_it_tells_of(views):
    for lattice, shown, stars in views:
        drawn = diagram(lattice, shown, stars, COLUMN_PIXELS)
        counts = lattice.to_frame()["count"].to_numpy()[shown]
        notes = lattice_plot(lattice, shown, shown[1], stars).layout.annotations
        assert notes
        for note in notes:
            own = drawn.edges[(drawn.edges == gaps((note.x, note.y), drawn.boxes).argmin()).any(axis=1)]
            shares = 100 * counts[own[:, 1]] / counts[own[:, 0]]
            assert np.isclose(shares, float(note.text.rstrip("%")), rtol=0.005).any()


def test_the_papers_lattice_is_drawn_with_its_twelve_edges_and_a_skipped_class_dashes_one():
    lattice = miner.prince(miner.sample("prince"), 2)
    drawn = diagram(lattice, np.arange(9), {}, COLUMN_PIXELS)
    assert drawn.edges.tolist() == lattice.edges.to_frame()[["lower", "upper"]].to_numpy().tolist()
    assert ["A | F | C + D", "3"] in drawn.labels
    lines = lattice_plot(lattice, np.array([0, lattice.holding(["A"])[0]])).data[:4]
    assert [line.line.dash for line in lines if len(line.x) > 1] == ["4px,3px"]


def test_names_stay_text_and_shared_labels_are_told_apart():
    data = miner.Dataset.from_transactions([["<b>x</b>"], ["1"], ["2"]])
    lattice = miner.prince(data.with_item_columns({"label": {"1": "tea", "2": "tea"}}, label="label"), 1)
    texts = {text.split("<br>")[0] for text in lattice_plot(lattice, np.arange(4)).data[-1].text}
    assert texts == {"∅ all rows", "&lt;b&gt;x&lt;/b&gt;", "tea (1)", "tea (2)"}


def test_long_labels_are_wrapped_and_cut_only_where_they_still_differ():
    lines = wrapped("x" * 50 + " stalk-surface-below-ring=smooth + 日本語のとても長い名前です", 100)
    assert max(map(text_pixels, lines)) <= 100
    assert (
        "".join(lines).replace(" ", "")
        == "x" * 50 + "stalk-surface-below-ring=smooth+日本語のとても長い名前です"
    )
    cut = shortened([list("aaaaaXaaaaaz"), list("aaaaaYaaaaaz"), list("bbbbbbbbbbbz")])
    assert list(map("".join, cut)) == ["aaaaaX…z", "aaaaaY…z", "bbbb…z"]


def test_the_layout_untangles_a_scrambled_ladder():
    edges, y = np.array([(0, 1), (0, 2), (0, 3), (1, 6), (2, 5), (3, 4)]), np.array([0, 1, 1, 1, 2, 2, 2])
    assert layers.crossings(np.array([1, 0, 1, 2, 0, 1, 2.0]), y, edges) == 3
    boxes = layers.placed(layers.ordered_layers(7, edges), edges, np.full((7, 2), 40), 600)
    assert layers.crossings(boxes.x, boxes.y, edges) == 0


@pytest.mark.parametrize("measure", ["lift", "confidence", "count"])
def test_a_table_is_sorted_over_all_its_rules(measure, monkeypatch):
    monkeypatch.setattr(sorting, "BATCH", 100)
    rules = miner.prince(miner.sample("groceries"), 50, 0).approximate_rules
    order = list(dict.fromkeys([measure, "count", "confidence"]))
    expected = rules.to_frame().sort_values(order, ascending=False, kind="stable").head(30)
    assert len(rules) > 2000
    pd.testing.assert_frame_equal(
        sorting.highest(rules, measure, 30).to_frame(), expected.reset_index(drop=True)
    )


def test_a_stopped_sort_says_so():
    stop = Event()
    stop.set()
    assert not sorting.highest(
        miner.prince(miner.sample("prince")).exact_rules, "lift", 5, stop=stop
    ).complete


def test_the_negative_border_reports_progress_and_stops_after_whole_lengths():
    lattice, shares, stop = miner.prince(miner.sample("groceries"), 50), [], Event()
    whole = lattice.find_negative_border(progress=shares.append).to_frame()
    assert shares == sorted(shares) and 0 < shares[-1] <= 1
    part = lattice.find_negative_border(progress=lambda _: stop.set(), stop=stop)
    assert lattice.negative_border.complete and not part.complete
    assert set(part.to_frame().itemsets) == {items for items in whole.itemsets if len(items) == 1}
