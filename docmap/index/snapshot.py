"""The index at one commit. Whatever it answers is what a fresh index of the same files would."""

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from math import log
from typing import Any, NamedTuple

from tantivy import DocAddress, Occur, Query, Searcher

from docmap.index import schema
from docmap.index.damage import IndexFailureError, uses_tantivy
from docmap.index.manifest import Manifest, sizes_of
from docmap.index.records import CatalogRow, Passage
from docmap.index.schema import SCHEMA, term_query
from docmap.scan.document import Block, Document, Outline, Text

_COMMON_ANCHOR = 10  # files
_REMEMBERED_COUNTS = 50_000
_MAX_THESAURUS_LINES = 3000


class Candidate(NamedTuple):
    """A passage that a search found, before it is read."""

    score: float
    headings_hash: int  # alike for the parts of one section, and for versions of it
    address: DocAddress


def all_of(field: str, terms: Sequence[str]) -> Query:
    if len(terms) == 1:
        return term_query(field, terms[0])
    return Query.boolean_query([(Occur.Must, term_query(field, term)) for term in terms])


@uses_tantivy
def read_manifest(searcher: Searcher) -> Manifest:
    try:
        return Manifest.from_json(_stored(searcher, schema.MANIFEST, "record"))
    except (TypeError, AttributeError) as error:
        raise IndexFailureError("it was written in another format") from error


