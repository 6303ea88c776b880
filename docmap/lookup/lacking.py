"""The telling words of a question that no doc has."""

from docmap.index.snapshot import Snapshot
from docmap.index.terms import phrase
from docmap.lookup.keywords import Keyword, Keywords, stands_in_docs
from docmap.lookup.search import Lookup

_LONGEST_TERM = 40  # characters


def lacking_words(keywords: Keywords, lookup: Lookup, snapshot: Snapshot) -> list[str]:
    """Those of the query: its names, and the words that the caller repeats as terms."""
    words = [_as_typed(one.typed, lookup.query) for one in keywords.of_query if _is_telling(one)]
    return _absent(words + lookup.repeated_terms(), keywords, snapshot)


def lacking_terms(keywords: Keywords, lookup: Lookup, snapshot: Snapshot) -> list[str]:
    """The caller's guesses at the docs' wording that were wrong. It need not grep for them."""
    return _absent(lookup.each_term(), keywords, snapshot)


def _absent(words: list[str], keywords: Keywords, snapshot: Snapshot) -> list[str]:
    respelled = {keyword.typed for keyword in keywords.of_terms if keyword.is_respelled}
    absent: dict[str, str] = {}
    for word in words:
        if (
            len(word) <= _LONGEST_TERM
            and word.lower() not in respelled
            and not stands_in_docs(word, snapshot)
        ):
            absent.setdefault(phrase(word), word)
    return list(absent.values())


def _is_telling(keyword: Keyword) -> bool:
    """A name always is, even if the thesaurus has a broader word for it that the docs use."""
    if keyword.in_docs or keyword.is_respelled:
        return False
    if keyword.is_proper_name:
        return not keyword.has_synonym
    if keyword.is_name:
        return True
    if not keyword.is_technical:
        return False
    if keyword.is_english and not keyword.is_written:  # such as "firefox", listed under "browser"
        return " " not in keyword.typed
    return keyword.is_written and not keyword.has_synonym


def _as_typed(word: str, query: str) -> str:
    start = query.lower().find(word.lower())
    found = query[start : start + len(word)]
    return found if start >= 0 and found.lower() == word.lower() else word
