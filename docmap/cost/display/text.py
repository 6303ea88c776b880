"""The cost reports as tables of text, for the terminal and for the page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docmap.cost.analysis.caching import Caching
from docmap.cost.analysis.figures import Figures, Overall, Totals, add_money
from docmap.cost.analysis.misses import Misses
from docmap.cost.analysis.report import Report
from docmap.cost.analysis.tune import Tuning
from docmap.cost.analysis.uptake import Uptake
from docmap.escaping import printable
from docmap.tables import table

_LISTED = 15
QUALITY_CAVEAT = (
    "This weighs money only. It cannot judge answer quality, and each compaction loses detail."
)


class Panel(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]] = ()  # the first names the columns
    notes: Sequence[str] = ()


def as_text(panels: Iterator[Panel]) -> str:
    return "\n\n".join(
        "\n".join(filter(None, [panel.title, table(panel.rows), *panel.notes])) for panel in panels
    )


def size(tokens: float | None) -> str:
    if tokens is None:
        return "-"
    return f"{tokens / 1e6:,.1f}M" if tokens >= 1e6 else f"{tokens:,.0f}"


def money(amount: float | None, at_least: float = 0) -> str:
    """Where the amount is unknown, `at_least` is the part of it that is known."""
    if amount is None:
        return f"≥ {money(at_least)}" if at_least else "unknown"
    if amount >= 1 or not amount:
        return f"{amount:,.2f}"
    return f"{amount:.4f}" if amount >= 0.001 else f"{amount:.6f}"


def _ratio(value: float | None, form: str = ".1f") -> str:
    return "-" if value is None else format(value, form)


def _units(cost: float) -> str:
    return size(cost) if cost >= 100 else f"{cost:.2f}"


def report_panels(report: Report) -> Iterator[Panel]:
    columns = [
        "",
        "steps",
        "floor",
        "mean",
        "peak",
        "amplif.",
        "tail",
        "cached",
        "compactions",
        "breaks",
        report.currency,
    ]
    for title, summary, is_subagent in (
        ("Conversations", report.main, False),
        ("Subagents", report.subagents, True),
    ):
        if group := [one for one in report.conversations if one.subagent == is_subagent]:
            largest = sorted(
                sorted(group, key=lambda one: -one.totals.input)[:_LISTED],
                key=lambda one: one.started,
            )
            rows = [
                columns,
                *map(_conversation_row, largest),
                _overall_row(f"all {len(group)}", summary),
            ]
            notes = []
            if len(group) > _LISTED:
                notes.append(f"The {_LISTED} largest are listed; --json has all.")
            if any(one.uncertain for one in group):
                notes.append("? A fork whose parent's log is missing: it may count copied history.")
            yield Panel(title, rows, notes)
    yield _totals_panel(report)
    if report.floor_parts:
        yield Panel(
            "The floor's parts (estimated)",
            [["", "tokens"], *([part, size(n)] for part, n in report.floor_parts.items())],
        )
    if report.dearest_reads:
        rows = [
            ["", "tokens", "steps carried", "in replay", report.currency, "with the map (estimate)"]
        ]
        rows += [
            [
                r.path,
                size(r.tokens),
                size(r.carried),
                size(r.replay_tokens),
                money(r.money),
                size(r.estimated_map_tokens),
            ]
            for r in report.dearest_reads
        ]
        yield Panel("Dearest reads", rows)
    if any(report.uptake):
        yield _uptake_panel(report.split_uptake or {"all": report.uptake})
    if report.split:
        rows = [
            [
                "",
                "conversations",
                "floor",
                "mean prompt",
                "median peak",
                "peak",
                "tail",
                f"{report.currency} a step",
            ]
        ]
        rows += [
            (
                [
                    name,
                    str(s.conversations),
                    *map(size, (s.floor, s.mean, s.median_peak, s.peak)),
                    _ratio(s.tail_ratio),
                    money(s.money_per_step, s.money_at_least / s.steps),
                ]
                if s.steps
                else [name, "0", *"-" * 6]
            )
            for name, s in report.split.items()
        ]
        yield Panel(
            "Before and after",
            rows,
            ["Tasks differ in size, so totals are not compared. Money also moves with the model."],
        )


def _uptake_panel(columns: dict[str, Uptake]) -> Panel:
    def cells(one: Uptake) -> list[str]:
        tokens, counts = one[:4], one[4:]
        shares = [f"{size(part)} ({part / (sum(tokens) or 1):.0%})" for part in tokens]
        return [*shares, *map(str, counts)]

    names = [f"doc tokens by {way}" for way in ("the map", "grep", "whole reads", "ranges")]
    names += ["pointers given", "  followed", "reads turned down", "  then repeated"]
    rows = zip(names, *map(cells, columns.values()), strict=True)
    return Panel("Uptake (tokens are estimated)", [["", *columns], *rows])


def _conversation_row(one: Figures) -> list[str]:
    name = printable(one.id.removeprefix("session-")[:8])
    mark = "?" if one.uncertain else ""
    return [
        f"{one.started[:10]} {one.agent} {name}{mark}",
        *_shared_cells(one),
        str(len(one.cache_breaks)),
        money(one.all_calls.money, one.all_calls.money_at_least),
    ]


def _overall_row(name: str, summary: Overall) -> list[str]:
    return [
        name,
        *_shared_cells(summary),
        str(sum(summary.cache_breaks.values())),
        money(summary.money, summary.money_at_least),
    ]


def _shared_cells(one: Figures | Overall) -> list[str]:
    ratios = [_ratio(one.amplification), _ratio(one.tail_ratio), _ratio(one.cache_hit_rate, ".0%")]
    return [*map(size, (one.steps, one.floor, one.mean, one.peak)), *ratios, str(one.compactions)]


def _totals_panel(report: Report) -> Panel:
    def row(name: str, totals: Totals) -> list[str]:
        counts = totals.calls, totals.uncached, totals.cache_read, totals.cache_write, totals.output
        return [name, *(f"{n:,}" for n in counts), money(totals.money, totals.money_at_least)]

    rows = [
        ["", "calls", "uncached", "cache read", "cache write", "output", report.currency],
        row("ordinary", report.totals),
    ]
    rows += [
        row(name, totals)
        for name, totals in (
            ("compaction", report.compaction_calls),
            ("advisor", report.inner_calls),
            ("failed", report.failed_calls),
        )
        if totals.calls
    ]
    notes = []
    for cause in ("compaction", "pruning", "expiry", "other"):
        if cuts := [
            cut for one in report.conversations for cut in one.cache_breaks if cut.cause == cause
        ]:
            amount = add_money(cut.money for cut in cuts)
            notes.append(
                f"Cache breaks, {cause}: {len(cuts)}, resending"
                f" {size(sum(cut.tokens for cut in cuts))} tokens for {money(amount)} extra."
            )
    if unlogged := report.compaction_cost.compactions - report.compaction_calls.calls:
        notes.append(
            "Compactions whose summary call is not in the logs, and so not in the totals:"
            f" {unlogged}."
        )
    return Panel("Totals", rows, notes)


def tuning_panels(tunings: list[Tuning], currency: str) -> Iterator[Panel]:
    for tuning in tunings:
        tails = sorted({option.kept for option in tuning.options})
        cells = {
            (o.trigger, o.kept): f"{money(o.money)} ({-o.saving:+.0%})" for o in tuning.options
        }
        reaching = {option.trigger: option.conversations_reaching for option in tuning.options}
        rows = [["trigger", "reached by", *(f"{currency}, {kept:,} kept" for kept in tails)]]
        rows += [
            [size(trigger), str(count), *(cells.get((trigger, kept), "-") for kept in tails)]
            for trigger, count in sorted(reaching.items())
        ]
        if error := tuning.model_error:
            checked = (
                f"Model error under the real settings, on the {error.conversations} that compacted:"
                f" {error.tokens:+.1%} in tokens, {error.money:+.1%} in money."
            )
        else:
            checked = "Model error: not measured, since no priced conversation compacted."
        bound = "at least " if tuning.is_lower_bound else ""
        title = (
            f"{tuning.agent}: {tuning.conversations} conversations, {tuning.steps:,} steps,"
            f" {bound}{money(tuning.money)} {currency} as set now"
        )
        yield Panel(
            title, rows if tuning.options else (), [checked, tuning.verdict, tuning.snippet]
        )
    yield Panel("", (), [QUALITY_CAVEAT])


def caching_panels(assessed: list[Caching], currency: str) -> Iterator[Panel]:
    for one in assessed:
        title = (
            f"{one.model}: input {one.input_price:g} {currency} a million; cache write"
            f" ×{one.write:.3g}, read ×{one.read:.3g}"
        )
        rates = one.break_even_hit_rates
        rows = [
            ["compressing anew for each query by", *(f"{ratio}×" for ratio in rates)],
            ["loses to caching above a hit rate of", *(f"{rate:.3f}" for rate in rates.values())],
        ]
        notes = ["Effective input price: give --hit-rate."]
        if one.hit_rate is not None:
            notes = [
                f"Effective input price: {one.effective_input_price:.3g}, at a hit rate of"
                f" {one.hit_rate:.1%}."
            ]
        notes += [
            f"TTL for {name}: {ttl.cheaper} is cheaper (5m costs {_units(ttl.cost_5m)}, 1h"
            f" {_units(ttl.cost_1h)} input tokens' worth; {ttl.gaps_over_5m} of {ttl.gaps} gaps are"
            " over 5m)."
            for name, ttl in one.ttl.items()
        ] or ["TTL: nothing to compare; that takes gaps, and a price for the one-hour cache."]
        yield Panel(title, rows, notes)


def misses_panels(misses: Misses) -> Iterator[Panel]:
    if misses.rate is None:
        yield Panel("The logs hold no docmap lookups.")
        return
    title = (
        f"{len(misses.missed)} of {len(misses.lookups)} lookups ({misses.rate:.0%}) were followed"
        " by a search or a whole-file read."
    )
    yield Panel(
        title,
        (),
        [
            f'  "{lookup.query}", then {lookup.followed_by}'
            for lookup in misses.missed[: 2 * _LISTED]
        ],
    )
    if proposals := misses.proposed_aliases:
        notes = [f"  {path}: {', '.join(queries)}" for path, queries in proposals.items()]
        yield Panel(
            "Proposed aliases. Review them, and add the right ones to `aliases:` in the doc's front"
            " matter:",
            (),
            notes,
        )
