"""What to look for in the docs, and how much finding it would say.

A query term is one piece of text to find: a word of the question, a pair of its characters, or
the thesaurus's word for it. Its weight is a product of factors, one for each of its features.
Terms that stand for the same words form a group, of which only the best one found counts.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import exp, log
from typing import Literal, NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.index.terms import is_run, needle_and_terms, stem
from docmap.index.thesaurus import NAMES, OWN, Concept
from docmap.lookup.question import Identifier, Question, Span, Word
from docmap.lookup.typos import corrected
from docmap.lookup.weights import TERM

Features = dict[str, float]  # by their names in the weights
# How a term stands to the question's words: it is them, spells them otherwise, means the same,
# or only tends to go with them.
Relation = Literal["literal", "respelled", "synonym", "related"]
_MAX_TYPOS = 3


class QueryTerm(NamedTuple):
    weight: float
    needle: str  # what to find in analysed text
    index_terms: tuple[str, ...]  # a passage that holds the needle has all of these in the index
    frequency: int  # how many passages have them
    kind: str  # such as "identifier" or "synonym"; it is one of its features too
    relation: Relation
    is_translation: bool
    features: Features


class TermGroup(NamedTuple):
    span: Span  # of the question's words that it stands for
    terms: list[QueryTerm]  # heaviest first; never empty
    from_terms: bool  # the words are among the caller's `terms`, and not in the query itself


class _Option(NamedTuple):
    """A query term, before the docs have been asked about it."""

    text: str
    kind: str
    features: Features  # besides its kind
    relation: Relation = "literal"


_Options = Iterator[tuple[Span, list[_Option]]]


def find_term_groups(question: Question, snapshot: Snapshot, from_terms: bool) -> list[TermGroup]:
    word_at = [word for word in question.words for _ in range(*word.span)]
    identifiers = [one.span for one in question.identifiers if is_in_docs(one, snapshot)]
    groups = {}
    for span, options in [
        *_literals(question, word_at, snapshot),
        *_pairs(question, word_at),
        *_typos(question, snapshot),
        *_expansions(question, word_at),
    ]:
        # Where the docs have an identifier whole, the same words in prose are a poor second.
        if any(_is_part_of(span, whole) for whole in identifiers):
            for option in options:
                option.features["part_of_identifier"] = 1
        if terms := _weigh(options, question.phrases.get(span, ""), snapshot, from_terms):
            # A word that is said twice adds nothing, so its second group replaces its first.
            groups[terms[0].needle, *terms[0].features] = TermGroup(span, terms, from_terms)
    return list(groups.values())


def is_in_docs(identifier: Identifier, snapshot: Snapshot) -> bool:
    return any(snapshot.frequency((whole,)) for whole in identifier.wholes)


def _is_part_of(part: Span, whole: Span) -> bool:
    (start, end), (whole_start, whole_end) = part, whole
    return part != whole and whole_start <= start and end <= whole_end


def _weigh(
    options: list[_Option], original: str, snapshot: Snapshot, from_terms: bool
) -> list[QueryTerm]:
    """The options that the docs have. `original` is the question's own text for them."""
    terms = []
    for option in options:
        needle, index_terms = needle_and_terms(option.text)
        if not (frequency := snapshot.frequency(index_terms)):
            continue
        features, is_synonym = {option.kind: 1.0} | option.features, option.relation == "synonym"
        features["rarity"] = log(snapshot.rarity(frequency))
        if is_synonym:  # a rare synonym does not make a common word telling
            _, own_terms = needle_and_terms(original)
            own_rarity = log(snapshot.rarity(snapshot.frequency(own_terms)))
            features["rarer_than_the_word"] = max(0, features["rarity"] - own_rarity)
        if from_terms:
            features["from_terms"] = 1
            features["reworded_term"] = option.relation in ("synonym", "related")
        weight = exp(sum([TERM.get(name, 0) * value for name, value in features.items()]))
        is_translation = is_synonym and is_run(option.text) != is_run(original)
        terms.append(
            QueryTerm(
                weight,
                needle,
                index_terms,
                frequency,
                option.kind,
                option.relation,
                is_translation,
                features,
            )
        )
    return sorted(terms, key=lambda term: -term.weight)


