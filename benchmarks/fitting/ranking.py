"""Fitting the weights of query terms, of BM25F and of the ranking signals.

`Model` restates `docmap.lookup.ranking` over recorded matches, in arrays and with its gradient.
A test holds the two to the same scores.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from docmap.lookup.ranking import BY_STATEMENT, SCALE_POWER, Scored, statement_discount
from docmap.lookup.search import Lookup, search
from fitting.sets import Case, LabelledSet, within

Tables = dict[str, dict[str, float]]

# The sets hold too few cases of these to fit them, so they are set by judgement.
FIXED: Tables = {
    "term": {"typo": 0.7, "part_of_identifier": -0.6, "flag": 1.3, "own_synonym": 1.4},
    "bm25": {},
    "signal": {
        "list_of_links": -1.5,
        "peripheral": -1.5,
        "outdated": -2.0,
        "plan": -0.4,
        "emphasis": 2.0,
        "verbatim": 2.0,
    },
}
# Where the fit starts, and what it is pulled back towards. Any other weight starts at zero.
NEUTRAL: Tables = {
    "term": {"rarity": 1.0, "related": -1.5},
    "bm25": {"head": 3.0, "trail": 2.0, "k1": 1.2, "b": 0.7},
    "signal": {"passage": 3.0},
}
BOUNDS = {"head": (0.1, 10), "trail": (0.1, 10), "k1": (0.1, 10), "b": (0.01, 0.99)}
EMPHASIS = {"colloquial": 1.0, "colloquial+terms": 1.0, "cross-language": 0.7, "link": 0.4}
PULL = 0.002


class Run(NamedTuple):
    case: Case
    ranked: list[Scored]
    average_length: float


def record(sets: list[LabelledSet]) -> list[Run]:
    """Each answerable case's candidates, under the weights in force."""
    runs = []
    for labelled in sets:
        size = labelled.snapshot.size
        for case in (case for case in labelled.cases if case.expect):
            ranked = search(Lookup(case.query, case.terms), labelled.snapshot).ranked
            if kept := [one for one in ranked if not within(one.passage, case.ignore)]:
                runs.append(Run(case, kept, size.length / size.passages))
    return runs


def numbered(keys: list) -> np.ndarray:
    numbers: dict = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


class Largest:
    """The largest of the values in each group."""

    def __init__(self, groups: np.ndarray, count: int) -> None:
        self.groups, self.count = groups, count

    def forward(self, values: np.ndarray) -> np.ndarray:
        largest = np.full(self.count, -np.inf)
        np.maximum.at(largest, self.groups, values)
        is_largest = values == largest[self.groups]
        self.share = is_largest / np.bincount(self.groups, is_largest)[self.groups]
        return np.where(np.isinf(largest), 0, largest)

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return gradient[self.groups] * self.share


class SumOfBest:
    """For each owner (a passage, a statement, a file), the sum of its term groups' best values."""

    def __init__(self, owners: np.ndarray, groups: np.ndarray) -> None:
        pairs, which = np.unique(owners * 1000 + groups, return_inverse=True)
        self.best, self.owners = Largest(which, len(pairs)), pairs // 1000

    def forward(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owners, self.best.forward(values))

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return self.best.backward(gradient[self.owners])


class WholePassage:
    """For each candidate, the weights of its matches, each counted by its share."""

    def __init__(self, rows: np.ndarray, groups: np.ndarray, shares: np.ndarray) -> None:
        self.sum, self.shares = SumOfBest(rows, groups), shares

    def forward(self, weights: np.ndarray) -> np.ndarray:
        return self.sum.forward(weights * self.shares)

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return self.sum.backward(gradient) * self.shares


class BestStatement:
    """The same within each statement, and of those the largest."""

    def __init__(self, rows: list, matches: list, groups: np.ndarray, shares: np.ndarray) -> None:
        said = [(n, row, line) for n, (row, m) in enumerate(matches) for line in set(m.body)]
        statements = list(dict.fromkeys((row, line) for _, row, line in said))
        lines = [one.passage.body.split("\n") for _, one in rows]
        self.match, self.shares = np.array([number for number, _, _ in said]), shares
        self.discount = np.array([statement_discount(lines[row][n]) for row, n in statements])
        self.sum = SumOfBest(numbered([(row, line) for _, row, line in said]), groups[self.match])
        self.best = Largest(np.array([row for row, _ in statements]), len(rows))

    def forward(self, weights: np.ndarray) -> np.ndarray:
        sums = self.sum.forward((weights * self.shares)[self.match])
        return self.best.forward(sums * self.discount)

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        by_match = self.sum.backward(self.best.backward(gradient) * self.discount)
        return np.bincount(self.match, by_match, len(self.shares)) * self.shares


