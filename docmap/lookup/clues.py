"""What to look for in the docs, and how much finding it would say.

A probe is one piece of text to find. Its weight is a product of factors, one for each of its
traits. A clue is a set of probes that mean the same, of which only the best one found counts.
"""

from collections import Counter
from collections.abc import Iterator
from math import exp, log
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.index.terms import is_run, needle_and_terms, stem
from docmap.index.thesaurus import OWN, Concept
from docmap.lookup.typos import corrected
from docmap.lookup.weights import PROBE
from docmap.lookup.words import Question, Span, Word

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
    wanted = [(span, {text: traits}) for span, text, traits in _literals(question, word_at)]
    wanted += _typos(question, snapshot)
    wanted += _expansions(question, word_at)
    clues = {}
    for span, options in wanted:
        if probes := _weigh(options, question.phrases.get(span), snapshot, from_terms):
            clues[probes[0].needle, *probes[0].traits] = Clue(span, probes)  # a repeat adds nothing
    return list(clues.values())


def _weigh(
    options: dict[str, Traits], original: str | None, snapshot: Snapshot, from_terms: bool
) -> list[Probe]:
    probes = []
    for text, traits in options.items():
        needle, terms = needle_and_terms(text)
        if not (frequency := snapshot.frequency(terms)):
            continue
        traits["rarity"] = log(snapshot.rarity(frequency))
        if "synonym" in traits and original:
            own = log(snapshot.rarity(snapshot.frequency(needle_and_terms(original)[1])))
            traits["rarer than the word"] = max(0, traits["rarity"] - own)
        if from_terms:
            traits["from terms"] = 1
        weight = exp(sum([PROBE[trait] * value for trait, value in traits.items()]))
        probes.append(Probe(weight, needle, terms, frequency, traits))
    return sorted(probes, key=lambda probe: -probe.weight)


def _literals(question: Question, word_at: list[Word]) -> Iterator[tuple[Span, str, Traits]]:
    """The question's own characters, words and pairs."""
    atoms = question.atoms
    mixed = any(atom.chinese for atom in atoms)
    wholes = {whole for _, whole in question.wholes}
    for span, whole in question.wholes:
        yield (
            span,
            whole,
            {"flag" if whole[0] in "-." else "identifier": 1, "English amid Chinese": mixed},
        )
    for place, (atom, word) in enumerate(zip(atoms, word_at, strict=True)):
        if word.role == "filler":
            continue
        everyday = is_everyday(question.concepts.get(word.span, []))
        alone = word.span[1] - word.span[0] == 1
        if atom.chinese:
            traits = {"lone character" if alone else f"character of {word.role} word": 1.0}
        else:
            traits = {
                f"{word.role} word" if alone else "word of phrase": 1,
                "English amid Chinese": mixed,
            }
        yield (place, place + 1), atom.term, traits | {"everyday": everyday}
        if place + 1 == len(atoms) or word_at[place + 1].role == "filler":
            continue
        span, after, next_word = (place, place + 2), atoms[place + 1], word_at[place + 1]
        if after.glued and next_word is word:
            yield (
                span,
                question.phrases[span],
                {f"pair of {word.role} word": 1, "everyday": everyday},
            )
        elif after.glued:
            loose = alone and len(next_word.text) == 1
            yield (
                span,
                question.phrases[span],
                {"pair of lone characters" if loose else "pair across words": 1},
            )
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
        leads = [concept for concept in concepts if concept.related]
        for word, votes in Counter(word for lead in leads for word in lead.written).items():
            if word != text:
                yield (
                    span,
                    {
                        word: {
                            "related": 1,
                            "related votes": log(votes),
                            "related senses": log(len(leads)),
                            **fit,
                        }
                    },
                )


def _synonyms(text: str, senses: list[Concept], fit: Traits) -> dict[str, Traits]:
    options: dict[str, Traits] = {}
    for word, votes in Counter(word for sense in senses for word in sense.written).items():
        agreeing = [sense for sense in senses if word in sense.written]
        if word == text:
            options[word] = {"known phrase": 1, **fit}
        elif any(sense.topic == OWN for sense in agreeing):
            options[word] = {"own synonym": 1}
        else:
            options[word] = {
                "synonym": 1,
                "votes": log(votes),
                "senses": log(len(senses)),
                "of spoken word": all(text in sense.spoken for sense in agreeing),
                "of one character": len(text) == 1,
                "translation": is_run(word) != is_run(text),
                **fit,
            }
    return options


def is_everyday(concepts: list[Concept]) -> bool:
    """Whether only the general-language parts of the thesaurus know it."""
    topics = {concept.topic for concept in concepts if not concept.related}
    return bool(topics) and topics <= {"everyday", "spoken-en", "spoken-zh", "manuals"}
