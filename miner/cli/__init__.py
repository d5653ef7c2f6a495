"""The `skyminer` command."""

from miner.cli.commands import main

__all__ = ["main"]
