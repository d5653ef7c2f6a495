"""Gene expression and annotations as a dataset."""

from miner.genes.loading import load_genes

__all__ = ["load_genes"]
