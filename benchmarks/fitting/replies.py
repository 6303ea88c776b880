"""Fitting which statements a reply quotes, and when it calls itself weak.

Both are weighted sums of signals, and the signals come from the product's own code.
"""

import random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from docmap.index.snapshot import Snapshot
from docmap.lookup.confidence import Confidence, judge
from docmap.lookup.search import Lookup, search
from docmap.lookup.statements import Quotable, load_statements
from fitting.sets import Case, LabelledSet, letters, within

SMALL_REPO = 10  # files; each corpus is also cut down to this, so that verdicts hold for small ones
# The share of right replies to call ok, without terms and with them.
TRUSTED_IN_LARGE = {False: 0.925, True: 0.955}
TRUSTED_IN_SMALL = {False: 0.76, True: 0.88}
HOPELESS = {False: 0.008, True: 0.005}  # the share of right replies that may be called hopeless


class Run(NamedTuple):
    case: Case
    is_cut_down: bool
    found: bool  # a right section is among the first five
    confidence: Confidence
    quotables: list[Quotable]  # of the section that the labelled answer is from


def record(sets: list[LabelledSet]) -> list[Run]:
    runs = []
    for labelled in sets:
        cases = [case for case in labelled.cases if case.kind != "link"]
        # Agents also send bare keywords as the query.
        cases += [c._replace(kind="keywords", query=c.terms, terms="") for c in cases if c.terms]
        runs += [_run(case, labelled.snapshot, False) for case in cases]
        answering = sorted({case.expect[0]["path"] for case in cases if case.expect})
        kept = random.Random(1).sample(answering, min(SMALL_REPO, len(answering)))
        small = labelled.snapshot.without(set(labelled.snapshot.paths()) - set(kept))
        runs += [_run(c, small, True) for c in cases if not c.expect or c.expect[0]["path"] in kept]
    return [run for run in runs if run.confidence.signals]


def _run(case: Case, snapshot: Snapshot, is_cut_down: bool) -> Run:
    lookup = Lookup(case.query, case.terms)
    result = search(lookup, snapshot)
    right = [found for found in result.sections[:5] if within(found.best, case.expect)]
    quotables = []
    labelled = [found for found in right if within(found.best, case.expect[:1])]
    if labelled and case.answer and not is_cut_down:
        quotables = load_statements(labelled[0], lookup, snapshot).quotables
    return Run(case, is_cut_down, bool(right), judge(result), quotables)


def _holds_some_of(answer: str, statement: str) -> bool:
    answer, statement = letters(answer), letters(statement)
    return (
        answer[:20] in statement
        or answer[-20:] in statement
        or (len(statement) > 8 and statement in answer)
    )


def fit_statements(runs: list[Run]) -> dict[str, float]:
    """The weights that give most chance to the statements that hold the answers."""
    signals, right, section = [], [], []
    for number, run in enumerate(runs):
        marks = [_holds_some_of(run.case.answer, q.statement.text) for q in run.quotables]
        if any(marks):
            signals += [quotable.signals for quotable in run.quotables]
            right += marks
            section += [number] * len(marks)
    names = list(signals[0])
    values = np.array([[row[name] for name in names] for row in signals], float)
    section = np.unique(section, return_inverse=True)[1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(values @ weights)
        total, holding = np.bincount(section, odds), np.bincount(section, odds * right)
        slope = odds / total[section] - odds * right / holding[section]
        return np.log(total / holding).sum() + 3 * weights @ weights, slope @ values + 6 * weights

    return rounded(names, _minimum(loss, [(-9, 9)] * len(names)))


def fit_trust(runs: list[Run], with_terms: bool) -> tuple[dict[str, float], float]:
    """The weights, and the log-odds below which a reply is hopeless.

    Right replies are set against unanswerable questions, and less so against replies that missed.
    """
    runs = [run for run in runs if bool(run.confidence.keywords.of_terms) == with_terms]
    names = list(runs[0].confidence.signals)
    values = np.array([[run.confidence.signals[name] for name in names] for run in runs], float)
    found, emphasis = np.array([run.found for run in runs]), np.array(list(map(_emphasis, runs)))
    bias, small_repo = names.index("bias"), names.index("small_repo")
    weights = logistic(names, values, found, emphasis)
    # Then the verdict is moved to where the wanted share of right replies is trusted.
    spoken = found & np.array([run.case.kind.startswith("colloquial") for run in runs])
    smallness = values[:, small_repo]
    large, small = spoken & (smallness < 0.3), spoken & (smallness >= 0.3)
    if large.any():
        weights[bias] -= np.quantile(values[large] @ weights, 1 - TRUSTED_IN_LARGE[with_terms])
    shortfall = values[small] @ weights / smallness[small]
    weights[small_repo] -= np.quantile(shortfall, 1 - TRUSTED_IN_SMALL[with_terms])
    hopeless = np.quantile(values[large if large.any() else small] @ weights, HOPELESS[with_terms])
    return rounded(names, weights), round(min(0.0, float(hopeless)), 2)


def logistic(
    names: list[str], values: np.ndarray, is_right: np.ndarray, emphasis: np.ndarray
) -> np.ndarray:
    """The weights that best tell right rows from wrong. The caller sets the bias."""
    centred, direction = values - values.mean(0), np.where(is_right, 1, -1)
    centred[:, names.index("bias")] = 1

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = direction * (centred @ weights)
        slope = -direction * emphasis / (1 + np.exp(margins))
        surprise = np.logaddexp(0, -margins) @ emphasis
        return surprise + weights @ weights, slope @ centred + 2 * weights

    return _minimum(loss, list(map(_trust_bounds, names)))


def _emphasis(run: Run) -> float:
    weight = 0.3 if run.is_cut_down else 1
    if not run.case.expect:
        return 4 * weight
    return weight if run.found else 0.1 * weight


def _trust_bounds(name: str) -> tuple[float, float]:
    """A gap in the question must never raise the trust, whatever a few cases suggest."""
    if name.endswith("_met"):
        return 0, 20
    return (-20, 0) if name.startswith(("query_", "terms_")) else (-20, 20)


def _minimum(loss, bounds: list[tuple[float, float]]) -> np.ndarray:
    start, options = np.zeros(len(bounds)), {"ftol": 1e-13, "maxiter": 2000}
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x


def rounded(names: list[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, (weights.round(2) + 0.0).tolist(), strict=True))
