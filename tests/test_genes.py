import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from test_load import noted, upload, workbook

from miner.engine.errors import MinerError
from miner.genes import load_genes
from miner.genes.cutoffs import describe, grubbs_critical, without_outliers
from miner.genes.links import item_url

ROOT, TOP, MIDDLE, LEAF, OTHER = "GO:0008150", "GO:0000001", "GO:0000002", "GO:0000003", "GO:0000004"
OBO = f"""format-version: 1.2
subsetdef: slim "A slim"

[Term]
id: {ROOT}
name: biological_process

[Term]
id: {TOP}
name: top
subset: slim
is_a: {ROOT} ! biological_process

[Term]
id: {MIDDLE}
name: middle
relationship: part_of {TOP} ! top
relationship: regulates {OTHER}

[Term]
id: {LEAF}
name: leaf
alt_id: GO:0000013
is_a: {MIDDLE}

[Term]
id: GO:0000023
name: obsolete leaf
is_obsolete: true
replaced_by: {LEAF}

[Typedef]
id: part_of
is_a: {OTHER}
"""


def line(gene, term=LEAF, qualifier="enables", evidence="IDA", aspect="P", synonyms=""):
    cells = ["DB", gene, f"{gene}sym", qualifier, term, "PMID:1", evidence, "", aspect, '"5 end', synonyms]
    return "\t".join([*cells, "gene", "taxon:1", "20200101", "DB"])


def gaf(*lines):
    return upload("\n".join(["!gaf-version: 2.2", *lines]), "a.gaf")


def obo():
    return upload(OBO, "go.obo")


def matrix(*genes):
    return upload(" / ".join(["gene,heat", *(f"{gene},-2" for gene in genes)]))


def held(data):
    return {gene: row - {"heat_under"} for gene, row in zip(data.row_names, data.transactions(), strict=True)}


def test_not_and_nd_are_dropped():
    lines = gaf(line("g1"), line("g2", qualifier="NOT|enables"), line("g3", evidence="ND"), line("g4", ROOT))
    assert held(load_genes(annotations=[lines])) == {"g1": {LEAF}}


@pytest.mark.parametrize(
    ("options", "genes"),
    [
        ({"evidence": ["iea"]}, ["g2"]),
        ({"evidence": "ND"}, ["g3"]),
        ({"exclude_evidence": ["IEA"]}, ["g1", "g3"]),
        ({"aspects": ["molecular_function"]}, ["g2"]),
    ],
)
def test_filters(options, genes):
    lines = gaf(line("g1"), line("g2", evidence="IEA", aspect="F"), line("g3", evidence="ND"))
    data = load_genes(annotations=lines, **options)
    assert (data.row_names, data.reading["evidence_codes"]) == (genes, ["IDA", "IEA", "ND"])


@pytest.mark.parametrize("old", ["GO:0000013", "GO:0000023"])
def test_old_ids_are_replaced(old):
    data = load_genes(None, [gaf(line("g1", old), line("g2"))], obo(), propagate=False)
    assert held(data) == {"g1": {LEAF}, "g2": {LEAF}}
    assert noted(data, old)
    assert not data.ancestors


def test_ancestors_and_slims():
    data = load_genes(None, [gaf(line("g1"))], obo())
    assert held(data) == {"g1": {LEAF, MIDDLE, TOP}}
    assert data.ancestors == {LEAF: {MIDDLE, TOP}, MIDDLE: {TOP}, TOP: set()}
    assert (data.label(LEAF), data.groups[LEAF], data.reading["slims"]) == ("leaf", "GO", ["slim"])
    slim = load_genes(None, [gaf(line("g1")), upload("g1,wall", "own.csv")], obo(), slim="slim")
    assert slim.groups == {TOP: "GO", "wall": "own"}


def test_genes_join_by_id_symbol_or_synonym():
    lines = gaf(line("g1"), line("g2", synonyms="g1|both"), line("g3", TOP, synonyms="y3|both"))
    kegg = upload("! comment / sce:y3\tpath:sce00190", "k.list")
    data = load_genes(matrix("g1", "G2SYM", "y3", "both", "new"), [lines, kegg], discretise="fold")
    assert list(held(data).values()) == [{LEAF}, {LEAF}, {TOP, "path:sce00190"}, set(), set()]
    assert data.genes.symbols.tolist() == ["g1sym", "g2sym", "g3sym", "both", "new"]
    assert (data.reading["unmatched"], data.reading["ambiguous"]) == (["both", "new"], ["both"])
    assert data.groups["path:sce00190"] == "pathway"


