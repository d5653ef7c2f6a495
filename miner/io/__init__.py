"""Reading people's files."""

from miner.io import limits
from miner.io.layout import LAYOUTS, AmbiguousLayout
from miner.io.loading import Preview, load, preview

__all__ = ["LAYOUTS", "AmbiguousLayout", "Preview", "limits", "load", "preview"]
