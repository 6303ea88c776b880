"""The second stage: reading the candidates, and giving each a score."""

from collections import Counter, defaultdict
from math import log
from typing import NamedTuple

from docmap.index.records import Passage
from docmap.index.schema import citation_tag
from docmap.index.snapshot import Snapshot
from docmap.index.terms import index_terms
from docmap.lookup.matching import Match, Matcher, coverage
from docmap.lookup.phrases import Phrases
from docmap.lookup.query_terms import TermGroup
from docmap.lookup.weights import BM25, SIGNAL, weighted_sum
from docmap.scan.kinds import is_changelog, is_peripheral

# A longer question gives larger scores, but also more reliable ones. So the evidence is divided by
# only this power of the best passage's score.
SCALE_POWER = 0.7


# For each signal that adds up the weights of matches: how far each of a passage's matches counts.
Shares = dict[str, list[float]]
BY_STATEMENT = ("statement", "statement_of_query")  # these add up within one statement


class Scored(NamedTuple):
    score: float  # in log-odds: one more is e times as likely to be the answer
    passage: Passage
    matches: list[Match]
    signals: dict[str, float]  # what the score is made of, before their weights
    shares: Shares


class _File(NamedTuple):
    """What a file's candidates have in common."""

    coverage: float
    rarity: dict[int, float]  # of each term group among them


def rank(
    passages: list[Passage], groups: list[TermGroup], phrases: Phrases, snapshot: Snapshot
) -> list[Scored]:
    """Best first; equals go by their place in the docs."""
    matcher = Matcher(groups)
    average_length = max(1, snapshot.size.length) / max(1, snapshot.size.passages)
    matched = [(passage, found) for passage in passages if (found := matcher.matches(passage))]
    bm25_scores = [_bm25f(found, passage.length / average_length) for passage, found in matched]
    scale = max(bm25_scores, default=1) ** SCALE_POWER
    in_file: dict[str, list[list[Match]]] = defaultdict(list)
    for passage, found in matched:
        in_file[passage.path].append(found)
    files = {path: _file_of(candidates) for path, candidates in in_file.items()}
    scored = []
    for (passage, found), bm25_score in zip(matched, bm25_scores, strict=True):
        file = files[passage.path]
        shares = _shares(passage, found, file, groups)
        signals = {"passage": bm25_score / scale, "file": file.coverage / scale}
        for name, each in shares.items():
            add_up = _best_statement if name in BY_STATEMENT else _whole_passage
            signals[name] = add_up(passage, found, each) / scale
        signals["heading_covered"] = _heading_covered(passage, found)
        signals |= phrases.signals(passage) | _priors(passage, snapshot)
        scored.append(Scored(weighted_sum(SIGNAL, signals), passage, found, signals, shares))
    return sorted(scored, key=lambda one: (-one.score, one.passage))


def statement_discount(statement: str) -> float:
    """A long statement holds more words by chance."""
    return float((0.5 + len(statement.encode()) / 100) ** -0.25)


def is_outdated(passage: Passage) -> bool:
    return passage.standing not in ("", "plan")


def _bm25f(matches: list[Match], relative_length: float) -> float:
    """Robertson and Zaragoza's BM25F: fields are summed before the count saturates."""
    body_weight = 1 / (1 - BM25["b"] + BM25["b"] * relative_length)
    head_weight, trail_weight, k1 = BM25["head"], BM25["trail"], BM25["k1"]
    best: dict[int, float] = {}
    for match in matches:
        count = (
            head_weight * match.head + trail_weight * match.trail + body_weight * len(match.body)
        )
        score = match.term.weight * count / (count + k1)
        if score > best.get(match.group, 0):
            best[match.group] = score
    return sum(best.values())


def _file_of(candidates: list[list[Match]]) -> _File:
    counts = Counter(group for found in candidates for group in {match.group for match in found})
    rarity = {group: log((len(candidates) + 1) / (count + 0.5)) for group, count in counts.items()}
    return _File(coverage(match for found in candidates for match in found), rarity)


def _shares(passage: Passage, matches: list[Match], file: _File, groups: list[TermGroup]) -> Shares:
    code = set(passage.code_lines)
    return {
        "outside_code": [bool(m.head or m.trail) or not code.issuperset(m.body) for m in matches],
        # The words that name a file's topic do not tell its sections apart.
        "rare_in_file": [file.rarity[match.group] for match in matches],
        "statement": [1.0] * len(matches),
        "statement_of_query": [not groups[match.group].from_terms for match in matches],
    }


def _whole_passage(passage: Passage, matches: list[Match], shares: list[float]) -> float:
    # The matches come lightest first, so a group's heaviest term is the one that stays.
    counted = zip(matches, shares, strict=True)
    return sum({m.group: m.term.weight * share for m, share in counted if share}.values())


def _best_statement(passage: Passage, matches: list[Match], shares: list[float]) -> float:
    counted = zip(matches, shares, strict=True)
    best = {(n, m.group): m.term.weight * share for m, share in counted if share for n in m.body}
    scores: dict[int, float] = defaultdict(float)
    for (line, _), weight in best.items():
        scores[line] += weight
    lines = passage.body.split("\n")
    return max([score * statement_discount(lines[n]) for n, score in scores.items()], default=0)


def _heading_covered(passage: Passage, matches: list[Match]) -> float:
    """The share of the heading that the question accounts for."""
    title = rest = passage.head.partition("\n")[0]
    needles = [match.term.needle for match in matches if match.head]
    for needle in sorted(needles, key=len, reverse=True):
        rest = rest.replace(needle, " ")
    return 0 if rest == title else 1 - len(index_terms(rest)) / max(1, len(index_terms(title)))


def _priors(passage: Passage, snapshot: Snapshot) -> dict[str, float]:
    """What speaks for a passage whatever the question."""
    links = 0
    if passage.anchor:
        links = snapshot.frequency((citation_tag(passage.page, passage.anchor),), "tag")
    return {
        "links_to_section": log(1 + links),
        "opens_file": passage.opens_file,
        "deep_in_section": passage.part > 0,
        "length": log(50 + passage.length),
        "written_for_agents": passage.kind != "doc",
        "changelog": is_changelog(passage.path),
        "list_of_links": passage.link_share,
        "peripheral": is_peripheral(passage.path) and not is_outdated(passage),
        "outdated": is_outdated(passage),
        "plan": passage.standing == "plan",
        "emphasis": snapshot.manifest.emphasis.get(passage.path, 0),
    }
