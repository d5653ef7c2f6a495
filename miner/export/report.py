"""One HTML file with the findings, their plots and lattice, and what made them. It needs no network."""

from collections.abc import Callable
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from miner.analysis import summary
from miner.analysis.answer import Answer
from miner.analysis.glossary import describe, rule_lines
from miner.analysis.listing import has_filter
from miner.analysis.settings import Settings
from miner.export.provenance import INCOMPLETE, provenance
from miner.lattice.prince import prince
from miner.model.words import counted, in_words, number, p_text, percent, times
from miner.plots.enrichment import dot_plot
from miner.plots.front import front_plot, telling_first
from miner.plots.lattice import how_to_read, lattice_plot
from miner.plots.rules import MOST_POINTS, rule_plot
from miner.rules.evidence import Evidence
from miner.rules.focus import focus_on
from miner.rules.ranking import Ranking

MOST_LINES = 1_000
MOST_NAMED_ITEMS = 50
LATTICE_PIXELS = 900  # a little under the page's width, which the diagram then fills
ABOUT_PATTERNS = "The sets of items that the rules come from. Being here does not mean that one beats chance."
WORDING: dict[str, Callable[[float], str]] = {
    **dict.fromkeys(("confidence", "usual_rate", "reverse_confidence"), percent),
    "lift": lambda lift: f"{times(lift)}×",
    "p_adjusted": p_text,
}
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1B2330; background: white;
  max-width: 1050px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }}
