"""Annotation files and ontologies beyond the GAF, and lists of genes."""

import json

import pytest
from test_genes import LEAF, MIDDLE, OTHER, TOP, gaf, held, line, matrix, obo
from test_load import noted, upload

from miner import MinerError, load_genes
from miner.genes.choosing import sides, terms_outside, with_background

BOTH = {"g1": {LEAF, TOP}, "g2": {LEAF}}


def test_the_shared_cases(shared):
    cases = [c for c in json.loads((shared / "expected/cases.json").read_text()) if c["call"] == "load_genes"]
    assert cases
    for case in cases:
        source = shared / "data/cases" / case["file"]
        if case.get("refused"):
            with pytest.raises(MinerError, match="give it as the expression"):
                load_genes(annotations=source)
        else:
            rows = load_genes(annotations=source).transactions()
            assert sorted(map(sorted, rows)) == sorted(case["rows"]), case["file"]


def test_a_complex_is_no_gene_and_two_accessions_are_one():
    second = line("p2", TOP).replace("p2sym", "g1sym")
    assembly = line("c1").replace("\tgene\t", "\tprotein_complex\t")
    lines = gaf(line("g1"), second, line("g2"), assembly)
    data = load_genes(annotations=lines)
    assert held(data) == BOTH
    assert noted(data, "complexes")
    assert held(load_genes(matrix("p2", "g1", "g2"), lines, discretise="fold")) == {
        "p2": {LEAF, TOP},
        "g2": {LEAF},
    }


def test_an_old_name_does_not_take_the_annotations_of_a_gene_that_has_its_own_line():
    data = load_genes(matrix("old", "g1sym"), gaf(line("g1", synonyms="old")), discretise="fold")
    assert held(data) == {"old": set(), "g1sym": {LEAF}}


def gpad(gene, qualifier, term, eco):
    return f"{gene}\t{qualifier}\t{term}\tPMID:1\tECO:{eco:07}\t\t\t20240101\tDB"


@pytest.mark.parametrize(
    "text",
    [
        "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tCategory"
        f" / 1\tg1\t{LEAF}\tIDA\tenables\tleaf\tFunction / 1\tg1\t{TOP}\tIDA\t-\ttop\tProcess"
        f" / 1\tg2\t{LEAF}\tIEA\t-\tleaf\tFunction / 1\tg2\t{TOP}\tIDA\tNOT enables\ttop\tProcess"
        f" / 1\tg3\t{TOP}\tND\t-\ttop\tProcess",
        " / ".join(
            gpad(f"DB\t{gene}", qualifier, term, eco)
            for gene, qualifier, term, eco in [
                ("g1", "enables", LEAF, 314),
                ("g1", "enables", TOP, 501),
                ("g2", "enables", LEAF, 314),
                ("g2", "NOT|enables", TOP, 314),
                ("g3", "enables", TOP, 307),
            ]
        ),
        " / ".join(
            gpad(f"DB:{gene}", f"{negation}\tRO:0002327", term, 314)
            for gene, negation, term in [
                ("g1", "", LEAF),
                ("g1", "", TOP),
                ("g2", "", LEAF),
                ("g2", "NOT", TOP),
            ]
        ),
        f"## a run / #query\tseed\tevalue\tGOs\tKEGG_ko / g1\t1.a\t1e-9\t{LEAF},{TOP}\tko:K1"
        f" / g2\t1.b\t1e-8\t{LEAF}\t- / g3\t1.c\t1e-7\t-\t- / ## 3 queries",
        f"Entry\tGene Ontology (GO) / g1\tleaf [{LEAF}]; top, very [{TOP}] / g2\tleaf [{LEAF}] / g3\t",
        f"g1,{LEAF},{TOP} / g2,{LEAF}",
        f"g1 {LEAF} {TOP} / g2 {LEAF}",
        f"{LEAF}\tg1,g2 / {TOP}\tg1",
        f"term\tgenes / {LEAF}\tg1/g2 / {TOP}\tg1",
    ],
)
def test_annotation_tables(text):
    assert held(load_genes(annotations=upload(text, "a.txt"))) == BOTH


@pytest.mark.parametrize(
    ("text", "name", "first", "second"),
    [
        ("g1\tHP:0000011;HP:0000012 / g2\tHP:0000011", "a.tsv", "HP:0000011", "HP:0000012"),
        ("g1,HP:0000011;HP:0000012 / g2,HP:0000011;HP:0000013", "a.csv", "HP:0000011", "HP:0000012"),
        ('g1,"hsa04110,hsa00010" / g2,hsa04110', "a.csv", "hsa04110", "hsa00010"),
        ("g1\tko:K00001|ko:K00002 / g2\tko:K00001", "a.tsv", "ko:K00001", "ko:K00002"),
        ("g1\tbinding, strong; wall / g2\tbinding, strong", "a.tsv", "binding, strong", "wall"),
        ("cell wall\tg1, g2 / core\tg1", "a.tsv", "cell wall", "core"),
        ("gene,cluster / g1,1 / g2,1 / g1,2", "a.csv", "1", "2"),
        ('3" end\t"open\tg1,1.0\tg2,0.5 / a, b\t\tg1,1', "a.gmt", '3" end', "a, b"),
        ("wall\tg1\tg2 / core\tg2\tg1 / core\tg1", "a.gmt", "wall", "core"),
    ],
)
def test_lists_in_a_cell(text, name, first, second):
    data = load_genes(annotations=upload(text, name))
    assert held(data)["g1"] == {first, second}
    assert first in held(data)["g2"]
    assert len(data) == 2