@pytest.mark.parametrize(
    "source",
    [
        upload("wall\t\tg1\tg2 / core\tsome words, more\tg2", "a.gmt"),
        upload("wall\t\tg1\tg2 / core\tsome words\tg2", "a.txt"),
        upload("g1,wall / g2,wall / g2,core"),
        upload("g1 wall / g2 wall / g2 core", "a.txt"),
        upload("Term;Gene ID / wall;g1 / wall;g2 / core;g2"),
        upload("#gene\tterm / g1\twall / g2\twall / g2\tcore"),
        pd.DataFrame({"a": ["g1", "g2", "g2"], "b": ["wall", "wall", "core"]}),
        workbook(Sets=[["gene", "set", "source"], ["g1", "wall", "x"], ["g2", "wall", "x"], ["g2", "core"]]),
    ],
)
def test_sets_and_pairs(source):
    assert held(load_genes(annotations=[source])) == {"g1": {"wall"}, "g2": {"wall", "core"}}


def test_names_that_look_like_numbers_gaps_or_dates():
    genes = [101, "nan", "NA", "1-Mar", datetime.datetime(2024, 9, 2)]
    sheet = workbook(Matrix=[["gene", "heat"], *([gene, -2] for gene in genes)])
    data = load_genes(sheet, [upload("wall\t\t101\tnan\tNA\t1-Mar", "a.gmt")], discretise="fold")
    assert held(data) == {**{str(gene): {"wall"} for gene in genes[:4]}, "2024-09-02": set()}
    assert noted(data, "dates: '1-Mar', '2024-09-02'")


@pytest.mark.parametrize(
    "text",
    [
        "#gene\t5\t10 / g1\t1\t-1.5 / g2\t1\tNA / g2\t2\t",
        "Heat shock / gene;about;5;10 / g1;a kinase;1;-1,5 / g2;;1,5;",
        "5\t10 / g1\t1\t-1.5 / g2\t1.5\tNaN",
        "#\tGID\t5\t10 / 24\tg1\t1\t-1.5 / 37\tg2\t1.5\t",
        "YORF\tNAME\tGWEIGHT\t5\t10 / EWEIGHT\t\t\t1\t1 / g1\ta\t1\t1\t-1.5 / g2\tb\t1\t1.5\t",
    ],
)
def test_matrix(text):
    data = load_genes(upload(text), discretise="fold")
    assert held(data) == {"g1": {"10_under"}, "g2": {"5_over"}}  # a value at the cut-off is not beyond it
    np.testing.assert_array_equal(data.expression, [[1, -1.5], [1.5, np.nan]])
    assert noted(data, "Averaged") == (text.count("g2") == 2)
    assert set(data.groups.values()) == {"expression"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Give an expression matrix"),
        ({"expression": matrix("g1"), "discretise": "best"}, "'nordi'"),
        ({"expression": matrix("g1"), "z": -1}, "z must"),
        ({"expression": matrix("g1")}, "No gene has an item"),
        ({"expression": upload("gene,a / g1,1 / g2,high / g3,2")}, "line 3: 'high'"),
        ({"expression": upload("g1,-0.5,1 / g2,1,2")}, "names the conditions"),
        ({"expression": upload("gene,a / g1,wall")}, "no column of numbers"),
        ({"expression": matrix("g1"), "annotations": [upload("TP53,wall")]}, "'TP53'.*'g1'"),
        ({"annotations": [gaf(line("g1"), "DB\tg2")]}, "line 3"),
        ({"annotations": [upload("g1 / g2")]}, "no annotations"),
        ({"annotations": [obo()]}, "is an ontology"),
        ({"annotations": [gaf(line("g1"))], "ontology": gaf(line("g1"))}, "OBO"),
        ({"annotations": [gaf(line("g1"))], "slim": "slim"}, "needs an ontology"),
        ({"annotations": [gaf(line("g1"))], "ontology": obo(), "slim": "thin"}, "no slim 'thin'"),
        ({"annotations": [gaf(line("g1"))], "evidence": ["XYZ"]}, "'IDA'"),
        ({"annotations": [gaf(line("g1"))], "aspects": ["Q"]}, "aspect"),
    ],
)
def test_bad_input_names_its_cause(options, words):
    with pytest.raises(MinerError, match=words):
        load_genes(**options)


