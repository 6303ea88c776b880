"""Scoring the replies that an agent would see."""

from collections import defaultdict
from statistics import fmean, median
from typing import NamedTuple

from docmap import DocMap
from docmap.tables import table
from docmap.tokens import count_tokens
from fitting.sets import Case, LabelledSet, letters


class Marks(NamedTuple):
    case: Case
    first: bool  # the first hit is a right section
    found: bool  # one of the first five is
    answered: bool  # the labelled answer stands in the reply
    flagged: bool  # the status is not ok
    tokens: int


def mark(labelled: LabelledSet) -> list[Marks]:
    docs, marks = DocMap(labelled.root).frozen(), []
    for case in (case for case in labelled.cases if case.kind != "link"):
        reply = docs.lookup(case.query, case.terms)
        right = [
            any(s["path"] == hit.path and s["line"] <= hit.line <= s["end"] for s in case.expect)
            for hit in reply.hits[:5]
        ]
        answered = bool(case.answer) and letters(case.answer) in letters(reply.text)
        flagged, tokens = reply.status != "ok", count_tokens(reply.text)
        marks.append(Marks(case, any(right[:1]), any(right), answered, flagged, tokens))
    return marks


def summary(marks: list[Marks]) -> str:
    by_kind = defaultdict(list)
    for one in marks:
        by_kind[one.case.kind].append(one)
    rows = [["", "n", "first", "found", "answer", "flagged", "right and ok", "median tokens"]]
    for kind, group in sorted(by_kind.items()):
        shares = [
            [one.first for one in group if one.case.expect],
            [one.found for one in group if one.case.expect],
            [one.answered for one in group if one.case.answer],
            [one.flagged for one in group],
            [not one.flagged for one in group if one.found],
        ]
        cells = [f"{fmean(values):.3f}" if values else "-" for values in shares]
        rows.append([kind, str(len(group)), *cells, f"{median(one.tokens for one in group):.0f}"])
    return table(rows)
