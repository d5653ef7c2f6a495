"""The settings as one value, which runs, saves and writes itself as Python."""
