"""Differential-expression tables, matrices of levels, and the names of their genes."""

import inspect

import numpy as np
import pandas as pd
import pytest
from test_load import noted, upload

from miner import MinerError, load_genes
from miner.genes import OPTIONS


def held(data):
    return dict(zip(data.row_names, data.transactions(), strict=True))


def test_every_keyword_is_an_option_with_the_same_default():
    keywords = inspect.signature(load_genes).parameters
    assert {option.name: option.default or None for option in OPTIONS} == {
        name: keyword.default or None for name, keyword in keywords.items()
    }


# The fold change, the raw p and the adjusted p. The cut-off on p is inclusive, and that on the fold is not.
STATISTICS = {
    "up": (2, 0, 0.05),
    "down": (-1.5, 0, 0),
    "edge": (1, 0, 0),
    "weak": (3, 0, 0.2),
    "gap": (4, 0, "NA"),
}


def contrast(header="gene,logFC,PValue,FDR", name="drug.csv", extra=""):
    lines = [f"{gene},{fold},{p},{adjusted}{extra}" for gene, (fold, p, adjusted) in STATISTICS.items()]
    return upload(" / ".join([header, *lines]), name)


@pytest.mark.parametrize(
    "header",
    [
        ",log2FoldChange,pvalue,padj,baseMean",
        "logFC,PValue,FDR,logCPM",
        "ID,logFC,P.Value,adj.P.Val,B",
        "gene,avg_log2FC,p_val,p_val_adj,pct.1",
        "names,logfoldchanges,pvals,pvals_adj,scores",
        "Gene,Log2(Fold Change),p-value,Adjusted P value,mean",
    ],
)
def test_a_contrast_gives_two_items(header):
    data = load_genes(contrast(header, extra=",700"))
    assert held(data) == {
        "up": {"drug_over"},
        "down": {"drug_under"},
        "edge": set(),
        "weak": set(),
        "gap": set(),
    }


def test_the_cutoffs_of_a_contrast():
    data = load_genes(contrast(), padj=0.3, fold=1.75)
    assert [gene for gene, items in held(data).items() if items] == ["up", "weak"]


def test_several_contrasts():
    other = upload("gene,logFC,FDR / new,2,0 / up,-2,0.01 / up,5,0.04 / down,0,1", "heat.tsv")
    data = load_genes([contrast(), other, contrast()])
    assert held(data)["up"] == {"drug_over", "heat_under", "drug (2)_over"}
    assert held(data)["new"] == {"heat_over"}
    wide = upload("gene,a_logFC,a_FDR,logFC.b,FDR.b / g1,2,0,2,1 / g2,0,1,-2,0", "x.csv")
    assert held(load_genes(wide)) == {"g1": {"x a_over"}, "g2": {"x b_under"}}
    markers = upload(
        "p_val_adj,avg_log2FC,cluster,gene / g1,0,2,0,g1 / g1.1,0,-2,1,g1 / g2,0,2,1,g2", "x.csv"
    )
    data = load_genes(markers)
    assert held(data) == {"g1": {"x cluster 0_over", "x cluster 1_under"}, "g2": {"x cluster 1_over"}}
    assert noted(data, "seems to be filtered")
    volcano = upload("gene,logFC,FDR,group / g1,2,0,Up / g2,0,1,NS", "x.csv")
    assert held(load_genes(volcano)) == {"g1": {"x_over"}, "g2": set()}


COUNTS = "gene,c1,c2,t1,t2 / g1,100,200,900,1800 / g2,900,1800,100,200 / g3,0,0,0,0 / g4,1000,2000,1000,2000"
GROUPS = {"c1": "control", "c2": "control", "t1": "treated", "t2": "treated"}


@pytest.mark.parametrize(
    "options",
    [
        {"samples": GROUPS},
        {"samples": pd.Series(GROUPS), "ignore": ["c2"]},
        {"samples": upload("c1,control / c2,control / t1,treated / T2,Treated.")},
        {"sample_sheet": upload("batch,id,dex / a,c1,control / b,c2,control / a,t1,treated / b,t2,treated")},
    ],
)
def test_counts_against_a_baseline(options):
    data = load_genes(upload(COUNTS), baseline="control", **options)
    assert held(data) == {"g1": {"treated_over"}, "g2": {"treated_under"}, "g4": set()}
    assert data.expression.loc["g1", "treated"] == pytest.approx(np.log2(450_001 / 50_001))
    assert noted(data, "No test of differential expression")


