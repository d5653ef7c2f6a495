"""Reading people's files.

`formats` turns bytes into a sheet. `guess` turns a sheet, and what the user said, into a complete `Reading`.
`baskets`, `long` and `wide` turn both into a dataset, and never guess.
"""

from miner.io import limits
from miner.io.guess.question import AmbiguousLayout
from miner.io.loading import load, names_beside
from miner.io.options import LAYOUTS, OPTIONS
from miner.io.previewing import Preview, preview
from miner.io.reading import Reading
from miner.io.values import join_item_table

__all__ = [
    "LAYOUTS",
    "OPTIONS",
    "AmbiguousLayout",
    "Preview",
    "Reading",
    "join_item_table",
    "limits",
    "load",
    "names_beside",
    "preview",
]
