"""Prince (Hamrouni, Ben Yahia and Slimani, DaWaK 2005): generators, their order, and the rule bases."""