def test_eisen_gives_the_published_cutoffs(shared):
    data = load_genes(shared / "data/genes/eisen-expression.txt", discretise="zscore")
    published = pd.read_csv(shared / "data/genes/eisen-cutoffs.txt", sep="\t", index_col=0)
    assert len(published) == 79
    np.testing.assert_allclose(data.cutoffs[["over", "under"]], published, rtol=0, atol=1e-4)
    calls = [data.counts[data.numbers(data.match(f"*_{side}"))].sum() for side in ("over", "under")]
    assert calls == [5342, 4626]


def test_real_annotations_join_and_another_species_does_not(shared):
    genes = shared / "data/genes"
    files = [
        genes / name
        for name in ("gene_association.sgd.gz", "sce_pathway.list.gz", "uniprot_subcell_yeast.gmt")
    ]
    data = load_genes(genes / "eisen-expression.txt", files, genes / "go-basic.obo.gz")
    assert set(data.groups.values()) == {"expression", "GO", "pathway", "uniprot_subcell_yeast"}
    assert len(data.reading["unmatched"]) < 5
    assert "GO:0043226" in data.ancestors["GO:0005840"]  # a ribosome is an organelle
    with pytest.raises(MinerError, match=r"Almost no gene of h\.all.*JUNB"):
        load_genes(genes / "eisen-expression.txt", [files[0], genes / "h.all.v7.0.symbols.gmt"])


@pytest.mark.parametrize(("n", "tabled"), [(5, 1.749), (10, 2.410), (20, 2.884), (50, 3.336), (100, 3.600)])
def test_grubbs_critical_values_match_the_table(n, tabled):
    assert grubbs_critical(n) == pytest.approx(tabled, abs=0.001)


def test_jarque_bera_matches_scipy():
    values = np.random.default_rng(0).gamma(2, size=200)
    expected = values.mean(), values.std(ddof=1), stats.jarque_bera(values).statistic
    assert describe(np.vander(values, 5, increasing=True).sum(axis=0)) == pytest.approx(expected)


def plain_nordi(values):
    """The definition, with Grubbs' test as a p-value. Also says which test stopped it."""
    while True:
        n, scores = len(values), np.abs(stats.zscore(values, ddof=1))
        t = np.sqrt(n * (n - 2) * scores.max() ** 2 / ((n - 1) ** 2 - n * scores.max() ** 2))
        rest = np.delete(values, scores.argmax())
        if n * stats.t.sf(t, n - 2) >= 0.01:
            return values, "Grubbs"
        if stats.jarque_bera(rest).statistic > stats.jarque_bera(values).statistic:
            return values, "Jarque-Bera"
        values = rest


def test_nordi_follows_its_definition():
    random = np.random.default_rng(1)
    columns = [random.standard_t(2, 300) + shift for shift in range(10)]
    columns += [np.append(random.uniform(-1, 1, 300), far) for far in (2.6, 2.8, 1e6)]
    stops = set()
    for values in columns:
        usual, stop = plain_nordi(values)
        stops.add(stop)
        np.testing.assert_array_equal(without_outliers(values), np.sort(usual))
        data = load_genes(pd.DataFrame({"gene": [f"g{i}" for i in range(len(values))], "c": values}), z=1.5)
        under, over = usual.mean() + np.array([-1.5, 1.5]) * usual.std(ddof=1)
        assert data.cutoffs.loc["c"].tolist() == pytest.approx([under, over])
        assert data.cover("c_over").count() == (values > over).sum()
    assert stops == {"Grubbs", "Jarque-Bera"}


def test_links():
    assert item_url("GO:0005840").endswith("/term/GO:0005840")
    assert item_url("path:sce00190").endswith("/pathway/sce00190")
    assert item_url("PATH:00190").endswith("/pathway/map00190")
    assert item_url("PMID:123").endswith(".gov/123/")
    assert [item_url(name) for name in ("tea", "GO:0005840\n", "PMID:1/../x", "GO:12")] == [None] * 4
