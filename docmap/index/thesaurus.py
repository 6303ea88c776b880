"""The thesaurus: its files, and the form in which the index keeps their lines.

    delete, remove, 删除 | 删掉, get rid of      written words | spoken words for them
    乱码, garbled > encoding, 编码               what a question mentions > what answers tend to

It is far too large to parse for one lookup, so each line is indexed under its phrases.
"""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from docmap.index.terms import phrase

VOCABULARY = os.path.join(os.path.dirname(os.path.dirname(__file__)), "vocabulary")
FILLER = "filler"
NAMES = "names"
EVERYDAY = ("everyday", "manuals", "spoken-en", "spoken-zh")
OWN = "own"  # the repo's synonyms


_phrase = cache(phrase)


class Concept(NamedTuple):
    """One line of the thesaurus."""

    topic: str  # the file that it comes from
    written: list[str]  # what to look for in the docs
    spoken: list[str]  # what only questions say
    related: bool  # `written` goes with `spoken` without meaning the same, and triggers nothing

    def triggers(self) -> list[str]:
        return self.spoken if self.related else self.written + self.spoken

    def to_line(self) -> str:
        mark = ">" if self.related else ""
        return "|".join([self.topic, ",".join(self.written), ",".join(self.spoken), mark])

    @classmethod
    def from_line(cls, line: str) -> Concept:
        topic, written, spoken, related = line.split("|")
        return cls(
            topic,
            written.split(",") if written else [],
            spoken.split(",") if spoken else [],
            bool(related),
        )


def key(text: str) -> str:
    """A phrase as one term."""
    return text.replace(" ", "_")


def filler_words() -> list[str]:
    return ", ".join(_lines(FILLER)).split(", ")


def shipped_concepts() -> Iterator[Concept]:
    for word in filler_words():  # unstemmed, or "us" would take "use" with it
        yield Concept(FILLER, [], [phrase(word, stemmed=False)], False)
    for topic in sorted({name.removesuffix(".txt") for name in os.listdir(VOCABULARY)} - {FILLER}):
        for line in _lines(topic):
            if " > " in line:
                spoken, _, written = line.partition(" > ")
            else:
                written, _, spoken = line.partition(" | ")
            yield Concept(topic, _phrases(written), _phrases(spoken), " > " in line)


def own_concepts(groups: Sequence[Sequence[str]]) -> list[Concept]:
    return [Concept(OWN, list(filter(None, map(phrase, group))), [], False) for group in groups]


def _phrases(listed: str) -> list[str]:
    """The files hold Chinese as it is analysed, and analysing it all again would slow a build."""
    words = filter(None, listed.split(", "))
    return list(dict.fromkeys(word if min(word) >= "一" else _phrase(word) for word in words))


def _lines(topic: str) -> list[str]:
    with open(os.path.join(VOCABULARY, f"{topic}.txt"), encoding="utf-8") as file:
        return [line for line in map(str.strip, file) if line and not line.startswith("#")]