def test_a_table_names_its_terms_and_links_ids_to_symbols():
    table = "ncbi_gene_id\tgene_symbol\thpo_id\thpo_name / 10\tNAT2\tHP:0000007\tRecessive"
    data = load_genes(matrix("NAT2"), upload(table), discretise="fold")
    assert held(data) == {"NAT2": {"HP:0000007"}}
    assert (data.label("HP:0000007"), data.groups["HP:0000007"]) == ("Recessive", "phenotype")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("g1\t0.5\t1\t2\t3 / g2\t1\t2\t3\t4", {}, "give it as the expression"),
        ("gene,a,b / g1,5,7 / g2,3,0", {}, "give it as the expression"),
        (f"tax_id\tGeneID\tGO_ID / 1\tg1\t{LEAF} / 2\tg2\t{LEAF}", {}, "2 species"),
        (f"g1\t{LEAF}", {"aspects": ["P"]}, "aspects"),
    ],
)
def test_refusals(text, options, words):
    with pytest.raises(MinerError, match=words):
        load_genes(annotations=upload(text), **options)


def test_another_ontology_is_treated_like_go():
    stanzas = [
        "format-version: 1.2\ndata-version: hp/releases/2024-04-26",
        "[Term]\nid: HP:0000001\nname: All",
        '[Term]\nid: HP:0000002\nname: Growth \\{a\\} {source="x"} ! remark\nis_a: HP:0000001 {a="b"} ! All',
        "[Term]\nid: HP:0000003\nname: Tall ! very\nalt_id: HP:0000013\nis_a: HP:0000002",
        "[Term]\nid: HP:0000004\nname: Alone",
    ]
    pairs = upload("g1,HP:0000013 / g2,HP:0000004 / g3,HP:0000001")
    data = load_genes(None, pairs, upload("\n\n".join(stanzas), "hp.obo"))
    assert held(data) == {"g1": {"HP:0000002", "HP:0000003"}, "g2": {"HP:0000004"}}
    assert [data.label(item) for item in data.items] == ["Growth {a}", "Tall", "Alone"]
    assert noted(data, "release 2024-04-26")


def test_the_notes_give_the_filters_and_the_background():
    data = load_genes(None, gaf(line("g1")), obo(), slim="slim", exclude_evidence=["IEA"], aspects="P")
    assert noted(data, "every evidence code but IEA; of GO, only biological process; only the terms of slim")
    assert noted(data, "The background is the 1 gene with an annotation in a.gaf")


@pytest.fixture(scope="module")
def genes():
    lines = [line(f"g{i}", LEAF if i < 3 else OTHER, synonyms=f"y{i}|all") for i in range(8)]
    return load_genes(matrix(*(f"g{i}" for i in range(6))), gaf(*lines), obo(), discretise="fold")


def listed(data):
    return [name for name, inside in zip(data.row_names, data.in_class("yes"), strict=True) if inside]


def test_a_list_matches_as_a_matrix_does(genes):
    data = genes.with_class(rows=["y0", "G1SYM", " g2", "g2", "y7", "all", ""])
    assert listed(data) == ["g0", "g1", "g2"]
    assert noted(data, "not in the data: 'all'")
    assert noted(data, "not in the background, and take no part: 'y7'")


def test_a_list_that_mostly_fails_stops(genes):
    with pytest.raises(MinerError, match=r"Most of the list.*3 of 4 names.*'TP53'"):
        genes.with_class(rows=["y0", "TP53", "MYC", "JUN"])
    with pytest.raises(MinerError, match="empty"):
        genes.with_class(rows=[" "])


def test_a_background_narrows_the_rows_and_vouches_for_its_names(genes):
    data = with_background(genes, ["y0", "y1", "y3", "y4", "new1", "new2"])
    assert data.row_names == list(data.expression.index) == ["g0", "g1", "g3", "g4"]
    assert noted(data, "4 genes of the background list")
    assert listed(data.with_class(rows=["y0", "new1", "new2", "y5"])) == ["g0"]
    with pytest.raises(MinerError, match=r"Most of the background list"):
        with_background(genes, ["y0", "a", "b", "c"])


def test_sides_and_term_sizes(genes):
    assert sides(genes) == ([TOP, MIDDLE, LEAF, OTHER], ["heat_under"])
    assert terms_outside(genes, 3, 3) == terms_outside(genes, None, None) == []
    assert terms_outside(genes, 4, None) == terms_outside(genes, 0, 2) == sides(genes)[0]
    with pytest.raises(MinerError, match="Swap"):
        terms_outside(genes, 5, 4)
