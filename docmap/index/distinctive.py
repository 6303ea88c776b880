"""Which of a file's words set it apart from the others."""

from math import log

from docmap.index.snapshot import Snapshot
from docmap.index.terms import analyse, needle_and_terms


def distinctive_words(path: str, snapshot: Snapshot) -> list[str]:
    """Its key terms, most distinctive first."""
    scored: dict[str, tuple[float, str]] = {}
    for word, prominence in snapshot.key_terms(path).items():
        for term in analyse(word).split()[:1]:  # an identifier's whole form comes first
            frequency = snapshot.frequency(needle_and_terms(term)[1])
            scored.setdefault(term, (-log(1 + prominence) * snapshot.rarity(frequency), word))
    return [word for _, word in sorted(scored.values())]
