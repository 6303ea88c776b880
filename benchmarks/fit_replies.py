"""Fit which statements a reply quotes, and when it calls itself weak.

    uv run --with scipy python benchmarks/fit_replies.py SET...

Each corpus is also cut down to a few files, so that the verdict holds for a small repo too.
"""

import random
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled import Case, cases, unpack, within
from scipy.optimize import minimize

from docmap.index.snapshot import Snapshot
from docmap.index.store import Store
from docmap.lookup.confidence import judge
from docmap.lookup.search import search
from docmap.lookup.statements import Statement, weigh_statements

SMALL_REPO = 10  # files
# The share of right replies to call ok in a large repo and in a small one, by whether terms came.
TRUSTED = {False: (0.83, 0.75), True: (0.92, 0.88)}


class Run(NamedTuple):
    case: Case
    small: bool
    found: bool
    signals: dict[str, float]
    statements: list[Statement]  # of the right section


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()


def run(case: Case, snapshot: Snapshot, small: bool) -> Run:
    result = search(case.query, case.terms, [], snapshot)
    right = [found for found in result.sections[:5] if within(found.passages[0].entry, case.expect)]
    statements = [
        s
        for found in right[:1]
        for s in weigh_statements(found, snapshot.source(found.passages[0].entry.path))
    ]
    return Run(case, small, bool(right), judge(result, snapshot).signals, statements)


def runs(folder: Path) -> Iterator[Run]:
    asked = list(cases(folder))
    # Agents also send bare keywords as the query.
    asked += [
        case._replace(kind="keywords", query=case.terms, terms="") for case in asked if case.terms
    ]
    with tempfile.TemporaryDirectory() as scratch:
        root = unpack(folder, Path(scratch, "docs"))
        store = Store(str(root))
        snapshot = store.use(lambda fresh: fresh)
        yield from (run(case, snapshot, False) for case in asked)
        answering = sorted({span["path"] for case in asked for span in case.expect[:1]})
        kept = random.Random(1).sample(answering, min(SMALL_REPO, len(answering)))
        for path in set(snapshot.paths()) - set(kept):
            (root / path).unlink()
        snapshot = store.use(lambda fresh: fresh)
        yield from (
            run(case, snapshot, True)
            for case in asked
            if not case.expect or case.expect[0]["path"] in kept
        )


def fit_statements(recorded: list[Run]) -> dict[str, float]:
    lists = [
        (r.statements, [letters(r.case.answer) in letters(s.text) for s in r.statements])
        for r in recorded
        if r.case.answer
    ]
    names = list(next(statements for statements, _ in lists if statements)[0].signals)
    tables = [
        (np.array([[s.signals[n] for n in names] for s in statements]), np.array(right))
        for statements, right in lists
        if any(right)
    ]

    def loss(weights: np.ndarray) -> float:
        odds = [(np.exp(signals @ weights), right) for signals, right in tables]
        return float(sum(np.log(o.sum() / o[right].sum()) for o, right in odds) + weights @ weights)

    return dict(
        zip(
            names,
            minimize(loss, np.zeros(len(names)), method="L-BFGS-B").x.round(2).tolist(),
            strict=True,
        )
    )


def fit_trust(recorded: list[Run], with_terms: bool) -> dict[str, float]:
    """Right replies against unanswerable questions, and less so against replies that missed."""
    names = [name for name in max((r.signals for r in recorded), key=len) if name != "bias"]
    signals = np.array([[r.signals.get(name, 0) for name in names] for r in recorded])
    found = np.array([r.found for r in recorded])
    emphasis = [
        (0.3 if r.case.expect and not r.found else 1 if r.found else 4) * (0.3 if r.small else 1)
        for r in recorded
    ]
    means, direction = signals.mean(0), np.where(found, 1, -1)

    def loss(fitted: np.ndarray) -> float:
        margins = direction * ((signals - means) @ fitted[1:] + fitted[0])
        return float(np.logaddexp(0, -margins) @ emphasis + fitted[1:] @ fitted[1:])

    # A gap in the question must never raise the trust, whatever a few cases suggest.
    bounds = [
        (0, None) if "share met" in name else (None, 0) if ":" in name else (None, None)
        for name in ["bias", *names]
    ]
    fitted = minimize(loss, np.zeros(len(bounds)), method="L-BFGS-B", bounds=bounds).x[1:]
    weights = dict(zip(names, fitted, strict=True))
    spoken = found & np.array([r.case.kind.startswith("colloquial") for r in recorded])
    scores, smallness = signals @ fitted, signals[:, names.index("small repo")]
    large, small = spoken & (smallness < 0.3), spoken & (smallness >= 0.3)
    cut = np.quantile(scores[large], 1 - TRUSTED[with_terms][0])
    weights["small repo"] -= np.quantile(
        (scores[small] - cut) / smallness[small], 1 - TRUSTED[with_terms][1]
    )
    rounded = {name: round(float(value), 2) for name, value in {"bias": -cut, **weights}.items()}
    return {name: value for name, value in rounded.items() if value}


def report_left_out(recorded: list[Run], with_terms: bool) -> None:
    verdicts: dict[tuple[bool, str], list[bool]] = {}
    for corpus in sorted({r.case.corpus for r in recorded}):
        weights = fit_trust([r for r in recorded if r.case.corpus != corpus], with_terms)
        for r in (r for r in recorded if r.case.corpus == corpus):
            ok = sum(weights.get(name, 0) * value for name, value in r.signals.items()) > 0
            label = "trusted" if r.found else "misses flagged" if r.case.expect else "flagged"
            verdicts.setdefault(
                (r.signals["small repo"] >= 0.3, f"{r.case.kind} {label}"), []
            ).append(ok == r.found)
    for (small, label), right in sorted(verdicts.items()):
        print(
            f"  left out, {'small' if small else 'large'}: {label} {np.mean(right):.3f} of"
            f" {len(right)}"
        )


def main() -> None:
    recorded = [one for folder in sys.argv[1:] for one in runs(Path(folder)) if one.signals]
    print("STATEMENT =", fit_statements([r for r in recorded if not r.small]))
    for name, with_terms in (("TRUST", False), ("TRUST_WITH_TERMS", True)):
        chosen = [r for r in recorded if bool(r.case.terms) == with_terms]
        print(name, "=", fit_trust(chosen, with_terms))
        report_left_out(chosen, with_terms)


if __name__ == "__main__":
    main()
