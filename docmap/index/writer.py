"""Tantivy's writer, with its failures marked as such."""

import contextlib
from collections.abc import Iterable

from tantivy import Document, Index

from docmap.index.damage import IndexFailureError, uses_tantivy
from docmap.index.records import Fields
from docmap.index.schema import SCHEMA
from docmap.index.thesaurus import Concept, key

_MEMORY = 25_000_000  # bytes


class Writer:
    """Nothing that it does is seen by anybody before `commit`."""

    @uses_tantivy
    def __init__(self, index: Index) -> None:
        self._writer = index.writer(_MEMORY, num_threads=1)

    def __enter__(self) -> Writer:
        return self

    def __exit__(self, *failure: object) -> None:
        with contextlib.suppress(IndexFailureError):  # a failed merge leaves the commit as it is
            self._close()

    @uses_tantivy
    def add(self, stored: Iterable[Fields]) -> None:
        for fields in stored:
            self._writer.add_document(Document.from_dict(fields, SCHEMA))

    def add_concepts(self, tag: str, concepts: Iterable[Concept]) -> None:
        self.add(
            [
                {
                    "tag": tag,
                    "trigger": " ".join(map(key, concept.triggers())),
                    "record": concept.to_line().encode(),
                }
                for concept in concepts
            ]
        )

    @uses_tantivy
    def delete(self, tag: str) -> None:
        self._writer.delete_documents_by_term("tag", tag)

    def replace(self, tag: str, record: bytes) -> None:
        self.delete(tag)
        self.add([{"tag": tag, "record": record}])

    @uses_tantivy
    def commit(self) -> None:
        self._writer.commit()

    @uses_tantivy
    def _close(self) -> None:
        self._writer.wait_merging_threads()  # this also releases tantivy's lock
