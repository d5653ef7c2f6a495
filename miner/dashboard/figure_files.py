"""Buttons that save a plot for a paper. Plotly draws the file in the browser."""

import json

import streamlit as st

from miner.plots.style import SELECTION

WIDTH, LEAST_HEIGHT = 900, 300  # pixels, whatever the window's width
PNG_SCALE = 4  # 3,600 pixels: 500 dpi across a printed page

# The file has dark text on white in either theme, and lacks the trace that marks the reader's choice.
BUTTONS = """<div class="aside" id="{key}-files">Save the figure:
  <button value="svg">SVG</button> <button value="png">PNG</button></div>
<style>#{key}-files button {{ border: 1px solid #8C939D; border-radius: 0.4rem;
  background: none; color: inherit; padding: 0.1rem 0.6rem; }}</style>
<script>document.getElementById("{key}-files").onclick = (click) => {{
  const plot = document.querySelector("[class*=st-key-{key}] .js-plotly-plot"), format = click.target.value;
  if (!plot || !format) return;
  const data = structuredClone(plot.data.filter((trace) => trace.meta !== {selection}));
  const layout = {{ ...structuredClone(plot.layout), ...{paper} }};
  const height = Math.max(plot.clientHeight, {least_height});
  const size = {{ width: {width}, height, scale: format === "png" ? {scale} : 1 }};
  Plotly.downloadImage({{ data, layout }}, {{ format, filename: "{key}", ...size }});
}};</script>"""
AXIS = {"automargin": True, "gridcolor": "#E6E6E6", "ticklabelstandoff": 6, "title": {"standoff": 10}}
PAPER = {
    "template": {"layout": {"xaxis": AXIS, "yaxis": AXIS}},
    "font": {"family": "Arial, Helvetica, sans-serif", "color": "#222222"},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
}


def figure_buttons(key: str) -> None:
    """For the plot that was shown under this `key`, which also names the file."""
    style = {
        "selection": json.dumps(SELECTION),
        "paper": json.dumps(PAPER),
        "width": WIDTH,
        "least_height": LEAST_HEIGHT,
        "scale": PNG_SCALE,
    }
    st.html(BUTTONS.format(key=key, **style), unsafe_allow_javascript=True, width="content")
