"""Association rules without thresholds."""

from miner.dataset import Dataset
from miner.errors import LimitError, MinerError
from miner.io import load
from miner.sky.measures import MR, MR_LIFT, ms
from miner.sky.skyline import Skyline, skypatterns

__all__ = [
    "MR",
    "MR_LIFT",
    "Dataset",
    "LimitError",
    "MinerError",
    "Skyline",
    "load",
    "ms",
    "skypatterns",
]
