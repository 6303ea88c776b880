"""From a question to its sections, best first."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.index.snapshot import Snapshot
from docmap.lookup.candidates import find_candidates
from docmap.lookup.clues import Clue, find_clues
from docmap.lookup.copies import is_copy
from docmap.lookup.ranking import Scored, rank
from docmap.lookup.words import Question, read_question

MAX_QUERY_CHARACTERS = 10_000
_MAX_CLUES = 150
RELEVANCE_CUT = 0.01  # a section less likely than this to be the answer is no hit


class Part(NamedTuple):
    """The query, or the caller's terms."""

    question: Question
    clues: list[Clue]


class Found(NamedTuple):
    """A section that may answer."""

    chance: float  # that it is the one, if any is
    passages: list[Scored]  # best first


class Search(NamedTuple):
    query: Part
    terms: Part
    clues: list[Clue]  # what the matches' numbers refer to
    ranked: list[Scored]
    sections: list[Found]  # those above the relevance cut
    is_filtered: bool


def search(query: str, terms: str, filters: Sequence[Sequence[str]], snapshot: Snapshot) -> Search:
    if len(query) + len(terms) > MAX_QUERY_CHARACTERS:
        raise DocmapError(
            f"the query is over {MAX_QUERY_CHARACTERS:,} characters. Send its key words."
        )
    parts = []
    for text, from_terms in ((query, False), (terms, True)):
        question = read_question(text, snapshot)
        parts.append(Part(question, find_clues(question, snapshot, from_terms)))
    clues = sorted(parts[0].clues + parts[1].clues, key=lambda clue: -clue.probes[0].weight)[
        :_MAX_CLUES
    ]
    ranked = rank(find_candidates(clues, filters, snapshot), clues, snapshot) if clues else []
    return Search(parts[0], parts[1], clues, ranked, _sections(ranked), bool(filters))


def _sections(ranked: list[Scored]) -> list[Found]:
    by_section: dict[tuple[str, int], list[Scored]] = {}
    for scored in ranked:
        by_section.setdefault((scored.entry.path, scored.entry.section_line), []).append(scored)
    distinct: list[list[Scored]] = []
    odds: list[float] = []
    for passages in by_section.values():
        share = exp(passages[0].score - ranked[0].score)
        if share < RELEVANCE_CUT * sum(odds):
            odds.append(share)  # it is no hit, so whether it is a copy hardly matters
        elif not any(is_copy(passages[0].entry, better[0].entry) for better in distinct):
            distinct.append(passages)
            odds.append(share)
    total = sum(odds)
    found = [
        Found(share / total, passages) for share, passages in zip(odds, distinct, strict=False)
    ]
    return [section for section in found if section.chance >= RELEVANCE_CUT]
