"""How each sample opens, and the settings that new data starts with."""

from typing import Any

from miner.analysis.analysis import Analysis
from miner.analysis.samples import SAMPLES
from miner.model.dataset import Dataset

FIRST_SAMPLE = "groceries"
# Smaller terms are too small to test, and larger ones say nothing, as with "cellular anatomical entity".
TERM_SIZES = {"min_term_size": 5, "max_term_size": 500}
PRESETS: dict[str, dict[str, Any]] = {
    "groceries": {"min_confidence": "10%"},
    "yeast": TERM_SIZES,
    "prince": {"lattice_support": 2, "question": "mr", "all_rules": True},
}


def sample_analysis(name: str) -> Analysis:
    """The paper's own sets open on its measures."""
    return Analysis(sample=name, **PRESETS.get(name, {"question": "mr"} if SAMPLES[name].remote else {}))


def starting_settings(data: Dataset) -> dict[str, Any]:
    return TERM_SIZES if data.genes and data.genes.from_files else {}
