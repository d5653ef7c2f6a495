"""The reference cases in ../shared/expected/skyline, for the tests and the benchmark."""

import json
from pathlib import Path
from typing import Any

import miner

SHARED = Path(__file__).parent.parent.parent / "shared"


def load_case(name: str) -> tuple[dict, miner.Dataset, dict, dict]:
    """The case, its dataset, and the keywords of skypatterns and of sky_rules with their globs expanded."""
    case = json.loads((SHARED / "expected" / "skyline" / f"{name}.json").read_text())
    options = dict(case["load"])
    path, without = SHARED / "data" / options.pop("path"), options.pop("without", [])
    if "values" in options:
        options["values"] = SHARED / "data" / options["values"]
    data = miner.load(path, **options)

    def expand(globs: list[str]) -> list[str]:
        return [item for glob in globs for item in data.match(glob)]

    data = data.without(expand(without))
    search, sides = dict(case["skypatterns"]), dict(case.get("sky_rules", {}))
    for keywords, key in (
        (search, "include"),
        (search, "forbid"),
        (sides, "antecedent"),
        (sides, "consequent"),
    ):
        if key in keywords:
            keywords[key] = expand(keywords[key])
    search["include_any"] = [expand(globs) for globs in search.get("include_any", [])]
    return case, data, search, sides


def differences(case: dict, sky: miner.Skyline, rules: Any) -> list[str]:
    """The parts of the case that the results do not match."""

    def listed(result: Any, *columns: str) -> list:
        frame = result.to_frame()
        return normal(zip(frame["count"], *(frame[column] for column in columns), strict=True))

    def normal(lines: Any) -> list:
        return sorted((count, *map(sorted, itemsets)) for count, *itemsets in lines)

    found = {
        "patterns": lambda: listed(sky, "itemsets") == normal(case["patterns"]),
        "rules": lambda: listed(rules, "antecedents", "consequents") == normal(case["rules"]),
        "rule_count": lambda: len(rules) == case["rule_count"],
        "class_rule_count": lambda: len(miner.class_rules(sky)) == case["class_rule_count"],
    }
    return [part for part, matches in found.items() if part in case and not matches()]
