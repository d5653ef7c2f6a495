"""Reading people's files."""

from miner.io.loading import load

__all__ = ["load"]
