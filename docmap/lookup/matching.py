"""Finding all of a question's terms in a passage, in one pass over its text."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from docmap.index.records import Passage
from docmap.lookup.query_terms import QueryTerm, TermGroup

# The automaton's first two needles mark where a statement ends, and where a field does.
_SEPARATORS = ["\n", "\t"]
_STATEMENT_END, _FIELD_END, _FIRST_TERM = 0, 1, 2
_HEAD, _TRAIL, _BODY = 0, 1, 2  # a passage's fields, in the order in which they are searched


class Match(NamedTuple):
    """One term's occurrences in one passage."""

    group: int  # the place of the term's group in the search's list
    term: QueryTerm
    head: int  # how often it stands in the heading
    trail: int  # and in the headings above, or the path
    body: list[int]  # for each time that it stands in the body, the number of that line


class Matcher:
    def __init__(self, groups: list[TermGroup]) -> None:
        numbered = [(term, number) for number, group in enumerate(groups) for term in group.terms]
        numbered.sort(key=lambda pair: pair[0].weight)
        self._terms = dict(enumerate(numbered, _FIRST_TERM))
        needles = _SEPARATORS + [term.needle for term, _ in numbered]
        self._automaton = AhoCorasick(needles, implementation=Implementation.ContiguousNFA)

    def matches(self, passage: Passage) -> list[Match]:
        """The terms that stand in a passage, in order of rising weight."""
        text = f"{passage.head}\t{passage.trail}\t{passage.body}"
        head: list[int] = []
        trail: list[int] = []
        body: dict[int, list[int]] = defaultdict(list)
        field, line = _HEAD, 0
        for needle, _, _ in self._automaton.find_matches_as_indexes(text, overlapping=True):
            if needle == _STATEMENT_END:
                line += 1
            elif needle == _FIELD_END:
                field, line = field + 1, 0
            elif field == _BODY:
                body[needle].append(line)
            elif field == _TRAIL:
                trail.append(needle)
            else:
                head.append(needle)
        found = []
        for needle in sorted({*head, *trail, *body}):
            term, group = self._terms[needle]
            found.append(Match(group, term, head.count(needle), trail.count(needle), body[needle]))
        return found


def coverage(matches: Iterable[Match]) -> float:
    """The weight of the groups that were found at all, each by its best term."""
    best: dict[int, float] = {}
    for match in matches:
        if match.term.weight > best.get(match.group, 0):
            best[match.group] = match.term.weight
    return sum(best.values())
