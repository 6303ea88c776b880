"""Running query sets, and judging what they found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from docmap.api import DocMap
from docmap.errors import DocmapError
from docmap.gate.baseline import Result, load_baseline, save_baseline
from docmap.gate.ci import Failure
from docmap.gate.sets import Query, QuerySet, find_sets, load_set
from docmap.index.snapshot import Snapshot
from docmap.layers.paths import NotFoundError
from docmap.layers.resolve import resolve
from docmap.lookup.reply import Hit, Reply
from docmap.refs import section_ref
from docmap.tokens import count_tokens

_NAMED = 5


class Outcome(NamedTuple):
    line: int
    result: Result
    reply: Reply
    gone: list[str]  # what is wrong with each `expect` that no longer exists


class SetResult(NamedTuple):
    file: str
    figures: dict[str, float | None]
    thresholds: dict[str, float]
    hits_by_kind: dict[str, int]
    outcomes: list[Outcome]
    failures: list[Failure]


def run_gate(
    docs: DocMap, files: Sequence[str] = (), update_baseline: bool = False
) -> list[SetResult]:
    sets = [load_set(file) for file in find_sets(docs.root, files)]
    return [_run_set(docs, query_set, update_baseline) for query_set in sets]


def _run_set(docs: DocMap, query_set: QuerySet, update_baseline: bool) -> SetResult:
    file = query_set.file
    outcomes = docs.store.use(
        lambda snapshot: [_ask(docs, query, file, snapshot) for query in query_set.queries]
    )
    # A miss recorded against a place that is gone would excuse that query from then on.
    if update_baseline and not any(outcome.gone for outcome in outcomes):
        save_baseline(file, [outcome.result for outcome in outcomes])
    baseline = load_baseline(file)
    answerable = [outcome for outcome in outcomes if not outcome.result.absent]
    figures = _figures(answerable, outcomes)
    thresholds = {
        name: bound for name, bound in query_set.thresholds._asdict().items() if bound is not None
    }
    failures = [
        Failure(file, query_set.threshold_lines.get(name, 1), "threshold", message)
        for name, bound in thresholds.items()
        if (message := _breach(name, bound, figures[name[4:]], answerable))
    ]
    for outcome in outcomes:
        found = _faults(outcome, baseline.get(outcome.result.key), "min_hit_rate" in thresholds)
        failures += [
            Failure(file, outcome.line, kind, f'"{outcome.result.query}": {why}')
            for kind, why in found
        ]
    kinds = Counter(hit.kind for outcome in answerable for hit in outcome.reply.hits)
    return SetResult(file, figures, thresholds, dict(kinds.most_common()), outcomes, failures)


def _ask(docs: DocMap, query: Query, file: str, snapshot: Snapshot) -> Outcome:
    try:
        reply = docs.lookup(query.query, query.terms)
    except DocmapError as error:
        raise DocmapError(f"{file}:{query.line}: {error}") from error
    rank, gone = _rank(query, reply.hits, docs.root, snapshot)
    first = next((section_ref(hit.path, hit.anchor, hit.line) for hit in reply.hits), None)
    result = Result(query.query, query.terms, query.expect, query.absent, reply.status, rank, first)
    return Outcome(query.line, result, reply, gone)


def _rank(
    query: Query, hits: list[Hit], root: str, snapshot: Snapshot
) -> tuple[int | None, list[str]]:
    ranks, gone = [], []
    for ref in query.expect:
        try:
            place = resolve(ref, root, snapshot)
        except NotFoundError as error:
            # With no likelier name, the best hit is the best guess.
            guess = (
                f"{error.cause}. Likely now: {hits[0].ref}" if hits and not error.nearest else error
            )
            gone.append(f"expect no longer exists: {guess}")
            continue
        for rank, hit in enumerate(hits, 1):
            if (
                hit.path == place.source.asset.path
                and hit.line <= (place.line or hit.line) <= hit.end_line
            ):
                ranks.append(rank)
    return min(ranks, default=None), gone


def _figures(answerable: list[Outcome], everything: list[Outcome]) -> dict[str, float | None]:
    def mean(values: Sequence[float]) -> float | None:
        return fmean(values) if values else None

    ranks = [outcome.result.rank for outcome in answerable if outcome.result.expect]
    return {
        "empty": sum(not outcome.reply.hits for outcome in answerable),
        "average_hits": mean([outcome.reply.relevant for outcome in answerable]),
        "weak": mean([outcome.reply.status == "weak" for outcome in answerable]),
        "hit_rate": mean([rank is not None for rank in ranks]),
        "first_hit_rate": mean([rank == 1 for rank in ranks]),
        "mrr": mean([1 / rank if rank else 0 for rank in ranks]),
        "tokens": max(count_tokens(outcome.reply.text) for outcome in everything),
    }


def _breach(name: str, bound: float, figure: float | None, outcomes: list[Outcome]) -> str | None:
    if figure is None or (figure >= bound if name.startswith("min_") else figure <= bound):
        return None
    culprits = {
        "max_empty": [o.result.query for o in outcomes if not o.reply.hits],
        "max_weak": [o.result.query for o in outcomes if o.reply.status == "weak"],
        "min_hit_rate": [o.result.query for o in outcomes if o.result.expect and not o.result.rank],
    }.get(name, [])
    named = ", ".join(
        [f'"{query}"' for query in culprits[:_NAMED]] + ["…"] * (len(culprits) > _NAMED)
    )
    return f"{name} is {bound:g}, but the figure is {round(figure, 3):g}" + (
        f": {named}" if named else ""
    )


def _faults(
    outcome: Outcome, before: Result | None, misses_allowed: bool
) -> Iterator[tuple[str, str]]:
    now = outcome.result
    if outcome.gone:
        yield from (("expect gone", why) for why in outcome.gone)
    elif before and now.is_worse_than(before):
        yield "regression", f"got worse. Before: {before}. Now: {now}"
    elif now.absent and now.status == "ok":
        yield "not absent", f"should be absent, but the reply is ok, with {now.first}"
    elif now.expect and not now.rank and not misses_allowed and not before:
        yield "miss", f"expected {' or '.join(now.expect)}, but found {now.first or 'nothing'}"
