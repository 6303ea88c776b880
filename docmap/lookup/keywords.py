"""The words that a question turns on: which of them the docs lack, and which the best hit lacks."""

import re
from typing import NamedTuple

from docmap.index.snapshot import Snapshot, all_of
from docmap.index.terms import needle_and_terms, phrase, split_word, stem
from docmap.lookup.query_terms import QueryTerm, TermGroup, is_in_docs
from docmap.lookup.question import Question, Span, Word

_MOST_READ = 200  # passages; if more have all of a word's parts, we do not claim that it is absent
_LONE_CHARACTER_WEIGHT, _EVERYDAY_WEIGHT = 0.3, 0.5


class Keyword(NamedTuple):
    span: Span
    typed: str
    weight: float  # up to 1, for a word that is no everyday one and that no doc has
    is_english: bool
    is_name: bool  # it is English, and the thesaurus does not know it
    is_proper_name: bool = False  # of a product, a service or a place
    is_technical: bool = False  # the thesaurus knows it from a field of work
    is_written: bool = False  # docs would write it, and people do not only say it
    in_docs: bool = False  # as it was typed
    is_respelled: bool = False  # the docs spell it otherwise, or use the repo's synonym for it
    has_synonym: bool = False  # the docs have another word for it
    met: float = 0  # the share of it that the best hit has, in any of those forms

    @property
    def is_understood(self) -> bool:
        return self.in_docs or self.is_respelled or self.has_synonym


class Keywords(NamedTuple):
    of_query: list[Keyword]
    of_terms: list[Keyword]


def find_keywords(
    question: Question, groups: list[TermGroup], met_groups: list[TermGroup], snapshot: Snapshot
) -> list[Keyword]:
    """`groups` are the question's own, and `met_groups` those of them that the best hit has."""
    met = [group.span for group in met_groups if group.terms[0].relation != "related"]
    names = {word.span for word in question.words if word.is_proper_name}
    # A name that the docs lack is more likely another product's than a typo.
    groups = [g for g in groups if not (g.span in names and g.terms[0].kind == "typo")]
    respelled = [g.span for g in groups if any(term.relation == "respelled" for term in g.terms)]
    reworded = [
        g.span for g in groups if any(_means_the_same(term, g.span in names) for term in g.terms)
    ]
    # ERR9999 is not answered by ERR1002, though they share a part. Hyphenated words are no names.
    absent = [
        one
        for one in question.identifiers
        if not (is_in_docs(one, snapshot) or re.fullmatch("[A-Za-z][a-z/-]+", one.typed))
        and not stands_in_docs(one.typed, snapshot)
    ]
    keywords = [Keyword(one.span, one.typed, 1, is_english=True, is_name=True) for one in absent]
    for word in _content_words(question):
        if _share(word.span, [one.span for one in absent]) == 1:
            continue
        start, end = word.span
        is_english, frequency = not question.tokens[start].chinese, _frequency(word, snapshot)
        is_lone_character = not is_english and end - start == 1
        weight = snapshot.rarity(frequency) / snapshot.rarity(0)
        if is_lone_character:
            weight *= _LONE_CHARACTER_WEIGHT
        elif word.is_everyday:
            weight *= _EVERYDAY_WEIGHT
        # One character of a longer Chinese word says little.
        enough = [(a, b) for a, b in met if is_english or is_lone_character or b - a > 1]
        keywords.append(
            Keyword(
                span=word.span,
                typed=word.typed,
                weight=weight,
                is_english=is_english,
                is_name=is_english and word.role == "other",
                is_proper_name=word.is_proper_name,
                is_technical=word.role != "other" and not word.is_everyday,
                is_written=word.role == "written",
                in_docs=frequency > 0,
                is_respelled=_share(word.span, respelled) > 0.5,
                has_synonym=_share(word.span, reworded) > 0.5,
                met=_share(word.span, enough),
            )
        )
    return keywords


def stands_in_docs(word: str, snapshot: Snapshot) -> bool:
    """Also within a longer name, as `jwks.json` does in `/.well-known/jwks.json`."""
    if not (text := phrase(word)):
        return True
    if any(snapshot.frequency((stem(whole),)) for whole in split_word(word)[0][-1:]):
        return True
    needle, parts = needle_and_terms(text)
    count = snapshot.frequency(parts)
    if len(parts) == 1 or not 0 < count <= _MOST_READ:
        return count > 0
    found = snapshot.search(all_of("term", parts), count)
    passages = snapshot.passages(one.address for one in found)
    return any(needle in passage.head + passage.trail + passage.body for passage in passages)


def _means_the_same(term: QueryTerm, is_for_a_name: bool) -> bool:
    """Only another name of the same thing stands for a name, and never a broader word."""
    return term.relation == "synonym" and ("other_name" in term.features or not is_for_a_name)


def _frequency(word: Word, snapshot: Snapshot) -> int:
    _, terms = needle_and_terms(word.text)
    if word.role == "other":  # of a run of lone characters, any pair may be the real word
        return max(snapshot.frequency((term,)) for term in terms)
    return snapshot.frequency(terms)


def _content_words(question: Question) -> list[Word]:
    """The words less the filler, with neighbouring unknown characters taken as one."""
    words: list[Word] = []
    for word in question.words:
        start, end = word.span
        if words and words[-1].role == word.role == "other" and question.tokens[start].glued:
            last = words.pop()
            start, _ = last.span
            word = Word((start, end), last.text + word.text, last.typed + word.typed, "other")
        words.append(word)
    return [word for word in words if word.role != "filler"]


def _share(span: Span, covering: list[Span]) -> float:
    tokens = range(*span)
    return sum(any(start <= n < end for start, end in covering) for n in tokens) / len(tokens)
