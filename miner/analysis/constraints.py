"""The settings' choices of items, as the keywords of the miners."""

from dataclasses import dataclass
from typing import Any

from miner.analysis.preparing import Prepared
from miner.analysis.script import Written
from miner.analysis.selection import gene_kinds, other_than, select
from miner.analysis.settings import Settings
from miner.engine.errors import MinerError, quoted
from miner.model.dataset import Dataset


@dataclass(frozen=True)
class ItemChoices:
    include: list[str]
    include_any: list[list[str]]
    forbid: Written
    antecedent: Written | None  # None allows every item
    consequent: Written | None
    one_of_each: list[list[str]]  # the sets of which a pattern needs an item, to give a rule of the shape

    def for_skyline(self) -> dict[str, Any]:
        return {
            "include": self.include,
            "include_any": self.include_any + self.one_of_each,
            "forbid": self.forbid,
        }

    def for_rules(self, data: Dataset) -> dict[str, Any]:
        """For the miners that search rules directly, where a forbidden item is one that no side allows."""
        sides = {"antecedent": self.antecedent, "consequent": self.consequent}
        if self.forbid:
            sides = {name: other_than(data, side, self.forbid) for name, side in sides.items()}
        return {"include": self.include, "include_any": self.include_any, **sides}


def item_choices(settings: Settings, prepared: Prepared) -> ItemChoices:
    data = prepared.data
    for choices in (*([choice] for choice in settings["include"]), *settings["include_any"]):
        if not select(data, choices):
            raise MinerError(
                f"{quoted(choices)} cannot be both included and left out. Exclude, a filter or the group "
                f"{'(or the size of terms, or the shape) ' if data.genes else ''}takes it out of the data."
            )
    left = right = None
    if prepared.shape in ("annotations_to_expression", "expression_to_annotations"):
        left, right = gene_kinds(data)[:: 1 if prepared.shape == "annotations_to_expression" else -1]
    return ItemChoices(
        include=select(data, settings["include"]),
        include_any=[select(data, choices) for choices in settings["include_any"]],
        forbid=select(data, settings["forbid"]),
        antecedent=select(data, settings["antecedent"]) if settings["antecedent"] else left,
        consequent=select(data, settings["consequent"]) if settings["consequent"] else right,
        one_of_each=[side for side in (left, right) if side is not None],
    )
