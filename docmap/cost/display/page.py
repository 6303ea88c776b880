"""The cost report as one page that works offline. The charts are SVG, so it runs no script."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import pygal
from pygal.style import Style

from docmap.cost.analysis.report import Report
from docmap.cost.analysis.tune import Tuning
from docmap.cost.display.text import Panel, money, report_panels, size, tuning_panels
from docmap.cost.logs.records import Conversation

_LINES = 6
_POINTS = 1000  # in one line
_STYLE = Style(
    background="white",
    plot_background="white",
    foreground="#333",
    foreground_subtle="#ccc",
    opacity=0.9,
    font_family="system-ui, sans-serif",
    label_font_size=13,
    major_label_font_size=13,
    title_font_size=14,
    colors=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
)
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>docmap cost</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #222 }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(28rem, 100%), 1fr)) }
main { gap: 0 2rem }
.series .line { stroke-width: 2.5 !important } .guide.line { stroke: #ddd !important }
section { overflow-x: auto } h2 { font-size: 1.1rem } p { white-space: pre-wrap }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #e4e4e4 }
tr > :first-child { text-align: left; padding-left: 0 }
</style>
<h1>What context costs</h1>"""


def as_page(report: Report, chats: Sequence[Conversation], tunings: list[Tuning]) -> str:
    charts = {
        "Prompt size by step": _sawtooth(chats),
        "Cost against compaction trigger": _triggers(tunings, report.currency),
        "The floor's parts, in tokens (estimated)": _bars(
            list(report.floor_parts), {"tokens": list(report.floor_parts.values())}
        ),
        "Dearest reads, in tokens replayed": _reads(report),
    }
    totals = report.totals
    lead = (
        f"{totals.calls:,} model calls sent {size(totals.input)} tokens. Their cost in"
        f" {report.currency}: {money(totals.money, totals.money_at_least)}."
    )
    figures = [
        f"<section><h2>{title}</h2>{chart or '<p>These logs do not show this.</p>'}</section>"
        for title, chart in charts.items()
    ]
    panels = [*report_panels(report), *tuning_panels(tunings, report.currency)]
    return "\n".join(
        [
            _HEAD,
            f"<p>{escape(lead)}</p><main>",
            *figures,
            "</main>",
            *("".join(_panel(b)) for b in panels),
            "</html>\n",
        ]
    )


def _panel(panel: Panel) -> Iterator[str]:
    yield f"<section><h2>{escape(panel.title)}</h2><table>"
    for number, row in enumerate(panel.rows):
        tag = "td" if number else "th"
        yield "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
    yield (
        "</table>"
        + "".join(f"<p>{escape(note)}</p>" for note in panel.notes if note)
        + "</section>"
    )


def _chart(kind: Any, **options: Any) -> Any:
    return kind(
        style=_STYLE,
        js=[],
        width=720,
        height=400,
        legend_at_bottom=True,
        truncate_legend=40,
        max_scale=6,
        disable_xml_declaration=True,
        **options,
    )


def _svg(chart: Any) -> str:
    """Serialised here, since pygal's own output puts labels into a script, unescaped."""
    from xml.etree.ElementTree import tostring

    tree = chart.render_tree()
    for parent in list(tree.iter()):
        parent[:] = [
            child for child in parent if isinstance(child.tag, str) and child.tag != "script"
        ]
    return tostring(tree, encoding="unicode")


def _sawtooth(chats: Sequence[Conversation]) -> str:
    chart = _chart(
        pygal.XY, show_dots=False, x_title="step", value_formatter=size, x_value_formatter=size
    )
    for chat in sorted(chats, key=lambda chat: -len(chat.steps))[:_LINES]:
        points = [(number, step.prompt) for number, step in enumerate(chat.steps, 1)]
        chart.add(
            f"{chat.agent} {chat.id.removeprefix('session-')[:8]}",
            points[:: 1 + len(points) // _POINTS],
        )
    return _svg(chart) if any(chat.steps for chat in chats) else ""


def _triggers(tunings: list[Tuning], currency: str) -> str:
    chart = _chart(pygal.XY, x_title="trigger, in tokens", y_title=currency, x_value_formatter=size)
    for tuning in (tuning for tuning in tunings if tuning.options):
        for kept in sorted({option.kept for option in tuning.options}):
            chart.add(
                f"{tuning.agent}, {kept:,} kept",
                [(o.trigger, o.money) for o in tuning.options if o.kept == kept],
            )
        triggers = [option.trigger for option in tuning.options]
        level = [(min(triggers), tuning.money), (max(triggers), tuning.money)]
        chart.add(
            f"{tuning.agent}, as set now",
            level,
            show_dots=False,
            stroke_style={"dasharray": "6, 4"},
        )
    return _svg(chart) if chart.raw_series else ""


def _reads(report: Report) -> str:
    reads = report.dearest_reads[:8]
    series: dict[str, Sequence[int | None]] = {
        "as read": [r.replay_tokens for r in reads],
        "with the map (estimate)": [r.estimated_map_tokens for r in reads],
    }
    return _bars([read.path[-40:] for read in reads], series)


def _bars(labels: list[str], series: dict[str, Sequence[int | None]]) -> str:
    chart = _chart(
        pygal.HorizontalBar, value_formatter=size, show_legend=len(series) > 1, truncate_label=-1
    )
    chart.x_labels = labels[::-1]  # drawn from the bottom up
    for name, values in series.items():
        chart.add(name, values[::-1])
    return _svg(chart) if labels else ""
