"""What the index stores, besides the parts of a `Document`."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from docmap.scan.document import Asset, Standing

Fields = dict[str, Any]  # the values of one of tantivy's documents, by the schema's names
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def to_json(record: object) -> bytes:
    return _ENCODER.encode(record).encode(errors="surrogatepass")


def digest(data: bytes) -> str:
    from hashlib import sha256

    return sha256(data).hexdigest()[:24]


class Passage(NamedTuple):
    """A section or, if that is long, a part of one. This is what a lookup ranks."""

    path: str
    section_number: int  # from 0
    part: int  # from 0
    parts: int  # how many its section has
    line: int  # where it starts
    section_count: int  # how many sections its file has
    section_line: int
    section_end_line: int
    section_tokens: int
    section_hash: int  # of the section's text, to find copies by
    anchor: str
    headings: Sequence[str]  # outermost first
    page: str  # its file's path as links spell it
    title: str  # of its file
    kind: str  # of its file
    language: str  # of its file
    standing: Standing  # of its file, or else of its section
    successor: str
    has_subsections: bool
    has_include: bool  # its section pulls in text that only `read` shows
    opens_file: bool
    link_share: float  # how much of it is links, as in a list of contents
    length: int  # of `body`, in bytes
    code_lines: Sequence[int]  # the lines of `body` that are code, counted from 0
    # The rest is text as `terms.analyse` gives it:
    head: str  # its heading and, if it opens the file, the file's other names
    trail: str  # the headings above it, and the path
    body: str  # a statement a line
    link_text: str  # the words of its links


class CatalogRow(NamedTuple):
    """What the index holds of one file."""

    asset: Asset
    digest: str  # of its bytes
    passages: int
    length: int  # of its passages together
    hidden_from: Sequence[str]  # the askers' languages that get a translation of it instead

    @classmethod
    def from_json(cls, fields: list[Any]) -> CatalogRow:
        row = cls._make(fields)
        return row._replace(asset=Asset._make(row.asset))


class Job(NamedTuple):
    """A file that has to be indexed."""

    path: str
    size: int
    blob: str = ""  # what to ask git for, if a sparse checkout leaves the file out
    hidden_from: Sequence[str] = ()


class Prepared(NamedTuple):
    """A file, ready for the index. With neither a row nor a problem, it turned out to be no doc."""

    path: str
    stamp: int
    row: CatalogRow | None = None
    stored: Sequence[Fields] = ()
    problem: str = ""  # why it could not be read
    is_partial: bool = False  # this is only a batch of a large file's passages, and more follows
