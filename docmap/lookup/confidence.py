"""Whether a reply is to be trusted."""

from math import log
from typing import NamedTuple

from docmap.index.terms import needle_and_terms, phrase
from docmap.lookup.answer_types import types_asked_for
from docmap.lookup.keywords import Keyword, Keywords, find_keywords
from docmap.lookup.lacking import lacking_words
from docmap.lookup.matching import Match, coverage
from docmap.lookup.search import Search
from docmap.lookup.weights import HOPELESS_BELOW, TABLES, TERM, weighted_sum

# With terms, the first is fitted a negative weight: it tells how much of the best score comes from
# the query's own words, and the terms are better evidence.
_RANKING_SIGNALS = (
    "statement_of_query",
    "rare_in_file",
    "heading_covered",
    "phrases",
    "whole_terms",
    "length",
)
_BENEFIT_OF_DOUBT = 4  # in log-odds, for a repo of 50 passages
_LARGE_REPO = 1000  # passages
_SMALLEST_FITTED, _LARGEST_FITTED = 50, 5000  # passages; beyond these the fit says nothing


class Confidence(NamedTuple):
    trusted: bool
    hopeless: bool  # replies as doubtful as this are hardly ever right
    futile: bool  # it is so hopeless that nothing is worth quoting
    log_odds: float
    signals: dict[str, float]
    weights: dict[str, float]  # those that the signals were weighed with
    keywords: Keywords


def judge(search: Search) -> Confidence:
    best = search.sections[0].passages if search.sections else []
    matches = [match for passage in best for match in passage.matches]
    keywords = Keywords(_keywords(search, matches, False), _keywords(search, matches, True))
    if not matches:
        return Confidence(False, True, True, 0, {}, {}, keywords)
    signals = _match_signals(search, matches) | _question_signals(search, keywords)
    signals |= _keyword_signals(keywords.of_query, "query")
    if keywords.of_terms:
        signals |= _keyword_signals(keywords.of_terms, "terms") | _repeated_signals(search)
    table = "trust_with_terms" if keywords.of_terms else "trust"
    log_odds = weighted_sum(TABLES[table], signals)
    # A few keywords that all stand in the best hit leave nothing to doubt, in any corpus.
    every = keywords.of_query + keywords.of_terms
    is_complete = all(keyword.met == 1 and keyword.is_understood for keyword in every)
    has_only_scraps = not any(keyword.met for keyword in every)
    trusted = is_complete or (log_odds > 0 and not has_only_scraps)
    hopeless = not trusted and log_odds < HOPELESS_BELOW[table]
    # A few docs lack most words, even those of a question that they answer.
    futile = (
        hopeless and log_odds < HOPELESS_BELOW[table] - _BENEFIT_OF_DOUBT * signals["small_repo"]
    )
    return Confidence(trusted, hopeless, futile, log_odds, signals, TABLES[table], keywords)


def _keywords(search: Search, matches: list[Match], from_terms: bool) -> list[Keyword]:
    met = [search.groups[number] for number in sorted({match.group for match in matches})]
    return find_keywords(
        search.terms if from_terms else search.query,
        [group for group in search.groups if group.from_terms == from_terms],
        [group for group in met if group.from_terms == from_terms],
        search.snapshot,
    )


def _match_signals(search: Search, matches: list[Match]) -> dict[str, float]:
    snapshot, best = search.snapshot, search.ranked[0]
    # Weights grow with the corpus, so they are measured in those of a word that it has once.
    unit = snapshot.rarity(1) ** TERM["rarity"]
    size = min(max(snapshot.size.passages, _SMALLEST_FITTED), _LARGEST_FITTED)
    found = coverage(matches)
    identifiers = [match.term.weight for match in matches if match.term.kind == "identifier"]
    return {
        "bias": 1,
        "small_repo": max(0, log(_LARGE_REPO / size)) / 3,
        "size_of_docs": log(size),
        "weight_found": log(found / unit),
        "best_score": best.signals["passage"],
        "best_chance": search.sections[0].chance,
        **{name: best.signals[name] for name in _RANKING_SIGNALS},
        "identifier": max(identifiers, default=0) / unit / 10,
        "across_languages": coverage(m for m in matches if m.term.is_translation) / found,
    }


def _question_signals(search: Search, keywords: Keywords) -> dict[str, float]:
    asked_for = types_asked_for(search.lookup.query)
    return {
        "query_lacks_telling_word": bool(lacking_words(keywords, search.lookup, search.snapshot)),
        # Docs often discuss a thing without giving the figure that is wanted.
        "asks_for_number": "number" in asked_for,
        "asks_for_reason": "reason" in asked_for,
    }


def _repeated_signals(search: Search) -> dict[str, float]:
    """What the caller repeats from the query in its terms is what the question turns on."""
    snapshot, absent, worst_miss = search.snapshot, 0, 0.0
    text = "".join(
        one.passage.head + one.passage.trail + one.passage.body
        for one in search.sections[0].passages
    )
    for word in search.lookup.repeated_terms():
        needle, terms = needle_and_terms(phrase(word))
        frequency = snapshot.frequency(terms)
        absent += frequency == 0
        if needle not in text:
            worst_miss = max(worst_miss, snapshot.rarity(frequency) / snapshot.rarity(0))
    return {"terms_repeated_and_absent": min(2, absent), "terms_repeated_and_missed": worst_miss}


def _keyword_signals(keywords: list[Keyword], part: str) -> dict[str, float]:
    total = sum(keyword.weight for keyword in keywords) or 1
    unknown = [k for k in keywords if not k.is_understood]
    reworded = [k for k in keywords if k.is_understood and not k.in_docs]
    terms_of_art = [k for k in keywords if k.is_technical and k.is_written]
    absent_terms = [k for k in terms_of_art if not k.in_docs]

    def worst_miss(some: list[Keyword]) -> float:
        return max([keyword.weight * (1 - keyword.met) for keyword in some], default=0)

    signals = {
        "share_met": sum(k.weight * k.met for k in keywords) / total,
        "share_unknown": sum(k.weight for k in unknown) / total,
        "share_reworded": sum(k.weight for k in reworded) / total,
        "unknown_names": min(2, sum(k.is_name for k in unknown)),
        "unknown_technical_words": min(2, sum(k.is_technical for k in unknown)),
        "absent_english_terms": min(2, sum(k.is_english for k in absent_terms)),
        "absent_chinese_terms": min(2, sum(not k.is_english for k in absent_terms)),
        "missed_name": worst_miss([k for k in keywords if k.is_name]),
        "missed_technical_word": worst_miss([k for k in keywords if k.is_technical]),
        "missed_terms_of_art": min(2, sum(k.weight * (1 - k.met) for k in terms_of_art)),
        "unknown_proper_names": min(2, sum(k.is_proper_name for k in unknown)),
        "first_word_unknown": bool(keywords) and not keywords[0].is_understood,
    }
    return {f"{part}_{name}": value for name, value in signals.items()}
