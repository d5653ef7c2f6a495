"""Every rule that beats chance: significant rules, and each item's partners."""

from miner.rules.significant.partners import partners
from miner.rules.significant.quick import quick_length
from miner.rules.significant.search import MOST_RULES, SignificantRules, significant_rules

__all__ = ["MOST_RULES", "SignificantRules", "partners", "quick_length", "significant_rules"]
