"""Map a repo's Markdown so that a coding agent finds the right section in 400 tokens."""

from docmap.api import DocMap
from docmap.errors import DocmapError
from docmap.layers.cards import Card, CardPage
from docmap.layers.reading import Reading
from docmap.lookup.reply import Hit, Reply
from docmap.scan.records import Section
from docmap.version import __version__

__all__ = [
    "Card",
    "CardPage",
    "DocMap",
    "DocmapError",
    "Hit",
    "Reading",
    "Reply",
    "Section",
    "__version__",
]
