"""The fitted numbers, as `benchmarks/fit_*.py` print them. docs/ranking.md gives the method."""

# The log of the factor by which each trait multiplies a probe's weight.
PROBE = {
    "rarity": 0.51,
    "lone character": 0.26,
    "character of absent word": -0.79,
    "other word": 1.26,
    "spoken word": 1.03,
    "written word": 0.63,
    "word of phrase": 0.12,
    "everyday": -0.31,
    "English amid Chinese": 0.14,
    "pair of written word": 0.21,
    "pair of spoken word": 0.19,
    "pair of lone characters": 0.17,
    "pair across words": -0.19,
    "adjacent words": -0.52,
    "words joined": -0.47,
    "identifier": 0.7,
    "synonym": 0.34,
    "votes": 0.36,
    "of one character": -0.26,
    "translation": 0.15,
    "rarer than the word": -0.68,
    "inside a word": -0.87,
    "across words": -0.3,
    "related": -0.95,
    "from terms": 0.85,
    "reworded term": -0.35,
    "known phrase": 0.2,
    "typo": 0.7,
    "part of identifier": -0.6,
    "flag": 1.3,
    "own synonym": 1.4,
}

BM25 = {"head": 2.72, "trail": 2.34, "k1": 1.34, "b": 0.66}

# A passage's log-odds of being the answer.
SIGNAL = {
    "passage": 3.61,
    "statement": 0.6,
    "file": 0.3,
    "heading covered": 0.61,
    "opens file": -0.73,
    "deep in section": -0.76,
    "links to section": 0.5,
    "links to file": 0.22,
    "sections in file": -0.27,
    "list of links": -1.5,
    "sidelined": -1.5,
}

# A statement's log-odds of holding the answer, within its section.
STATEMENT = {
    "match": 1.75,
    "new match": 3.27,
    "match before": 0.92,
    "match after": 0.17,
    "opens section": -0.28,
    "opens block": 0.06,
    "place": -0.44,
    "code": -0.93,
    "row": 0.38,
    "leads in": -0.14,
    "length": 0.24,
    "passage": 0.51,
}

# The log-odds that a reply is right, without terms and with them.
TRUST = {
    "bias": -2.17,
    "small repo": -0.43,
    "size of docs": -0.96,
    "weight found": 1.57,
    "best score": 0.68,
    "heading covered": 1.01,
    "across languages": 0.62,
    "query: share met": 0.52,
    "query: share unknown": -0.73,
    "query: unknown names": -1.12,
    "query: unknown technical words": -0.27,
    "query: absent English terms": -1.03,
    "query: absent Chinese terms": -0.48,
    "query: missed name": -0.93,
    "query: missed technical word": -0.73,
    "query: first word unknown": -0.33,
}

TRUST_WITH_TERMS = {
    "bias": -13.27,
    "small repo": 2.64,
    "size of docs": -0.46,
    "weight found": 2.99,
    "best score": 0.41,
    "heading covered": 1.83,
    "across languages": -0.01,
    "query: absent Chinese terms": -0.79,
    "terms: length": -0.62,
    "terms: share met": 1.92,
    "terms: share unknown": -0.22,
    "terms: share reworded": -1.17,
    "terms: unknown names": -1.02,
    "terms: unknown technical words": -0.31,
    "terms: absent English terms": -0.63,
    "terms: absent Chinese terms": -0.21,
    "terms: missed name": -0.55,
    "terms: missed technical word": -0.32,
    "terms: first word unknown": -0.91,
}
