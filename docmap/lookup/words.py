"""Cutting a question into words, with the thesaurus as the dictionary.

An atom is a Chinese character or an English word. A span is a range of atoms.
"""

from collections import defaultdict
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.index.terms import is_run, split_word, stem, tokens
from docmap.index.thesaurus import EVERYDAY, FILLER, Concept, key

Span = tuple[int, int]
_MAX_ATOMS = 300  # the rest of a pasted log adds time and no meaning
_MAX_PHRASE = 8
_MAX_OWN_PHRASE = 20


class Atom(NamedTuple):
    term: str
    typed: str  # unstemmed
    chinese: bool  # or of another script that is read in runs
    glued: bool  # to the atom before it, within one run


class Word(NamedTuple):
    span: Span
    text: str  # as in analysed text
    typed: str
    role: str  # "filler"; "written" or "spoken", as the thesaurus has it; or "other"
    is_everyday: bool = False  # only the general-language parts of the thesaurus know it


class Identifier(NamedTuple):
    span: Span  # of its parts
    typed: str
    wholes: list[str]  # its forms in one piece, as terms


class Question(NamedTuple):
    atoms: list[Atom]
    words: list[Word]  # they tile the atoms
    identifiers: list[Identifier]
    concepts: dict[Span, list[Concept]]  # for every phrase that has any, overlapping ones too
    phrases: dict[Span, str]


def read_question(text: str, snapshot: Snapshot) -> Question:
    atoms, identifiers = _atoms(text)
    reach = _MAX_OWN_PHRASE if snapshot.manifest.config.synonyms else _MAX_PHRASE
    phrases, typed = _phrases(atoms, reach)
    entries = _thesaurus_entries({*phrases.values(), *typed.values()}, snapshot)
    # In a Chinese sentence, `this` or `for` is the name of something.
    chinese = 2 * sum(atom.chinese for atom in atoms) > len(atoms)
    filler = {
        span
        for span, spelling in typed.items()
        if spelling in entries
        and any(concept.topic == FILLER for concept in entries[spelling])
        and (is_run(spelling) or not chinese)
    }
    concepts = {
        span: found
        for span, phrase in phrases.items()
        if phrase in entries and (found := [c for c in entries[phrase] if c.topic != FILLER])
    }
    senses = {span: [c for c in found if not c.related] for span, found in concepts.items()}
    spans = _segment(len(atoms), filler | {span for span in senses if senses[span]})
    if filler.issuperset(spans):  # with nothing else to go by, it is no filler
        spans, filler = _segment(len(atoms), set()), set()
    words = [
        _word(span, phrases[span], typed[span], senses.get(span, []), span in filler)
        for span in spans
    ]
    return Question(atoms, words, identifiers, concepts, phrases)


def _thesaurus_entries(phrases: set[str], snapshot: Snapshot) -> dict[str, list[Concept]]:
    entries = defaultdict(list)
    for concept in map(Concept.from_line, snapshot.thesaurus_lines(map(key, phrases))):
        for trigger in phrases.intersection(concept.triggers()):
            entries[trigger].append(concept)
    return entries


def _word(span: Span, text: str, typed: str, senses: list[Concept], is_filler: bool) -> Word:
    role = "written" if any(text in sense.written for sense in senses) else "spoken"
    is_everyday = bool(senses) and all(sense.topic in EVERYDAY for sense in senses)
    return Word(
        span, text, typed, "filler" if is_filler else role if senses else "other", is_everyday
    )


def _atoms(text: str) -> tuple[list[Atom], list[Identifier]]:
    atoms: list[Atom] = []
    identifiers = []
    for token in tokens(text.replace("\n", " ")):
        if is_run(token):
            atoms += [Atom(letter, letter, True, place > 0) for place, letter in enumerate(token)]
            continue
        wholes, parts = split_word(token)
        if wholes and (end := len(atoms) + len(parts)) <= _MAX_ATOMS:
            identifiers.append(Identifier((len(atoms), end), token, list(map(stem, wholes))))
        atoms += [Atom(stem(part), part, False, False) for part in parts]
    return atoms[:_MAX_ATOMS], identifiers


def _phrases(atoms: list[Atom], reach: int) -> tuple[dict[Span, str], dict[Span, str]]:
    """Every short span's text, analysed and as typed."""
    analysed, typed = {}, {}
    for start, first in enumerate(atoms):
        text, spelling = first.term, first.typed
        analysed[start, start + 1], typed[start, start + 1] = text, spelling
        for end, atom in enumerate(atoms[start + 1 : start + reach], start + 2):
            gap = "" if atom.glued else " "
            analysed[start, end] = text = text + gap + atom.term
            typed[start, end] = spelling = spelling + gap + atom.typed
    return analysed, typed


def _segment(length: int, known: set[Span]) -> list[Span]:
    """The tiling that favours long known words."""
    ending_at = defaultdict(list)
    for start, end in known:
        ending_at[end].append(start)
    best = [(0.0, 0)]  # for each end: the score so far, and where the last word starts
    for end in range(1, length + 1):
        options = [(best[start][0] + (end - start) ** 1.5, start) for start in ending_at[end]]
        best.append(max([(best[end - 1][0] + 0.5, end - 1), *options]))
    spans = []
    while length:
        spans.append((best[length][1], length))
        length = best[length][1]
    return spans[::-1]
