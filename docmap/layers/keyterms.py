"""The real words that a file dwells on, for its card."""

import re
from collections import Counter
from functools import cache
from math import log
from operator import itemgetter

from docmap.index.snapshot import Snapshot
from docmap.index.terms import analyse, needle_and_terms
from docmap.index.thesaurus import filler_words
from docmap.scan.document import Outline

_KEPT = 24
_SAMPLE = 800  # characters of prose; with the headings, enough to tell what a file is about
_OPENING_SECTIONS = 30
_HEADING_WEIGHT = 3
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*")
_CHINESE = re.compile("[一-鿿]{2,}")


def key_terms(outline: Outline, snapshot: Snapshot) -> list[str]:
    """Those that set it apart from the other files first."""
    scored: dict[str, tuple[float, str]] = {}
    for word, prominence in _prominent_words(outline, snapshot).items():
        for term in analyse(word).split()[:1]:  # an identifier's whole form comes first
            frequency = snapshot.frequency(needle_and_terms(term)[1])
            scored.setdefault(term, (-log(1 + prominence) * snapshot.rarity(frequency), word))
    return [word for _, word in sorted(scored.values())]


def _prominent_words(outline: Outline, snapshot: Snapshot) -> dict[str, int]:
    headings = "\n".join([*outline.asset.aliases, *(section.title for section in outline.sections)])
    numbers = range(min(len(outline.sections), _OPENING_SECTIONS))
    blocks = (b for number in numbers for b in snapshot.section_blocks(outline.asset.path, number))
    sentences = (s.text for b in blocks if b.kind in ("paragraph", "item") for s in b.statements)
    prose = ""
    while len(prose) < _SAMPLE and (sentence := next(sentences, "")):
        prose += f"{sentence}\n"
    named, counts = Counter(_words(headings[:_SAMPLE])), Counter(_words(prose[:_SAMPLE]))
    for word, count in named.items():
        counts[word] += _HEADING_WEIGHT * count
    for word in _filler().intersection(counts):
        del counts[word]
    return dict(sorted(counts.items(), key=itemgetter(1), reverse=True)[:_KEPT])


def _words(text: str) -> list[str]:
    words = [word.lower() if word.istitle() else word for word in _WORD.findall(text)]
    if not text.isascii() and (runs := _CHINESE.findall(text)):
        import rjieba  # slow to load, and an English repo never needs it

        words += [word for word in rjieba.cut(" ".join(runs)) if len(word) > 1]
    return words


@cache
def _filler() -> frozenset[str]:
    return frozenset(filler_words())
