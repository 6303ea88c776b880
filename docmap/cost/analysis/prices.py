"""What tokens cost: from the user's config, or else from genai-prices' bundled table."""

import fnmatch
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

import genai_prices

from docmap.config import Config
from docmap.cost.logs.records import Step

_TARIFF_SECONDS = 900  # prices change with the date and the time of day, on the quarter hour


class Rates(NamedTuple):
    """Per million tokens."""

    input: float
    cache_read: float
    cache_write: float
    long_cache_write: float
    output: float

    def fresh(self, step: Step) -> float:
        """What each token cost that this step did not read from the cache."""
        tokens = step.uncached + step.cache_write
        return (
            self.charge(step._replace(cache_read=0, output=0)) / tokens
            if tokens
            else self.input / 1e6
        )

    def charge(self, step: Step) -> float:
        _, _, uncached, cache_read, cache_write, output, long_write = step
        return (
            uncached * self.input
            + cache_read * self.cache_read
            + (cache_write - long_write) * self.cache_write
            + long_write * self.long_cache_write
            + output * self.output
        ) / 1e6


class Prices:
    def __init__(self, config: Config) -> None:
        self.currency = config.currency
        self.unknown_models: set[str] = set()
        self._own = config.prices
        self._tiers = cache(self._look_up)

    def rates(self, step: Step) -> Rates | None:
        for above, rates in self._tiers(step.model, step.time // _TARIFF_SECONDS):
            if above < 0 or step.prompt > above:
                return rates
        return None

    def total(self, steps: Iterable[Step]) -> float | None:
        """None if any price is unknown: a part of the bill must not pass for the whole."""
        money = 0.0
        for step in steps:
            if (rates := self.rates(step)) is None:
                return None
            money += rates.charge(step)
        return money

    def _look_up(self, model: str, period: float) -> list[tuple[int, Rates]]:
        """Rates by the prompt size above which they hold, largest first."""
        for pattern, own in self._own.items():
            if fnmatch.fnmatchcase(model, pattern):
                write = own.get("cache_write", own["input"])
                return [
                    (
                        -1,
                        Rates(
                            own["input"],
                            own.get("cache_read", own["input"]),
                            write,
                            own.get("cache_write_1h", write),
                            own["output"],
                        ),
                    )
                ]
        # The table is in dollars, which must not be added to another currency.
        if self.currency.upper() == "USD" and (known := _bundled(model)):
            price = known.get_prices(datetime.fromtimestamp(period * _TARIFF_SECONDS, UTC))
            fields = [
                getattr(price, f"{name}_mtok", None)
                for name in ("input", "cache_read", "cache_write", "cache_write_1h", "output")
            ]
            if fields[0] is not None:
                starts = {tier.start for field in fields for tier in getattr(field, "tiers", ())}
                return [
                    (above, _rates(fields, above)) for above in sorted({-1, *starts}, reverse=True)
                ]
        self.unknown_models.add(model or "(unnamed)")
        return []


@cache
def _bundled(model: str) -> genai_prices.types.ModelInfo | None:
    try:
        return genai_prices.calc_price(genai_prices.Usage(input_tokens=1), model).model
    except LookupError:
        return None


def _rates(fields: list[Any], above: int) -> Rates:
    def price(field: Any, default: float) -> float:
        reached = [tier.price for tier in getattr(field, "tiers", ()) if tier.start <= above]
        return (
            default
            if field is None
            else float(reached[-1] if reached else getattr(field, "base", field))
        )

    base = price(fields[0], 0)
    write = price(fields[2], base)
    return Rates(base, price(fields[1], base), write, price(fields[3], write), price(fields[4], 0))
