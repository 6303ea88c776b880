"""Finding all of a question's probes in an entry, in one pass over its text."""

from collections import defaultdict
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from docmap.index.records import Entry
from docmap.lookup.clues import Clue, Probe

_SEPARATORS = ["\n", "\t"]  # between statements, and between fields
_BODY = 2


class Match(NamedTuple):
    clue: int
    probe: Probe
    head: int  # occurrences in each field
    trail: int
    body: list[int]  # the statement that each is in


class Matcher:
    def __init__(self, clues: list[Clue]) -> None:
        # Lightest first, so that in a dict by clue the heaviest match is the one that stays.
        self._probes = sorted(
            ((number, probe) for number, clue in enumerate(clues) for probe in clue.probes),
            key=lambda pair: pair[1].weight,
        )
        needles = _SEPARATORS + [probe.needle for _, probe in self._probes]
        self._automaton = AhoCorasick(needles, implementation=Implementation.ContiguousNFA)

    def matches(self, entry: Entry) -> list[Match]:
        """Lightest first."""
        text = f"{entry.head}\t{entry.trail}\t{entry.body}"
        named: list[list[int]] = [[], []]
        body = defaultdict(list)
        field = statement = 0
        for needle, _, _ in self._automaton.find_matches_as_indexes(text, overlapping=True):
            if needle > 1:
                if field == _BODY:
                    body[needle].append(statement)
                else:
                    named[field].append(needle)
            elif needle == 0:
                statement += 1
            else:
                field, statement = field + 1, 0
        head, trail = named
        probes, new = self._probes, tuple.__new__  # a third of the cost of calling `Match`
        return [
            new(Match, (*probes[needle - 2], head.count(needle), trail.count(needle), body[needle]))
            for needle in sorted({*head, *trail, *body})
        ]


def coverage(matches: list[Match]) -> float:
    """The weight of the clues that were found at all."""
    best: dict[int, float] = {}
    for clue, probe, _, _, _ in matches:
        if probe.weight > best.get(clue, 0):
            best[clue] = probe.weight
    return sum(best.values())


def statement_scores(count: int, matches: list[Match]) -> list[float]:
    """The coverage of each of an entry's statements by itself."""
    best = {
        (place, clue): probe.weight for clue, probe, _, _, places in matches for place in places
    }
    scores = [0.0] * count
    for (place, _), weight in best.items():
        scores[place] += weight
    return scores
