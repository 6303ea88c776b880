"""Everything that `docmap cost` reports, as records."""

from collections import defaultdict
from datetime import UTC, datetime
from statistics import median
from typing import NamedTuple

from docmap.config import Config
from docmap.cost.analysis.figures import (
    Figures,
    Overall,
    Totals,
    add_money,
    add_up,
    measure,
    overall,
    total,
)
from docmap.cost.analysis.prices import Prices
from docmap.cost.analysis.reads import Read, dearest_reads
from docmap.cost.analysis.uptake import Uptake, uptake
from docmap.cost.logs.finding import Logs


class Compactions(NamedTuple):
    compactions: int
    resent_tokens: int  # to warm the cache again
    resent_money: float | None


class Report(NamedTuple):
    currency: str
    totals: Totals  # ordinary calls, subagents' included
    compaction_calls: Totals
    inner_calls: Totals  # an advisor's, made within an ordinary call
    failed_calls: Totals
    compaction_cost: Compactions
    main: Overall
    subagents: Overall
    floor_parts: dict[str, int]
    dearest_reads: list[Read]
    split: dict[str, Overall] | None  # main conversations, by when they started
    uptake: Uptake
    split_uptake: dict[str, Uptake] | None  # subagents' included
    conversations: list[Figures]
    unknown_prices: list[str]
    skipped: dict[str, object]


def make_report(
    logs: Logs, prices: Prices, config: Config, split: datetime | None = None
) -> Report:
    chats = logs.conversations
    measured = [measure(chat, prices) for chat in chats]
    main = [one for one in measured if not one.subagent]
    rebuilds = [cut for one in measured for cut in one.cache_breaks if cut.cause == "compaction"]
    sides = split_uptake = None
    if split:
        moment = split.astimezone(UTC).isoformat(timespec="seconds")
        sides = {
            "before": overall([one for one in main if one.started < moment]),
            "after": overall([one for one in main if one.started >= moment]),
        }
        started = list(zip(chats, (one.started for one in measured), strict=True))
        split_uptake = {
            "before": uptake(chat for chat, start in started if start < moment),
            "after": uptake(chat for chat, start in started if start >= moment),
        }
    return Report(
        currency=prices.currency,
        totals=add_up([one.totals for one in measured]),
        compaction_calls=add_up([one.compaction_calls for one in measured]),
        inner_calls=add_up([one.inner_calls for one in measured]),
        failed_calls=total([call for chat in chats for call in chat.failed_calls], prices),
        compaction_cost=Compactions(
            sum(one.compactions for one in measured),
            sum(cut.tokens for cut in rebuilds),
            add_money(cut.money for cut in rebuilds),
        ),
        main=overall(main),
        subagents=overall([one for one in measured if one.subagent]),
        floor_parts=_floor_parts(logs),
        dearest_reads=dearest_reads(chats, prices, config.budgets),
        split=sides,
        uptake=uptake(chats),
        split_uptake=split_uptake,
        conversations=measured,
        unknown_prices=sorted(prices.unknown_models),
        skipped={
            "torn_lines": logs.torn_lines,
            "unknown_records": logs.unknown_records,
            "files": logs.unread,
        },
    )


def _floor_parts(logs: Logs) -> dict[str, int]:
    """Medians, over the main conversations whose logs hold the always-on text."""
    sizes, rests = defaultdict(list), []
    for chat in logs.conversations:
        if chat.floor_parts and chat.steps and not chat.is_subagent:
            rests.append(max(0, chat.steps[0].prompt - chat.floor_parts.total()))
            for part, tokens in chat.floor_parts.items():
                sizes[part].append(tokens)
    medians = {part: round(median(sizes[part])) for part in sorted(sizes)}
    return medians | {"the rest": round(median(rests))} if rests else {}
