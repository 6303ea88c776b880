"""What tokens cost: from the user's config, or else from genai-prices' bundled table."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

import genai_prices

from docmap.config import Config
from docmap.cost.logs.records import Step

_TARIFF_SECONDS = 900  # prices change with the date and the time of day, on the quarter hour
_DISCOUNTED_TIERS = ("flex", "batch")  # where their own price is unknown, the standard one will do
# What a proxy or an agent adds to an id, without changing the price.
_ROUTING = re.compile(r"^(?:openrouter|bedrock)/(?=.*[./])|:(?:thinking|nitro|floor)$|\[1m\]$")
_BEDROCK_ID = re.compile(r"arn:aws|([a-z-]+\.)?[a-z]+\.[a-z]")


class Money(NamedTuple):
    """A sum, of which some calls may have had no price."""

    at_least: float = 0
    is_whole: bool = True

    @property
    def exact(self) -> float | None:
        """A part of the bill must not pass for the whole."""
        return self.at_least if self.is_whole else None


class Rates(NamedTuple):
    """Per million tokens."""

    input: float
    cache_read: float
    cache_write: float
    long_cache_write: float
    output: float
    is_lower_bound: bool = False  # the standard rates, standing in for a dearer tier's

    def fresh(self, step: Step) -> float:
        """What each token cost that this step did not read from the cache."""
        tokens = step.uncached + step.cache_write
        return (
            self.charge(step._replace(cache_read=0, output=0)) / tokens
            if tokens
            else self.input / 1e6
        )

    def charge(self, step: Step) -> float:
        return (
            step.uncached * self.input
            + step.cache_read * self.cache_read
            + (step.cache_write - step.long_cache_write) * self.cache_write
            + step.long_cache_write * self.long_cache_write
            + step.output * self.output
        ) / 1e6


class _Band(NamedTuple):
    above: int  # the size of prompt above which the rates hold
    rates: Rates


class Prices:
    def __init__(self, config: Config) -> None:
        self.currency = config.currency
        self.unknown_models: set[str] = set()
        self._own = config.prices
        self._bands = cache(self._look_up)

    def rates(self, step: Step) -> Rates | None:
        for band in self._bands(step.model, step.tier, step.time // _TARIFF_SECONDS):
            if band.above < 0 or step.prompt > band.above:
                return band.rates
        return None

    def total(self, steps: Iterable[Step]) -> Money:
        at_least, is_whole = 0.0, True
        for step in steps:
            rates = self.rates(step)
            if rates:
                at_least += rates.charge(step)
            if not rates or rates.is_lower_bound:
                is_whole = False
        return Money(at_least, is_whole)

    def _look_up(self, model: str, tier: str, period: float) -> list[_Band]:
        """The bands for the largest prompts come first."""
        if bands := self._listed(model, tier, period):
            return bands
        standard = self._listed(model, "", period) if tier else []
        if standard and tier in _DISCOUNTED_TIERS:
            return standard
        self.unknown_models.add(f"{model}:{tier}" if standard else model or "(unnamed)")
        return [_Band(band.above, band.rates._replace(is_lower_bound=True)) for band in standard]

    def _listed(self, model: str, tier: str, period: float) -> list[_Band]:
        suffix = f":{tier}" if tier else ""
        for pattern, own in self._own.items():
            if pattern.endswith(suffix) and fnmatchcase(model, pattern.removesuffix(suffix)):
                return [_Band(-1, _rates_from(own))]
        # The bundled table is in dollars, which must not be added to another currency.
        if self.currency.upper() != "USD":
            return []
        return _bundled_bands(model, tier, datetime.fromtimestamp(period * _TARIFF_SECONDS, UTC))


def _rates_from(prices: Mapping[str, float]) -> Rates:
    write = prices.get("cache_write", prices["input"])
    read = prices.get("cache_read", prices["input"])
    return Rates(
        prices["input"], read, write, prices.get("cache_write_1h", write), prices["output"]
    )


@cache
def _bundled(model: str) -> genai_prices.types.ModelInfo | None:
    """The library finds a reseller's prices only when told the reseller, which the id shows."""
    provider = None
    model = _ROUTING.sub("", model)
    if _BEDROCK_ID.match(model):
        provider = "aws"
    elif "/" in model:
        provider = "openrouter"
    try:
        usage = genai_prices.Usage(input_tokens=1)
        return genai_prices.calc_price(usage, model, provider_id=provider).model
    except LookupError:
        return None


def _bundled_bands(model: str, tier: str, moment: datetime) -> list[_Band]:
    if (known := _bundled(model)) is None:
        return []
    contexts = [one.when for one in known.price_variants or () if tier in one.when.values()]
    if tier and not contexts:
        return []
    price = known.get_prices(moment, contexts[0] if contexts else None)
    fields = {
        name: field
        for name in ("input", "cache_read", "cache_write", "cache_write_1h", "output")
        if (field := getattr(price, f"{name}_mtok", None)) is not None
    }
    if "input" not in fields:
        return []
    starts = {step.start for field in fields.values() for step in getattr(field, "tiers", ())}
    bands = []
    for above in sorted({-1, *starts}, reverse=True):
        prices = {name: _price_above(field, above) for name, field in fields.items()}
        bands.append(_Band(above, _rates_from({"output": 0} | prices)))
    return bands


def _price_above(field: Any, above: int) -> float:
    """A price in the bundled table is a number, or a base with steps by the prompt's size."""
    reached = [step.price for step in getattr(field, "tiers", ()) if step.start <= above]
    return float(reached[-1] if reached else getattr(field, "base", field))
