"""`cost`, and its subcommands."""

import gc
import os
from datetime import datetime
from math import inf
from statistics import median_low
from typing import TYPE_CHECKING

import click

from docmap.cli.console import json_option, open_docs, plain, say, say_json, warn
from docmap.config import Config, load_config
from docmap.economics import Turn, safe_ratio
from docmap.errors import DocmapError
from docmap.safewrite import write_file

if TYPE_CHECKING:
    from docmap.cost.analysis.prices import Prices
    from docmap.cost.logs.finding import Logs

_logs_argument = click.argument("logs", nargs=-1, metavar="[LOG]...")
_PRICE = click.FloatRange(0)
_SHARE = click.FloatRange(0, 1)


class _ReportByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_command = args and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if names_command else ["report", *args])


@click.group(cls=_ReportByDefault, subcommand_metavar="[COMMAND] [LOG]...")
def cost() -> None:
    """Show what context costs, from the agents' own logs.

    LOG is a file or a folder of DSH, Claude Code, Codex or OpenCode logs. With none, this
    repo's are found
    in each agent's usual place. With no COMMAND, it is `report`.
    """


@cost.command()
@_logs_argument
@click.option(
    "--split",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M"]),
    metavar="DATE",
    help="Compare before and after DATE (YYYY-MM-DD, local time).",
)
@click.option("--html", metavar="FILE", help="Also write a page with charts.")
@json_option
def report(logs: tuple[str, ...], split: datetime | None, html: str | None, as_json: bool) -> None:
    """Tokens and money for each conversation, and the dearest reads."""
    from docmap.cost.analysis.report import make_report
    from docmap.cost.display.text import as_text, report_panels

    if html and not html.lower().endswith((".html", ".htm")):  # as in `--html logs/*`
        raise DocmapError(f"--html would write over {html}. Give it a name that ends in .html.")
    loaded, prices, config = _load(logs)
    made = make_report(loaded, prices, config, split)
    if html:
        from docmap.cost.analysis.replay import Settings
        from docmap.cost.analysis.tune import tune as find_triggers
        from docmap.cost.display.page import as_page

        page = as_page(
            made, loaded.conversations, find_triggers(loaded.conversations, prices, Settings())
        )
        write_file(html, page.encode(errors="replace"))
    if as_json:
        say_json(made)
    else:
        say(as_text(report_panels(made)))
    _warn_of_unknown(prices)


@cost.command()
@_logs_argument
@click.option(
    "--max-rate",
    type=_SHARE,
    metavar="SHARE",
    help="Exit 1 if more than this share of lookups missed.",
)
@click.option(
    "--write-set",
    metavar="FILE",
    help="Write the real queries to a new query set for `docmap gate`.",
)
@json_option
def misses(
    logs: tuple[str, ...], max_rate: float | None, write_set: str | None, as_json: bool
) -> int:
    """Lookups that were followed by a grep or a whole-file read."""
    from docmap.cost.analysis.misses import find_misses
    from docmap.cost.display.text import as_text, misses_panels

    found = find_misses(_load(logs)[0].conversations)
    if found.rate is None and (write_set or max_rate is not None):
        raise DocmapError(
            "the logs hold no docmap lookups. Check that the agent sees the shell: docmap floor"
        )
    if write_set:
        if os.path.lexists(write_set):
            raise DocmapError(f"{write_set} exists, and may hold your labels. Name a new file.")
        write_file(write_set, found.as_query_set().encode())
    if as_json:
        counts = {"lookups": len(found.lookups), "misses": len(found.missed), "rate": found.rate}
        say_json(counts | {"queries": found.lookups, "proposed_aliases": found.proposed_aliases})
    else:
        say(as_text(misses_panels(found)))
    if failed := max_rate is not None and (found.rate or 0) > max_rate:
        warn(f"the miss rate is over {max_rate:g}")
    return int(failed)


@cost.command()
@_logs_argument
@click.option(
    "--summary-tokens",
    type=click.IntRange(0),
    default=2000,
    metavar="N",
    show_default=True,
    help="The size of a summary.",
)
@click.option(
    "--recovery-steps",
    type=click.IntRange(0),
    default=4,
    metavar="N",
    show_default=True,
    help="Extra steps after each compaction.",
)
@json_option
def tune(logs: tuple[str, ...], summary_tokens: int, recovery_steps: int, as_json: bool) -> None:
    """Replay the conversations under other compaction triggers."""
    from docmap.cost.analysis.replay import Settings
    from docmap.cost.analysis.tune import tune as find_triggers
    from docmap.cost.display.text import QUALITY_CAVEAT, as_text, tuning_panels

    loaded, prices, _ = _load(logs)
    tunings = find_triggers(
        loaded.conversations,
        prices,
        Settings(summary=summary_tokens, recovery_steps=recovery_steps),
    )
    if as_json:
        say_json({"currency": prices.currency, "agents": tunings, "caveat": QUALITY_CAVEAT})
    else:
        say(as_text(tuning_panels(tunings, prices.currency)))
    _warn_of_unknown(prices)


