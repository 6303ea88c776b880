"""Reading one file, and turning it into what tantivy stores."""

import os
import zlib
from collections import Counter
from collections.abc import Iterator

from docmap.errors import NotADocError, UnreadableError
from docmap.filenames import folders_to
from docmap.index import schema
from docmap.index.changes import content_of
from docmap.index.passages import Indexed, passages_of
from docmap.index.records import CatalogRow, Fields, Job, Passage, Prepared, digest, to_json
from docmap.index.terms import index_terms
from docmap.scan.document import Document
from docmap.scan.formats import format_of, page_name, read_document
from docmap.scan.kinds import is_peripheral
from docmap.scan.links import link_target
from docmap.scan.stamps import settled_stamp
from docmap.textfile import decode

_BATCH = 50  # passages


def prepare(root: str, job: Job) -> Iterator[Prepared]:
    """A large file comes in batches, so that no process holds all of its passages at once."""
    path = job.path
    stamp = settled_stamp(os.path.join(root, path))
    try:
        data = content_of(root, path, job.blob)
        if (format := format_of(path, data)) is None:
            raise NotADocError
        document = read_document(path, decode(data), format)
    except NotADocError:
        yield Prepared(path, stamp)
        return
    except UnreadableError as error:
        yield Prepared(path, stamp, problem=str(error))
        return
    asset = document.outline.asset
    file_tags = [schema.file_tag(path), *map(schema.hidden_tag, job.hidden_from)]
    folder_tags = [schema.folder_tag(folder.rstrip("/")) for folder in folders_to(path)]
    tags = [*file_tags, *folder_tags, schema.kind_tag(asset.kind)]
    stored, count, length = [], 0, 0
    for count, indexed in enumerate(passages_of(document), 1):
        stored.append(_passage_fields(indexed, tags))
        length += indexed.passage.length
        if count % _BATCH == 0:
            yield Prepared(path, stamp, stored=stored, is_partial=True)
            stored = []
    row = CatalogRow(asset, digest(data), count, length, job.hidden_from)
    yield Prepared(path, stamp, row, [*stored, _file_fields(document, file_tags)])


def _passage_fields(indexed: Indexed, tags: list[str]) -> Fields:
    passage = indexed.passage
    counts = Counter(index_terms(passage.body))
    in_headings = index_terms(passage.head + passage.trail)
    repeated = [term for term, count in counts.items() if count > 1]
    return {
        "tag": [*tags, schema.passage_tag(passage.path, passage.section_number, passage.part)],
        "term": " ".join([*counts, *in_headings]),
        "strong": " ".join(repeated + in_headings),
        "prior": _prior(passage),
        "headings_hash": zlib.crc32("\n".join([passage.title, *passage.headings]).encode()),
        "record": to_json(passage),
        "content": to_json(indexed.blocks),
    }


def _prior(passage: Passage) -> float:
    """Favours short passages and, among copies, the one nearest the root. No two are alike."""
    place = f"{passage.path}:{passage.section_number}:{passage.part}"
    tie_breaker = zlib.crc32(place.encode()) / 2**32
    nearness = 8 - min(8, passage.path.count("/"))
    if not is_peripheral(passage.path):
        nearness += 20
    factor = 1 + 0.7 / (1 + passage.length / 1000) + (nearness + tie_breaker) / 100
    return float(2**factor - 2)  # tantivy multiplies scores by log2(2 + prior)


def _file_fields(document: Document, tags: list[str]) -> Fields:
    outline, text = document.outline, document.text
    path = outline.asset.path
    cited = set()
    for written in {link.target for link in outline.links if "#" in link.target}:
        if target := link_target(path, written):
            cited.add(schema.citation_tag(page_name(target.path), target.anchor))
    anchors = [schema.anchor_tag(section.anchor) for section in outline.sections]
    lines = [] if isinstance(text.lines, range) else text.lines
    return {
        "tag": [*tags, schema.outline_tag(path), *cited, *anchors],
        "record": to_json(outline),
        "content": to_json({"rows": text.rows, "lines": lines}),
    }