def test_a_sample_sheet_as_r_leaves_it():
    sheet = upload("id,sex,dex / 1-a,f,mock / 1-b,m,mock / 2-a,f,drug / 2-b,m,drug")
    data = load_genes(upload(COUNTS.replace("c1,c2,t1,t2", "X1.a,X1.b,X2.a,X2.b")), sample_sheet=sheet)
    assert list(data.expression) == ["mock", "drug"]


def test_without_a_baseline_a_gene_is_compared_with_its_mean():
    data = load_genes(upload(COUNTS), samples=GROUPS)
    assert data.expression.loc["g1"].tolist() == pytest.approx(np.log2(np.array([50_001, 450_001]) / 250_001))


def test_logarithms_are_subtracted_unless_the_scale_says_otherwise():
    text = "gene,a,b,c / g1,8.5,10,1 / g2,7,7.25,1"
    assert load_genes(upload(text), baseline="a", ignore="C").expression["b"].tolist() == [1.5, 0.25]
    assert load_genes(upload(text), scale="ratios", discretise="fold").expression["a"].tolist() == [8.5, 7]
    assert load_genes(upload(text), scale="counts", fold=0).reading["scale"] == "counts"


@pytest.mark.parametrize(
    "sources",
    [
        [upload("#1.2 / 2\t2 / Name\tDescription\ta\tb / g1\tna\t100\t900 / g2\tna\t900\t100", "x.gct")],
        [
            upload(
                "#1.3 / 2\t2\t1\t1 / id\tgc\ta\tb / dose\tna\t0\t5 / g1\t41\t100\t900 / g2\t52\t900\t100",
                "x.gct",
            )
        ],
        [
            upload(
                "# Program:featureCounts / Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb"
                " / g1\t1\t10\t90\t+\t80\t100\t900 / g2\t2\t20\t70\t-\t50\t900\t100",
                "x.txt",
            )
        ],
        [upload("g1\t100 / g2\t900 / __no_feature\t7", "a.txt"), upload("g2\t100 / g1\t900", "b.txt")],
    ],
)
def test_the_formats_of_count_files(sources):
    assert held(load_genes(sources, baseline="a")) == {"g1": {"b_over"}, "g2": {"b_under"}}


def test_infinite_values():
    data = load_genes(upload("gene,a / g1,Inf / g2,-Inf / g3,-0.5 / g4,0.5"))
    assert held(data) == {"g1": {"a_over"}, "g2": {"a_under"}, "g3": set(), "g4": set()}
    data = load_genes(upload(COUNTS + " / g5,Inf,0,0,0"), samples=GROUPS, baseline="control")
    assert held(data)["g1"] == {"treated_over"}


IDS = [f"ENSG0000000000{number}" for number in range(4)]
TABLE = (
    f"id,logFC,FDR,symbol,entrez / {IDS[0]}.7,2,0,TP53,7157 / {IDS[1]}.1,0,1,MYC,4609"
    f" / {IDS[2]}.1,0,1,NA,NA / {IDS[3]}.2,0,0.9,MYC,4609"
)


def test_each_annotation_file_is_matched_by_its_best_column():
    files = [upload("guard\t\tTP53\tMYC", "a.gmt"), upload("4609,growth")]
    data = load_genes(upload(TABLE, "x.csv"), files)
    assert data.transactions() == [
        {"guard", "x_over"},
        {"guard", "growth"},
        set(),
    ]  # MYC's lines are one gene
    assert data.genes.symbols.tolist() == ["TP53", "MYC", f"{IDS[2]}.1"]
    for name in ("tp53", "7157", IDS[0]):
        assert data.with_class(rows=[name]).in_class("yes").tolist() == [True, False, False]
    assert load_genes(upload(TABLE), gene_column="symbol").row_names == ["TP53", "MYC", "NA"]