class Model:
    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        rows = [(number, one) for number, run in enumerate(runs) for one in run.ranked]
        matches = [(row, match) for row, (_, one) in enumerate(rows) for match in one.matches]
        terms = list({id(match.term): match.term for _, match in matches}.values())
        self.names = {
            "term": sorted({name for term in terms for name in term.features} | {*FIXED["term"]}),
            "bm25": list(NEUTRAL["bm25"]),
            "signal": list(runs[0].ranked[0].signals),
        }
        self.features = np.array(
            [[term.features.get(name, 0) for name in self.names["term"]] for term in terms], float
        )
        self.signals = np.array([list(one.signals.values()) for _, one in rows], float)
        self.term = numbered([id(match.term) for _, match in matches])
        self.row, group, self.head, self.trail, self.body = np.array(
            [(row, m.group, m.head, m.trail, len(m.body)) for row, m in matches]
        ).T
        self.run = np.array([number for number, _ in rows])
        self.length = np.array([one.passage.length / runs[n].average_length for n, one in rows])
        self.file = numbered([(number, one.passage.path) for number, one in rows])
        self.bm25 = SumOfBest(self.row, group)
        self.by_file = SumOfBest(self.file[self.row], group)
        self.top = Largest(self.run, len(runs))
        self.sums = {}
        for name in runs[0].ranked[0].shares:
            shares = np.array([share for _, one in rows for share in one.shares[name]], float)
            if name in BY_STATEMENT:
                self.sums[name] = BestStatement(rows, matches, group, shares)
            else:
                self.sums[name] = WholePassage(self.row, group, shares)
        self.evidence = ["passage", "file", *self.sums]  # the signals that term weights go into
        sections = [(number, one.passage.path, one.passage.section_number) for number, one in rows]
        self.by_section = Largest(numbered(sections), len(set(sections)))
        self.section_run = np.array([number for number, _, _ in dict.fromkeys(sections)])
        right = [within(one.passage, runs[number].case.expect) for number, one in rows]
        self.right = np.bincount(self.by_section.groups, right) > 0

    def scores(self, tables: Tables) -> np.ndarray:
        """Every candidate's. What `_gradient` needs is kept."""
        term, bm25, signal = (
            np.array([tables[table].get(name, 0) for name in names])
            for table, names in self.names.items()
        )
        head, trail, self.k1, b = bm25
        self.weight = np.exp(self.features @ term)[self.term]
        self.norm = 1 - b + b * self.length[self.row]
        self.count = head * self.head + trail * self.trail + self.body / self.norm
        evidence = {
            "passage": self.bm25.forward(self.weight * self.count / (self.count + self.k1)),
            **{name: one.forward(self.weight) for name, one in self.sums.items()},
            "file": self.by_file.forward(self.weight)[self.file],
        }
        self.best = self.top.forward(evidence["passage"])
        self.scale = self.best[self.run] ** SCALE_POWER
        for name in self.evidence:
            self.signals[:, self.names["signal"].index(name)] = evidence[name] / self.scale
        return self.signals @ signal

    def surprise(self, tables: Tables, emphasis: np.ndarray) -> tuple[float, np.ndarray]:
        """Minus the log of the chance given to the right sections, and its gradient."""
        odds = np.exp(self.by_section.forward(self.scores(tables)) - 10)
        total = np.bincount(self.section_run, odds)
        right = np.bincount(self.section_run, odds * self.right)
        emphasis = emphasis * (right > 0) / (emphasis @ (right > 0))
        right = np.where(right > 0, right, 1)
        slope = odds / total[self.section_run] - odds * self.right / right[self.section_run]
        by_score = self.by_section.backward(slope * emphasis[self.section_run])
        return emphasis @ np.log(total / right), self._gradient(by_score, tables["signal"])

    def _gradient(self, by_score: np.ndarray, signal: dict[str, float]) -> np.ndarray:
        by = {name: by_score * signal.get(name, 0) / self.scale for name in self.evidence}
        evidence = sum(
            signal.get(name, 0) * self.signals[:, self.names["signal"].index(name)]
            for name in self.evidence
        )
        by_best = -SCALE_POWER * np.bincount(self.run, by_score * evidence) / self.best
        by_saturated = self.bm25.backward(by["passage"] + self.top.backward(by_best))
        by_weight = (
            by_saturated * self.count / (self.count + self.k1)
            + sum(one.backward(by[name]) for name, one in self.sums.items())
            + self.by_file.backward(np.bincount(self.file, by["file"]))
        )
        slope = by_saturated * self.weight / (self.count + self.k1) ** 2
        by_count = slope * self.k1
        by_b = -by_count * self.body * (self.length[self.row] - 1) / self.norm**2
        return np.concatenate(
            [
                np.bincount(self.term, by_weight * self.weight) @ self.features,
                [by_count @ self.head, by_count @ self.trail, -slope @ self.count, by_b.sum()],
                by_score @ self.signals,
            ]
        )

    def fit(self, corpora: set[str]) -> Tables:
        keys = [(table, name) for table, names in self.names.items() for name in names]
        start = np.array([(NEUTRAL[table] | FIXED[table]).get(name, 0) for table, name in keys])
        bounds = [
            (value, value) if name in FIXED[table] else BOUNDS.get(name, (-9, 9))
            for (table, name), value in zip(keys, start, strict=True)
        ]
        cases = [run.case for run in self.runs]
        emphasis = np.array([EMPHASIS.get(c.kind, 0.4) * (c.corpus in corpora) for c in cases])

        def as_tables(values: np.ndarray) -> Tables:
            tables: Tables = {table: {} for table in self.names}
            for (table, name), value in zip(keys, values.tolist(), strict=True):
                tables[table][name] = value
            return tables

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            surprise, gradient = self.surprise(as_tables(values), emphasis)
            moved = values - start
            return surprise + PULL * moved @ moved, gradient + 2 * PULL * moved

        options = {"ftol": 1e-10, "maxiter": 300}
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return as_tables(best.x.round(2) + 0.0)
