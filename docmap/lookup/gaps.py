"""Which of a question's words the docs lack, and which the best hit lacks."""

import re
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.index.terms import needle_and_terms
from docmap.lookup.clues import Clue, Probe, is_in_docs
from docmap.lookup.search import Part
from docmap.lookup.words import Question, Span, Word


class Need(NamedTuple):
    """One thing that the question asks about."""

    typed: str
    weight: float  # up to 1, for a telling word that no doc has
    is_name: bool  # an English word that the thesaurus doesn't know
    is_english: bool
    is_technical: bool = False
    is_term_of_art: bool = False  # technical, and a word that docs would write
    in_docs: bool = False  # as typed
    understood: bool = False  # in the docs as typed, or in other words
    met: float = 0  # how much of it the best hit has


def needs(part: Part, met_clues: list[Clue], snapshot: Snapshot) -> list[Need]:
    question, most = part.question, snapshot.rarity(0)
    met = [
        clue.span
        for clue in met_clues
        if _is_direct(clue) and any(clue is own for own in part.clues)
    ]
    reworded = [clue.span for clue in part.clues if any(map(_is_rewording, clue.probes))]
    # ERR9999 is not answered by ERR1002, though they share a part. Hyphenated words are no names.
    absent = [
        one
        for one in question.identifiers
        if not (is_in_docs(one, snapshot) or re.fullmatch("[A-Za-z][a-z/-]+", one.typed))
    ]
    found = [Need(one.typed, 1, is_name=True, is_english=True) for one in absent]
    for word in _content_words(question):
        start, end = word.span
        if _share(word.span, [one.span for one in absent]) == 1:
            continue
        terms = needle_and_terms(word.text)[1]
        if word.role == "other":  # of a run of lone characters, any pair may be the real word
            frequency = max(snapshot.frequency((term,)) for term in terms)
        else:
            frequency = snapshot.frequency(terms)
        lone = question.atoms[start].chinese and end - start == 1
        weight = (
            snapshot.rarity(frequency) / most * (0.3 if lone else 0.5 if word.is_everyday else 1)
        )
        # One character of a longer word says little.
        wide = [
            span
            for span in met
            if lone or span[1] - span[0] > 1 or not question.atoms[span[0]].chinese
        ]
        found.append(
            Need(
                typed=word.typed,
                weight=weight,
                is_name=word.role == "other" and not question.atoms[start].chinese,
                is_technical=word.role != "other" and not word.is_everyday,
                is_term_of_art=word.role == "written" and not word.is_everyday,
                is_english=not question.atoms[start].chinese,
                in_docs=frequency > 0,
                understood=frequency > 0 or _share(word.span, reworded) > 0.5,
                met=_share(word.span, wide),
            )
        )
    return found


def _content_words(question: Question) -> list[Word]:
    """The words less the filler, with neighbouring unknown characters taken as one."""
    words: list[Word] = []
    for word in question.words:
        last = words[-1] if words else None
        if last and last.role == word.role == "other" and question.atoms[word.span[0]].glued:
            words[-1] = Word(
                (last.span[0], word.span[1]),
                last.text + word.text,
                last.typed + word.typed,
                "other",
            )
        else:
            words.append(word)
    return [word for word in words if word.role != "filler"]


def _is_direct(clue: Clue) -> bool:
    return "related" not in clue.probes[0].traits


def _is_rewording(probe: Probe) -> bool:
    return not probe.traits.keys().isdisjoint(
        ("synonym", "own synonym", "typo", "identifier", "words joined")
    )


def _share(span: Span, covering: list[Span]) -> float:
    atoms = range(*span)
    return sum(any(start <= atom < end for start, end in covering) for atom in atoms) / len(atoms)
