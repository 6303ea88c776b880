"""Keeping copies, old versions and translations from filling a reply with one answer."""

from docmap.index.records import Passage
from docmap.lookup.ranking import is_outdated
from docmap.scan.languages import LATIN, OTHER

_SHORT = 50  # tokens


def is_copy(passage: Passage, better: Passage) -> bool:
    """Only the very same text is: two docs that differ by one word may say opposite things."""
    if passage.path == better.path:
        return False
    # A short text is about whatever the headings above it name.
    depth = 0 if passage.section_tokens < _SHORT else -1
    if passage.headings[depth:] != better.headings[depth:]:
        return False
    return passage.section_hash == better.section_hash


def is_another_old_version(passage: Passage, better: Passage) -> bool:
    """Of the many archived versions that a section may have, one is enough to show."""
    return (
        is_outdated(passage)
        and is_outdated(better)
        and passage.path != better.path
        and passage.headings == better.headings
        and passage.path.rpartition("/")[2] == better.path.rpartition("/")[2]
    )


def is_translation(passage: Passage, other: Passage) -> bool:
    """The same section of the same doc, in another language."""
    # Those two stand for many languages, so two docs that share one may still differ.
    is_same_language = passage.language == other.language and other.language not in (LATIN, OTHER)
    if passage.path == other.path or is_same_language:
        return False
    is_same_place = (passage.section_number, passage.section_count) == (
        other.section_number,
        other.section_count,
    )
    if not (is_same_place or passage.anchor == other.anchor):
        return False
    from docmap.scan.translations import variant_of

    ours, theirs = (variant_of(one.path, one.language) for one in (passage, other))
    return ours.shared_name == theirs.shared_name
