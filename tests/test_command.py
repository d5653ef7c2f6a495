import json
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

import miner
from benchmarks.server import ROOT
from miner.cli import main
from miner.rules import sky4mnr


@pytest.fixture
def run(capsysbinary, monkeypatch):
    monkeypatch.chdir(ROOT / "sample_data")

    def command(line, status=0):
        assert main(line.split()) == status
        output, errors = capsysbinary.readouterr()
        return output, errors.decode()

    return command


def table(output):
    return pd.read_csv(BytesIO(output[0]))


def test_patterns_and_rules_match_python(run):
    data = miner.sample("groceries")
    sky = miner.skypatterns(
        data, miner.MR_LIFT, include_any=[data.match("*cheese")], forbid=["soda"], depth=2, min_support=0.001
    )
    flags = (
        "groceries.csv --measures Mr+lift --include-any *cheese --forbid soda --depth 2 --min-support 0.1%"
    )
    assert table(run(f"patterns {flags}"))["count"].tolist() == sky.counts.tolist()
    printed = json.loads(run(f"rules {flags} --max-antecedent 1 --format json")[0])
    assert [set(rule["consequents"]) for rule in printed] == miner.sky_rules(
        sky, max_antecedent=1
    ).to_frame().consequents.tolist()


def test_notes_go_to_standard_error(run):
    output, errors = run("rules groceries.csv")
    assert output.startswith(b"antecedents,consequents,count,")
    assert "one basket a line" in errors


def test_class_rules_and_ms(run):
    flags = "titanic.csv --class-column survived --target yes --min-length 1"
    assert "{sex=female}" in set(
        table(run(f"rules {flags} --measures support,growth_rate --class-rules")).antecedents
    )
    output = run(f"patterns {flags} --measures Ms --steps growth_rate=1")
    assert list(table(output))[-3:] == ["growth_rate", "mean:val0", "max:val1"]
    assert "random" in output[1]


def test_gene_files(run):
    files = "--annotations yeast.gaf.gz --ontology yeast_go.obo.gz --slim goslim_yeast --discretise fold"
    shape = "--include-any GO:* --include-any heat* --antecedent GO:* --consequent heat*"
    assert "{ribosome}" in set(
        table(run(f"rules yeast_heat_shock.tsv {files} {shape} --measures Mr+lift")).antecedents_labels
    )


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("classes", 9),
        ("generators", 13),
        ("edges", 12),
        ("negative-border", 4),
        ("exact_rules", 13),
        ("approximate_rules", 14),
    ],
)
def test_lattice_tables(run, name, lines):
    assert len(table(run(f"lattice prince.csv --min-support 2 --table {name}"))) == lines


def test_one_is_a_row_and_one_point_zero_is_every_row(run):
    assert [len(table(run(f"lattice prince.csv --min-support {support}"))) for support in ("1", "1.0")] == [
        11,
        1,
    ]


def test_a_time_limit_says_so(run):
    output = run("lattice groceries.csv --min-support 5 --time-limit 0")
    assert "Incomplete" in output[1]
    assert not table(output).complete.any()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rules nowhere.csv", "nowhere.csv"),
        ("rules", "Name a FILE"),
        ("rules prince.csv --include Z", "no item 'Z'"),
        ("rules prince.csv --measures speed", "no measure 'speed'"),
        ("rules prince.csv --steps area", "step"),
        ("rules prince.csv --format graphml", "Only the lattice"),
        ("rules prince.csv --save nowhere/a.skyminer", "cannot be written"),
        ("compare titanic.csv --segment sex=male --report a.html", "not of a comparison"),
        ("run prince.csv", "not a saved analysis"),
        ("significant prince.csv --target yes", "no classes"),
        ("findings prince.csv --question worth", "prices"),
        ("rules prince.csv --slim goslim_yeast", "--slim needs"),
        ("rules prince.csv --random-values -1", "0 or more"),
        ("lattice prince.csv --min-support 6", "from 1 to 5"),
    ],
)
def test_errors_exit_with_two(run, line, message):
    output, errors = run(line, status=2)
    assert not output
    assert message in errors


def test_flags_take_what_python_takes(run, tmp_path):
    flags = "titanic.csv --without sex=* --class-item sex=female --measures support growth_rate"
    assert "sex=" not in run(f"patterns {flags}")[0].decode()
    assert len(table(run("significant titanic.csv --class-column -1 --target yes"))) == len(
        miner.significant_rules(miner.sample("titanic"), "yes")
    )
    (tmp_path / "orders.csv").write_text("Order,Product,Qty\n1,tea,1\n1,jam,-1\n2,oat,1\n")
    sizes = [len(table(run(f"patterns {tmp_path}/orders.csv{flag}"))) for flag in ("", " --quantity False")]
    assert sizes == [0, 1]


@pytest.mark.parametrize("flag", ["--save", "--report"])
def test_an_input_is_never_overwritten(run, tmp_path, flag):
    (tmp_path / "a.csv").write_text("tea,jam\ntea\n")
    assert "would be overwritten" in run(f"rules {tmp_path}/a.csv {flag} {tmp_path}/./a.csv", status=2)[1]
    assert (tmp_path / "a.csv").read_text() == "tea,jam\ntea\n"


def test_flags_that_a_question_has_no_use_for_are_named(run):
    assert (
        "no use for depth, top." in run("findings titanic.csv --class-column survived --depth 2 --top 3")[1]
    )


def test_too_many_rules_are_capped_and_not_thrown_away(run, monkeypatch):
    monkeypatch.setattr(sky4mnr, "MOST_RULES", 100)
    output = run("rules mushroom.csv.gz --depth 5")
    assert 0 < len(table(output)) <= 100
    assert "only those with at most" in output[1]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_a_sentence():
    with open("/dev/full", "wb") as full:
        command = [sys.executable, "-m", "miner", "partners", "--sample", "groceries"]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=ROOT)
    assert ended.returncode == 2
    assert ended.stderr.endswith("skyminer: The output cannot be written (No space left on device).\n")
