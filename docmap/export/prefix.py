"""The docs compressed once, whatever the query, as a prompt prefix that a model's API can cache."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from docmap.api import DocMap
from docmap.economics import safe_ratio
from docmap.errors import DocmapError
from docmap.export.digest import Digest
from docmap.export.history import Stability, stabilities
from docmap.scan.document import Document
from docmap.tokens import count_tokens

BOUNDARY = "<!-- docmap: cache boundary -->"
DEFAULT_RATIO = 4
_OPENING = (
    "Project docs, abridged. A section's reference is its file's path and then its [#anchor]."
)
# Shares come in steps, so that editing one doc seldom changes how the others are cut.
_SHARES = [0.95**step for step in range(120)] + [0]


class Prefix(NamedTuple):
    cached: str
    volatile: str
    source_tokens: int
    notes: list[str]

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.cached, BOUNDARY, self.volatile]))

    @property
    def content_blocks(self) -> list[dict[str, Any]]:
        cached = {"type": "text", "text": self.cached, "cache_control": {"type": "ephemeral"}}
        return [cached, {"type": "text", "text": self.volatile}] if self.volatile else [cached]


def make_prefix(
    docs: DocMap,
    paths: Sequence[str] = (),
    budget: int | None = None,
    ratio: float | None = None,
    tier: int | None = None,
) -> Prefix:
    """`tier` is the size from which the cache is reliable. It limits a ratio, not a budget."""
    docs = docs.published()
    documents = (docs.document(asset.path) for asset in docs.assets(paths))
    digests = {d.outline.asset.path: Digest(d) for d in documents if not _is_an_export(d)}
    if not digests:
        raise DocmapError(
            "there are no docs to export. Check that git tracks them, and docmap.yaml."
        )
    known = stabilities(docs.root, digests)
    order = sorted((known.get(path, Stability()), path) for path in digests)
    steady = [digests[path] for stability, path in order if not stability.is_volatile]
    volatile = [digests[path] for stability, path in order if stability.is_volatile]
    steady_size, volatile_size = (
        sum(digest.size for digest in part) for part in (steady, volatile)
    )
    notes = []

    ratio = ratio or (1 if budget else DEFAULT_RATIO)
    if tier and ratio > (safe := safe_ratio(steady_size, tier)):
        notes.append(
            f"held the ratio to {safe}, not {ratio:g}, to keep the prefix in the {tier:,}-token"
            " cache tier"
        )
        ratio = safe
    cached = _fit(
        steady, steady_size / ratio if ratio > 1 else float("inf"), _OPENING, at_least=tier or 0
    )
    rest = _fit(volatile, volatile_size / ratio if ratio > 1 else float("inf"))
    if budget:
        room = budget - count_tokens(BOUNDARY) - 2
        cached_size, rest_size = count_tokens(cached), count_tokens(rest)
        if cached_size + rest_size > room:
            # In tenths, so that an edit to a volatile doc seldom moves the cached part.
            spared = -(-10 * volatile_size // (steady_size + volatile_size + 1)) / 10
            cached = _fit(
                steady, min(cached_size, room * (1 - min(0.9, spared))), _OPENING, strict=True
            )
            rest = _fit(volatile, min(rest_size, room - count_tokens(cached)), strict=True)
    elif ratio > 1 and not tier and count_tokens(cached) > 1.1 * steady_size / ratio:
        notes.append("the cards alone exceed that ratio; a --budget may leave files out")
    if tier and count_tokens(cached) < tier:
        cause = (
            "the budget wins" if budget and steady_size >= tier else "there is no more steady text"
        )
        notes.append(f"the cached part is below the {tier:,}-token cache tier: {cause}")
    return Prefix(cached, rest, steady_size + volatile_size, notes)


def _is_an_export(document: Document) -> bool:
    """An earlier prefix, saved as Markdown in the repo, must not feed the next one."""
    return document.text.rows[:1] == [_OPENING]


def _fit(
    digests: list[Digest], limit: float, opening: str = "", at_least: int = 0, strict: bool = False
) -> str:
    """The fullest rendering within `limit`. Only a strict limit may leave whole assets out."""

    def render(share: float, count: int = len(digests)) -> str:
        cuts = [digest.at(share) for digest in digests[:count]]
        cards = [card for card, _ in cuts]
        if count < len(digests):
            cards.append(f"({len(digests) - count} more files)")
        return "\n\n".join(filter(None, [opening, "\n".join(cards), *(body for _, body in cuts)]))

    if limit == float("inf"):
        return render(1)
    step = bisect_left(_SHARES, True, key=lambda share: count_tokens(render(share)) <= limit)
    if step == len(_SHARES) and strict:
        too_many = bisect_left(
            range(len(digests) + 1), True, key=lambda count: count_tokens(render(0, count)) > limit
        )
        return render(0, too_many - 1) if too_many else opening
    step = min(step, len(_SHARES) - 1)
    while at_least and step and count_tokens(render(_SHARES[step])) < at_least:
        step -= 1
    return render(_SHARES[step])
