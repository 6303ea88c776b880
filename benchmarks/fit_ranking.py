"""Fit the ranking weights, judge them on corpora left out of the fit, and ablate them.

    uv run --with torch python benchmarks/fit_ranking.py SET... [--ablate]

The candidates come from the weights in force, so run it twice after a large change.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import torch
from labelled import Case, cases, unpack, within

from docmap.index.store import Store
from docmap.lookup import weights
from docmap.lookup.ranking import SCALE_POWER, Scored, statement_discount
from docmap.lookup.search import search

EMPHASIS = {
    "colloquial": 1.0,
    "real": 1.0,
    "cross-language": 0.7,
    "colloquial+terms": 0.8,
}  # the rest count 0.4
EVIDENCE = ("passage", "statement", "file")
# The sets hold too few of these to fit them; they are set by judgement.
FIXED = {"typo", "part of identifier", "flag", "own synonym", "sidelined", "list of links"}
ABLATIONS = {
    "synonyms": ["synonym"],
    "related words": ["related"],
    "character pairs": [
        "pair of written word",
        "pair of spoken word",
        "pair of lone characters",
        "pair across words",
    ],
    "single characters": ["lone character", "character of absent word"],
    "whole identifiers": ["identifier", "flag", "words joined"],
    "best statement": ["statement"],
    "file evidence": ["file"],
    "heading covered": ["heading covered"],
    "links": ["links to file", "links to section"],
    "place in file": ["opens file", "deep in section", "sections in file"],
}
Parameters = dict[str, torch.Tensor]


def largest(values: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    return torch.zeros(count).scatter_reduce(0, groups, values, "amax", include_self=False)


def numbered(keys: list[object]) -> torch.Tensor:
    numbers: dict[object, int] = {}
    return torch.tensor([numbers.setdefault(key, len(numbers)) for key in keys])


class BestPerClue:
    """Sums, for each owner (a passage, a file...), the best of each clue's values."""

    def __init__(self, owners: torch.Tensor, clues: torch.Tensor, count: int) -> None:
        pairs, self.groups = (owners * 1000 + clues).unique(return_inverse=True)
        self.owners, self.count = pairs // 1000, count

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        best = largest(values, self.groups, len(self.owners))
        return torch.zeros(self.count).index_add(0, self.owners, best)


