"""The real words that a file dwells on, for its card."""

import re
from collections import Counter
from functools import cache
from itertools import islice
from operator import itemgetter

from docmap.index.thesaurus import filler_words
from docmap.scan.document import Document

_KEPT = 24
_SAMPLE = 800  # characters of prose; with the headings, enough to tell what a file is about
_HEADING_WEIGHT = 3
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*")
_CHINESE = re.compile("[一-鿿]{2,}")


def key_terms(document: Document) -> dict[str, int]:
    """Words by prominence. How rare they are depends on the other files, and is weighed later."""
    outline = document.outline
    headings = "\n".join([*outline.asset.aliases, *(section.title for section in outline.sections)])
    blocks = (block for blocks in document.blocks.values() for block in blocks)
    sentences = (s.text for b in blocks if b.kind in ("paragraph", "item") for s in b.statements)
    prose = "\n".join(islice(sentences, 60))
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
