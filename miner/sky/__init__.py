"""Skypatterns: the itemsets that no other beats on every chosen measure."""
