"""From a question to its sections, best first."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from docmap.config import LOOKUP_TOKENS
from docmap.errors import DocmapError
from docmap.index.records import Passage
from docmap.index.snapshot import Snapshot
from docmap.index.terms import phrase
from docmap.lookup import subsections
from docmap.lookup.candidates import find_candidates
from docmap.lookup.copies import is_another_old_version, is_copy, is_translation
from docmap.lookup.pasted import essence
from docmap.lookup.phrases import find_phrases
from docmap.lookup.query_terms import TermGroup, find_term_groups
from docmap.lookup.question import Question, read_question
from docmap.lookup.ranking import Scored, is_outdated, rank

MAX_QUERY_CHARACTERS = 10_000
MAX_PASTED_CHARACTERS = 200_000  # before its stack frames and its routine lines are taken out
RELEVANCE_CUT = 0.01  # a section less likely than this to be the answer is no hit
_TERM_SEPARATORS = str.maketrans(",，、;；", "     ")
_MAX_GROUPS = 150
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 40, 2000
_TOKENS_PER_CANDIDATE = 25


class Lookup(NamedTuple):
    """What the caller asked for."""

    query: str
    terms: str = ""
    filters: Sequence[Sequence[str]] = ()  # sets of tags; a passage needs one from each
    budget: int = LOOKUP_TOKENS

    def each_term(self) -> list[str]:
        words = self.terms.translate(_TERM_SEPARATORS).split()
        return [word for word in dict.fromkeys(words) if len(word) > 1 and phrase(word)]

    def repeated_terms(self) -> list[str]:
        """The terms that stand in the query too."""
        query = self.query.lower()
        return [word for word in self.each_term() if word.lower() in query]


class FoundSection(NamedTuple):
    """A section that may answer."""

    chance: float  # that it is the one, if any is
    passages: list[Scored]  # those of its passages that matched, best first

    @property
    def best(self) -> Passage:
        return self.passages[0].passage


class Search(NamedTuple):
    lookup: Lookup
    query: Question
    terms: Question
    groups: list[TermGroup]  # of both; a match names its group by its place here
    ranked: list[Scored]  # every candidate, best first
    sections: list[FoundSection]  # those above the relevance cut, best first
    snapshot: Snapshot  # that was searched


def search(lookup: Lookup, snapshot: Snapshot) -> Search:
    text = _within_limits(lookup)
    query, terms = read_question(text, snapshot), read_question(lookup.terms, snapshot)
    groups = find_term_groups(query, snapshot, False) + find_term_groups(terms, snapshot, True)
    groups = sorted(groups, key=lambda group: -group.terms[0].weight)[:_MAX_GROUPS]
    if not groups:
        return Search(lookup, query, terms, groups, [], [], snapshot)
    phrases = find_phrases(text, lookup.each_term(), snapshot)
    count = min(max(_FEWEST_CANDIDATES, lookup.budget // _TOKENS_PER_CANDIDATE), _MOST_CANDIDATES)
    candidates = find_candidates(groups, phrases, lookup.filters, count, snapshot)
    ranked = rank(candidates, groups, phrases, snapshot)
    # The more sections are read, the smaller each one's chance, so the cut falls with their number.
    sections = _sections(ranked, RELEVANCE_CUT * _FEWEST_CANDIDATES / count)
    sections = _with_subsections(_current_first(sections), snapshot)
    return Search(lookup, query, terms, groups, ranked, sections, snapshot)


def _within_limits(lookup: Lookup) -> str:
    text = essence(lookup.query) if len(lookup.query) <= MAX_PASTED_CHARACTERS else lookup.query
    if len(text) + len(lookup.terms) > MAX_QUERY_CHARACTERS:
        raise DocmapError(
            f"the query is over {MAX_QUERY_CHARACTERS:,} characters. Send its key words."
        )
    return text


def _sections(ranked: list[Scored], cut: float) -> list[FoundSection]:
    by_section: dict[tuple[str, int], list[Scored]] = {}
    for scored in ranked:
        section = (scored.passage.path, scored.passage.section_number)
        by_section.setdefault(section, []).append(scored)
    distinct: list[FoundSection] = []  # each with its odds against the best, for now
    total = 0.0
    for passages in by_section.values():
        found = FoundSection(exp(passages[0].score - ranked[0].score), passages)
        if found.chance < cut * total:  # it is no hit, so whether it repeats one hardly matters
            total += found.chance
        elif not any(_repeats(found.best, better.best) for better in distinct):
            distinct.append(found)
            total += found.chance
    return [
        one._replace(chance=one.chance / total) for one in distinct if one.chance >= cut * total
    ]


def _with_subsections(sections: list[FoundSection], snapshot: Snapshot) -> list[FoundSection]:
    """They go after the hits that matched by themselves."""
    if not sections:
        return sections
    present = {(found.best.path, found.best.section_number) for found in sections}
    chance = sections[0].chance * subsections.SHARE
    return sections + [
        FoundSection(chance, [scored])
        for scored in subsections.introduced_by(sections[0].passages[0], snapshot)
        if (scored.passage.path, scored.passage.section_number) not in present
    ]


def _repeats(passage: Passage, better: Passage) -> bool:
    return (
        is_copy(passage, better)
        or is_another_old_version(passage, better)
        or is_translation(passage, better)
    )


def _current_first(sections: list[FoundSection]) -> list[FoundSection]:
    """However well an outdated section matches, a hit in its successor takes its place."""
    sections = list(sections)
    for place, found in enumerate(sections):
        if not (is_outdated(found.best) and found.best.successor):
            continue
        successor = found.best.successor.partition("#")[0]
        for later, other in enumerate(sections[place + 1 :], place + 1):
            if other.best.path == successor:
                sections[place] = other._replace(chance=found.chance)
                sections[later] = found._replace(chance=other.chance)
                break
    return sections
