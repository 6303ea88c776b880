"""The fitted numbers, as `benchmarks/fit_*.py` print them. docs/ranking.md gives the method."""

# The log of the factor by which each trait multiplies a probe's weight.
PROBE = {
    "rarity": 0.51,
    "lone character": 0.28,
    "character of absent word": -0.8,
    "other word": 1.26,
    "spoken word": 1.06,
    "written word": 0.63,
    "word of phrase": 0.15,
    "everyday": -0.34,
    "English amid Chinese": 0.15,
    "pair of written word": 0.22,
    "pair of spoken word": 0.21,
    "pair of lone characters": 0.2,
    "pair across words": -0.18,
    "adjacent words": -0.44,
    "words joined": -0.44,
    "identifier": 0.7,
    "synonym": 0.36,
    "votes": 0.35,
    "of one character": -0.26,
    "translation": 0.17,
    "rarer than the word": -0.62,
    "inside a word": -0.91,
    "across words": -0.36,
    "related": -0.97,
    "from terms": 0.86,
    "reworded term": -0.38,
    "known phrase": 0.28,
    "typo": 0.7,
    "part of identifier": -0.6,
    "flag": 1.3,
    "own synonym": 1.4,
}

BM25 = {"head": 2.72, "trail": 2.33, "k1": 1.28, "b": 0.67}

# A passage's log-odds of being the answer.
SIGNAL = {
    "passage": 3.55,
    "statement": 0.58,
    "file": 0.31,
    "heading covered": 0.72,
    "opens file": -0.74,
    "deep in section": -0.81,
    "links to section": 0.52,
    "links to file": 0.21,
    "sections in file": -0.28,
    "list of links": -1.5,
    "sidelined": -1.5,
}

# A statement's log-odds of holding the answer, within its section.
STATEMENT = {
    "match": 1.76,
    "new match": 3.25,
    "match before": 0.88,
    "match after": 0.18,
    "opens section": -0.32,
    "opens block": 0.09,
    "place": -0.45,
    "code": -0.95,
    "row": 0.38,
    "leads in": -0.16,
    "length": 0.23,
    "passage": 0.51,
}

# The log-odds that a reply is right, without terms and with them.
TRUST = {
    "bias": -2.71,
    "small repo": -0.06,
    "size of docs": -0.82,
    "weight found": 1.44,
    "best score": 0.64,
    "heading covered": 0.98,
    "across languages": 0.41,
    "query: share met": 0.76,
    "query: share unknown": -0.44,
    "query: unknown names": -0.94,
    "query: unknown technical words": -0.28,
    "query: absent English terms": -1.16,
    "query: absent Chinese terms": -0.43,
    "query: missed name": -1.16,
    "query: missed technical word": -0.74,
    "query: first word unknown": -0.4,
}

TRUST_WITH_TERMS = {
    "bias": -12.84,
    "small repo": 2.87,
    "size of docs": -0.47,
    "weight found": 2.88,
    "best score": 0.45,
    "heading covered": 1.6,
    "across languages": -0.26,
    "query: absent Chinese terms": -0.68,
    "query: missed name": -0.04,
    "terms: length": -1.23,
    "terms: share met": 2.16,
    "terms: share unknown": -0.04,
    "terms: share reworded": -1.23,
    "terms: unknown names": -0.89,
    "terms: unknown technical words": -0.31,
    "terms: absent English terms": -0.58,
    "terms: absent Chinese terms": -0.14,
    "terms: missed name": -0.51,
    "terms: missed technical word": -0.49,
    "terms: first word unknown": -0.59,
}
