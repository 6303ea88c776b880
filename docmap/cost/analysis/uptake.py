"""How much the agents use the map, and what the hooks bring about."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from docmap.cost.analysis.reads import relative
from docmap.cost.logs.records import Action, Conversation
from docmap.scan.formats import is_doc_by_name


class Uptake(NamedTuple):
    # Estimated tokens that came from docs:
    by_map: int = 0  # docmap's lookups, reads and cards, and what its hooks said
    by_grep: int = 0
    by_whole_reads: int = 0
    by_ranges: int = 0
    pointers_given: int = 0  # prompts that got any
    pointers_followed: int = 0  # one of those docs was then opened, in that turn
    reads_turned_down: int = 0
    reads_repeated: int = 0  # whole all the same


def uptake(chats: Iterable[Conversation]) -> Uptake:
    counts = Counter[str]()
    for chat in chats:
        pointers: list[Action] = []  # not yet followed
        turned_down: set[str] = set()
        for action in chat.actions:
            path = relative(action.subject, chat)
            if way := _way(action):
                counts[way] += action.tokens
            if action.kind == "pointer":
                counts["pointers_given"] += 1
                pointers = [action]
            elif action.kind == "refusal":
                counts["reads_turned_down"] += 1
                turned_down.add(path)
            elif action.kind in ("read", "open"):
                if pointers and _follows(action, path, pointers[0]):
                    counts["pointers_followed"] += 1
                    pointers = []
                if action.whole and path in turned_down:
                    counts["reads_repeated"] += 1
                    turned_down.remove(path)
    return Uptake(**counts)


def _way(action: Action) -> str:
    if action.kind != "read":
        return "by_grep" if action.kind == "search" else "by_map"
    if not is_doc_by_name(action.subject):
        return ""
    return "by_whole_reads" if action.whole else "by_ranges"


def _follows(action: Action, path: str, pointer: Action) -> bool:
    """Some agents log a pointer just before the turn that it belongs to."""
    # The agent may have been started in a subfolder, and then names a doc above it in full.
    is_that_doc = any(
        f"/{doc}".endswith(f"/{path}") or (path.startswith("/") and path.endswith(f"/{doc}"))
        for doc in pointer.docs
    )
    return is_that_doc and action.turn - pointer.turn <= 1
