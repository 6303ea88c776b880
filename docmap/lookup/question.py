"""Cutting a question into words, with the thesaurus as the dictionary.

A token is a Chinese character or an English word. A span is a range of tokens, from its first up
to but not including its last.
"""

from collections import defaultdict
from typing import Literal, NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.index.terms import is_run, split_text, split_word, stem
from docmap.index.thesaurus import EVERYDAY, FILLER, NAMES, Concept, key

Span = tuple[int, int]
# The thesaurus has a word as filler, as one that docs write or as one that people say; or lacks it.
Role = Literal["filler", "written", "spoken", "other"]
_MAX_TOKENS = 300  # more add time and no meaning
_OPENING_TOKENS = 100  # of a longer question, those that are taken from its start and not its end
_MAX_PHRASE = 8
_MAX_OWN_PHRASE = 20


class Token(NamedTuple):
    term: str  # stemmed
    typed: str  # in lower case, but not stemmed
    chinese: bool  # or of another script that is read in runs
    glued: bool  # no space or punctuation parts it from the token before it
    capitalised: bool = False  # and not because it opens the question


class Word(NamedTuple):
    span: Span
    text: str  # as in analysed text
    typed: str
    role: Role
    is_everyday: bool = False  # only the general-language parts of the thesaurus know it
    is_proper_name: bool = False  # by its capital letter, or by the thesaurus's list of names


class Identifier(NamedTuple):
    span: Span  # of its parts
    typed: str
    wholes: list[str]  # its forms in one piece, as terms


class Question(NamedTuple):
    tokens: list[Token]
    words: list[Word]  # they tile the tokens
    identifiers: list[Identifier]
    concepts: dict[Span, list[Concept]]  # for every phrase that has any, overlapping ones too
    phrases: dict[Span, str]  # the analysed text of every short span


def read_question(text: str, snapshot: Snapshot) -> Question:
    tokens, identifiers = _tokens(text)
    reach = _MAX_OWN_PHRASE if snapshot.manifest.config.synonyms else _MAX_PHRASE
    phrases, typed = _phrases(tokens, reach)
    entries = _thesaurus_entries({*phrases.values(), *typed.values()}, snapshot)
    # In a Chinese sentence, `this` or `for` is the name of something.
    chinese = 2 * sum(token.chinese for token in tokens) > len(tokens)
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
    spans = _segment(len(tokens), filler | {span for span in senses if senses[span]})
    if filler.issuperset(spans):  # with nothing else to go by, it is no filler
        spans, filler = _segment(len(tokens), set()), set()
    words = [
        _word(span, phrases[span], typed[span], senses.get(span, []), span in filler, tokens)
        for span in spans
    ]
    return Question(tokens, words, identifiers, concepts, phrases)


def _thesaurus_entries(phrases: set[str], snapshot: Snapshot) -> dict[str, list[Concept]]:
    entries = defaultdict(list)
    for concept in map(Concept.from_line, snapshot.thesaurus_lines(map(key, phrases))):
        for trigger in phrases.intersection(concept.triggers()):
            entries[trigger].append(concept)
    return entries


def _word(
    span: Span, text: str, typed: str, senses: list[Concept], is_filler: bool, tokens: list[Token]
) -> Word:
    role: Role = "other"
    if is_filler:
        role = "filler"
    elif senses:
        role = "written" if any(text in sense.written for sense in senses) else "spoken"
    is_everyday = bool(senses) and all(sense.topic in EVERYDAY for sense in senses)
    is_proper_name = tokens[span[0]].capitalised or any(sense.topic == NAMES for sense in senses)
    return Word(span, text, typed, role, is_everyday, is_proper_name)


def _tokens(text: str) -> tuple[list[Token], list[Identifier]]:
    tokens: list[Token] = []
    identifiers = []
    for piece in split_text(text.replace("\n", " ")):
        if is_run(piece):
            tokens += [Token(letter, letter, True, place > 0) for place, letter in enumerate(piece)]
            continue
        wholes, parts = split_word(piece)
        if wholes:
            span = (len(tokens), len(tokens) + len(parts))
            identifiers.append(Identifier(span, piece, list(map(stem, wholes))))
        capitalised = piece[0].isupper() and bool(tokens) and len(piece) > 1
        tokens += [Token(stem(part), part, False, False, capitalised) for part in parts]
    return _without_middle(tokens, identifiers)


def _without_middle(
    tokens: list[Token], identifiers: list[Identifier]
) -> tuple[list[Token], list[Identifier]]:
    if (excess := len(tokens) - _MAX_TOKENS) <= 0:
        return tokens, identifiers
    kept = []
    for identifier in identifiers:
        start, end = identifier.span
        if end <= _OPENING_TOKENS:
            kept.append(identifier)
        elif start >= _OPENING_TOKENS + excess:
            kept.append(identifier._replace(span=(start - excess, end - excess)))
    return tokens[:_OPENING_TOKENS] + tokens[_OPENING_TOKENS + excess :], kept


def _phrases(tokens: list[Token], reach: int) -> tuple[dict[Span, str], dict[Span, str]]:
    """Every short span's text, analysed and as typed."""
    analysed, typed = {}, {}
    for start, first in enumerate(tokens):
        text, spelling = first.term, first.typed
        analysed[start, start + 1], typed[start, start + 1] = text, spelling
        for end, token in enumerate(tokens[start + 1 : start + reach], start + 2):
            gap = "" if token.glued else " "
            analysed[start, end] = text = text + gap + token.term
            typed[start, end] = spelling = spelling + gap + token.typed
    return analysed, typed


def _segment(length: int, known: set[Span]) -> list[Span]:
    """The tiling that favours long known words."""
    ending_at = defaultdict(list)
    for start, end in known:
        ending_at[end].append(start)
    scores, starts = [0.0], [0]  # for each end: the best score so far, and its last word's start
    for end in range(1, length + 1):
        options = [(scores[start] + (end - start) ** 1.5, start) for start in ending_at[end]]
        score, start = max([(scores[end - 1] + 0.5, end - 1), *options])
        scores.append(score)
        starts.append(start)
    spans = []
    while length:
        spans.append((starts[length], length))
        length = starts[length]
    return spans[::-1]
