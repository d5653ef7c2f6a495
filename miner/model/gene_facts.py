"""What a dataset of genes knows beyond its rows and items."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class GeneFacts:
    """Each part may be missing: genes that come as baskets, like Eisen's, have none."""

    ancestors: Mapping[str, frozenset[str]] = field(default_factory=dict)  # item: the terms that it implies
    symbols: np.ndarray | None = None  # per row
    expression: pd.DataFrame | None = None  # a line per row, a column per condition
    cutoffs: pd.DataFrame | None = None  # a line per condition; columns "under" and "over"

    def take(self, rows: np.ndarray) -> "GeneFacts":
        """The facts about the rows at these positions."""
        return replace(
            self,
            symbols=None if self.symbols is None else self.symbols[rows],
            expression=None if self.expression is None else self.expression.iloc[rows],
        )
