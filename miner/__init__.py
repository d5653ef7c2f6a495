"""Association rules without thresholds."""

from miner.dataset import Dataset
from miner.errors import LimitError, MinerError
from miner.genes import load_genes
from miner.io import load
from miner.prince.lattice import Lattice, prince
from miner.rules.sky4mnr import class_rules, sky_rules
from miner.rules.table import Rules
from miner.rules.threshold import ThresholdRules, threshold_rules
from miner.samples import sample
from miner.sky.measures import MR, MR_LIFT, ms
from miner.sky.skyline import Skyline, skypatterns

__all__ = [
    "MR",
    "MR_LIFT",
    "Dataset",
    "Lattice",
    "LimitError",
    "MinerError",
    "Rules",
    "Skyline",
    "ThresholdRules",
    "class_rules",
    "load",
    "load_genes",
    "ms",
    "prince",
    "sample",
    "sky_rules",
    "skypatterns",
    "threshold_rules",
]
