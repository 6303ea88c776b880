"""The index at one commit. Whatever it answers is what a fresh index of the same files would."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import log

from tantivy import DocAddress, Index, Occur, Query

from docmap.index.manifest import Manifest
from docmap.index.records import Cataloged, Entry, Source
from docmap.index.schema import CATALOG, MANIFEST, anchor_tag, source_tag, term_query
from docmap.scan.records import Asset

_COMMON_ANCHOR = 10
_REMEMBERED_COUNTS = 50_000
_REMEMBERED_SOURCES = 32
_MAX_THESAURUS_LINES = 3000


def all_of(field: str, terms: Sequence[str]) -> Query:
    if len(terms) == 1:
        return term_query(field, terms[0])
    return Query.boolean_query([(Occur.Must, term_query(field, term)) for term in terms])


class Snapshot:
    def __init__(self, index: Index) -> None:
        self.searcher = index.searcher()
        self.manifest = Manifest.from_json(self._stored(MANIFEST)[0])
        self.frequency = lru_cache(_REMEMBERED_COUNTS)(self._frequency)
        self.source = lru_cache(_REMEMBERED_SOURCES)(self._source)

    @cached_property
    def catalog(self) -> dict[str, Cataloged]:
        rows = json.loads(self._stored(CATALOG)[0])
        return {file.asset.path: file for file in map(Cataloged.from_json, rows)}

    def holds(self, path: str) -> bool:
        return path in self.manifest.files and path not in self.manifest.unread

    def paths(self) -> list[str]:
        return [path for path in self.manifest.files if path not in self.manifest.unread]

    def _source(self, path: str) -> Source:
        return Source.from_stored(*self._stored(source_tag(path)))

    def files_with_anchor(self, anchor: str) -> list[str]:
        """None, if so many have it that it names nothing."""
        hits = self.searcher.search(
            term_query("tag", anchor_tag(anchor)), _COMMON_ANCHOR, count=False
        ).hits
        outlines = [json.loads(self.searcher.doc(address)["record"][0]) for _, address in hits]
        return (
            sorted(Asset(*asset).path for asset, *_ in outlines)
            if len(hits) < _COMMON_ANCHOR
            else []
        )

    def entry(self, address: DocAddress) -> Entry:
        document = self.searcher.doc(address)
        facts = json.loads(document["record"][0].decode())
        return Entry._make(facts + document["text"][0].decode().split("\t"))

    def thesaurus_lines(self, keys: Iterable[str]) -> list[str]:
        if not (triggers := [key for key in keys if self.searcher.doc_freq("trigger", key)]):
            return []
        query = Query.boolean_query(
            [(Occur.Should, term_query("trigger", key)) for key in triggers]
        )
        hits = self.searcher.search(query, _MAX_THESAURUS_LINES, count=False).hits
        return sorted(self.searcher.doc(address)["record"][0].decode() for _, address in hits)

    def rarity(self, frequency: int) -> float:
        """BM25's inverse document frequency."""
        return log(1 + (self.manifest.entries - frequency + 0.5) / (frequency + 0.5))

    def _frequency(self, terms: tuple[str, ...], field: str = "term") -> int:
        """How many live documents hold all of `terms`."""
        including_deleted = min([self.searcher.doc_freq(field, term) for term in terms])
        if including_deleted == 0 or (len(terms) == 1 and not self.manifest.has_deletions):
            return including_deleted
        return int(self.searcher.search(all_of(field, terms), 1).count)  # type: ignore[attr-defined]

    def _stored(self, tag: str) -> tuple[bytes, bytes]:
        [(_, address)] = self.searcher.search(term_query("tag", tag), 2, count=False).hits
        document = self.searcher.doc(address)
        return document["record"][0], document.get_first("text") or b""
