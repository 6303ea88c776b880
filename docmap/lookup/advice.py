"""What a doubtful or empty reply says, so that the next step is a better lookup and not a grep."""

from collections.abc import Iterable
from itertools import zip_longest

from docmap.index.salience import salient_words
from docmap.index.snapshot import Snapshot
from docmap.lookup.search import Search
from docmap.tokens import shorten

_LACKING_SHOWN = 4
_OFFERED = 6
_NEAREST_FILES = 3


def weak_match(search: Search, lacking: list[str], budget: int, snapshot: Snapshot) -> str:
    paths = list(dict.fromkeys(found.passages[0].entry.path for found in search.sections))
    offered = _words_of(paths[:_NEAREST_FILES], search, snapshot)
    return (
        f"docmap: weak match.{_lists(lacking, offered, budget, snapshot)} Retry with other --terms."
    )


def no_match(search: Search, lacking: list[str], budget: int, snapshot: Snapshot) -> str:
    """With nothing nearby, the words offered are those of the docs nearest the root."""
    paths = sorted(snapshot.paths(), key=lambda path: (path.startswith("."), path.count("/")))
    lists = _lists(lacking, _words_of(paths[:_OFFERED], search, snapshot), budget, snapshot)
    scope = " under that path or kind" if search.is_filtered else ""
    return f"docmap: no match{scope}.{lists} See what is documented: docmap card"


def _words_of(paths: Iterable[str], search: Search, snapshot: Snapshot) -> list[str]:
    """The files' most distinctive words, taken from each in turn, less those that were asked."""
    atoms = search.query.question.atoms + search.terms.question.atoms
    asked = "".join(atom.typed for atom in atoms)
    rounds = zip_longest(*(salient_words(snapshot.source(path), snapshot) for path in paths))
    words = dict.fromkeys(word for taken in rounds for word in taken if word)
    return [word for word in words if word.lower() not in asked]


def _lists(lacking: list[str], offered: list[str], budget: int, snapshot: Snapshot) -> str:
    lists = {
        "Not in the docs": lacking[:_LACKING_SHOWN],
        "They use": offered[:_OFFERED],
        "Unreadable, so not searched": [*snapshot.manifest.unread, *snapshot.manifest.unlisted],
    }
    shown = {label: shorten(" ".join(words), budget // 8) for label, words in lists.items()}
    return "".join(f" {label}: {words}." for label, words in shown.items() if words)
