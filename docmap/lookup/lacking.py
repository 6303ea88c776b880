"""The telling words of a question that no doc has."""

import re

from docmap.index.snapshot import Snapshot
from docmap.index.terms import analyse, index_terms, phrase
from docmap.lookup.confidence import Confidence
from docmap.lookup.keywords import Keyword
from docmap.lookup.search import Search

_LONGEST_TERM = 40  # characters


def lacking_words(confidence: Confidence, search: Search, snapshot: Snapshot) -> list[str]:
    """The query's; and where the reply is in doubt, the caller's terms too.

    Those are guesses at the docs' wording, so a wrong one matters only if nothing was found. It
    then tells the caller not to grep for it.
    """
    query = search.lookup.query
    words = [_as_typed(one.typed, query) for one in confidence.asked if _is_telling(one)]
    if not confidence.trusted:
        words += [word for word in re.split(r"[\s,，、;；]+", search.lookup.terms) if len(word) > 1]
        respelled = {keyword.typed for keyword in confidence.added if keyword.is_respelled}
        words = [word for word in words if word.lower() not in respelled]
    distinct = {phrase(word): word for word in reversed(words) if len(word) <= _LONGEST_TERM}
    return [
        word
        for word in dict.fromkeys(words)
        if word in distinct.values() and _lacks(word, snapshot)
    ]


def _is_telling(keyword: Keyword) -> bool:
    """A name always is, even if the thesaurus has a broader word for it that the docs use."""
    if keyword.in_docs or keyword.is_respelled:
        return False
    if keyword.is_name:
        return True
    if not keyword.is_technical:
        return False
    if keyword.is_english and not keyword.is_written:  # such as "firefox", listed under "browser"
        return " " not in keyword.typed
    return keyword.is_written and not keyword.has_synonym


def _lacks(word: str, snapshot: Snapshot) -> bool:
    terms = tuple(dict.fromkeys(index_terms(analyse(word))))
    return bool(terms) and not snapshot.frequency(terms)


def _as_typed(word: str, query: str) -> str:
    start = query.lower().find(word.lower())
    found = query[start : start + len(word)]
    return found if start >= 0 and found.lower() == word.lower() else word
