"""Searching the docs in the asker's language, and turning to their translations only if need be."""

from typing import NamedTuple

from docmap.index.records import Passage
from docmap.index.snapshot import Snapshot
from docmap.lookup.confidence import Confidence, judge
from docmap.lookup.copies import is_translation
from docmap.lookup.lacking import lacking_words
from docmap.lookup.search import FoundSection, Lookup, Search, search
from docmap.scan.languages import language_of

_CLEARLY_BETTER = 1  # in log-odds


class Answer(NamedTuple):
    search: Search
    confidence: Confidence
    snapshot: Snapshot  # of all the docs, in every language


def answer(lookup: Lookup, snapshot: Snapshot) -> Answer:
    """A translation may be out of date or partial, so a doubtful search is tried on all docs."""
    own_docs = snapshot.for_language(language_of(lookup.query or lookup.terms))
    first = _judged(lookup, own_docs, snapshot)
    if own_docs is snapshot:
        return first
    keywords = first.confidence.keywords
    is_only_translated = lacking_words(keywords, lookup, own_docs) != lacking_words(
        keywords, lookup, snapshot
    )
    if first.confidence.trusted and not is_only_translated:
        return first
    second = _judged(lookup, snapshot, snapshot)
    if not (second.search.sections and _is_better(second, first)):
        return first
    # A filter may ask for the very translation that was found.
    sections = second.search.sections
    if not lookup.filters:
        sections = [_in_own_language(found, own_docs) for found in sections]
    return second._replace(search=second.search._replace(sections=sections))


def _judged(lookup: Lookup, searched: Snapshot, whole: Snapshot) -> Answer:
    found = search(lookup, searched)
    return Answer(found, judge(found), whole)


def _is_better(second: Answer, first: Answer) -> bool:
    if not first.search.sections:
        return True
    best = second.search.sections[0].best
    if first.search.snapshot.passage(best.path, best.section_number, best.part):
        return False  # the first search could have found it too
    gain = second.confidence.log_odds - first.confidence.log_odds
    return second.confidence.trusted and gain > _CLEARLY_BETTER


def _in_own_language(found: FoundSection, own_docs: Snapshot) -> FoundSection:
    """The same section in the asker's version of the doc, if that has it and its code words."""
    if (own := _counterpart(found.best, own_docs)) is None:
        return found
    # A name that only the other version has may be newer than the translation.
    names = [m.term for m in found.passages[0].matches if m.term.relation == "respelled"]
    if own.parts > 1 or not all(name.needle in own.head + own.trail + own.body for name in names):
        return found
    return found._replace(passages=[found.passages[0]._replace(passage=own)])


def _counterpart(passage: Passage, own_docs: Snapshot) -> Passage | None:
    from docmap.scan.translations import variant_of

    shared_name = variant_of(passage.path, passage.language).shared_name
    stem = shared_name.rpartition("/")[2].partition(".")[0]
    for path in own_docs.paths():
        if stem in path and variant_of(path).shared_name == shared_name:
            other = own_docs.passage(path, passage.section_number, 0)
            has_same_outline = other and other.section_count == passage.section_count
            if other and has_same_outline and is_translation(passage, other):
                return other
    return None
