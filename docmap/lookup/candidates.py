"""The first stage: tantivy picks the few dozen passages worth reading.

Its own BM25 counts what was deleted, so every term gets a constant score from us instead. The
scores are whole numbers, which add up the same in any order.
"""

from collections import Counter
from collections.abc import Sequence

from tantivy import Occur, Query

from docmap.index.records import Passage
from docmap.index.schema import SCHEMA
from docmap.index.snapshot import Candidate, Snapshot, all_of
from docmap.lookup.phrases import Phrases
from docmap.lookup.query_terms import QueryTerm, TermGroup

_SPARE = 3  # times as many are drawn, since some may have to give way
# Of passages under the same headings, as in a long section or in versions of a doc, this many keep
# their places. The rest go to the back.
_MAX_ALIKE = 4
_HEAVIEST_SCORE = 1000
_STRONG = 1.6  # the factor for a term that stands in a heading, or more than once
_FAINT = 0.1  # of the heaviest term's weight
_MAX_POSTINGS = 150_000


def find_candidates(
    groups: list[TermGroup],
    phrases: Phrases,
    filters: Sequence[Sequence[str]],
    count: int,
    snapshot: Snapshot,
) -> list[Passage]:
    """`filters` are sets of tags; a passage needs one from each."""
    heaviest = max(group.terms[0].weight for group in groups)
    every_term, worthwhile = [group.terms for group in groups], _worth_searching(groups, heaviest)
    found = snapshot.search(_query(worthwhile, phrases, heaviest, filters), count * _SPARE)
    if len(found) < count // 4 and worthwhile != every_term:
        found = snapshot.search(_query(every_term, phrases, heaviest, filters), count * _SPARE)
    if len(found) == count * _SPARE and found[0].score > found[-1].score:
        # Which of several equals makes the cut would depend on the index's history.
        found = [candidate for candidate in found if candidate.score > found[-1].score]
    return sorted(snapshot.passages(one.address for one in _varied(found)[:count]))


def _worth_searching(groups: list[TermGroup], heaviest: float) -> list[list[QueryTerm]]:
    """Faint terms, and in a large repo the commonest, are left to the second stage."""
    kept: list[list[QueryTerm]] = [[] for _ in groups]
    heaviest_first = sorted(
        (-term.weight, number, place)
        for number, group in enumerate(groups)
        for place, term in enumerate(group.terms)
    )
    postings = 0
    for _, number, place in heaviest_first:
        term = groups[number].terms[place]
        if term.weight < _FAINT * heaviest or postings > _MAX_POSTINGS:
            break
        kept[number].append(term)
        postings += term.frequency
    return kept


def _query(
    groups: list[list[QueryTerm]],
    phrases: Phrases,
    heaviest: float,
    filters: Sequence[Sequence[str]],
) -> Query:
    clauses = [_best_of(terms, heaviest) for terms in groups if terms]
    # A pasted message may be made of nothing but common words.
    clauses += [
        Query.const_score_query(all_of("term", terms), _HEAVIEST_SCORE)
        for terms in phrases.terms_of_messages()
    ]
    query = Query.boolean_query([(Occur.Should, clause) for clause in clauses])
    for tags in filters:
        tagged = Query.term_set_query(SCHEMA, "tag", tags)
        query = query.and_must_match(Query.const_score_query(tagged, 0))
    return query


def _best_of(terms: list[QueryTerm], heaviest: float) -> Query:
    return Query.disjunction_max_query(
        [
            Query.const_score_query(
                all_of(field, term.index_terms),
                1 + round(_HEAVIEST_SCORE * boost * term.weight / heaviest),
            )
            for term in terms
            for field, boost in (("term", 1), ("strong", _STRONG))
        ]
    )


def _varied(found: list[Candidate]) -> list[Candidate]:
    seen: Counter[int] = Counter()
    front, back = [], []
    for candidate in found:
        seen[candidate.headings_hash] += 1
        if seen[candidate.headings_hash] <= _MAX_ALIKE:
            front.append(candidate)
        else:
            back.append(candidate)
    return front + back
