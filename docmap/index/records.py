"""What the index stores."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from docmap.scan.records import Asset, Section
from docmap.scan.shapes import COLUMNS

Fields = dict[str, Any]  # of one document
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def to_json(record: object) -> bytes:
    return _ENCODER.encode(record).encode(errors="surrogatepass")


def digest(data: bytes) -> str:
    from hashlib import sha256

    return sha256(data).hexdigest()[:24]


class Entry(NamedTuple):
    """A passage, with all that ranking needs to know of it."""

    path: str
    section_line: int
    line: int
    end_line: int
    anchor: str
    headings: Sequence[str]  # outermost first
    length: int  # of the analysed body, in bytes
    outline_place: int  # its section's, from 0
    outline_size: int  # sections in its file
    opens_file: bool
    link_share: float  # how much of it is links, as in a contents list
    # Analysed text:
    head: str  # its heading, and what front matter says of the file
    trail: str  # the headings above it, and the path
    body: str  # a statement a line


class Source(NamedTuple):
    """A file as it was indexed. Replies quote this, so they never mix two versions of it."""

    asset: Asset
    sections: list[Section]
    other_anchors: dict[str, int]
    key_terms: dict[str, int]  # word -> how prominent it is here
    shape: str
    lines: list[str]

    @classmethod
    def from_stored(cls, outline: bytes, text: bytes) -> "Source":
        asset, sections, other_anchors, key_terms, shape = json.loads(outline)
        lines = text.decode().split("\n")[: len(shape)]
        outlined = list(map(Section._make, sections))
        return cls(Asset(*asset), outlined, other_anchors, key_terms, shape, lines)

    def columns_above(self, line: int) -> str:
        """The header of the table that has a row at `line`."""
        return self.lines[self.shape.rindex(COLUMNS, 0, line)]


class Cataloged(NamedTuple):
    """What the index holds of one file."""

    asset: Asset
    digest: str
    entries: int
    length: int  # of its entries together

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Cataloged":
        return cls(Asset(*fields[0]), *fields[1:])


class Prepared(NamedTuple):
    """A file, ready for the index."""

    path: str
    stamp: int
    cataloged: Cataloged | None  # None if it could not be read
    documents: list[Fields]
    problem: str = ""
