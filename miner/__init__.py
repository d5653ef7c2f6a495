"""Association rules without thresholds."""

from miner.dataset import Dataset
from miner.errors import LimitError, MinerError

__all__ = [
    "Dataset",
    "LimitError",
    "MinerError",
]