@cost.command()
@_logs_argument
@click.option(
    "--input-price",
    type=click.FloatRange(0, min_open=True),
    metavar="PRICE",
    help="A million input tokens. With this, logs are optional.",
)
@click.option("--read-price", type=_PRICE, metavar="PRICE", help="A million cached tokens.")
@click.option(
    "--write-price",
    type=_PRICE,
    metavar="PRICE",
    help="Caching a million for 5 minutes (default: the input price).",
)
@click.option(
    "--long-write-price", type=_PRICE, metavar="PRICE", help="Caching a million for an hour."
)
@click.option(
    "--hit-rate", type=_SHARE, metavar="SHARE", help="Use this, and not that of the logs."
)
@click.option(
    "--gap",
    "gaps",
    type=_PRICE,
    multiple=True,
    metavar="SECONDS",
    help="A pause between turns, without logs. Repeatable.",
)
@click.option(
    "--tier",
    type=click.IntRange(1),
    metavar="TOKENS",
    help="The size from which your model caches reliably.",
)
@click.option(
    "--prefix-tokens",
    type=click.IntRange(1),
    metavar="TOKENS",
    help="The text to compress (default: the logs' floor).",
)
@json_option
def cache(
    logs: tuple[str, ...],
    input_price: float | None,
    read_price: float | None,
    write_price: float | None,
    long_write_price: float | None,
    hit_rate: float | None,
    gaps: tuple[float, ...],
    tier: int | None,
    prefix_tokens: int | None,
    as_json: bool,
) -> None:
    """What the prompt cache is worth, and which TTL is cheaper."""
    from docmap.cost.analysis.caching import assess, assess_logs
    from docmap.cost.analysis.prices import Rates
    from docmap.cost.display.text import as_text, caching_panels

    given = None
    if input_price and read_price is not None:
        write = input_price if write_price is None else write_price
        given = Rates(input_price, read_price, write, long_write_price or write, 0)
    elif input_price or read_price or write_price or long_write_price or gaps:
        raise DocmapError("prices go together. Give both --input-price and --read-price.")
    if gaps and logs:
        raise DocmapError("the logs have their own gaps. Leave out --gap, or the logs.")
    if given and not logs:
        currency = load_config(open_docs().root).currency
        assessed = [
            assess(
                "given prices",
                given,
                hit_rate,
                {"main": [Turn(gap) for gap in (inf, *gaps) if gaps]},
            )
        ]
    else:
        loaded, prices, _ = _load(logs)
        currency, assessed = (
            prices.currency,
            assess_logs(loaded.conversations, prices, given, hit_rate),
        )
        floors = [c.steps[0].prompt for c in loaded.conversations if c.steps and not c.is_subagent]
        prefix_tokens = prefix_tokens or median_low(floors or [0])
        _warn_of_unknown(prices)
    ratio = safe_ratio(prefix_tokens, tier) if prefix_tokens and tier else None
    if as_json:
        return say_json(
            {"currency": currency, "models": plain(assessed), "safe_compression_ratio": ratio}
        )
    last = (
        f"{ratio}, for {prefix_tokens:,} tokens and a tier of {tier:,}."
        if ratio
        else "give --tier (and, without logs, --prefix-tokens)."
    )
    return say(
        f"{as_text(caching_panels(assessed, currency))}\n\nSafe compression ratio: {last}".lstrip()
    )


def _load(logs: tuple[str, ...]) -> tuple[Logs, Prices, Config]:
    from docmap.cost.analysis.prices import Prices
    from docmap.cost.logs.finding import load_logs

    gc.disable()  # the records hold no cycles, and scanning millions of them is slow
    root = open_docs().root
    config = load_config(root)
    loaded = load_logs(logs, root)
    for file, why in loaded.unread.items():
        warn(f"skipped {file}: {why}")
    if loaded.torn_lines or loaded.unknown_records:
        warn(
            f"skipped {loaded.torn_lines:,} torn lines and {loaded.unknown_records:,} unknown"
            " records"
        )
    return loaded, Prices(config), config


def _warn_of_unknown(prices: Prices) -> None:
    if prices.unknown_models:
        warn(
            f"no price in {prices.currency} for {', '.join(sorted(prices.unknown_models))}, so the"
            " money is a lower bound. Set `prices:` in docmap.yaml."
        )
