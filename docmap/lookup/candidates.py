"""The first stage: tantivy picks the few dozen entries worth reading.

Its own BM25 counts deleted entries, so every probe gets a constant score from us instead. The
scores are whole numbers, which add up the same in any order.
"""

from collections import Counter
from collections.abc import Sequence

from tantivy import Occur, Query

from docmap.index.records import Entry
from docmap.index.schema import SCHEMA
from docmap.index.snapshot import Snapshot, all_of
from docmap.lookup.clues import Clue, Probe

_CANDIDATES = 40
_SPARE = 3  # times as many are drawn, in case of twins
_MAX_TWINS = 4  # under the same headings (a long section, or versions of a doc); the rest queue
_STRONG = 1.6
_FAINT = 0.1  # of the heaviest probe
_MAX_POSTINGS = 150_000


def find_candidates(
    clues: list[Clue], filters: Sequence[Sequence[str]], snapshot: Snapshot
) -> list[Entry]:
    """`filters` are sets of tags; an entry needs one from each."""
    heaviest = max(clue.probes[0].weight for clue in clues)
    entries = _search(_worth_searching(clues, heaviest), heaviest, filters, snapshot)
    if len(entries) < _CANDIDATES // 4:
        return _search([clue.probes for clue in clues], heaviest, filters, snapshot)
    return entries


def _worth_searching(clues: list[Clue], heaviest: float) -> list[list[Probe]]:
    """Faint probes, and in a large repo the commonest, are left to the second stage."""
    kept: list[list[Probe]] = [[] for _ in clues]
    probes = [(number, probe) for number, clue in enumerate(clues) for probe in clue.probes]
    postings = 0
    for number, probe in sorted(probes, key=lambda pair: -pair[1].weight):
        if probe.weight < _FAINT * heaviest or postings > _MAX_POSTINGS:
            break
        kept[number].append(probe)
        postings += probe.frequency
    return kept


def _search(
    clues: list[list[Probe]],
    heaviest: float,
    filters: Sequence[Sequence[str]],
    snapshot: Snapshot,
) -> list[Entry]:
    query = Query.boolean_query(
        [(Occur.Should, _best_of(probes, heaviest)) for probes in clues if probes]
    )
    for tags in filters:
        query = query.and_must_match(
            Query.const_score_query(Query.term_set_query(SCHEMA, "tag", tags), 0)
        )
    limit = _CANDIDATES * _SPARE
    hits = snapshot.searcher.search(query, limit, count=False, weight_by_field="prior").hits
    if len(hits) == limit and hits[0][0] > hits[-1][0]:
        # Which of several equals makes the cut would depend on the index's history.
        hits = [hit for hit in hits if hit[0] > hits[-1][0]]
    addresses = [address for _, address in hits]
    seen: Counter[object] = Counter()
    chosen, spare = [], []
    for address, twins in zip(
        addresses, snapshot.searcher.fast_field_values("twins", addresses), strict=True
    ):
        seen[twins] += 1
        chosen.append(address) if seen[twins] <= _MAX_TWINS else spare.append(address)
    return sorted(map(snapshot.entry, (chosen + spare)[:_CANDIDATES]))


def _best_of(probes: list[Probe], heaviest: float) -> Query:
    return Query.disjunction_max_query(
        [
            Query.const_score_query(
                all_of(field, probe.terms), 1 + round(1000 * boost * probe.weight / heaviest)
            )
            for probe in probes
            for field, boost in (("term", 1), ("strong", _STRONG))
        ]
    )
