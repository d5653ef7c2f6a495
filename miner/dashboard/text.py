"""Showing users' text as text. Streamlit's labels and messages would render it as Markdown."""

from html import escape

import streamlit as st

BRAND = '<div class="brand"><b>Skyminer</b> rules without thresholds</div>'
STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.2rem 2rem 3rem; max-width: 1600px; }
[data-testid="stSidebarHeader"] { height: 1rem; margin-bottom: 0; align-items: flex-start; }
[data-testid="stSidebarUserContent"] [data-testid="stVerticalBlock"] { gap: 0.7rem; }
[data-testid="stMainBlockContainer"] h1:not(.title) { padding: 0.2rem 0 0.9rem; }
[data-testid="stCaptionContainer"] { opacity: 0.8; }
.notice { padding: 0.55rem 0.9rem; border-radius: 0.5rem; border-left: 4px solid var(--hue);
  background: color-mix(in srgb, var(--hue) 12%, transparent); overflow-wrap: anywhere; }
.notice.info { --hue: #2B8CCB; } .notice.rule { --hue: #E69F00; font-size: 1.05rem; }
.notice.warning { --hue: #CC79A7; } .notice.error { --hue: #D55E00; }
/* Streamlit's own Stop would end the drawing of the page, and not the search. */
[data-testid="stStatusWidget"] button { display: none; }
.st-key-address, div:has(> .st-key-address) { display: none; }
.title { font-size: 1.7rem; font-weight: 700; line-height: 1.2; margin: 0; padding: 0.2rem 0 0;
  overflow-wrap: anywhere; }
[data-testid="stMainBlockContainer"] > [data-testid="stVerticalBlock"] { gap: 0.6rem; }
.brand { font-size: 0.875rem; } .brand b { font-size: 1.4rem; margin-right: 0.4rem; }
.aside { font-size: 0.875rem; opacity: 0.8; overflow-wrap: anywhere; }
</style>"""


def notice(text: str, kind: str = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="notice {kind}" role="{role}">{escape(text)}</div>')


def aside(*lines: str) -> None:
    if text := "<br>".join(escape(line) for line in lines if line):
        st.html(f'<div class="aside">{text}</div>')


def links(pages: dict[str, str]) -> None:
    """Links, by their text."""
    anchors = (
        f'<a href="{escape(url)}" target="_blank" rel="noreferrer">{escape(text)}</a>'
        for text, url in pages.items()
    )
    st.html(f'<div class="aside">Look up: {" · ".join(anchors)}</div>')


def title(text: str) -> None:
    st.html(f'<h1 class="title">{escape(text)}</h1>')
