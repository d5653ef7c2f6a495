"""Association rules: where they come from, and their statistics."""
