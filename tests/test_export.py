import json
import math
import tracemalloc
from dataclasses import replace
from io import BytesIO

import networkx
import openpyxl
import pandas as pd
import pytest

import miner
from miner.export import tables as export
from miner.export import workbook
from miner.model import results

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
    monkeypatch.setattr(workbook, "SHEET_LINES", 41)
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


def test_a_frames_text_and_headers_never_run_as_formulas():
    texts = ["@a", "-2+3", " =1+1", "<r>b</r>"]
    frame = pd.DataFrame(
        {
            "=name": texts,
            "kind": pd.Categorical(texts),
            "mixed": ["+x", 2, None, math.inf],
            "n": [-1, 0, 1, 2],
        }
    )
    table = read_csv(frame)
    assert table["'=name"].tolist() == table.kind.tolist() == ["'@a", "'-2+3", "' =1+1", "<r>b</r>"]
    assert (table.mixed[0], table.n[0]) == ("'+x", -1)
    sheet = read_sheets({"rows": frame})["rows"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (text, "s") for text in ["=name", *texts]
    ]
    assert [cell.value for cell in sheet["C"]] == ["mixed", "+x", 2, None, "inf"]


def test_a_results_own_frame_is_written_like_the_result():
    stopped = replace(RULES, complete=False)
    for result in (stopped, miner.prince(ODD, 1).classes):
        for write in (export.write_csv, export.write_json):
            assert export.as_bytes(write, result.to_frame()) == export.as_bytes(write, result)


def test_missing_values_dates_and_a_named_index():
    frame = pd.DataFrame(
        {
            "lift": [math.nan, -math.inf],
            "day": pd.to_datetime(["2011-04-01", None]),
            "n": pd.array([None, 3]),
        },
        pd.Index(["tea", "jam"], name="item"),
    )
    assert json.loads(export.as_bytes(export.write_json, frame)) == [
        {"item": "tea", "lift": None, "day": "2011-04-01 00:00:00", "n": None},
        {"item": "jam", "lift": "-inf", "day": None, "n": 3},
    ]
    assert export.as_bytes(export.write_csv, frame).splitlines()[1:] == [
        b'"tea",,"2011-04-01",',
        b'"jam",-inf,,3',
    ]
    assert list(read_sheets({"t": frame})["t"].values)[2] == ("jam", "-inf", None, 3)


def test_a_class_rule_names_its_class():
    rules = miner.class_rules(
        miner.skypatterns(miner.sample("titanic"), ["support", "growth_rate"], target="yes")
    )
    assert set(read_csv(rules).consequents) == {"{survived=yes}"}
    assert read_sheets({"r": rules})["r"]["B2"].value == "{survived=yes}"
    assert json.loads(export.as_bytes(export.write_json, rules))[0]["consequents"] == ["survived=yes"]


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


@pytest.mark.parametrize("odd", ["\ufffe", "\uffff", "\x01"])
def test_graphml_is_valid_with_any_name_and_says_if_it_is_incomplete(odd):
    lattice = miner.prince(miner.Dataset.from_transactions([[f"<a&{odd}>"], ["b"]]), 1)
    graph = networkx.read_graphml(
        BytesIO(export.as_bytes(export.write_graphml, replace(lattice, complete=False)))
    )
    assert {node["itemsets"] for node in graph.nodes.values()} == {"{}", "{<a&\ufffd>}", "{b}"}
    assert graph.graph["complete"] is False


def test_graphml_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "BATCH", 200)
    items = "abcdefghij"
    lattice = miner.prince(miner.Dataset.from_transactions([items, *(set(items) - {i} for i in items)]), 1)
    with (tmp_path / "lattice.graphml").open("wb") as file:
        export.write_graphml(miner.prince(ODD, 1), BytesIO())  # so that loading the kernels is not counted
        assert len(lattice.edges) == 5120
        tracemalloc.start()
        export.write_graphml(lattice, file)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < file.tell() / 2
