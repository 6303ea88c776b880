"""What to look for in the docs, and how much finding it would say.

A probe is one piece of text to find. Its weight is a product of factors, one for each of its
traits. A clue is a set of probes that mean the same, of which only the best one found counts.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import exp, log
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.index.terms import is_run, needle_and_terms, stem
from docmap.index.thesaurus import OWN, Concept
from docmap.lookup.typos import corrected
from docmap.lookup.weights import PROBE
from docmap.lookup.words import Identifier, Question, Span, Word

Traits = dict[str, float]
_MAX_TYPOS = 3


class Probe(NamedTuple):
    weight: float
    needle: str  # a substring of analysed text
    terms: tuple[str, ...]  # in the index, all of these stand for it
    frequency: int
    traits: Traits


class Clue(NamedTuple):
    span: Span
    probes: list[Probe]  # heaviest first; never empty


def find_clues(question: Question, snapshot: Snapshot, from_terms: bool) -> list[Clue]:
    word_at = [word for word in question.words for _ in range(*word.span)]
    literals = [*_literals(question, word_at, snapshot), *_pairs(question, word_at)]
    wanted = [(span, {text: traits}) for span, text, traits in literals]
    wanted += _typos(question, snapshot)
    wanted += _expansions(question, word_at)
    identifiers = [one.span for one in question.identifiers if is_in_docs(one, snapshot)]
    clues = {}
    for span, options in wanted:
        # Where the docs have an identifier whole, the same words in prose are a poor second.
        if any(
            whole != span and whole[0] <= span[0] < span[1] <= whole[1] for whole in identifiers
        ):
            for traits in options.values():
                traits["part of identifier"] = 1
        if probes := _weigh(options, question.phrases.get(span), snapshot, from_terms):
            clues[probes[0].needle, *probes[0].traits] = Clue(span, probes)  # a repeat adds nothing
    return list(clues.values())


def is_in_docs(identifier: Identifier, snapshot: Snapshot) -> bool:
    return any(snapshot.frequency((whole,)) for whole in identifier.wholes)


def _weigh(
    options: dict[str, Traits], original: str | None, snapshot: Snapshot, from_terms: bool
) -> list[Probe]:
    probes = []
    for text, traits in options.items():
        needle, terms = needle_and_terms(text)
        if not (frequency := snapshot.frequency(terms)):
            continue
        traits["rarity"] = log(snapshot.rarity(frequency))
        if "synonym" in traits and original:  # a rare synonym does not make a common word telling
            own = log(snapshot.rarity(snapshot.frequency(needle_and_terms(original)[1])))
            traits["rarer than the word"] = max(0, traits["rarity"] - own)
        if from_terms:
            traits["from terms"] = 1
            traits["reworded term"] = "synonym" in traits or "related" in traits
        weight = exp(sum([PROBE[trait] * value for trait, value in traits.items()]))
        probes.append(Probe(weight, needle, terms, frequency, traits))
    return sorted(probes, key=lambda probe: -probe.weight)


def _literals(
    question: Question, word_at: list[Word], snapshot: Snapshot
) -> Iterator[tuple[Span, str, Traits]]:
    """The question's own identifiers, words and characters."""
    mixed = {"English amid Chinese": float(any(atom.chinese for atom in question.atoms))}
    for span, _, wholes in question.identifiers:
        for whole in wholes:
            yield span, whole, {"flag" if whole[0] in "-." else "identifier": 1, **mixed}
    for place, (atom, word) in enumerate(zip(question.atoms, word_at, strict=True)):
        if word.role == "filler":
            continue
        span, traits = (place, place + 1), {"everyday": float(word.is_everyday)}
        if not atom.chinese:
            kind = f"{word.role} word" if word.span == span else "word of phrase"
            yield span, atom.term, {kind: 1, **traits, **mixed}
        elif word.span == span:
            yield span, atom.term, {"lone character": 1, **traits}
        elif not snapshot.frequency(needle_and_terms(word.text)[1]):
            yield span, atom.term, {"character of absent word": 1, **traits}


def _pairs(question: Question, word_at: list[Word]) -> Iterator[tuple[Span, str, Traits]]:
    """Neighbouring characters and words. The docs may also write two words as one."""
    wholes = {whole for identifier in question.identifiers for whole in identifier.wholes}
    for place, (atom, after) in enumerate(pairwise(question.atoms)):
        span, word, next_word = (place, place + 2), word_at[place], word_at[place + 1]
        if "filler" in (word.role, next_word.role):
            continue
        if after.glued and next_word is word:
            traits = {f"pair of {word.role} word": 1.0, "everyday": word.is_everyday}
            yield span, question.phrases[span], traits
        elif after.glued:
            loose = len(word.text) == len(next_word.text) == 1
            kind = "pair of lone characters" if loose else "pair across words"
            yield span, question.phrases[span], {kind: 1}
        elif not (atom.chinese or after.chinese):
            yield span, question.phrases[span], {"adjacent words": 1}
            if (joined := stem(atom.typed + after.typed)) not in wholes:
                yield span, joined, {"words joined": 1}


def _typos(question: Question, snapshot: Snapshot) -> Iterator[tuple[Span, dict[str, Traits]]]:
    strange = [w for w in question.words if w.role == "other" and w.span not in question.concepts]
    for word in [w for w in strange if not snapshot.frequency((w.text,))][:_MAX_TYPOS]:
        if term := corrected(word.typed, snapshot):
            yield word.span, {term: {"typo": 1}}


def _expansions(
    question: Question, word_at: list[Word]
) -> Iterator[tuple[Span, dict[str, Traits]]]:
    """The thesaurus's words for each phrase, less so where the segmenter cut it otherwise."""
    for span, concepts in question.concepts.items():
        first, last, text = word_at[span[0]], word_at[span[1] - 1], question.phrases[span]
        own = any(concept.topic == OWN for concept in concepts)
        if not own and (
            first.role == last.role == "filler" or (len(text) == 1 and first.span != span)
        ):
            continue
        fit: Traits = (
            {}
            if own or first.span == span
            else {"inside a word" if first is last else "across words": 1}
        )
        yield span, _synonyms(text, [concept for concept in concepts if not concept.related], fit)
        leads = [word for concept in concepts if concept.related for word in concept.written]
        for word in dict.fromkeys(leads):
            if word != text:
                yield span, {word: {"related": 1, **fit}}


def _synonyms(text: str, senses: list[Concept], fit: Traits) -> dict[str, Traits]:
    """The more lines of the thesaurus agree on a word, the likelier it is meant."""
    own = {word for sense in senses if sense.topic == OWN for word in sense.written}
    options: dict[str, Traits] = {}
    for word, votes in Counter([word for sense in senses for word in sense.written]).items():
        if word == text:
            options[word] = {"known phrase": 1, **fit}
        elif word in own:
            options[word] = {"own synonym": 1}
        else:
            options[word] = {
                "synonym": 1,
                "votes": log(votes),
                "of one character": len(text) == 1,
                "translation": is_run(word) != is_run(text),
                **fit,
            }
    return options
