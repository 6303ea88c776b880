"""The arithmetic of prompt caches.

`write` and `read` are the prices of writing and reading the cache, as multiples of the input price.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Turn(NamedTuple):
    gap: float  # seconds since the turn before; infinite for the first
    repeated: float = 1  # tokens that the turn before also sent
    new: float = 0


def effective_price(price: float, hit_rate: float, write: float, read: float) -> float:
    return price * (hit_rate * read + (1 - hit_rate) * write)


def break_even_hit_rate(ratio: float, write: float, read: float) -> float:
    """Above this hit rate, caching the whole text beats compressing it anew for each query."""
    return max(0, min(1, (write - 1 / ratio) / (write - read))) if write > read else 1


def safe_ratio(tokens: int, tier: int) -> int:
    """The most compression that leaves a prefix large enough to be cached reliably."""
    return max(1, tokens // tier)


def ttl_cost(turns: Iterable[Turn], ttl: float, write: float, read: float) -> float:
    """In multiples of the input price."""
    return sum(
        turn.repeated * (write if turn.gap > ttl else read) + turn.new * write for turn in turns
    )
