"""What a reply says besides its hits: that it is in doubt, what the docs lack, what it left out."""

from docmap.index.manifest import Manifest
from docmap.lookup.answering import Answer
from docmap.lookup.lacking import lacking_terms
from docmap.tokens import shorten

_LACKING_SHOWN = 6
_UNSEARCHED_SHOWN = 3


def opening(answer: Answer, lacking: list[str], budget: int) -> str:
    """The reply's first line; empty if there is nothing to warn of."""
    if not answer.confidence.trusted:
        named = set(map(str.lower, lacking))
        guesses = lacking_terms(answer.confidence.keywords, answer.search.lookup, answer.snapshot)
        lacking = lacking + [term for term in guesses if term.lower() not in named]
    sentences = []
    if not answer.search.sections:
        scope = " under that path or kind" if answer.search.lookup.filters else ""
        sentences.append(f"docmap: no match{scope}.")
    elif not answer.confidence.trusted:
        sentences.append("docmap: weak match.")
    if lacking:
        words = shorten(" ".join(lacking[:_LACKING_SHOWN]), budget // 8)
        sentences.append(f"Not in the docs: {words}.")
        if not answer.confidence.trusted:
            files = answer.snapshot.size.files
            sentences.append(f"Searched all of {files:,} {'file' if files == 1 else 'files'}.")
    if (lacking or not answer.search.sections) and (
        unsearched := _unsearched(answer.snapshot.manifest)
    ):
        sentences.append(f"Not searched: {shorten(unsearched, budget // 6)}.")
    if not answer.search.sections:
        sentences.append("See what is documented: docmap card")
    return " ".join(sentences)


def _unsearched(manifest: Manifest) -> str:
    """Where else the answer may be: docs that could not be read, and those in other formats."""
    skipped = list(manifest.skipped)
    places = skipped if len(skipped) < _UNSEARCHED_SHOWN else [f"{len(skipped)} unreadable files"]
    places += [f"{one.files} {one.kind} in {one.folder}" for one in manifest.unmapped]
    more = ", more in `docmap build`" if len(places) > _UNSEARCHED_SHOWN else ""
    return ", ".join(places[:_UNSEARCHED_SHOWN]) + more
