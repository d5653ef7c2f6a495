import pytest

from miner.analysis import samples
from miner.analysis.samples import SAMPLES, sample
from miner.engine.errors import MinerError


def test_bundled_samples():
    sizes = {name: len(sample(name)) for name, about in SAMPLES.items() if not about.remote}
    assert sizes == {
        "groceries": 9835,
        "journey": 25000,
        "mushroom": 8124,
        "yeast": 988,
        "titanic": 2201,
        "prince": 5,
    }
    assert sum(file.stat().st_size for file in samples.FOLDER.rglob("*")) < 3_000_000


def test_groups_and_classes():
    groceries = sample("groceries")
    assert set(groceries.groups) == set(groceries.items)
    assert groceries.groups["ham"] == "meat and sausage"
    assert sample("mushroom").in_class("poisonous").sum() == 3916
    assert sample("titanic").in_class("yes").sum() == 711


def test_yeast_shows_the_heat_shock_response():
    data = sample("yeast")
    term = {label: item for item, label in data.labels.items()}
    assert data.cover(term["ribosome"]).count() == 116
    assert data.cover([term["ribosome"], "heat 40 min_under"]).count() == 112
    assert data.cover([term["carbohydrate metabolic process"], "heat 10 min_over"]).count() == 29


def test_unknown_sample():
    with pytest.raises(MinerError, match="'groceries'"):
        sample("grocery")
