"""Cutting a question into words, with the thesaurus as the dictionary.

An atom is a Chinese character or an English word. A span is a range of atoms.
"""

from collections import defaultdict
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.index.terms import is_run, split_word, stem, token_terms, tokens
from docmap.index.thesaurus import FILLER, Concept, key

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


class Question(NamedTuple):
    atoms: list[Atom]
    words: list[Word]  # they tile the atoms
    wholes: list[tuple[Span, str]]  # identifiers in one piece
    concepts: dict[Span, list[Concept]]  # for every phrase that has any, overlapping ones too
    phrases: dict[Span, str]


def read_question(text: str, snapshot: Snapshot) -> Question:
    atoms, wholes = _atoms(text)
    reach = _MAX_OWN_PHRASE if snapshot.manifest.config.synonyms else _MAX_PHRASE
    phrases, typed = _phrases(atoms, reach)
    by_trigger, filler = defaultdict(list), set()
    for line in snapshot.thesaurus_lines(map(key, {*phrases.values(), *typed.values()})):
        concept = Concept.from_line(line)
        for trigger in concept.triggers():
            filler.add(trigger) if concept.topic == FILLER else by_trigger[trigger].append(concept)
    concepts = {
        span: by_trigger[phrase] for span, phrase in phrases.items() if phrase in by_trigger
    }
    roles = {}
    for span, found in concepts.items():
        if meanings := [concept for concept in found if not concept.related]:
            written = any(phrases[span] in concept.written for concept in meanings)
            roles[span] = "written" if written else "spoken"
    # In a Chinese sentence, `this` or `for` is the name of something.
    chinese = 2 * sum(atom.chinese for atom in atoms) > len(atoms)
    idle = {
        s: "filler"
        for s, phrase in typed.items()
        if phrase in filler and (is_run(phrase) or not chinese)
    }
    words = [
        Word(s, phrases[s], typed[s], idle.get(s) or roles.get(s, "other"))
        for s in _segment(len(atoms), roles | idle)
    ]
    if all(word.role == "filler" for word in words):
        words = [word._replace(role="other") for word in words]
    return Question(atoms, words, wholes, concepts, phrases)


def _atoms(text: str) -> tuple[list[Atom], list[tuple[Span, str]]]:
    atoms: list[Atom] = []
    wholes: list[tuple[Span, str]] = []
    for token in tokens(text.replace("\n", " ")):
        if is_run(token):
            run = token_terms(token)
            atoms += [Atom(letter, letter, True, place > 0) for place, letter in enumerate(run)]
        else:
            whole_forms, parts = split_word(token)
            wholes += [((len(atoms), len(atoms) + len(parts)), stem(form)) for form in whole_forms]
            atoms += [Atom(stem(part), part, False, False) for part in parts]
    return atoms[:_MAX_ATOMS], [whole for whole in wholes if whole[0][1] <= _MAX_ATOMS]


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


def _segment(length: int, known: dict[Span, str]) -> list[Span]:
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
