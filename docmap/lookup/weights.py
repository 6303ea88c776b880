"""The fitted numbers. `make fit` writes weights.json, and docs/ranking.md gives the method."""

import json
import os
from itertools import repeat
from operator import mul

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.json")

with open(WEIGHTS_FILE, encoding="utf-8") as _file:
    TABLES: dict[str, dict[str, float]] = json.load(_file)

# The log of the factor by which each feature multiplies a query term's weight.
TERM = TABLES["term"]
# BM25F's weights for a heading and for the headings above it, and its k1 and b.
BM25 = TABLES["bm25"]
# What each signal adds to a passage's log-odds of being the answer.
SIGNAL = TABLES["signal"]
# What each signal adds to a statement's log-odds of holding the answer, within its section.
STATEMENT = TABLES["statement"]
# The tables "trust" and "trust_with_terms" say what each signal adds to the log-odds that a reply
# is right. Under each of those names, this has the log-odds below which one hardly ever is.
HOPELESS_BELOW = TABLES["hopeless_below"]
# The table "point" says the same of the prompt hook, which speaks where its sum is above zero.


def weighted_sum(weights: dict[str, float], signals: dict[str, float]) -> float:
    """Rounded, so that the last bits of a float, which differ between machines, break no tie."""
    factors = map(weights.get, signals, repeat(0), strict=False)
    return float(round(sum(map(mul, factors, signals.values(), strict=True)), 9))