@pytest.mark.parametrize("mapping", [TABLE, f"TP53\t{IDS[0]} / MYC\t{IDS[1]}"])
def test_a_mapping_file(mapping):
    sets = upload("guard\t\tTP53 / growth\t\tMYC", "a.gmt")
    table = upload(f"id,logFC,FDR / {IDS[0]},2,0 / {IDS[1]},0,1", "x.csv")
    data = load_genes(table, sets, mapping=upload(mapping))
    assert held(data) == {IDS[0]: {"guard", "x_over"}, IDS[1]: {"growth"}}
    assert data.genes.symbols.tolist() == ["TP53", "MYC"]
    data = load_genes(None, [sets, upload(f"{IDS[1]},wall")], mapping=upload(mapping))
    assert held(data) == {"TP53": {"guard"}, "MYC": {"growth", "wall"}}
    assert data.with_class(rows=[IDS[1]]).in_class("yes").tolist() == [False, True]


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("gene,logFC,logCPM,PValue / g1,1,1,1", {}, "no adjusted p"),
        ("gene,AveExpr,F,adj.P.Val / g1,1,1,1", {}, "no log-fold change"),
        ("gene,logFC,FDR / g1,1,0 / g2,1,7", {}, "line 3.*from 0 to 1"),
        ("gene,a / g1,100 / g2,7", {}, "nothing to compare"),
        ("gene,a,b / g1,100,0 / g2,7,0", {}, "no counts in 'b'"),
        ("a,b / 0,7 / 100,3", {}, "names the genes"),
        (COUNTS, {"padj": 5}, "padj must"),
        (COUNTS, {"scale": "tpm"}, "'counts'"),
        (COUNTS, {"ignore": ["c9"]}, "no column 'c9'"),
        (COUNTS, {"samples": {"c9": "a"}}, "'c9'"),
        (COUNTS, {"samples": GROUPS, "baseline": "mock"}, "'mock'.*'control'"),
        (COUNTS, {"sample_sheet": upload("id,group / x,a / y,b")}, "names no column"),
        (COUNTS, {"sample_sheet": upload("id,group / c1,a / c1,b")}, "two groups"),
        (COUNTS, {"mapping": upload(TABLE)}, "none of the genes"),
        (COUNTS, {"mapping": upload("gene / g1 / g2")}, "two columns"),
    ],
)
def test_bad_input_names_its_cause(source, options, words):
    with pytest.raises(MinerError, match=words):
        load_genes(upload(source), **options)


def test_a_real_deseq2_table(shared):
    genes = shared / "data/genes"
    data = load_genes(genes / "deseq2_results.csv.gz", genes / "h.all.v7.0.symbols.gmt")
    over, under = data.group("expression")
    assert (len(data), data.cover(over).count(), data.cover(under).count()) == (10_931, 172, 297)
    e2f, g2m = "HALLMARK_E2F_TARGETS", "HALLMARK_G2M_CHECKPOINT"
    counts = [data.cover(items).count() for items in ([e2f, under], [e2f], [e2f, g2m, under], [e2f, g2m])]
    assert counts == [87, 194, 47, 70]


@pytest.mark.parametrize(
    ("name", "text"),
    [("sets.gmt", "dělení\t\třa1\nGO:0000009\t\třa1"), ("sets.csv", "řa1,dělení\nřa1,GO:0000009")],
)
def test_the_encoding_reaches_every_file(name, text):
    texts = {
        "expression": ("gene,dříve,později\nčip1,1.5,9.5\nčip2,5.5,5.5\nčip3,3.5,3.5", "levels.csv"),
        "annotations": (text, name),
        "sample_sheet": ("sample,group\ndříve,běžná\npozději,žár", "samples.csv"),
        "mapping": ("probe,symbol\nčip1,řa1\nčip2,řa2", "names.csv"),
        "ontology": ("[Term]\nid: GO:0000009\nname: růst\n", "go.obo"),
    }
    files = {role: upload(text.encode("cp1250"), name) for role, (text, name) in texts.items()}
    data = load_genes(**files, baseline="běžná", encoding="Windows-1250")
    assert held(data)["čip1"] == {"dělení", "GO:0000009", "žár_over"}
    assert "růst" in data.labels["GO:0000009"]
    assert sum("was read as Windows-1250" in note for note in data.notes) == len(files)
    with pytest.raises(MinerError, match="no encoding"):
        load_genes(**files, encoding="klingon")


def test_a_file_of_salmon_is_one_sample():
    header = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
    files = [
        upload(f"{header}g1\t900\t750\t{tpm}\t7\ng2\t900\t750\t{1_000_000 - tpm}\t9\n", name)
        for name, tpm in (("cold.sf", 100), ("hot.sf", 9000))
    ]
    assert held(load_genes(files, baseline="cold")) == {"g1": {"hot_over"}, "g2": set()}
