"""Reading one file into an asset, its sections and their passages."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from docmap.errors import DocmapError, UnreadableError
from docmap.scan.document import HTML_ID, Document, parse_document
from docmap.scan.kinds import kind_of
from docmap.scan.markers import find_block
from docmap.scan.records import Asset, Passage, Section
from docmap.scan.shapes import BLANK, CODE, MORE, PROSE, SILENT, blocks
from docmap.tokens import count_tokens, shorten

MAX_LINES = 200_000
MAX_SECTIONS = 20_000
PASSAGE_TOKENS = 350
_SUMMARY_TOKENS = 60
_SUMMARY_CHARACTERS = 600
_SUMMARY_SEARCH_LINES = 80


class ScannedFile(NamedTuple):
    asset: Asset
    sections: list[Section]
    passages: list[list[Passage]]  # for each section
    has_front_matter: bool
    front_matter_words: str  # what its authors say it is about
    other_anchors: dict[str, int]  # ids that links may name besides the sections' own -> line


def scan_file(path: str, text: str) -> ScannedFile:
    if text.count("\n") > MAX_LINES:
        raise UnreadableError(f"over the limit of {MAX_LINES:,} lines; split it")
    document = _hide_own_block(parse_document(text, mdx=path.lower().endswith(".mdx")), text)
    if len(document.headings) > MAX_SECTIONS:
        raise UnreadableError(f"over the limit of {MAX_SECTIONS:,} headings; split it")
    sections = list(_sections(document))
    front = document.front_matter
    description = front.text("description", "summary")
    asset = Asset(
        path=path,
        kind=kind_of(path),
        title=_title(path, document),
        summary=shorten(description or _first_sentences(document), _SUMMARY_TOKENS),
        aliases=front.items("aliases", "alias"),
        tokens=sum(section.tokens for section in sections),
    )
    about = [front.text("name"), description, *front.items("tags", "keywords")]
    passages = [list(_passages(document, section)) for section in sections]
    anchors = _other_anchors(document, text)
    return ScannedFile(asset, sections, passages, bool(front.length), " ".join(about), anchors)


def _hide_own_block(document: Document, text: str) -> Document:
    if "<!-- docmap:" in text:
        with contextlib.suppress(DocmapError):  # `build` reports broken markers
            if block := find_block(document.lines, document.shape):
                before, after = document.shape[: block.start], document.shape[block.stop :]
                outside = [
                    heading for heading in document.headings if heading.line - 1 not in block
                ]
                return document._replace(
                    shape=before + SILENT * len(block) + after, headings=outside
                )
    return document


def _sections(document: Document) -> Iterator[Section]:
    starts = [heading[:4] for heading in document.headings]
    if document.lines and (not starts or starts[0][0] > 1):
        starts.insert(0, (1, 0, "", ""))
    ends = [line - 1 for line, *_ in starts[1:]] + [len(document.lines)]
    for (line, level, title, anchor), end in zip(starts, ends, strict=False):
        tokens = count_tokens("\n".join(document.lines[line - 1 : end]))
        yield Section(line, end, level, title, anchor, tokens)


def _passages(document: Document, section: Section) -> Iterator[Passage]:
    """Cut a long section into even parts, never inside a paragraph that could stay whole."""
    lines, shape = document.lines, document.shape
    starts = [section.line - 1]
    if (parts := -(-section.tokens // PASSAGE_TOKENS)) > 1:
        share = sum(map(len, lines[starts[0] : section.end_line])) / parts
        size = 0
        for number in range(starts[0], section.end_line):
            if size >= share * (2 if shape[number] == MORE else 1) and shape[number] != BLANK:
                starts.append(number)
                size = 0
            size += len(lines[number])
    for start, end in zip(starts, [*starts[1:], section.end_line], strict=True):
        yield Passage(start + 1, "\n".join(lines[start:end]), shape[start:end])


def _title(path: str, document: Document) -> str:
    """Never taken from the body, so that editing a doc leaves the shell alone."""
    *_, folder, name = ["", *path.split("/")]
    stem = name.rpartition(".")[0] or name
    if stem.lower() in ("readme", "index", "skill") and folder:
        stem = folder
    first = document.headings[0] if document.headings else None
    heading = first.title if first and first.level == 1 else ""
    front = document.front_matter
    return " ".join((front.text("title") or heading or front.text("name") or stem).split())


def _first_sentences(document: Document) -> str:
    """The first paragraph that reads as prose, and not as badges, a status or a language switch."""
    shape = document.shape[:_SUMMARY_SEARCH_LINES]
    fallback = ""
    for _, kind, text in blocks(document.lines, shape):
        if kind == PROSE:
            text = text[:_SUMMARY_CHARACTERS]
            text = re.sub("(?<=[。！？；])\n", "", text).replace("\n", " ")
            text = re.sub(r"^(?:[>*+-] |\[!\w+\] )+", "", text)
            if (
                " | " not in text
                and count_tokens(text) >= 5
                and re.search("[.。](\\W|$)|[。！？]|[:：!?]$", text)
            ):
                return text
            fallback = fallback or text * (" | " not in text and len(text) > 12)
    return fallback


def _other_anchors(document: Document, text: str) -> dict[str, int]:
    anchors = {h.slug: h.line for h in document.headings if h.slug != h.anchor}
    if "id=" in text or "name=" in text or "{#" in text or "{ #" in text:
        for number, line in enumerate(document.lines):
            if ("<" in line or "{" in line) and document.shape[number] != CODE:
                for anchor in HTML_ID.findall(line) + re.findall(r"\{:? ?#([^\s{}]+)", line):
                    anchors.setdefault(anchor, number + 1)
    return anchors
