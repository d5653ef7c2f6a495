"""The wheel, installed outside the checkout with the oldest dependencies that it allows."""

import os
import subprocess
import sys

import pytest
from browser import Tab
from conftest import require

from benchmarks.server import ROOT, serve


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    require(os.environ.get("CI"), "installs packages from the index; set CI=true to run it")
    folder = tmp_path_factory.mktemp("installed")

    def pip(*arguments):
        subprocess.run([sys.executable, "-m", "pip", *arguments, "--quiet"], check=True)

    pip("wheel", str(ROOT), "--no-deps", "--wheel-dir", str(folder))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    oldest = [
        line.split(",")[0].replace(">=", "==") for line in (ROOT / "requirements.txt").read_text().split()
    ]
    pip("--python", str(folder / "env"), "install", "--no-compile", *map(str, folder.glob("*.whl")), *oldest)
    return folder


def test_the_command(installed):
    (installed / "baskets.csv").write_text("tea,jam\ntea,jam\njam\noat\n")
    for command, expected in (("rules", '"{tea}","{jam}",2,'), ("lattice", '"{jam, tea}","{tea}",2,')):
        run = subprocess.run(
            ["env/bin/skyminer", command, "baskets.csv"], cwd=installed, capture_output=True, text=True
        )
        assert expected in run.stdout, run.stderr


def test_the_dashboard_with_its_samples(installed, context):
    with serve([installed / "env/bin/skyminer"], installed, installed / "log") as (url, _):
        tab = Tab(context, url).open().shows("46 rules from 21 skypatterns")
        tab.choose("Data", "Complete Journey").shows("findings that beat chance")
        tab.choose("Data", "Yeast: heat").shows("What explains").go("Lattice").plot("lattice")
        assert tab.go("Export").download("Everything (Excel)", installed).stat().st_size > 0
    assert "URL: http://127.0.0.1" in (installed / "log").read_text()  # so the bundled settings were read
