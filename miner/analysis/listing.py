"""Which of an answer's rules are listed, and in what order."""

import numpy as np

from miner.analysis.questions import QUESTIONS
from miner.analysis.selection import select
from miner.analysis.settings import Settings
from miner.rules.across import across_categories
from miner.rules.ranking import Ranking
from miner.rules.significant import SignificantRules

FILTERS = ("find", "least_count", "least_percent", "least_lift", "across")


def has_filter(settings: Settings) -> bool:
    return any(settings[name] for name in FILTERS)


def filtered(settings: Settings, question: str, ranking: Ranking) -> Ranking:
    """The rules of the `ranking` that pass the settings' filter, in the settings' order."""
    table = ranking.table
    ranking = ranking.where(
        (table["count"] >= (settings["least_count"] or 0))
        & (100 * table["count"] >= (settings["least_percent"] or 0) * table["antecedent_count"])
        & (table["lift"] >= (settings["least_lift"] or 0))
    )
    if settings["find"]:
        ranking = _with_found_items(settings, ranking)
    if settings["across"] is not None:
        ranking = ranking.where(across_categories(ranking.in_order(), settings["across"]))
    if question == "partners" and settings["focus"] is not None:
        ranking = ranking.with_items(
            ranking.data.item_table.index.intersection([settings["focus"]]), right=False
        )
    if settings["order"] is not None:
        return ranking.sorted_by(settings["order"])
    return ranking.as_mined() if question in ("partners", "worth") else ranking


def _with_found_items(settings: Settings, ranking: Ranking) -> Ranking:
    left, right = settings["find_side"] != "then", settings["find_side"] != "if"
    # The item that makes the class has left the data, but is the consequent of every class rule.
    if right and ranking.rules.target is not None and settings["class_item"] in settings["find"]:
        return ranking
    return ranking.with_items(select(ranking.data, settings["find"]), left, right)


def findings(settings: Settings, question: str, rules: Ranking) -> Ranking:
    """Of these filtered `rules`, the ones to read first."""
    if QUESTIONS[question].from_skyline:
        return rules.findings()
    rules = rules.where(rules.table["beats_chance"])
    table = rules.table
    # A filter asks about particular rules, which need not be among the few that lead.
    if question in ("partners", "worth") or has_filter(settings):
        return rules
    if question != "group":
        return rules.where(table["driver"])
    # An enrichment table lists every single term, the strongest first.
    is_enrichment = rules.data.genes is not None
    worth_reading = table["best"] | (is_enrichment & (table["length"] == 1))
    if "p_by_customer" in table:  # the flags go by rows, and most of the rules that bear them may have failed
        worth_reading = table["beats_chance"]
    if settings["order"] is not None:
        return rules.where(table["driver"] | worth_reading)
    best = rules.where(worth_reading & ~table["driver"]).sorted_by("evidence" if is_enrichment else "count")
    return rules.take(table.index.get_indexer(np.concatenate([drivers(rules).positions, best.positions])))


def drivers(rules: Ranking) -> Ranking:
    """The few distinct explanations among significant `rules`, in the order in which they were picked."""
    assert isinstance(rules.rules, SignificantRules)
    picked = rules.where(rules.table["driver"])
    return picked.take(np.argsort(rules.rules.driver_rank[picked.positions], kind="stable"))
