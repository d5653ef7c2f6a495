"""Reading people's files."""

from miner.io import limits
from miner.io.layout import AmbiguousLayout
from miner.io.loading import Preview, load, names_beside, preview
from miner.io.options import LAYOUTS, OPTIONS
from miner.io.values import join_item_table

__all__ = [
    "LAYOUTS",
    "OPTIONS",
    "AmbiguousLayout",
    "Preview",
    "join_item_table",
    "limits",
    "load",
    "names_beside",
    "preview",
]