def _literals(question: Question, word_at: list[Word], snapshot: Snapshot) -> _Options:
    """The question's own identifiers, words and characters."""
    mixed = {"english_amid_chinese": float(any(token.chinese for token in question.tokens))}
    for identifier in question.identifiers:
        for whole in identifier.wholes:
            kind = "flag" if whole[0] in "-." else "identifier"
            yield identifier.span, [_Option(whole, kind, dict(mixed), "respelled")]
    for place, (token, word) in enumerate(zip(question.tokens, word_at, strict=True)):
        if word.role == "filler":
            continue
        span, everyday = (place, place + 1), {"everyday": float(word.is_everyday)}
        if not token.chinese:
            kind = f"{word.role}_word" if word.span == span else "word_of_phrase"
            yield span, [_Option(token.term, kind, {**everyday, **mixed})]
        elif word.span == span:
            yield span, [_Option(token.term, "lone_character", everyday)]
        else:
            _, index_terms = needle_and_terms(word.text)
            if not snapshot.frequency(index_terms):
                yield span, [_Option(token.term, "character_of_absent_word", everyday)]


def _pairs(question: Question, word_at: list[Word]) -> _Options:
    """Neighbouring characters and words. The docs may also write two words as one."""
    wholes = {whole for identifier in question.identifiers for whole in identifier.wholes}
    for place, (token, after) in enumerate(pairwise(question.tokens)):
        span, word, next_word = (place, place + 2), word_at[place], word_at[place + 1]
        pair = question.phrases[span]
        if "filler" in (word.role, next_word.role):
            continue
        if after.glued and next_word is word:
            kind = f"pair_of_{word.role}_word"
            yield span, [_Option(pair, kind, {"everyday": word.is_everyday})]
        elif after.glued:
            are_lone = len(word.text) == len(next_word.text) == 1
            kind = "pair_of_lone_characters" if are_lone else "pair_across_words"
            yield span, [_Option(pair, kind, {})]
        elif not (token.chinese or after.chinese):
            yield span, [_Option(pair, "adjacent_words", {})]
            if (joined := stem(token.typed + after.typed)) not in wholes:
                yield span, [_Option(joined, "words_joined", {}, "respelled")]


def _typos(question: Question, snapshot: Snapshot) -> _Options:
    strange = [w for w in question.words if w.role == "other" and w.span not in question.concepts]
    for word in [w for w in strange if not snapshot.frequency((w.text,))][:_MAX_TYPOS]:
        if term := corrected(word.typed, snapshot):
            yield word.span, [_Option(term, "typo", {}, "respelled")]


def _expansions(question: Question, word_at: list[Word]) -> _Options:
    """The thesaurus's words for each phrase. They count less if we cut the words otherwise."""
    for span, concepts in question.concepts.items():
        start, end = span
        first, last, text = word_at[start], word_at[end - 1], question.phrases[span]
        misfit: Features = {}
        if not any(concept.topic == OWN for concept in concepts):
            is_stray_character = len(text) == 1 and first.span != span
            if first.role == last.role == "filler" or is_stray_character:
                continue
            if first.span != span:
                misfit = {"inside_a_word" if first is last else "across_words": 1}
        yield span, list(_synonyms(text, [one for one in concepts if not one.related], misfit))
        related = [word for concept in concepts if concept.related for word in concept.written]
        for word in dict.fromkeys(related):
            if word != text:
                yield span, [_Option(word, "related", dict(misfit), "related")]


def _synonyms(text: str, senses: list[Concept], misfit: Features) -> Iterator[_Option]:
    """The more lines of the thesaurus agree on a word, the likelier it is meant."""
    own = {word for sense in senses if sense.topic == OWN for word in sense.written}
    names = {word for sense in senses if sense.topic == NAMES for word in sense.written}
    for word, votes in Counter([word for sense in senses for word in sense.written]).items():
        if word == text:
            yield _Option(word, "known_phrase", dict(misfit))
        elif word in own:  # the repo vouches for it, so it is as good as the word itself
            yield _Option(word, "own_synonym", {}, "respelled")
        else:
            features = {
                "votes": log(votes),
                "of_one_character": len(text) == 1,
                "translation": is_run(word) != is_run(text),
                **misfit,
            }
            if word in names:
                features["other_name"] = 1
            yield _Option(word, "synonym", features, "synonym")
