"""Keeping translations and archived versions from filling a reply with one answer."""

from docmap.index.records import Entry
from docmap.index.terms import index_terms
from docmap.scan.kinds import is_sidelined, without_language

_SAME_TEXT = 0.8  # shared terms, as a share of both entries' terms
_SHORT = 200


def is_copy(entry: Entry, better: Entry) -> bool:
    if entry.path == better.path:
        return False
    if _is_translation(entry, better):
        return True
    # A short text is about whatever the headings above it name.
    depth = 0 if entry.length < _SHORT else -1
    if entry.headings[depth:] != better.headings[depth:]:
        return False
    if entry.body == better.body:
        return True
    if entry.path.rpartition("/")[2] != better.path.rpartition("/")[2]:
        return False
    ours, theirs = set(index_terms(entry.body)), set(index_terms(better.body))
    # The same words around other numbers are other facts, unless they are from an archive.
    if any(term[0].isdigit() for term in ours ^ theirs) and not is_sidelined(entry.path):
        return False
    return len(ours & theirs) >= _SAME_TEXT * len(ours | theirs)


def _is_translation(entry: Entry, other: Entry) -> bool:
    """The same place in the same outline, in another script, in a file named for its language."""
    return (
        (entry.outline_size, entry.outline_place) == (other.outline_size, other.outline_place)
        and (entry.trail + entry.body).isascii() != (other.trail + other.body).isascii()
        and without_language(entry.path) == without_language(other.path)
    )
