"""Seeded random datasets and searches."""

from oracle import Oracle

import miner

PLAIN = ["support", "length", "area", "all_confidence", "all_lift", "growth_rate"]
VALUED = [
    "min:u",
    "min:w",
    "max:u",
    "max:w",
    "mean:u",
    "mean:w",
    "mean:y",
    "sum:z",
    "sum:u",
    "sum:x",
    "weighted_area:u",
    "weighted_area:x",
]


def random_rows(rng, rows, items, chances):
    """Rows with some items that are everywhere, twins, or implied by others, so that closures matter."""
    names = [f"i{number:02}" for number in range(items)]
    chances = [rng.choice(chances) for _ in names]
    implications = [(rng.choice(names), rng.choice(names)) for _ in range(rng.randint(0, items // 2))]
    table = []
    for _ in range(rows):
        row = {name for name, chance in zip(names, chances, strict=True) if rng.random() < chance}
        table.append(row | {then for given, then in implications if given in row})
    table[0].add(names[0])
    return table


def random_data(rng, rows, items, chances=(0.05, 0.2, 0.4, 0.5, 0.7, 0.9, 1.0)):
    table = random_rows(rng, rows, items, chances)
    names = sorted(set().union(*table))
    classes = ["yes", "no", *rng.choices(["yes", "no", rng.choice(["maybe", None])], k=rows - 2)]
    values = {
        "u": {name: rng.randint(0, 6) / 10 for name in names},
        "w": {name: rng.randint(-300, 300) / 100 for name in names},
        "y": {name: rng.choice([1e15, -1e15, 0.1, 0.2, 0.3, 1 / 3, -2 / 3]) for name in names},
        "z": {name: rng.choice([1e15, 1e-9, 0.1, 0.2, 0.3, 1 / 3, 2 / 3]) for name in names},
        "x": {name: rng.randint(10**14, 10**14 + 3) * 9 / 10**4 for name in names},  # sums outgrow floats
    }
    return miner.Dataset.from_transactions(table, classes, values), Oracle(table, classes, values)


def random_search(rng, data):
    """The keywords of a search: those that rank the candidates, and the constraints."""
    measures = rng.sample(PLAIN, rng.randint(0, 4))
    measures += rng.sample(VALUED, rng.randint(0 if measures else 1, 2))
    stepped = [measure for measure in measures if rng.random() < 0.25]
    ranking = {
        "measures": measures,
        "target": "yes" if "growth_rate" in measures or rng.random() < 0.2 else None,
        "steps": {measure: rng.choice([0.01, 0.1, 0.3, 1, 2, 1 / 3]) for measure in stepped},
        "depth": rng.choice([1, 1, 1, 2, 5]),
    }
    items = rng.sample(data.items, len(data.items))
    forbid = items[: min(len(items) - 1, rng.choice([0, 0, 1, 2]))]
    allowed = items[len(forbid) :]
    constraints = {
        "forbid": forbid,
        "include": allowed[: rng.choice([0, 0, 0, 1, 2])],
        "include_any": [[rng.choice(allowed), rng.choice(items)] for _ in range(rng.choice([0, 0, 1, 2]))],
        "min_length": rng.choice([2, 2, 3] if "all_lift" in measures else [1, 1, 2, 4]),
        "min_support": rng.choice([1, 1, 2, 1 + len(data) // 5]),
    }
    return ranking, constraints


def pairs(rules):
    """A result's rules as a set of (antecedent, consequent), checking that each comes once."""
    frame = rules.to_frame()
    found = set(zip(frame.antecedents, frame.consequents, strict=True))
    assert len(found) == len(frame) == len(rules)
    return found