h1 {{ margin: 0; }} header, small {{ color: #5A6472; }} summary {{ cursor: pointer; margin: 0.6rem 0; }}
table {{ border-collapse: collapse; width: 100%; font-size: 14px; }}
th, td {{ text-align: left; vertical-align: top; padding: 4px 10px; border-bottom: 1px solid #DDE2E8; }}
th {{ position: sticky; top: 0; background: #EEF1F5; }}
.long {{ max-height: 600px; overflow: auto; }} .pair {{ display: grid; grid-template-columns: 50% 50%; }}
.warning {{ background: #FBEAF3; padding: 8px 12px; }}
pre {{ background: #EEF1F5; padding: 12px; white-space: pre-wrap; }}
@media print {{ .long {{ max-height: none; }} }}
</style><script>{plotly}</script></head><body>{body}</body></html>
"""


def report(analysis: Settings, answer: Answer) -> bytes:
    """The report, as the bytes of an HTML file.

    analysis: what was run.
    answer: what that gave. It must have rules, so its `table` setting is "findings" or "rules".
    """
    title = f"Skyminer report: {analysis.title}"
    warnings = [*([] if answer.complete else [f"Incomplete. {INCOMPLETE}"]), *answer.caveats]
    parts = [
        _tag("header", title),
        _tag("h1", summary.headline(answer)),
        *map(_warning, warnings),
        _tag("p", " ".join(summary.lead(answer))),
        *_findings(answer),
        *_lattice(answer),
        *_rules(answer),
        *_patterns(answer),
        _tag("h2", "What made this report"),
        provenance(analysis, answer).to_html(index=False, header=False, border=0),
        _tag("h2", "The same in Python"),
        _tag("pre", answer.code),
    ]
    return PAGE.format(title=escape(title), plotly=get_plotlyjs(), body="\n".join(parts)).encode()


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _warning(text: str) -> str:
    return f'<p class="warning">{escape(text)}</p>'


def _table(frame: pd.DataFrame, total: int) -> str:
    cut = _tag("p", f"Showing the first {len(frame):,} of {total:,}.") if total > len(frame) else ""
    whole = dict.fromkeys(frame.select_dtypes("integer"), "{:,}".format)
    table = frame.to_html(index=False, border=0, float_format=number, formatters=whole, na_rep="")
    return f'<div class="long">{table}</div>{cut}'


def _plot(figure: go.Figure) -> str:
    figure.update_layout(template="plotly_white", dragmode="zoom")
    return figure.to_html(include_plotlyjs=False, full_html=False, config={"displayModeBar": False})


def _rule_table(ranking: Ranking) -> str:
    """The columns of the Rules page and the adjusted p, with their meanings folded away."""
    first = ranking.head(MOST_LINES)
    lines = rule_lines(first, items=MOST_NAMED_ITEMS).assign(p_adjusted=first.table["p_adjusted"])
    for name in lines.columns.intersection(WORDING):
        lines[name] = lines[name].map(WORDING[name], na_action="ignore")
    columns = {name: describe(name, ranking.data) for name in lines.columns if name not in ("if", "then")}
    titles = {"if": "If", "then": "Then"} | {name: title for name, (title, _) in columns.items()}
    meanings = "".join(_tag("li", f"{title}: {meaning}") for title, meaning in columns.values())
    return (
        _table(lines.rename(columns=titles), len(ranking))
        + f"<details><summary>What the columns mean</summary><ul>{meanings}</ul></details>"
    )


def _findings(answer: Answer) -> list[str]:
    findings, parts = answer.findings, []
    if has_filter(answer.settings):
        left = counted(len(findings), "lines")
        parts.append(_tag("p", f"A filter, given with the settings below, leaves {left}."))
    if findings:
        first = Evidence.of(findings.rules, findings.positions[0])
        parts.append(_tag("p", f"{first.sentence()} {first.rates()}"))
        if warnings := first.steadiness.warnings():
            parts.append(_warning(" ".join(["Not steady.", *warnings])))
        parts.append(_rule_table(findings))
    if findings and answer.is_enrichment:
        parts.append(_plot(dot_plot(findings, answer.filtered)[0]))
    if answer.combinations:
        item = answer.data.label(answer.settings["focus"])
        parts += [_tag("h2", f"Combinations that lead to {item}"), _rule_table(answer.combinations)]
    if rules := answer.filtered:
        leading = findings.positions if "driver" in rules.table else None
        plots = (_plot(rule_plot(rules, measure, leading=leading)) for measure in ("confidence", "lift"))
        cut = f" They show the first {MOST_POINTS:,} points." * (len(rules) > MOST_POINTS)
        parts += [f'<div class="pair">{"".join(plots)}</div>', _tag("small", f"Each point is a rule.{cut}")]
    return parts


def _lattice(answer: Answer) -> list[str]:
    if focus := focus_on(answer.findings.in_order()):
        title, text = "The lattice of the leading findings", how_to_read(focus.data, bool(focus.stars))
        plot = lattice_plot(focus.lattice, focus.shown, stars=focus.stars, width=LATTICE_PIXELS)
    else:
        lattice = prince(answer.data)
        title = f"The lattice at a support of {lattice.min_support:,} or more"
        text = f"It has no finding to show. {how_to_read(answer.data, starred=False)}"
        plot = lattice_plot(lattice, np.arange(len(lattice)), width=LATTICE_PIXELS)
    return [_tag("h2", title), _tag("p", text), _plot(plot)]


def _rules(answer: Answer) -> list[str]:
    """The rules beyond the findings come second, since some may be chance."""
    rules = answer.filtered
    if len(rules) == len(answer.findings):
        return []
    sound = int(rules.table["beats_chance"].sum())
    return [
        _tag("h2", f"All {counted(len(rules), 'rules')}, of which {sound:,} beat chance"),
        _rule_table(rules),
    ]


def _patterns(answer: Answer) -> list[str]:
    sky, data = answer.sky, answer.data
    if not sky:
        return []
    first = sky.head(MOST_LINES)
    measures = {measure.name: describe(measure.name, data) for measure in sky.measures}
    values = first.values().rename(columns=lambda name: measures[name][0])
    names = in_words(data, MOST_NAMED_ITEMS)(first.patterns, data.items).rename("Pattern")
    axes = [measures[name][0] for name in telling_first(list(measures))]
    across, up = axes[0], axes[1] if len(axes) > 1 else axes[0]
    return [
        _tag("h2", counted(len(sky), "skypatterns")),
        _tag("p", ABOUT_PATTERNS),
        f"<ul>{''.join(_tag('li', f'{title}: {meaning}') for title, meaning in measures.values())}</ul>",
        _plot(front_plot(names, values, across, up, *axes[2:3])),
        _table(pd.concat([names, values], axis=1), len(sky)),
    ]
