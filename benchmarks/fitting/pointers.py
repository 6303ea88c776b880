"""Fitting when the prompt hook speaks."""

import random
from collections import Counter

import numpy as np

from docmap.lookup import pointing
from docmap.lookup.answering import answer
from docmap.lookup.search import Lookup
from fitting.replies import logistic, rounded
from fitting.sets import SETS, LabelledSet, Span, within

SPOKEN_FOR = 0.57  # the share of answerable questions that get pointers
_EMPHASIS = {"right": 1, "wrong": 1, "unanswerable": 0.5, "chore": 0.3}
_BRIEF_EMPHASIS = 0.4
_TASKS = 60  # from each corpus
_VERBS = {
    True: ("add", "fix", "change", "implement"),
    False: ("加个", "改一下", "实现", "帮我处理"),
}


def chores() -> list[str]:
    return (SETS / "chores.txt").read_text(encoding="utf-8").splitlines()


def record(labelled: LabelledSet) -> list[tuple[str, dict[str, float]]]:
    """Each prompt's outcome if the hook spoke, with its signals."""
    kinds = ("colloquial", "unanswerable")
    prompts = [(case.query, case.expect) for case in labelled.cases if case.kind in kinds]
    # People also type just a few words, and the written questions are all long.
    brief = [(" ".join(c.terms.split()[:3]), c.expect) for c in labelled.cases if c.terms]
    brief += _tasks_from_headings(labelled)
    runs = []
    for prompt, expect in [*prompts, *brief, *((chore, None) for chore in chores())]:
        found = answer(Lookup(prompt), labelled.snapshot)
        if not expect:
            outcome = "chore" if expect is None else "unanswerable"
        else:
            is_right = any(within(one.best, expect) for one in pointing.candidates(found))
            outcome = "right" if is_right else "wrong"
        if (prompt, expect) in brief:
            outcome = f"brief and {outcome}"
        if found.confidence.signals:
            runs.append((outcome, pointing.signals(found)))
    return runs


def _tasks_from_headings(labelled: LabelledSet) -> list[tuple[str, list[Span]]]:
    """A heading that only one section has, after a verb, stands in for a brief task."""
    outlines = map(labelled.snapshot.outline, labelled.snapshot.paths())
    sections = [(outline.asset.path, one) for outline in outlines for one in outline.sections]
    counts, choice = Counter(one.title for _, one in sections), random.Random(1)
    fitting = [
        (p, s) for p, s in sections if counts[s.title] == 1 and 12 <= len(s.title.encode()) <= 36
    ]
    return [
        (
            f"{choice.choice(_VERBS[one.title.isascii()])} {one.title.lstrip('0123456789. ')}",
            [{"path": path, "line": one.line, "end": one.end_line}],
        )
        for path, one in choice.sample(fitting, min(len(fitting), _TASKS))
    ]


def fit_pointing(runs: list[tuple[str, dict[str, float]]]) -> dict[str, float]:
    names = list(runs[0][1])
    values = np.array([[signals[name] for name in names] for _, signals in runs], float)
    outcomes = np.array([outcome for outcome, _ in runs])
    emphasis = np.array([_EMPHASIS.get(outcome, _BRIEF_EMPHASIS) for outcome in outcomes])
    weights = logistic(names, values, np.char.endswith(outcomes, "right"), emphasis)
    answerable = values[np.isin(outcomes, ("right", "wrong"))]
    weights[names.index("bias")] -= np.quantile(answerable @ weights, 1 - SPOKEN_FOR)
    return rounded(names, weights)
