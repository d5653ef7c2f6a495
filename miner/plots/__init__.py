"""A result in, a plotly figure out. The figures work in a notebook as they do in the dashboard."""
