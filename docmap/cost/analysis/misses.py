"""Lookups that did not do: the agent went on to search, or to read a whole file."""

import json
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from docmap.cost.analysis.figures import share
from docmap.cost.analysis.reads import relative
from docmap.cost.logs.records import Action, Conversation
from docmap.escaping import printable
from docmap.scan.formats import is_doc_by_name
from docmap.scan.kinds import is_personal

_WINDOW = 3  # steps after a lookup; later work is more likely to be about something else


class LoggedLookup(NamedTuple):
    query: str
    terms: str
    followed_by: str | None  # None if it sufficed
    answered_in: str | None  # a doc that the agent then turned to, and that the reply did not name


class Misses(NamedTuple):
    lookups: list[LoggedLookup]

    @property
    def missed(self) -> list[LoggedLookup]:
        return [lookup for lookup in self.lookups if lookup.followed_by]

    @property
    def rate(self) -> float | None:
        return share(len(self.missed), len(self.lookups))

    @property
    def proposed_aliases(self) -> dict[str, list[str]]:
        proposals: dict[str, list[str]] = {}
        for lookup in self.missed:
            if lookup.answered_in and lookup.query not in proposals.setdefault(
                lookup.answered_in, []
            ):
                proposals[lookup.answered_in].append(lookup.query)
        return proposals

    def as_query_set(self) -> str:
        """JSON strings are YAML strings, so no query can break out of its line."""
        lines = [
            (
                "# Real queries, collected by `docmap cost misses`. Add `expect` where you know the"
                " answer."
            ),
            "queries:",
        ]
        for lookup in {(one.query, one.terms): one for one in self.lookups if one.query}.values():
            fields = {"query": lookup.query} | ({"terms": lookup.terms} if lookup.terms else {})
            hint = (
                f"  # the agent then read {_printable(lookup.answered_in)}"
                if lookup.answered_in
                else ""
            )
            lines.append(f"  - {json.dumps(fields, ensure_ascii=False)}{hint}")
        return "\n".join(lines) + "\n"


def find_misses(chats: Sequence[Conversation]) -> Misses:
    return Misses([lookup for chat in chats for lookup in _lookups(chat)])


def _lookups(chat: Conversation) -> Iterator[LoggedLookup]:
    for place, action in enumerate(chat.actions):
        if action.kind == "lookup":
            after = _aftermath(action, chat.actions[place + 1 : place + 50])
            fallbacks = [other for other in after if other.kind == "search" or other.whole]
            followed_by = next(
                (
                    "search" if f.kind == "search" else f"read {relative(f.subject, chat)}"
                    for f in fallbacks
                ),
                None,
            )
            reads = [
                one.subject for one in after if one.kind == "read" and (one.tokens or one.whole)
            ]
            searched = [
                other.docs[0] if len(other.docs) == 1 else other.subject
                for other in after
                if other.kind == "search"
            ]
            docs = [
                relative(path, chat)
                for path in reads + searched
                if is_doc_by_name(path) and not is_personal(path) and "*" not in path
            ]
            answered_in = docs[0] if fallbacks and docs and docs[0] not in action.docs else None
            yield LoggedLookup(
                _printable(action.subject), _printable(action.terms), followed_by, answered_in
            )


def _aftermath(lookup: Action, later: list[Action]) -> list[Action]:
    """Calls made in the same step were chosen before the lookup had answered."""
    later = [action for action in later if action.step > lookup.step]
    return list(
        takewhile(
            lambda a: (
                a.kind != "lookup" and a.turn == lookup.turn and a.step <= lookup.step + _WINDOW
            ),
            later,
        )
    )


def _printable(text: str) -> str:
    return printable(" ".join(text.split()))
