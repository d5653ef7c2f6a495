"""The Genes page, and the gene views of the Rules page, in Chromium."""

import re
import struct

import pandas as pd
from playwright.sync_api import expect

from benchmarks.server import ROOT

HALLMARKS = "h.all.v7.0.symbols.gmt"
SAMPLES = ROOT / "sample_data"


def test_a_deseq2_table_becomes_a_figure(tab, shared, tmp_path):
    genes = shared / "data/genes"
    tab.open("genes").upload("expression", genes / "deseq2_results.csv.gz")
    tab.shows("172 are over-expressed, and 297 under").shows("a differential-expression table")
    tab.upload("annotations", genes / HALLMARKS).press("Explain each condition")
    tab.shows("Of the 194 genes with HALLMARK_E2F_TARGETS, 87 are under-expressed")
    tab.shows("The background is the 10,931 genes").shows("Terms of 5 to 500 genes")

    dots = tab.plot("dot-plot").locator(".scatterlayer .point")
    drawing = tab.download("SVG", tmp_path).read_text()
    assert "HALLMARK_HYPOXIA" in drawing and "Fold enrichment" in drawing
    assert len(re.findall(r'class="point[ "]', drawing)) == dots.count() - 1 == 4  # all but the ring
    assert struct.unpack(">I", tab.download("PNG", tmp_path).read_bytes()[16:20]) == (3600,)

    tab.click_on(dots.first).shows("genes with HALLMARK_HYPOXIA").shows("HMOX1")
    expect(tab.plot("heat-map").locator(".layer-above .shapelayer path")).to_have_count(1)
    tab.press("Download")
    table = pd.read_csv(tab.download("This table (4 lines)", tmp_path))
    assert "MKI67" in table["genes"][0].split(", ")


def test_a_pasted_list_becomes_a_figure(tab, tmp_path):
    heat = pd.read_csv(SAMPLES / "yeast_heat_shock.tsv", sep="\t", index_col=0)["heat 20 min"]
    tab.open("genes").upload("annotations", SAMPLES / "yeast.gaf.gz")
    tab.upload("ontology", SAMPLES / "yeast_go.obo.gz")

    tab.type("Your genes", "TP53, MYC, JUN, HSP104").press("Find what they have in common")
    tab.shows("Most of the list is not in the data: 3 of 4")
    tab.type("Your genes", " ".join(heat.sample(60, random_state=0).index))
    tab.press("Find what they have in common").shows("Nothing here beats chance")

    tab.go("Genes").type("Your genes", "\n".join(heat.index[heat > 2]))
    tab.type("Background (optional)", "\n".join(heat.index[heat.abs() > 1]))
    tab.press("Find what they have in common").shows("What the listed genes have in common")
    tab.shows("genes of the background list; the group has")
    tab.plot("dot-plot")
    assert "carbohydrate metabolic process" in tab.download("SVG", tmp_path).read_text()


def test_counts_wait_for_their_mapping_and_survive_a_wrong_file(tab, shared):
    genes = shared / "data/genes"
    tab.open("genes").upload("expression", genes / "airway_counts.csv.gz")
    tab.upload("annotations", genes / HALLMARKS).shows("Almost no gene")
    tab.press("Gene names").upload("mapping", genes / "deseq2_results.csv.gz")
    tab.shows("found no match")  # the tab stays open
    tab.press("Sample groups").upload("sample_sheet", genes / "airway_samples.csv")
    tab.shows("14,186 genes and 50 terms. 302 are over-expressed, and 296 under")

    tab.upload("ontology", genes / HALLMARKS).shows("must be an OBO file").press("Undo")
    tab.page.reload()
    tab.shows("14,186 genes").settle().press("Explain each condition")
    tab.shows("What explains treated").shows("genes with HALLMARK_TNFA_SIGNALING_VIA_NFKB")
