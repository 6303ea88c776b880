"""Running query sets, and judging what they found."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from docmap.api import DocMap
from docmap.errors import DocmapError
from docmap.gate.baseline import Result, baseline_path, load_baseline, save_baseline
from docmap.gate.ci import Failure
from docmap.gate.sets import Query, QuerySet, find_sets, load_set
from docmap.lookup.reply import Hit, Reply
from docmap.places.paths import NotFoundError
from docmap.places.resolve import Place
from docmap.refs import section_ref
from docmap.tokens import count_tokens

_NAMED = 5


class QueryRun(NamedTuple):
    """One query of a set, and what it found."""

    line: int  # in its set's file
    result: Result
    reply: Reply
    gone: list[str]  # what is wrong with each `expect` that no longer exists
    failures: Sequence[Failure] = ()


class SetResult(NamedTuple):
    file: str
    figures: dict[str, float | None]
    thresholds: dict[str, float]
    hits_by_kind: dict[str, int]
    runs: list[QueryRun]
    breaches: Sequence[Failure]  # of the thresholds

    @property
    def failures(self) -> list[Failure]:
        return [*self.breaches, *(failure for run in self.runs for failure in run.failures)]


def run_gate(
    docs: DocMap, files: Sequence[str] = (), update_baseline: bool = False
) -> list[SetResult]:
    sets = [load_set(file) for file in find_sets(docs.root, files)]
    docs = docs.frozen()
    return [_run_set(docs, query_set, update_baseline) for query_set in sets]


def _run_set(docs: DocMap, query_set: QuerySet, update_baseline: bool) -> SetResult:
    file = query_set.file
    if update_baseline or os.path.exists(baseline_path(file)):
        # A baseline is committed, and must hold in a fresh clone. A set may name any doc itself.
        docs = docs.published(also=set(_expected_files(docs, query_set)))
    runs = [_ask(docs, query, file) for query in query_set.queries]
    # A miss recorded against a place that is gone would excuse that query from then on.
    if update_baseline and not any(run.gone for run in runs):
        save_baseline(file, [run.result for run in runs])
    baseline = load_baseline(file)
    answerable = [run for run in runs if not run.result.absent]
    figures = _figures(answerable, runs)
    thresholds = {
        name: bound for name, bound in query_set.thresholds._asdict().items() if bound is not None
    }
    breaches = [
        Failure(file, query_set.threshold_lines.get(name, 1), "threshold", message)
        for name, bound in thresholds.items()
        if (message := _breach(name, bound, figures[figure_bounded_by(name)], answerable))
    ]
    for number, run in enumerate(runs):
        found = _faults(run, baseline.get(run.result.key), "min_hit_rate" in thresholds)
        query = run.result.query
        failures = [Failure(file, run.line, kind, f'"{query}": {why}') for kind, why in found]
        runs[number] = run._replace(failures=failures)
    kinds = Counter(hit.kind for run in answerable for hit in run.reply.hits)
    return SetResult(file, figures, thresholds, dict(kinds.most_common()), runs, breaches)


def figure_bounded_by(threshold: str) -> str:
    return threshold.removeprefix("min_").removeprefix("max_")


def _expected_files(docs: DocMap, query_set: QuerySet) -> Iterator[str]:
    for ref in (ref for query in query_set.queries for ref in query.expect):
        with contextlib.suppress(NotFoundError):
            yield docs.locate(ref).outline.asset.path


def _ask(docs: DocMap, query: Query, file: str) -> QueryRun:
    try:
        reply = docs.lookup(query.query, query.terms)
    except DocmapError as error:
        raise DocmapError(f"{file}:{query.line}: {error}") from error
    rank, gone = _rank(query, reply.hits, docs)
    first = next((section_ref(hit.path, hit.anchor, hit.line) for hit in reply.hits), None)
    result = Result(query.query, query.terms, query.expect, query.absent, reply.status, rank, first)
    return QueryRun(query.line, result, reply, gone)


def _rank(query: Query, hits: list[Hit], docs: DocMap) -> tuple[int | None, list[str]]:
    ranks, gone = [], []
    for ref in query.expect:
        try:
            place = docs.locate(ref)
        except NotFoundError as error:
            # With no likelier name, the best hit is the best guess.
            guess = (
                f"{error.cause}. Likely now: {hits[0].ref}" if hits and not error.nearest else error
            )
            gone.append(f"expect no longer exists: {guess}")
            continue
        for rank, hit in enumerate(hits, 1):
            if _is_at(hit, place):
                ranks.append(rank)
    return min(ranks, default=None), gone


def _is_at(hit: Hit, place: Place) -> bool:
    if hit.path != place.outline.asset.path:
        return False
    if place.section:  # in a spec that is all on one line, lines tell no sections apart
        return hit.anchor == place.section.anchor
    return place.line is None or hit.line <= place.line <= hit.end_line


def _figures(answerable: list[QueryRun], everything: list[QueryRun]) -> dict[str, float | None]:
    def mean(values: Sequence[float]) -> float | None:
        return fmean(values) if values else None

    ranks = [run.result.rank for run in answerable if run.result.expect]
    return {
        "empty": sum(not run.reply.hits for run in answerable),
        "average_hits": mean([run.reply.relevant for run in answerable]),
        "weak": mean([run.reply.status == "weak" for run in answerable]),
        "hit_rate": mean([rank is not None for rank in ranks]),
        "first_hit_rate": mean([rank == 1 for rank in ranks]),
        "mrr": mean([1 / rank if rank else 0 for rank in ranks]),
        "tokens": max(count_tokens(run.reply.text) for run in everything),
    }


def _breach(name: str, bound: float, figure: float | None, runs: list[QueryRun]) -> str | None:
    if figure is None or (figure >= bound if name.startswith("min_") else figure <= bound):
        return None
    culprits = {
        "max_empty": [o.result.query for o in runs if not o.reply.hits],
        "max_weak": [o.result.query for o in runs if o.reply.status == "weak"],
        "min_hit_rate": [o.result.query for o in runs if o.result.expect and not o.result.rank],
    }.get(name, [])
    named = ", ".join(f'"{query}"' for query in culprits[:_NAMED])
    if len(culprits) > _NAMED:
        named += ", …"
    return f"{name} is {bound:g}, but the figure is {round(figure, 3):g}" + (
        f": {named}" if named else ""
    )


def _faults(
    run: QueryRun, before: Result | None, misses_allowed: bool
) -> Iterator[tuple[str, str]]:
    now = run.result
    if run.gone:
        yield from (("expect gone", why) for why in run.gone)
    elif before and now.is_worse_than(before):
        yield "regression", f"got worse. Before: {before}. Now: {now}"
    elif now.absent and now.status == "ok" and not before:
        yield "not absent", f"should be absent, but the reply is ok, with {now.first}"
    elif now.expect and not now.rank and not misses_allowed and not before:
        yield "miss", f"expected {' or '.join(now.expect)}, but found {now.first or 'nothing'}"
