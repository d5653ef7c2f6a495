"""Association rules without thresholds."""

from miner.analysis.analysis import Analysis
from miner.analysis.samples import sample
from miner.engine.errors import LimitError, MinerError
from miner.genes import load_genes
from miner.io import load
from miner.lattice.prince import Lattice, prince
from miner.model.dataset import Dataset
from miner.model.rules import Rules
from miner.model.segments import Segment
from miner.rules.compare import compare
from miner.rules.difference import Difference
from miner.rules.significant import partners, significant_rules
from miner.rules.sky4mnr import class_rules, sky_rules
from miner.rules.threshold import ThresholdRules, threshold_rules
from miner.sky.measures import MR, MR_LIFT, SURPRISE, ms
from miner.sky.skyline import Skyline, skypatterns

__all__ = [
    "MR",
    "MR_LIFT",
    "SURPRISE",
    "Analysis",
    "Dataset",
    "Difference",
    "Lattice",
    "LimitError",
    "MinerError",
    "Rules",
    "Segment",
    "Skyline",
    "ThresholdRules",
    "class_rules",
    "compare",
    "load",
    "load_genes",
    "ms",
    "partners",
    "prince",
    "sample",
    "significant_rules",
    "sky_rules",
    "skypatterns",
    "threshold_rules",
]