class Model:
    """`docmap.lookup.ranking` over recorded matches, in a form that has gradients."""

    def __init__(self, runs: list[tuple[Case, list[Scored], float]]) -> None:
        self.cases = [case for case, _, _ in runs]
        rows = [(q, scored, mean) for q, (_, ranked, mean) in enumerate(runs) for scored in ranked]
        matches = [
            (row, match) for row, (_, scored, _) in enumerate(rows) for match in scored.matches
        ]
        probes = {id(match.probe): match.probe for _, match in matches}
        self.traits = torch.tensor(
            [[float(p.traits.get(t, 0)) for t in weights.PROBE] for p in probes.values()]
        )
        self.probe = numbered([id(match.probe) for _, match in matches])
        self.row, clue, *self.counts = torch.tensor(
            [(r, m.clue, m.head, m.trail, len(m.body)) for r, m in matches]
        ).T
        self.query = torch.tensor([q for q, _, _ in rows])
        self.length = torch.tensor([scored.entry.length / mean for _, scored, mean in rows])
        self.signals = torch.tensor(
            [[float(s.signals[name]) for name in weights.SIGNAL] for _, s, _ in rows]
        )
        self.section = numbered([(q, s.entry.path, s.entry.section_line) for q, s, _ in rows])
        self.file = numbered([(q, s.entry.path) for q, s, _ in rows])
        self.by_passage = BestPerClue(self.row, clue, len(rows))
        self.by_file = BestPerClue(self.file[self.row], clue, len(rows))
        said = [
            (number, row, place, statement_discount(statement))
            for number, (row, match) in enumerate(matches)
            for place, statement in enumerate(rows[row][1].entry.body.split("\n"))
            if match.probe.needle in statement
        ]
        self.said_match = torch.tensor([one[0] for one in said])
        self.said_discount = torch.tensor([one[3] for one in said])
        statement = numbered([one[1:3] for one in said])
        self.statement_row = torch.tensor(
            [row for row, _ in dict.fromkeys(one[1:3] for one in said)]
        )
        self.by_statement = BestPerClue(statement, clue[self.said_match], len(self.statement_row))
        self.section_query = (
            torch.zeros(int(self.section.max()) + 1).long().scatter(0, self.section, self.query)
        )
        self.slot = torch.arange(len(self.section_query)) - torch.searchsorted(
            self.section_query, self.section_query
        )
        right = torch.tensor([float(within(s.entry, self.cases[q].expect)) for q, s, _ in rows])
        self.right = self.table(right) > 0

    def table(self, values: torch.Tensor) -> torch.Tensor:
        """Queries by sections, each with its best passage's value."""
        empty = torch.full((len(self.cases), int(self.slot.max()) + 1), -1e4)
        return empty.index_put(
            (self.section_query, self.slot), largest(values, self.section, len(self.slot))
        )

    def scores(self, parameters: Parameters, without: list[str]) -> torch.Tensor:
        dropped = self.traits[:, [trait in without for trait in weights.PROBE]].any(1)
        weight = ((self.traits @ parameters["PROBE"]).exp() * ~dropped)[self.probe]
        bm25 = dict(zip(weights.BM25, parameters["BM25"], strict=True))
        head, trail, body = self.counts
        b = bm25["b"].clamp(0, 1)
        count = (
            bm25["head"] * head + bm25["trail"] * trail + body / (1 - b + b * self.length[self.row])
        )
        passage = self.by_passage(weight * count / (count + bm25["k1"].clamp(min=0.1)))
        statements = self.by_statement(weight[self.said_match] * self.said_discount)
        evidence = {
            "passage": passage,
            "statement": largest(statements, self.statement_row, len(passage)),
            "file": self.by_file(weight)[self.file],
        }
        scale = (largest(passage, self.query, len(self.cases))[self.query] + 1e-6) ** SCALE_POWER
        total = torch.zeros(len(passage))
        for column, name in enumerate(weights.SIGNAL):
            value = evidence[name] / scale if name in EVIDENCE else self.signals[:, column]
            total = total + value * parameters["SIGNAL"][column] * (name not in without)
        return self.table(total)

    def surprise(self, scores: torch.Tensor) -> torch.Tensor:
        """Minus the log of the chance given to the right sections, where any is a candidate."""
        return (
            scores.logsumexp(1) - scores.masked_fill(~self.right, -1e4).logsumexp(1)
        ) * self.right.any(1)

    def fit(self, corpora: set[str], without: list[str], steps: int = 90) -> Parameters:
        """Starts from neutral weights, so that nothing learnt on other corpora carries over."""
        neutral = {
            "rarity": 1.0,
            "related": -1.5,
            "passage": 3.0,
            "head": 3.0,
            "trail": 2.0,
            "k1": 1.2,
            "b": 0.7,
        }
        tables = {name: getattr(weights, name) for name in ("PROBE", "BM25", "SIGNAL")}
        start = {
            name: torch.tensor(
                [value if key in FIXED else neutral.get(key, 0.0) for key, value in table.items()]
            )
            for name, table in tables.items()
        }
        free = {
            name: torch.tensor([key not in FIXED for key in table])
            for name, table in tables.items()
        }
        moves = {
            name: torch.zeros_like(values, requires_grad=True) for name, values in start.items()
        }
        emphasis = torch.tensor(
            [EMPHASIS.get(c.kind, 0.4) * (c.corpus in corpora) for c in self.cases]
        )
        optimiser = torch.optim.Adam(moves.values(), betas=(0.8, 0.95))
        for step in range(steps):
            optimiser.param_groups[0]["lr"] = 0.005 + 0.12 * (1 - step / steps)
            optimiser.zero_grad()
            parameters = {name: start[name] + moves[name] * free[name] for name in start}
            loss = (
                self.surprise(self.scores(parameters, without)) * emphasis
            ).sum() / emphasis.sum()
            (loss + 0.002 * sum((move**2).sum() for move in moves.values())).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        return {name: values.detach() for name, values in parameters.items()}

    def left_out_scores(self, without: list[str]) -> torch.Tensor:
        """Each corpus scored by a fit to two thirds of the corpora, not including it."""
        corpora = sorted({case.corpus for case in self.cases})
        scores = torch.zeros(self.right.shape)
        for fold in (corpora[number::3] for number in range(3)):
            judged = torch.tensor([case.corpus in fold for case in self.cases])
            scores[judged] = self.scores(
                self.fit(set(corpora) - set(fold), without, steps=40), without
            )[judged]
        return scores

    def report(self, label: str, scores: torch.Tensor) -> None:
        order = self.right.gather(1, scores.argsort(1, descending=True)).float()
        rows = defaultdict(list)
        for number, case in enumerate(self.cases):
            rows[case.kind].append(number)
        cells = [
            f"{kind} {order[r, 0].mean():.3f}/{order[r, :5].amax(1).mean():.3f}"
            for kind, r in sorted(rows.items())
        ]
        print(
            f"{label:34} surprise {self.surprise(scores).mean():.3f}", *cells, sep="  ", flush=True
        )


def record(folders: list[Path]) -> list[tuple[Case, list[Scored], float]]:
    runs = []
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            snapshot = Store(str(unpack(folder, Path(scratch, "docs")))).use(lambda fresh: fresh)
            mean_length = snapshot.manifest.length / snapshot.manifest.entries
            for case in cases(folder):
                ranked = search(case.query, case.terms, [], snapshot).ranked
                if case.expect and (
                    kept := [s for s in ranked if not within(s.entry, case.ignore)]
                ):
                    runs.append((case, kept, mean_length))
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--ablate", action="store_true")
    arguments = parser.parse_args()
    model = Model(record(arguments.sets))
    fitted = model.fit({folder.name for folder in arguments.sets}, [])
    for name, values in fitted.items():
        print(
            name,
            "=",
            {k: round(float(v), 2) for k, v in zip(getattr(weights, name), values, strict=True)},
        )
    model.report("fitted to all", model.scores(fitted, []))
    model.report("left out of the fit", model.left_out_scores([]))
    for label, without in ABLATIONS.items() if arguments.ablate else ():
        model.report(f"without {label}", model.left_out_scores(without))


if __name__ == "__main__":
    main()
