"""Gene expression and annotations as a dataset."""

from miner.genes.loading import load_genes
from miner.genes.options import OPTIONS

__all__ = ["OPTIONS", "load_genes"]
