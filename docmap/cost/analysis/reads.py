"""The reads that cost most, since every later step sends them again."""

from bisect import bisect_left
from collections.abc import Sequence
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from docmap.config import Budgets
from docmap.cost.analysis.prices import Prices
from docmap.cost.logs.records import Action, Conversation
from docmap.escaping import printable
from docmap.scan.formats import is_doc_by_name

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


class _Carried(NamedTuple):
    chat: Conversation
    action: Action
    steps: int  # that sent its result again

    @property
    def replay_tokens(self) -> int:
        return self.action.tokens * self.steps


def dearest_reads(chats: Sequence[Conversation], prices: Prices, budgets: Budgets) -> list[Read]:
    """The dearest docs, then the dearest other files."""
    docs: list[_Carried] = []
    others: list[_Carried] = []
    for chat in chats:
        ends = [*sorted(chat.compactions), len(chat.steps)]
        for action in chat.actions:
            if action.kind == "read" and action.tokens and action.step < len(chat.steps):
                steps = ends[bisect_left(ends, action.step + 1)] - action.step
                group = docs if is_doc_by_name(action.subject) else others
                group.append(_Carried(chat, action, steps))
    size = attrgetter("replay_tokens")
    dearest = nlargest(_SHOWN, docs, key=size) + nlargest(_SHOWN // 2, others, key=size)
    return [_priced(carried, prices, budgets) for carried in dearest]


def _priced(carried: _Carried, prices: Prices, budgets: Budgets) -> Read:
    chat, action = carried.chat, carried.action
    step = chat.steps[action.step]
    money = with_map = None
    if rates := prices.rates(step):
        money = action.tokens * (rates.fresh(step) + (carried.steps - 1) * rates.cache_read / 1e6)
    if is_doc_by_name(action.subject):
        with_map = (budgets.lookup + min(action.tokens, _SECTION_TOKENS)) * carried.steps
    return Read(
        path=relative(action.subject, chat),
        conversation=chat.id,
        step=action.step,
        tokens=action.tokens,
        carried=carried.steps,
        replay_tokens=carried.replay_tokens,
        money=money,
        estimated_map_tokens=with_map,
    )


def relative(path: str, chat: Conversation) -> str:
    path, folder = path.replace("\\", "/"), chat.folder.replace("\\", "/")
    return printable(path.removeprefix(folder + "/" if folder else "").removeprefix("./"))
