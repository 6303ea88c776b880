"""The figures of one conversation, and of many together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from statistics import median
from typing import NamedTuple

from docmap.cost.analysis.prices import Prices
from docmap.cost.logs.records import Conversation, Step

CACHE_TTL, LONG_CACHE_TTL = 300, 3600  # seconds
_BREAK_TOKENS = 2000  # caches work in blocks, so a little is always sent again
_BREAK_SHARE = 0.2


class Totals(NamedTuple):
    calls: int
    uncached: int
    cache_read: int
    cache_write: int
    output: int
    money: float | None  # None if a price is unknown
    money_at_least: float  # for the calls that have a price

    @property
    def input(self) -> int:
        return self.uncached + self.cache_read + self.cache_write


class Break(NamedTuple):
    """A step that paid again for text that had been in the cache."""

    step: int
    cause: str  # "compaction", "pruning", "expiry" or "other"
    tokens: int
    money: float | None  # beyond what reading them would have cost


class Figures(NamedTuple):
    id: str
    agent: str
    file: str
    subagent: bool
    uncertain: bool  # it is a fork, and may count steps that it only copied
    started: str
    steps: int
    floor: int  # tokens in the first prompt
    mean: float
    peak: int
    amplification: float | None  # the mean prompt over the floor
    tail_ratio: float | None  # the last quarter's mean prompt over the first quarter's
    cache_hit_rate: float | None
    totals: Totals
    compactions: int
    compaction_calls: Totals
    inner_calls: Totals
    cache_breaks: list[Break]

    @property
    def all_calls(self) -> Totals:
        return add_up([self.totals, self.compaction_calls, self.inner_calls])


class Overall(NamedTuple):
    conversations: int
    steps: int
    floor: float  # the median
    mean: float
    median_peak: float
    peak: int
    amplification: float | None
    tail_ratio: float | None  # the median
    cache_hit_rate: float | None
    compactions: int
    money: float | None  # compaction calls and inner calls included
    money_at_least: float
    money_per_step: float | None
    cache_breaks: dict[str, int]


def total(steps: Sequence[Step], prices: Prices) -> Totals:
    money = prices.total(steps)
    return Totals(
        calls=len(steps),
        uncached=sum(step.uncached for step in steps),
        cache_read=sum(step.cache_read for step in steps),
        cache_write=sum(step.cache_write for step in steps),
        output=sum(step.output for step in steps),
        money=money.exact,
        money_at_least=money.at_least,
    )


def add_up(parts: Sequence[Totals]) -> Totals:
    return Totals(
        calls=sum(part.calls for part in parts),
        uncached=sum(part.uncached for part in parts),
        cache_read=sum(part.cache_read for part in parts),
        cache_write=sum(part.cache_write for part in parts),
        output=sum(part.output for part in parts),
        money=add_money(part.money for part in parts),
        money_at_least=sum(part.money_at_least for part in parts),
    )


def add_money(amounts: Iterable[float | None]) -> float | None:
    listed = list(amounts)
    return None if None in listed else sum(amount or 0 for amount in listed)


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def tail_ratio(prompts: Sequence[int]) -> float | None:
    """The mean prompt of the last quarter of steps, over that of the first."""
    quarter = len(prompts) // 4
    return share(sum(prompts[-quarter:]), sum(prompts[:quarter]))


def measure(chat: Conversation, prices: Prices) -> Figures:
    prompts = [step.prompt for step in chat.steps] or [0]
    totals = total(chat.steps, prices)
    mean = totals.input / len(prompts)
    return Figures(
        id=chat.id,
        agent=chat.agent,
        file=chat.file,
        subagent=chat.is_subagent,
        uncertain=chat.uncertain,
        started=(
            datetime.fromtimestamp(chat.steps[0].time, UTC).isoformat(timespec="seconds")
            if chat.steps
            else ""
        ),
        steps=len(chat.steps),
        floor=prompts[0],
        mean=mean,
        peak=max(prompts),
        amplification=share(mean, prompts[0]),
        tail_ratio=tail_ratio(prompts),
        cache_hit_rate=share(totals.cache_read, totals.input),
        totals=totals,
        compactions=len(chat.compactions),
        compaction_calls=total(chat.summary_calls, prices),
        inner_calls=total(chat.inner_calls, prices),
        cache_breaks=_breaks(chat, prompts, prices) if totals.cache_read else [],
    )


def overall(measured: Sequence[Figures]) -> Overall:
    totals = add_up([one.totals for one in measured])
    active = [one for one in measured if one.steps]
    tails = [one.tail_ratio for one in active if one.tail_ratio is not None]
    all_calls = add_up([one.all_calls for one in measured])
    money = all_calls.money
    return Overall(
        conversations=len(measured),
        steps=totals.calls,
        floor=median([one.floor for one in active] or [0]),
        mean=share(totals.input, totals.calls) or 0,
        median_peak=median([one.peak for one in active] or [0]),
        peak=max([one.peak for one in active], default=0),
        amplification=share(totals.input, sum(one.steps * one.floor for one in active)),
        tail_ratio=median(tails) if tails else None,
        cache_hit_rate=share(totals.cache_read, totals.input),
        compactions=sum(one.compactions for one in measured),
        money=money,
        money_at_least=all_calls.money_at_least,
        money_per_step=None if money is None else share(money, totals.calls),
        cache_breaks=dict(
            Counter(one.cause for figures in measured for one in figures.cache_breaks)
        ),
    )


def _breaks(chat: Conversation, prompts: list[int], prices: Prices) -> list[Break]:
    breaks = []
    ttl = LONG_CACHE_TTL if any(step.long_cache_write for step in chat.steps) else CACHE_TTL
    for number, (before, prompt, step) in enumerate(
        zip(prompts, prompts[1:], chat.steps[1:], strict=False), 1
    ):
        repeated = min(before, prompt)
        resent = repeated - step.cache_read
        if number in chat.compactions:
            cause = "compaction"
        elif resent < _BREAK_TOKENS:
            continue
        elif number in chat.prunings or prompt < before:
            cause = "pruning"
        elif resent < _BREAK_SHARE * repeated:
            continue
        else:
            cause = "expiry" if step.time - chat.steps[number - 1].time > ttl else "other"
        tokens, rates = max(0, resent), prices.rates(step)
        money = tokens * (rates.fresh(step) - rates.cache_read / 1e6) if rates else None
        breaks.append(Break(number, cause, tokens, money))
    return breaks
