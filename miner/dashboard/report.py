"""One HTML file with the data, the settings, the plots, the rules and the lattice. It needs no network."""

from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

import miner
from miner.dashboard.glossary import RULE_MEASURES, describe
from miner.dashboard.query import Answer, Query, RuleSet, Selection, keywords
from miner.dashboard.source import Source
from miner.model.words import class_text, counted, in_words, number, percent
from miner.plots.front import front_plot, telling_first
from miner.plots.lattice import lattice_plot
from miner.plots.rules import MOST_POINTS, rule_plot
from miner.rules.evidence import Evidence

MOST_LINES = 1_000
SETTINGS = {
    "target": "Class",
    "include": "Must include",
    "include_any": "At least one of each",
    "forbid": "Forbidden",
    "min_length": "Least length",
    "min_support": "Least support",
    "depth": "Depth",
    "steps": "Steps",
    "antecedent": "Allowed in “if”",
    "consequent": "Allowed in “then”",
    "max_antecedent": "Most items in “if”",
}
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1B2330; background: white;
  max-width: 1050px; margin: 2rem auto; padding: 0 1rem; }}
table {{ border-collapse: collapse; width: 100%; font-size: 14px; }}
th, td {{ text-align: left; padding: 4px 10px; border-bottom: 1px solid #DDE2E8; }}
th {{ position: sticky; top: 0; background: #EEF1F5; }}
.table {{ max-height: 480px; overflow: auto; }} .pair {{ display: grid; grid-template-columns: 50% 50%; }}
.warning {{ background: #FBEAF3; padding: 8px 12px; }}
pre {{ background: #EEF1F5; padding: 12px; white-space: pre-wrap; }}
</style><script>{plotly}</script></head><body>{body}</body></html>
"""


def report(source: Source, query: Query, answer: Answer) -> bytes:
    data, title = answer.sky.data, f"Skyminer report: {source.title}"
    parts = [_tag("h1", title)]
    if not answer.complete:
        parts.append(_warning("Incomplete: the search was stopped early, so better patterns may exist."))
    parts += [
        _tag("h2", "The data"),
        _tag(
            "p", f"{counted(len(data), data.row_noun)}, {counted(len(data.items), 'items')}. {source.credit}"
        ),
    ]
    parts += [_tag("p", note) for note in data.notes]
    parts += [_tag("h2", "The settings"), _table(_settings(query, data))]
    if answer.class_rules:
        parts += _rules("for the class", answer.class_rules)
    parts += _rules("between items", answer.item_rules)
    parts += [_tag("p", "{}: {}".format(*describe(measure, data))) for measure in RULE_MEASURES]
    parts += _patterns(answer) + _lattice(answer)
    parts += [_tag("h2", "To reproduce it"), _tag("pre", query.code(source.code, source.data, answer))]
    return PAGE.format(title=escape(title), plotly=get_plotlyjs(), body="\n".join(parts)).encode()


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _warning(text: str) -> str:
    return f'<p class="warning">{escape(text)}</p>'


def _table(frame: pd.DataFrame, total: int = 0) -> str:
    cut = _tag("p", f"Showing the first {len(frame):,} of {total:,}.") if total > len(frame) else ""
    return f'<div class="table">{frame.to_html(index=False, border=0, float_format=number)}</div>{cut}'


def _plot(figure: go.Figure) -> str:
    figure.update_layout(template="plotly_white", dragmode="zoom")
    return figure.to_html(include_plotlyjs=False, full_html=False, config={"displayModeBar": False})


def _settings(query: Query, data: miner.Dataset) -> pd.DataFrame:
    changes = query.changes
    settings = {
        "Question": query.question,
        "Measures": ", ".join(describe(name, data)[0] for name in query.search.measures),
    }
    settings |= {"Left out": str(changes.without)} if changes.without else {}
    for name, value in (
        keywords(query.search, Selection.__str__) | keywords(query.sides, Selection.__str__)
    ).items():
        if name in SETTINGS:
            settings[SETTINGS[name]] = "; ".join(value) if isinstance(value, list) else str(value)
    if "Class" in settings:
        settings["Class"] = class_text(data, settings["Class"])
    return pd.DataFrame(settings.items(), columns=["Setting", "Value"])


def _rules(kind: str, found: RuleSet) -> list[str]:
    ranking, data = found.ranking, found.rules.data
    parts = [_tag("h2", f"{counted(len(ranking), 'rules')} {kind}")]
    if found.capped:
        parts.append(_warning(found.caveat))
    if not len(ranking):
        return parts
    lines = ranking.head(MOST_LINES, items=50)
    parts.append(_tag("p", f"For example: {Evidence.of(found.rules, lines.index[0]).sentence()}"))
    parts.append(
        f'<div class="pair">{"".join(_plot(rule_plot(ranking, y)) for y in ("confidence", "lift"))}</div>'
    )
    if len(ranking) > MOST_POINTS:
        parts.append(_tag("p", f"The plots have at most {MOST_POINTS:,} points, in the table's order."))
    lines = lines.assign(
        confidence=lines["confidence"].map(percent), p_value=lines["p_value"].map("{:.1e}".format)
    )
    titles = {
        "if": "If",
        "then": "Then",
        **{name: describe(name, data)[0] for name in RULE_MEASURES},
        "doubt": "Doubtful",
    }
    return [*parts, _table(lines[list(titles)].rename(columns=titles), len(ranking))]


def _patterns(answer: Answer) -> list[str]:
    sky, data = answer.sky, answer.sky.data
    parts = [_tag("h2", counted(len(sky), "skypatterns"))]
    if not len(sky):
        return parts
    values = answer.values.head(MOST_LINES).rename(columns=lambda name: describe(name, data)[0])
    names = in_words(data, 50)(sky.head(MOST_LINES).patterns, data.items).rename("Pattern")
    parts += [_tag("p", "{}: {}".format(*describe(measure.name, data))) for measure in sky.measures]
    axes = [describe(name, data)[0] for name in telling_first(list(answer.values))]
    plot = front_plot(names, values, axes[0], axes[:2][-1], *axes[2:3])
    return [*parts, _plot(plot), _table(pd.concat([names, values], axis=1), len(sky))]


def _lattice(answer: Answer) -> list[str]:
    lattice = miner.prince(answer.sky.data)
    noun = lattice.data.row_noun
    text = (
        f"All {counted(len(lattice), 'classes')} with a support of {lattice.min_support:,} or more. A box is "
        f"a group of {noun}, with the fewest items that pick it out and its size. ∅ is all {noun}, and going "
        "up adds items. ★ marks a skypattern."
    )
    plot = lattice_plot(lattice, np.arange(len(lattice)))
    return [_tag("h2", "The lattice"), _tag("p", text), _plot(plot)]
