"""Whether a reply is to be trusted."""

from math import log
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.lookup.gaps import Need, needs
from docmap.lookup.matching import coverage
from docmap.lookup.search import Search
from docmap.lookup.weights import PROBE, TRUST, TRUST_WITH_TERMS

_LARGE_REPO = 1000  # entries
_FITTED_SIZES = (50, 5000)  # beyond these the fit says nothing


class Confidence(NamedTuple):
    trusted: bool
    log_odds: float
    signals: dict[str, float]
    weights: dict[str, float]  # those that the signals were weighed with
    lacking: list[str]  # the question's words that no doc has, most telling first


def judge(search: Search, snapshot: Snapshot) -> Confidence:
    matches = (
        [match for passage in search.sections[0].passages for match in passage.matches]
        if search.sections
        else []
    )
    met = [search.clues[number] for number in {match.clue for match in matches}]
    asked, added = needs(search.query, met, snapshot), needs(search.terms, met, snapshot)
    by_weight = sorted(asked + added, key=lambda need: (need.understood, -need.weight))
    lacking = list(dict.fromkeys(need.typed for need in by_weight if not need.in_docs))
    if not matches:
        return Confidence(False, 0, {}, {}, lacking)
    # Weights grow with the corpus; this is that of a word found once in it.
    unit = snapshot.rarity(1) ** PROBE["rarity"]
    size = min(max(snapshot.manifest.entries, _FITTED_SIZES[0]), _FITTED_SIZES[1])
    found = coverage(matches)
    translated = [match for match in matches if match.probe.traits.get("translation")]
    signals = {
        "bias": 1,
        "small repo": max(0, log(_LARGE_REPO / size)) / 3,
        "size of docs": log(size),
        "weight found": log(found / unit),
        "best score": search.ranked[0].score,
        "heading covered": search.ranked[0].signals["heading covered"],
        "across languages": coverage(translated) / found,
        **_gap_signals(asked, "query"),
        **(_gap_signals(added, "terms") if added else {}),
    }
    weights = TRUST_WITH_TERMS if added else TRUST
    log_odds = sum(weights.get(name, 0) * value for name, value in signals.items())
    # A few keywords that all stand in the best hit leave nothing to doubt, in any corpus.
    complete = all(need.met == 1 and need.understood for need in asked + added)
    hollow = not any(need.met for need in asked + added)  # it only has scraps of the words
    trusted = complete or (log_odds > 0 and not hollow)
    return Confidence(trusted, log_odds, signals, weights, lacking)


def _gap_signals(wanted: list[Need], part: str) -> dict[str, float]:
    total = sum(need.weight for need in wanted) or 1
    unknown = [need for need in wanted if not need.understood]
    absent_terms = [need for need in wanted if need.is_term_of_art and not need.in_docs]
    return {
        f"{part}: length": log(1 + total),
        f"{part}: share met": sum(need.weight * need.met for need in wanted) / total,
        f"{part}: share unknown": sum(need.weight for need in unknown) / total,
        f"{part}: share reworded": (
            sum(n.weight for n in wanted if n.understood and not n.in_docs) / total
        ),
        f"{part}: unknown names": min(2, sum(need.is_name for need in unknown)),
        f"{part}: unknown technical words": min(2, sum(need.is_technical for need in unknown)),
        f"{part}: absent English terms": min(2, sum(n.is_english for n in absent_terms)),
        f"{part}: absent Chinese terms": min(2, sum(not n.is_english for n in absent_terms)),
        f"{part}: missed name": max(
            [n.weight * (1 - n.met) for n in wanted if n.is_name], default=0
        ),
        f"{part}: missed technical word": max(
            [n.weight * (1 - n.met) for n in wanted if n.is_technical], default=0
        ),
        f"{part}: first word unknown": bool(wanted) and not wanted[0].understood,
    }
