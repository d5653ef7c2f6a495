import json
from dataclasses import replace
from io import BytesIO

import networkx
import openpyxl
import pandas as pd

import miner
from miner.export import tables as export
from miner.model import results
from miner.rules.evidence import row_table

ODD = miner.Dataset.from_transactions([["=1+1", 'crème "x"']] * 2 + [['crème "x"'], ["oat"]])
RULES = miner.sky_rules(miner.skypatterns(ODD))


def read_csv(result):
    return pd.read_csv(BytesIO(export.as_bytes(export.write_csv, result)))


def read_sheets(sheets):
    return openpyxl.load_workbook(BytesIO(export.as_bytes(export.write_xlsx, sheets)))


def test_csv_holds_the_frame():
    table, frame = read_csv(RULES), RULES.to_frame()
    assert table.antecedents.tolist() == ["{=1+1}", '{crème "x"}']
    pd.testing.assert_frame_equal(table.iloc[:, 2:], frame.iloc[:, 2:], check_dtype=False)


def test_every_rule_is_exported_across_batches_and_sheets(monkeypatch):
    monkeypatch.setattr(results, "BATCH", 7)
    monkeypatch.setattr(export, "SHEET_LINES", 41)
    rules = miner.sky_rules(
        miner.skypatterns(miner.Dataset.from_transactions([[f"a{i}", f"b{i}"] for i in range(50)] * 2))
    )
    assert (
        read_csv(rules).antecedents.nunique()
        == len(json.loads(export.as_bytes(export.write_json, rules)))
        == 100
    )
    assert [sheet.max_row for sheet in read_sheets({"rules": rules})] == [41, 41, 21]


def test_a_spreadsheet_holds_text_and_copes_with_infinity():
    header, first, _ = read_sheets({"rules": RULES})["rules"].rows
    cells = {title.value: cell for title, cell in zip(header, first, strict=True)}
    assert (cells["antecedents"].value, cells["antecedents"].data_type) == ("{=1+1}", "s")
    assert (cells["count"].value, cells["conviction"].value) == (2, "inf")


def test_text_too_long_for_a_cell_is_kept():
    names = [f"{number:03}" + "x" * 400 for number in range(100)]
    sky = miner.skypatterns(miner.Dataset.from_transactions([names, names]))
    _, line = read_sheets({"patterns": sky})["patterns"].values
    assert line[0] + line[-1] == "{" + ", ".join(names) + "}"


def test_rows_that_start_like_formulas_are_defused():
    data = replace(ODD, row_table=pd.DataFrame(index=["@a", "-2+3", "b", "c"]))
    table = read_csv(row_table(data, pd.RangeIndex(3).to_numpy()))
    assert table.name.tolist() == ["'@a", "'-2+3", "b"]
    assert table["items"][0].startswith("'=1+1")


def test_json_is_strict_and_has_lists():
    def refuse(constant):
        raise ValueError(constant)

    first, _ = json.loads(export.as_bytes(export.write_json, RULES), parse_constant=refuse)
    assert (first["antecedents"], first["conviction"]) == (["=1+1"], "inf")


def test_empty_results_keep_their_columns():
    nothing = miner.sky_rules(miner.skypatterns(miner.Dataset.from_transactions("abc")))
    assert (
        list(read_csv(nothing))
        == list(read_csv(RULES))
        == list(next(read_sheets({"r": nothing})["r"].values))
    )
    assert json.loads(export.as_bytes(export.write_json, nothing)) == []


def test_labels_and_the_incomplete_flag_are_exported():
    table = read_csv(
        replace(RULES, data=ODD.with_item_columns({"label": {"=1+1": "two"}}, label="label"), complete=False)
    )
    assert (table.antecedents_labels[0], table.complete.any()) == ("{two}", False)


def test_graphml_reads_back():
    lattice = miner.prince(miner.sample("prince"), 2)
    graph = networkx.read_graphml(BytesIO(export.as_bytes(export.write_graphml, lattice)), node_type=int)
    assert (len(graph), graph.size(), graph.nodes[0]["itemsets"], graph.edges[0, 1]) == (
        9,
        12,
        "{E}",
        {"confidence": 0.8},
    )
