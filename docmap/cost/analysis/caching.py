"""What the prompt cache is worth, at the user's prices and with their real pauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from docmap.cost.analysis.figures import CACHE_TTL, LONG_CACHE_TTL, share
from docmap.cost.analysis.prices import Prices, Rates
from docmap.cost.logs.records import Conversation
from docmap.economics import Turn, break_even_hit_rate, effective_price, ttl_cost

RATIOS = (2, 3, 4, 6, 8, 10)


class TtlChoice(NamedTuple):
    """Costs are in tokens at the plain input price."""

    gaps: int
    gaps_over_5m: int
    cost_5m: float
    cost_1h: float
    cheaper: str


class Caching(NamedTuple):
    model: str
    input_price: float
    write: float  # as multiples of the input price
    read: float
    hit_rate: float | None
    effective_input_price: float | None
    break_even_hit_rates: dict[str, float]  # by compression ratio
    ttl: dict[str, TtlChoice]  # for "main" and "subagents"; empty if the model offers no choice


def assess(
    model: str, rates: Rates, hit_rate: float | None, turns: dict[str, list[Turn]]
) -> Caching:
    write, read, long_write = (
        price / rates.input
        for price in (rates.cache_write, rates.cache_read, rates.long_cache_write)
    )
    choices = {}
    for name, listed in turns.items():
        if listed and long_write != write:
            short, long = (
                ttl_cost(listed, CACHE_TTL, write, read),
                ttl_cost(listed, LONG_CACHE_TTL, long_write, read),
            )
            gaps = [turn.gap for turn in listed if turn.gap < inf]
            choices[name] = TtlChoice(
                len(gaps),
                sum(gap > CACHE_TTL for gap in gaps),
                short,
                long,
                "1h" if long < short else "5m",
            )
    effective = None if hit_rate is None else effective_price(rates.input, hit_rate, write, read)
    break_evens = {str(ratio): break_even_hit_rate(ratio, write, read) for ratio in RATIOS}
    return Caching(model, rates.input, write, read, hit_rate, effective, break_evens, choices)


def assess_logs(
    chats: Sequence[Conversation], prices: Prices, given: Rates | None, hit_rate: float | None
) -> list[Caching]:
    """One for each model with a price. A conversation counts for the model that it used most."""
    by_model: dict[str, list[Conversation]] = {}
    for chat in chats:
        for model, _ in Counter(step.model for step in chat.steps).most_common(1):
            by_model.setdefault(model, []).append(chat)
    found = []
    for model, group in sorted(by_model.items()):
        steps = [step for chat in group for step in chat.steps if step.model == model]
        small_call = steps[-1]._replace(uncached=1, cache_read=0, cache_write=0)
        rates = given or prices.rates(small_call)
        if rates and rates.input:
            measured = share(
                sum(step.cache_read for step in steps), sum(step.prompt for step in steps)
            )
            turns = {
                name: [
                    turn
                    for chat in group
                    if chat.is_subagent == is_subagent
                    for turn in _turns(chat)
                ]
                for name, is_subagent in (("main", False), ("subagents", True))
            }
            found.append(assess(model, rates, measured if hit_rate is None else hit_rate, turns))
    return found


def _turns(chat: Conversation) -> Iterator[Turn]:
    yield Turn(inf, 0, chat.steps[0].prompt)
    for number, (before, step) in enumerate(zip(chat.steps, chat.steps[1:], strict=False), 1):
        repeated = 0 if number in chat.compactions else min(before.prompt, step.prompt)
        yield Turn(step.time - before.time, repeated, step.prompt - repeated)
