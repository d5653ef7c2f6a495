"""The values that all miners share: datasets, covers, rules, their statistics, and words for them."""
