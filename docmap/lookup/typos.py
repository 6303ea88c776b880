"""The docs' word for a small English typo."""

from docmap.index.snapshot import Snapshot
from docmap.index.terms import stem

# Short words are one slip away from other words, and so are the names that the docs lack.
_SHORTEST = 5
_SHORTEST_WITH_WRONG_LETTER = 7
_LONGEST = 20
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def corrected(word: str, snapshot: Snapshot) -> str | None:
    """The commonest term that is one slip of the fingers away."""
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isascii() and word.isalpha()):
        return None
    cuts = [(word[:place], word[place:]) for place in range(1, len(word) + 1)]
    slips = {left + right[1:] for left, right in cuts}
    slips |= {left + right[1:2] + right[:1] + right[2:] for left, right in [("", word), *cuts]}
    slips |= {left + letter + right for left, right in cuts for letter in _LETTERS}
    if len(word) >= _SHORTEST_WITH_WRONG_LETTER:
        slips |= {left + letter + right[1:] for left, right in cuts for letter in _LETTERS}
    terms = {stem(slip) for slip in slips if len(slip) >= _SHORTEST}
    frequency, term = max([(snapshot.frequency((term,)), term) for term in terms], default=(0, ""))
    return term if frequency else None
