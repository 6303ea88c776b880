"""Keeping translations and archived versions from filling a reply with one answer."""

from docmap.index.records import Entry
from docmap.index.terms import index_terms
from docmap.scan.kinds import without_language

_SAME_TEXT = 0.8  # shared terms, as a share of both entries' terms


def is_copy(entry: Entry, other: Entry) -> bool:
    if entry.path == other.path:
        return False
    if _is_translation(entry, other):
        return True
    if entry.headings[-1:] != other.headings[-1:]:
        return False
    # A short text is about whatever the headings above it name.
    if entry.length < 200 and entry.headings != other.headings:
        return False
    ours, theirs = set(index_terms(entry.body)), set(index_terms(other.body))
    return len(ours & theirs) >= _SAME_TEXT * len(ours | theirs)


def _is_translation(entry: Entry, other: Entry) -> bool:
    """The same place in the same outline, in files whose names differ only by a language."""
    return (
        entry.outline_size == other.outline_size
        and entry.outline_place == other.outline_place
        and without_language(entry.path) == without_language(other.path)
    )
