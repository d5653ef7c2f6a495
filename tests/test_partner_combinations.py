"""The combinations that lead to an item, where there are more than can be listed."""

import numpy as np

from miner import Analysis
from miner.rules.significant import search


def test_combinations_cut_short_by_the_rule_limit_say_so(tmp_path, monkeypatch):
    rows = np.random.default_rng(0).random((2_000, 3)) < 0.5
    baskets = [["bag", *np.array(["a", "b", "c"])[row], *(["x"] if row.sum() >= 2 else [])] for row in rows]
    file = tmp_path / "baskets.txt"
    file.write_text("\n".join(" ".join(basket) for basket in baskets))

    def answer():
        return Analysis(file=file, question="partners", focus="x").run()

    whole = answer()
    assert whole.combinations and not whole.caveats
    monkeypatch.setattr(search, "MOST_RULES", 4)  # room for a, b and c alone, but not for their pairs
    cut = answer()
    assert not cut.combinations
    assert len(cut.caveats) == 1 and "too many rules" in cut.caveats[0]
