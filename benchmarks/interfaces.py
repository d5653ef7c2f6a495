"""What a user waits for in Python, at the command line and on the page."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import miner
from benchmarks import synthetic
from benchmarks.measuring import benchmark_set, best_time, verify
from benchmarks.page import on_the_page
from benchmarks.reading import write_orders
from benchmarks.reference import SHARED
from benchmarks.server import ROOT
from miner.export import tables as export
from miner.export.report import report
from miner.plots.rules import rule_plot
from miner.rules.ranking import Ranking

SETS = SHARED / "data" / "benchmarks"
ORDERS = SHARED / "data" / "files" / "online_retail.csv.gz"
CHURN = SHARED / "data" / "files" / "telco_churn.csv.gz"


def in_python(folder: Path) -> Iterator[tuple[str, float]]:
    orders = miner.Analysis(file=ORDERS)
    for question in ("surprising", "partners", "worth"):
        yield (
            f"Online Retail, from the file: {question}",
            best_time(orders.replace(question=question).run, runs=2)[0],
        )
    yield "Online Retail: its report", best_time(partial(report, orders, orders.run()), runs=2)[0]
    yield "Online Retail: saved with its data", best_time(orders.to_bytes, runs=2)[0]
    sky = miner.skypatterns(benchmark_set("chess"), depth=20)
    seconds, rules = best_time(lambda: miner.sky_rules(sky))
    yield f"chess at depth 20: {len(rules):,} rules", seconds
    steps: dict[str, Callable[[], object]] = {
        "as a frame": lambda: miner.sky_rules(sky).to_frame(),
        "ranked and plotted": lambda: rule_plot(Ranking.of(rules), "lift"),
        "as CSV": lambda: export.as_bytes(export.write_csv, rules),
        "as xlsx": lambda: export.as_bytes(export.write_xlsx, {"rules": rules}),
    }
    for name, work in steps.items():
        yield f"those rules {name}", best_time(work, runs=2)[0]
    yield "refusing Prince on chess at 1", best_time(lambda: _refused(sky.data), runs=2)[0]


def _refused(data: miner.Dataset) -> None:
    try:
        miner.prince(data, 1)
    except miner.LimitError:
        return
    verify(False, "chess at 1 was not refused")


def at_the_command_line(folder: Path) -> Iterator[tuple[str, float]]:
    write_orders(synthetic.retail_like(1_000_000), folder / "orders.csv")
    commands = {
        "findings, Groceries": ["findings", ROOT / "sample_data/groceries.csv"],
        "findings, Online Retail": ["findings", ORDERS],
        "partners, Online Retail": ["partners", ORDERS],
        "compare, Online Retail: France": ["compare", ORDERS, "--segment", "Country=France"],
        "findings, Telco's churn": ["findings", CHURN, "--class-column", "Churn"],
        "rules, Eisen": ["rules", SETS / "eisen.dat"],
        "patterns, connect under Mr + lift": ["patterns", SETS / "connect.dat", "--measures", "Mr+lift"],
        "lattice, mushroom at 8: 360,166 exact rules": [
            "lattice",
            SETS / "mushroom-119.dat",
            "--min-support",
            "8",
            "--table",
            "exact_rules",
        ],
        "findings, a million baskets as a CSV of orders": ["findings", folder / "orders.csv"],
    }
    for name, arguments in commands.items():
        run = partial(
            subprocess.run,
            [sys.executable, "-m", "miner", *map(str, arguments)],
            check=True,
            capture_output=True,
        )
        yield name, best_time(run, runs=2)[0]


INTERFACES = {"Python": in_python, "command": at_the_command_line, "page": on_the_page}


def waits(interface: str) -> list[dict]:
    with TemporaryDirectory() as folder:
        return [
            {"interface": interface, "work": work, "s": seconds}
            for work, seconds in INTERFACES[interface](Path(folder))
        ]
