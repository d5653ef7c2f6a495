"""What explains a condition or a list: the rules on real data, their table and their figures."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from test_load import upload

import miner
from miner.export.report import report
from miner.export.tables import as_bytes, write_csv
from miner.genes.choosing import sides, terms_outside
from miner.plots.enrichment import dot_plot
from miner.plots.genes import cutoff_plot, heat_map
from miner.plots.style import SELECTION
from miner.rules.ranking import Ranking


def explained(data, longest=1):
    data = data.without(terms_outside(data, 5, 500))
    terms, calls = sides(data)
    return miner.significant_rules(data, antecedent=terms, consequent=calls, max_antecedent=longest)


def driver_names(rules):
    frame = rules.to_frame()
    return [rules.data.label(min(terms)) for terms in frame["antecedents"][frame["driver"]]]


def test_eisen_has_an_answer_for_most_conditions(shared):
    files = (
        shared / "data/genes" / name for name in ("eisen-expression.txt", "sgd.gaf.gz", "go-basic.obo.gz")
    )
    rules = explained(miner.load_genes(*files))
    assert len(rules) == pytest.approx(1200, abs=30)
    assert rules.to_frame()["consequents"].nunique() == 92
    textbook = {"cytosolic ribosome", "nucleosome", "protein refolding", "meiotic cell cycle"}
    assert textbook <= set(driver_names(rules))


def test_dexamethasone_changes_tnf_signalling(shared):
    genes = shared / "data/genes"
    data = miner.load_genes(
        genes / "airway_counts.csv.gz",
        genes / "h.all.v7.0.symbols.gmt",
        sample_sheet=genes / "airway_samples.csv",
        baseline="control",
        mapping=genes / "deseq2_results.csv.gz",
    )
    over, under = sides(data)[1]
    assert (len(data), data.cover(over).count(), data.cover(under).count()) == (14_186, 302, 296)
    assert driver_names(explained(data))[0] == "HALLMARK_TNFA_SIGNALING_VIA_NFKB"


@pytest.fixture(scope="module")
def yeast():
    return miner.sample("yeast")


def test_random_lists_have_nothing_in_common(yeast):
    random = np.random.default_rng(0)
    lists = (yeast.with_class(rows=random.choice(yeast.row_names, 60, replace=False)) for _ in range(20))
    found = [len(miner.significant_rules(data, target="yes", antecedent=sides(data)[0])) for data in lists]
    assert np.count_nonzero(found) <= 1


def test_the_report_has_the_release_the_filters_and_the_dot_plot():
    analysis = miner.Analysis(sample="yeast")
    page = report(analysis, analysis.run()).decode()
    for words in ("release 2022-05-16", "every evidence code but ND", "The background is", "also enriched"):
        assert words in page


def test_a_dot_stands_at_its_term_and_condition(yeast):
    rules = Ranking.of(explained(yeast))
    plot, left_out = dot_plot(rules.where(rules.table["driver"]), rules, ringed=rules.positions[0])
    words, filled = rules.in_words(), []
    for trace in (trace for trace in plot.data if trace.customdata):
        for rule, x, y in zip(trace.customdata, trace.x, trace.y, strict=True):
            assert words.at[rule, "if"] == plot.layout.yaxis.ticktext[y]
            assert words.at[rule, "then"].startswith(plot.layout.xaxis.ticktext[round(x)] + "_")
            filled += [rule] * (trace.marker.color == trace.marker.line.color)
    assert (sorted(filled), left_out) == (sorted(words.index[words["driver"]]), 0)
    assert "protein folding" in plot.layout.yaxis.ticktext
    assert [len(trace.x) for trace in plot.data if trace.meta == SELECTION] == [1]


@pytest.mark.parametrize("conditions", [3, 40])
def test_the_heat_map_frames_the_condition_and_figures_cope_with_infinity(conditions):
    matrix = pd.DataFrame(-np.ones((2, conditions)), ["<b>g</b>", "h"]).add_prefix("c")
    matrix.loc["h", "c1"] = np.inf
    data = miner.load_genes(matrix, discretise="fold")
    plot = heat_map(data, np.arange(2), ["c1"])
    _, frame = plot.layout.shapes
    axes = [(plot.layout.xaxis, frame.x0), (plot.layout.yaxis, frame.y0)]
    (genes, _), (across, start) = axes if conditions == 3 else axes[::-1]
    assert across.ticktext[int(start + 0.5)] == "<b>c1</b>"
    assert genes.ticktext == ("h", "&lt;b&gt;g&lt;/b&gt;")
    assert sum(cutoff_plot(data.expression, data.cutoffs, ["c1"]).data[0].y) == 1


def test_the_exported_table_has_symbols_and_each_combination_has_its_best_term():
    genes = [f"g{number}" for number in range(400)]
    sets = {"a": genes[:60], "b": genes[:30] + genes[100:160]}
    gmt = upload(" / ".join("\t".join([name, "", *members]) for name, members in sets.items()), "a.gmt")
    table = pd.DataFrame(
        {"symbol": genes, "logFC": [2] * 30 + [0] * 370, "FDR": 0.0}, [f"ENSG{n:011}" for n in range(400)]
    )
    data = miner.load_genes(table, gmt)
    by_list = miner.significant_rules(data.with_class(rows=genes[:30]), target="yes", antecedent=["a", "b"])
    for rules in (explained(data, 2), by_list):
        lines = pd.read_csv(io.BytesIO(as_bytes(write_csv, rules)), index_col="antecedents")
        assert set(lines["genes"]) == {", ".join(sorted(genes[:30]))}
        both = lines.loc["{a, b}"]
        assert (
            both["best_single_term"],
            both["best_single_count"],
            both["best_single_antecedent_count"],
        ) == ("a", 30, 60)
        assert both["best_single_p_adjusted"] == pytest.approx(lines.at["{a}", "p_adjusted"], rel=1e-6, abs=0)
        assert lines.at["{a}", "p_value"] == pytest.approx(
            stats.hypergeom.sf(29, 400, 30, 60), rel=1e-6, abs=0
        )
        assert lines["best_single_term"].count() == 1
