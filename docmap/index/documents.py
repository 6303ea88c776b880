"""Turning one file into the documents that the index stores."""

import os
import re
import zlib
from collections import Counter
from collections.abc import Iterator

from docmap.errors import UnreadableError
from docmap.index.keyterms import key_terms
from docmap.index.records import Cataloged, Entry, Fields, Prepared, digest, to_json
from docmap.index.schema import anchor_tag, citation_tag, file_tag, folder_tag, kind_tag, source_tag
from docmap.index.terms import analyse, index_terms
from docmap.scan.asset import ScannedFile, scan_file
from docmap.scan.kinds import is_sidelined, page_name
from docmap.scan.links import citations
from docmap.scan.records import Section, with_trails
from docmap.scan.shapes import PROSE, blocks
from docmap.scan.stamps import settled_stamp
from docmap.textfile import decode, read_bytes, unix_newlines

_LINKED = re.compile(r"\[[^\[\]]*\]\([^()]*\)")


def prepare(root: str, path: str) -> Prepared:
    location = os.path.join(root, path)
    stamp = settled_stamp(location)
    try:
        if os.path.islink(location):
            raise UnreadableError("became a symlink while it was being mapped")
        data = read_bytes(location)
        text = unix_newlines(decode(data).text)
        file = scan_file(path, text)
    except UnreadableError as error:
        return Prepared(path, stamp, None, [], str(error))
    prose: list[str] = []
    entries = list(_entries(file, prose))
    folders = [path[: slash.start()] for slash in re.finditer("/", path)]
    tags = [file_tag(path), kind_tag(file.asset.kind), *map(folder_tag, folders)]
    documents = [_entry_fields(entry, file.asset.title, tags) for entry in entries]
    documents.append(_source_fields(file, text, "\n".join(prose)))
    length = sum(entry.length for entry in entries)
    return Prepared(
        path, stamp, Cataloged(file.asset, digest(data), len(entries), length), documents
    )


def _entries(file: ScannedFile, prose: list[str]) -> Iterator[Entry]:
    """Each passage that says something. The file's paragraphs are added to `prose` on the way."""
    asset = file.asset
    where = analyse(page_name(asset.path).replace("/", " "))
    about = "\n".join([asset.title, *asset.aliases])
    opens_file = True
    for place, (section, headings) in enumerate(with_trails(file.sections)):
        trail = where + analyse("\n".join(dict.fromkeys([about, *headings[:-1]])))
        for passage in file.passages[place]:
            found = list(blocks(passage.text.split("\n"), passage.shape))
            only_front_matter = len(file.sections) == 1 and file.has_front_matter
            if not (found or section.level or only_front_matter):
                continue
            prose += [text for _, kind, text in found if kind == PROSE]
            head, body = _heading_words(section), "\n".join([text for _, _, text in found])
            if opens_file:
                head = "\n".join(dict.fromkeys([head, asset.title, *asset.aliases]))
                body = f"{file.front_matter_words}\n{body}"
            linked = sum(map(len, _LINKED.findall(passage.text))) if "](" in passage.text else 0
            analysed = analyse(body)
            yield Entry(
                path=asset.path,
                section_line=section.line,
                line=passage.line,
                end_line=passage.line + len(passage.shape) - 1,
                anchor=section.anchor,
                headings=headings,
                length=len(analysed.encode()),
                outline_place=place,
                outline_size=len(file.sections),
                opens_file=opens_file,
                link_share=round(linked / (len(passage.text) + 1), 2),
                head=analyse(head),
                trail=trail,
                body=analysed,
            )
            opens_file = False


def _heading_words(section: Section) -> str:
    """The title; and under a Chinese title, an explicit English id is a free translation."""
    translated = section.anchor.isascii() and not section.title.isascii()
    return f"{section.title}\n{section.anchor}" if translated else section.title


def _entry_fields(entry: Entry, title: str, tags: list[str]) -> Fields:
    counts = Counter(index_terms(entry.body))
    named = index_terms(entry.head + entry.trail)
    strong = [term for term, count in counts.items() if count > 1]
    return {
        "tag": tags,
        "term": " ".join([*counts, *named]),
        "strong": " ".join(strong + named),
        "prior": _prior(entry),
        "twins": zlib.crc32("\n".join([title, *entry.headings]).encode()),
        "record": to_json(entry[:-3]),
        "text": "\t".join(entry[-3:]).encode(),
    }


def _prior(entry: Entry) -> float:
    """Favours short entries and, among copies, the one nearest the root. No two are alike."""
    tie_breaker = zlib.crc32(f"{entry.path}:{entry.line}".encode()) / 2**32
    nearness = 8 - min(8, entry.path.count("/")) + 20 * (not is_sidelined(entry.path))
    factor = 1 + 0.7 / (1 + entry.length / 1000) + (nearness + tie_breaker) / 100
    return 2**factor - 2  # tantivy multiplies scores by log2(2 + prior)


def _source_fields(file: ScannedFile, text: str, prose: str) -> Fields:
    path = file.asset.path
    cited = set()
    for target, anchor in citations(path, text):
        cited |= {citation_tag(page_name(target), anchor), citation_tag(page_name(target), "")}
    cited.discard(citation_tag(page_name(path), ""))
    headings = "\n".join([*file.asset.aliases, *(section.title for section in file.sections)])
    shape = "".join(passage.shape for passages in file.passages for passage in passages)
    return {
        "tag": [
            file_tag(path),
            source_tag(path),
            *cited,
            *(anchor_tag(s.anchor) for s in file.sections),
        ],
        "record": to_json(
            [file.asset, file.sections, file.other_anchors, key_terms(headings, prose), shape]
        ),
        "text": text.encode(),
    }
