"""Evidence that a passage has the question's words in the question's order."""

import re
from typing import NamedTuple

from docmap.index.records import Passage
from docmap.index.snapshot import Snapshot
from docmap.index.terms import analyse, index_terms, is_run, needle_and_terms, phrase

_RUN = 3  # English words in a row that make a phrase; a Chinese one takes a character more
_FEWEST_CHARACTERS = 6  # of a Chinese message
_MOST_PHRASES = 120
_MOST_MESSAGES = 12
_MOST_TERMS = 30
_RARE = 10  # about the rarity of a word that a large repo has once
_MESSAGE_EDGE = re.compile(r"""[\n"“”「」`]|(?<!\w)'|'(?!\w)|[:：]\s|[：，？?]""")


class Phrases(NamedTuple):
    """As they would stand in analysed text."""

    short: list[str]  # every few words in a row
    messages: list[str]  # what may have been pasted: a line, a quotation, the text after a colon
    terms: dict[str, float]  # each of the caller's terms in one piece, with its rarity

    def signals(self, passage: Passage) -> dict[str, float]:
        text = f"{passage.head}\n{passage.body}"
        found = sum([phrase in text for phrase in self.short])
        # A link's words describe the place that it leads to, and not this one.
        is_verbatim = found and any(
            text.count(message) > passage.link_text.count(message) for message in self.messages
        )
        return {
            "phrases": min(found, 6) ** 0.5,
            "verbatim": float(is_verbatim),
            "whole_terms": sum([rarity for term, rarity in self.terms.items() if term in text]),
        }

    def terms_of_messages(self) -> list[list[str]]:
        return [list(dict.fromkeys(index_terms(message))) for message in self.messages]


def find_phrases(question: str, terms: list[str], snapshot: Snapshot) -> Phrases:
    short, messages = [], []
    for part in [question, *_MESSAGE_EDGE.split(question)]:
        words = analyse(part.replace("\n", " ")).split()
        characters = sum(len(word) for word in words if is_run(word))
        if min(len(part.split()), len(words)) >= _RUN or characters >= _FEWEST_CHARACTERS:
            messages.append(_needle(words))
        if part is question:
            short += [_needle(words[n : n + _RUN]) for n in range(len(words) - _RUN + 1)]
            for run in filter(is_run, words):
                short += [run[n : n + _RUN + 1] for n in range(len(run) - _RUN)]
    wholes = map(needle_and_terms, map(phrase, terms[:_MOST_TERMS]))
    return Phrases(
        short=list(dict.fromkeys(short))[-_MOST_PHRASES:],
        messages=list(dict.fromkeys(messages))[-_MOST_MESSAGES:],
        terms={text: snapshot.rarity(snapshot.frequency(parts)) / _RARE for text, parts in wholes},
    )


def _needle(words: list[str]) -> str:
    before, after = ("" if is_run(word) else " " for word in (words[0], words[-1]))
    return before + " ".join(words) + after
