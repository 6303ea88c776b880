"""Map a repo's docs so that a coding agent finds the right section in 400 tokens."""

from importlib import import_module
from typing import TYPE_CHECKING

from docmap.version import __version__

if TYPE_CHECKING:
    from docmap.api import DocMap
    from docmap.errors import DocmapError
    from docmap.layers.cards import Card, CardPage
    from docmap.layers.reading import Reading
    from docmap.lookup.reply import Hit, Reply
    from docmap.scan.document import Section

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

# Imported on first use: every command passes through here, and needs only a few of them.
_MODULES = {
    "Card": "layers.cards",
    "CardPage": "layers.cards",
    "DocMap": "api",
    "DocmapError": "errors",
    "Hit": "lookup.reply",
    "Reading": "layers.reading",
    "Reply": "lookup.reply",
    "Section": "scan.document",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'docmap' has no attribute {name!r}")
    return getattr(import_module(f"docmap.{_MODULES[name]}"), name)
