"""The reads that cost most, since every later step sends them again."""

from bisect import bisect_left
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from docmap.config import Budgets
from docmap.cost.analysis.prices import Prices
from docmap.cost.logs.records import Conversation
from docmap.scan.kinds import is_asset

_SHOWN = 10
_SECTION_TOKENS = 600  # assumed: what an agent goes on to read after a lookup


class Read(NamedTuple):
    path: str
    conversation: str
    step: int
    tokens: int
    carried: int  # steps, until the next compaction
    replay_tokens: int
    money: float | None
    estimated_map_tokens: int | None  # in replay; None if it is not a doc


def dearest_reads(chats: Sequence[Conversation], prices: Prices, budgets: Budgets) -> list[Read]:
    """The dearest docs, then the dearest other files."""
    found = []
    for chat in chats:
        ends = [*sorted(chat.compactions), len(chat.steps)]
        for action in chat.actions:
            if action.tokens and action.step < len(chat.steps):
                carried = ends[bisect_left(ends, action.step + 1)] - action.step
                found.append((action.tokens * carried, carried, action, chat))
    docs = nlargest(
        _SHOWN, (one for one in found if is_asset(one[2].subject)), key=lambda one: one[0]
    )
    others = nlargest(
        _SHOWN // 2, (one for one in found if not is_asset(one[2].subject)), key=lambda one: one[0]
    )
    reads = []
    for replay, carried, action, chat in docs + others:
        rates = prices.rates(step := chat.steps[action.step])
        money = (
            None
            if rates is None
            else action.tokens * (rates.fresh(step) + (carried - 1) * rates.cache_read / 1e6)
        )
        with_map = (
            (budgets.lookup + min(action.tokens, _SECTION_TOKENS)) * carried
            if is_asset(action.subject)
            else None
        )
        reads.append(
            Read(
                relative(action.subject, chat),
                chat.id,
                action.step,
                action.tokens,
                carried,
                replay,
                money,
                with_map,
            )
        )
    return reads


def relative(path: str, chat: Conversation) -> str:
    path, folder = path.replace("\\", "/"), chat.folder.replace("\\", "/")
    return "".join(
        filter(
            str.isprintable, path.removeprefix(folder + "/" if folder else "").removeprefix("./")
        )
    )
