"""What a dataset of genes knows beyond its rows and items."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from miner.model.gene_names import GeneNames


@dataclass(frozen=True, eq=False)
class GeneFacts:
    """Any field may be missing. Genes that were read as plain baskets have none of them."""

    from_files: bool = False  # true for data from load_genes
    ancestors: Mapping[str, frozenset[str]] = field(default_factory=dict)  # item: the terms that it implies
    symbols: np.ndarray | None = None  # per row
    expression: pd.DataFrame | None = None  # log-ratios: a line per row, a column per condition
    cutoffs: pd.DataFrame | None = None  # a line per condition; columns "under" and "over"
    names: GeneNames | None = None  # tells which gene a name stands for
    known_as: pd.Series | None = None  # indexed by every gene and name that stands for a row: the row's name
    background: str = ""  # which genes the rows are, in words that follow "the 2,465 genes"
    outside: frozenset[str] = frozenset()  # names in a background list that are not among the rows

    def take(self, rows: np.ndarray) -> "GeneFacts":
        """The facts about the `rows` at these positions."""
        return replace(
            self,
            symbols=None if self.symbols is None else self.symbols[rows],
            expression=None if self.expression is None else self.expression.iloc[rows],
        )
