"""The second stage: reading the candidates, and ordering their sections."""

from collections import defaultdict
from math import log
from typing import NamedTuple

from docmap.index.records import Entry
from docmap.index.schema import citation_tag
from docmap.index.snapshot import Snapshot
from docmap.index.terms import index_terms
from docmap.lookup.clues import Clue
from docmap.lookup.matching import Match, Matcher, coverage, statement_scores
from docmap.lookup.weights import BM25, SIGNAL
from docmap.scan.kinds import is_sidelined, page_name

SCALE_POWER = 0.7  # scores grow with a question's length, but so does their reliability


class Scored(NamedTuple):
    score: float  # in log-odds: one more is e times as likely to be the answer
    entry: Entry
    matches: list[Match]
    signals: dict[str, float]


def rank(entries: list[Entry], clues: list[Clue], snapshot: Snapshot) -> list[Scored]:
    """Best first; equals go by path and line."""
    matcher = Matcher(clues)
    average_length = snapshot.manifest.length / snapshot.manifest.entries
    matched = [(entry, found) for entry in entries if (found := matcher.matches(entry))]
    passage_scores = [_bm25f(found, entry.length / average_length) for entry, found in matched]
    scale = max(passage_scores, default=1) ** SCALE_POWER
    in_file: dict[str, list[Match]] = defaultdict(list)
    for entry, found in matched:
        in_file[entry.path] += found
    file_scores = {path: coverage(found) for path, found in in_file.items()}
    scored = []
    for (entry, found), passage_score in zip(matched, passage_scores, strict=True):
        signals = {
            "passage": passage_score / scale,
            "statement": _best_statement(entry, found) / scale,
            "file": file_scores[entry.path] / scale,
            "heading covered": _heading_covered(entry, found),
            **_priors(entry, snapshot),
        }
        # Rounded, so that the last bits of a float, which differ between machines, break no tie.
        score = round(sum([SIGNAL[name] * value for name, value in signals.items()]), 9)
        scored.append(Scored(score, entry, found, signals))
    return sorted(scored, key=lambda one: (-one.score, one.entry.path, one.entry.line))


def _bm25f(matches: list[Match], relative_length: float) -> float:
    """Robertson and Zaragoza's BM25F: fields are summed before the count saturates."""
    body_weight = 1 / (1 - BM25["b"] + BM25["b"] * relative_length)
    head_weight, trail_weight, k1 = BM25["head"], BM25["trail"], BM25["k1"]
    best: dict[int, float] = {}
    for clue, probe, head, trail, body in matches:
        count = head_weight * head + trail_weight * trail + body_weight * len(body)
        score = probe.weight * count / (count + k1)
        if score > best.get(clue, 0):
            best[clue] = score
    return sum(best.values())


def statement_discount(statement: str) -> float:
    """A long statement holds more words by chance."""
    return float((0.5 + len(statement.encode()) / 100) ** -0.25)


def _best_statement(entry: Entry, matches: list[Match]) -> float:
    statements = entry.body.split("\n")
    scores = statement_scores(len(statements), matches)
    pairs = zip(scores, statements, strict=True)
    return max([score * statement_discount(text) for score, text in pairs if score], default=0)


def _heading_covered(entry: Entry, matches: list[Match]) -> float:
    """The share of the heading that the question accounts for."""
    title = rest = entry.head.partition("\n")[0]
    for match in sorted([m for m in matches if m.head], key=lambda m: -len(m.probe.needle)):
        rest = rest.replace(match.probe.needle, " ")
    return 0 if rest is title else 1 - len(index_terms(rest)) / max(1, len(index_terms(title)))


def _priors(entry: Entry, snapshot: Snapshot) -> dict[str, float]:
    """What speaks for an entry whatever the question."""
    page = page_name(entry.path)
    links_to_section = entry.anchor and snapshot.frequency(
        (citation_tag(page, entry.anchor),), "tag"
    )
    return {
        "links to file": log(1 + snapshot.frequency((citation_tag(page, ""),), "tag")),
        "links to section": log(1 + (links_to_section or 0)),
        "opens file": entry.opens_file,
        "deep in section": entry.line != entry.section_line,
        "sections in file": log(entry.outline_size),
        "list of links": entry.link_share,
        "sidelined": is_sidelined(entry.path),
    }