class Snapshot:
    """A view of the index at one commit.

    It may leave some docs out, and then counts and searches as if they were not indexed.
    It holds no reference to itself, so that its files are closed as soon as it is dropped.
    """

    def __init__(
        self,
        searcher: Searcher,
        manifest: Manifest,
        withheld: Collection[str] = (),
        language: str = "",
    ) -> None:
        self.manifest = manifest
        self.size = manifest.sizes[language]
        self._searcher = searcher
        self._withheld = withheld
        self._catalog: dict[str, CatalogRow] | None = None
        self._fingerprints: dict[str, int] | None = None
        self._counts: dict[tuple[str, tuple[str, ...]], int] = {}
        self._by_language: dict[str, Snapshot] = {}
        self._exclusions = [term_query("tag", schema.hidden_tag(language))] if language else []
        if withheld:
            tags = [schema.file_tag(path) for path in withheld]
            self._exclusions.append(Query.term_set_query(SCHEMA, "tag", tags))

    def without(self, paths: Collection[str]) -> Snapshot:
        if not (withheld := {*paths, *self._withheld}):
            return self
        manifest = self.manifest._replace(
            files={path: one for path, one in self.manifest.files.items() if path not in withheld},
            unread={
                path: why for path, why in self.manifest.unread.items() if path not in withheld
            },
            sizes=sizes_of(row for path, row in self.catalog().items() if path not in withheld),
        )
        return Snapshot(self._searcher, manifest, withheld)

    def for_language(self, language: str) -> Snapshot:
        """With one version of each translated doc: the one for those who ask in `language`."""
        if language not in self.manifest.sizes:
            return self
        if language not in self._by_language:
            view = Snapshot(self._searcher, self.manifest, self._withheld, language)
            self._by_language[language] = view
        return self._by_language[language]

    def holds(self, path: str) -> bool:
        return path in self.manifest.files and path not in self.manifest.unread

    def paths(self) -> list[str]:
        return [path for path in self.manifest.files if path not in self.manifest.unread]

    @uses_tantivy
    def catalog(self) -> dict[str, CatalogRow]:
        if self._catalog is None:
            rows = map(CatalogRow.from_json, self._record(schema.CATALOG))
            self._catalog = {r.asset.path: r for r in rows if r.asset.path not in self._withheld}
        return self._catalog

    @uses_tantivy
    def inventory(self) -> bytes:
        return _stored(self._searcher, schema.INVENTORY, "record")

    def fingerprints(self) -> dict[str, int]:
        """Of each listed folder's entries."""
        if self._fingerprints is None:
            self._fingerprints = json.loads(self.inventory())["listing"]["fingerprints"]
        return self._fingerprints

    @uses_tantivy
    def outline(self, path: str) -> Outline:
        return Outline.from_json(self._record(schema.outline_tag(path)))

    @uses_tantivy
    def text(self, path: str) -> Text:
        stored = self._record(schema.outline_tag(path), "content")
        return Text(stored["rows"], stored["lines"] or range(1, len(stored["rows"]) + 1))

    @uses_tantivy
    def blocks(self, path: str, section_number: int, part: int) -> list[Block]:
        stored = self._record(schema.passage_tag(path, section_number, part), "content")
        return list(map(Block.from_json, stored))

    @uses_tantivy
    def passage(self, path: str, section_number: int, part: int) -> Passage | None:
        tag = schema.passage_tag(path, section_number, part)
        return next(iter(self.passages(self._find(term_query("tag", tag), 1))), None)

    @uses_tantivy
    def passages(self, addresses: Iterable[DocAddress]) -> list[Passage]:
        records = (self._searcher.doc(address)["record"][0] for address in addresses)
        return [Passage._make(json.loads(record.decode())) for record in records]

    def document(self, path: str) -> Document:
        outline = self.outline(path)
        blocks = {one.row: self.section_blocks(path, n) for n, one in enumerate(outline.sections)}
        return Document(outline, self.text(path), blocks)

    @uses_tantivy
    def section_blocks(self, path: str, section_number: int) -> list[Block]:
        blocks: list[Block] = []
        for part in count():
            tag = schema.passage_tag(path, section_number, part)
            if not self._searcher.doc_freq("tag", tag) or not (
                found := self._find(term_query("tag", tag), 1)
            ):
                break
            blocks += map(Block.from_json, json.loads(self._searcher.doc(found[0])["content"][0]))
        return [block for block in blocks if block.kind != "summary"]

    @uses_tantivy
    def files_with_anchor(self, anchor: str) -> list[str]:
        """Empty if very many have it, since an anchor such as "usage" points to none of them."""
        found = self._find(term_query("tag", schema.anchor_tag(anchor)), _COMMON_ANCHOR)
        if len(found) == _COMMON_ANCHOR:
            return []
        records = [json.loads(self._searcher.doc(address)["record"][0]) for address in found]
        return sorted(Outline.from_json(record).asset.path for record in records)

    @uses_tantivy
    def thesaurus_lines(self, keys: Iterable[str]) -> list[str]:
        if not (triggers := [key for key in keys if self._searcher.doc_freq("trigger", key)]):
            return []
        query = Query.boolean_query([(Occur.Should, term_query("trigger", t)) for t in triggers])
        hits = self._searcher.search(query, _MAX_THESAURUS_LINES, count=False).hits
        return sorted(self._searcher.doc(address)["record"][0].decode() for _, address in hits)

    @uses_tantivy
    def search(self, query: Query, limit: int) -> list[Candidate]:
        """Best first, by the query's score and the passage's prior."""
        visible = self._visible(query)
        hits = self._searcher.search(visible, limit, count=False, weight_by_field="prior").hits
        hashes = self._searcher.fast_field_values("headings_hash", [address for _, address in hits])
        return [
            Candidate(score, int(headings_hash or 0), address)
            for (score, address), headings_hash in zip(hits, hashes, strict=True)
        ]

    def rarity(self, frequency: int) -> float:
        """BM25's inverse document frequency."""
        return log(1 + (self.size.passages - frequency + 0.5) / (frequency + 0.5))

    def frequency(self, terms: tuple[str, ...], field: str = "term") -> int:
        """How many passages hold all of `terms`; or with the field "tag", how many files."""
        if (known := self._counts.get((field, terms))) is None:
            if len(self._counts) > _REMEMBERED_COUNTS:
                self._counts.clear()
            known = self._counts[field, terms] = self._count(terms, field)
        return known

    @uses_tantivy
    def _count(self, terms: tuple[str, ...], field: str) -> int:
        at_most = min([self._searcher.doc_freq(field, term) for term in terms])
        is_exact = len(terms) == 1 and not (self.manifest.has_deletions or self._exclusions)
        if at_most == 0 or is_exact:
            return at_most
        result = self._searcher.search(self._visible(all_of(field, terms)), 1)
        return int(result.count)  # type: ignore[attr-defined]

    def _visible(self, query: Query) -> Query:
        if not self._exclusions:
            return query
        excluded = [(Occur.MustNot, exclusion) for exclusion in self._exclusions]
        return Query.boolean_query([(Occur.Must, query), *excluded])

    def _find(self, query: Query, limit: int) -> list[DocAddress]:
        hits = self._searcher.search(self._visible(query), limit, count=False).hits
        return [address for _, address in hits]

    def _record(self, tag: str, field: str = "record") -> Any:
        return json.loads(_stored(self._searcher, tag, field))


def _stored(searcher: Searcher, tag: str, field: str) -> bytes:
    """Unless exactly one of tantivy's documents has the tag, the index is damaged."""
    [(_, address)] = searcher.search(term_query("tag", tag), 2, count=False).hits
    [value] = searcher.doc(address)[field]
    return bytes(value)
