"""Cutting a document's sections into passages, and analysing their text."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from docmap.index.records import Passage
from docmap.index.terms import analyse
from docmap.scan.document import Block, Document, Link, Section, Statement, with_trails
from docmap.scan.formats import page_name
from docmap.scan.sentences import sentences
from docmap.scan.standing import standing_in_title

PASSAGE_TOKENS = 350
_LINK_MARKUP = 4  # about how many characters a link takes besides its text and target
_LONG_BLOCK = 800  # characters; a shorter table or listing is kept in one passage


class Indexed(NamedTuple):
    passage: Passage
    blocks: list[Block]  # with their statements' terms filled in


def passages_of(document: Document) -> Iterator[Indexed]:
    """Text above the first heading gets a passage only if it says something."""
    asset, sections = document.outline.asset, document.outline.sections
    names = list(dict.fromkeys([asset.title, *asset.aliases]))
    page = page_name(asset.path)
    path_terms = analyse(page.replace("/", " "))
    links = sorted(document.outline.links)
    includes = sorted(include.line for include in document.outline.includes)
    opens_file = True
    for number, (section, headings) in enumerate(with_trails(sections)):
        blocks = document.blocks[section.row]
        if not (blocks or section.level or (len(sections) == 1 and _has_metadata(document))):
            continue
        above = headings[:-1] if section.level else headings
        trail = path_terms + analyse("\n".join(dict.fromkeys([*names, *above])))
        standing = asset.standing or next(filter(None, map(standing_in_title, headings)), "")
        next_level = sections[number + 1].level if number + 1 < len(sections) else 0
        has_include = bisect_left(includes, section.line) < bisect_right(includes, section.end_line)
        parts, text_hash = _cut(blocks, -(-section.tokens // PASSAGE_TOKENS)), _hash(blocks)
        for part_number, part in enumerate(parts):
            head = [_heading_words(section)]
            if opens_file:
                head, part = (
                    list(dict.fromkeys(head + names)),
                    _summary(document, section, part) + part,
                )
            body, code_lines, analysed = _analysed(part)
            own_links = _links_in(part, links) if links and part else []
            passage = Passage(
                path=asset.path,
                section_number=number,
                part=part_number,
                parts=len(parts),
                line=part[0].statements[0].line if part_number else section.line,
                section_count=len(sections),
                section_line=section.line,
                section_end_line=section.end_line,
                section_tokens=section.tokens,
                section_hash=text_hash,
                anchor=section.anchor,
                headings=[title for title in headings if title],
                page=page,
                title=asset.title,
                kind=asset.kind,
                language=asset.language,
                standing=standing,
                successor=asset.successor,
                has_subsections=0 < section.level < next_level,
                has_include=has_include,
                opens_file=opens_file,
                link_share=_link_share(part, own_links) if own_links else 0,
                length=len(body.encode()),
                code_lines=code_lines,
                head=analyse("\n".join(head)),
                trail=trail,
                body=body,
                link_text=analyse("\n".join(link.text for link in own_links)) if own_links else "",
            )
            yield Indexed(passage, analysed)
            opens_file = False


def _has_metadata(document: Document) -> bool:
    """A file of nothing but front matter can still be found by what that says."""
    asset = document.outline.asset
    return bool(document.description or document.keywords or (asset.tokens and not asset.has_shell))


def _cut(blocks: list[Block], count: int) -> list[list[Block]]:
    """Into about `count` even parts. What belongs together is split only if it is very long."""
    if count <= 1:
        return [blocks]
    share = sum(len(s.text) for block in blocks for s in block.statements) / count
    parts: list[list[Block]] = [[]]
    size, follows_lead_in = 0, False
    for block in blocks:
        start = 0  # of the statements that no part has yet
        is_long = sum(len(statement.text) for statement in block.statements) >= _LONG_BLOCK
        has_many_rows = is_long and block.kind in ("table", "code")
        for number, statement in enumerate(block.statements):
            is_good_place = not follows_lead_in
            if number:  # a backslash carries a command on to the next line
                is_good_place = has_many_rows and block.statements[number - 1].text[-1] != "\\"
            if size and size >= (share if is_good_place else share + max(share, _LONG_BLOCK)):
                if number > start:
                    parts[-1].append(_slice(block, start, number))
                parts.append([])
                start, size = number, 0
            size += len(statement.text)
        parts[-1].append(_slice(block, start, len(block.statements)))
        follows_lead_in = block.statements[-1].leads_in
    return parts


def _slice(block: Block, start: int, end: int) -> Block:
    if end - start == len(block.statements):
        return block
    return block._replace(
        statements=block.statements[start:end], continues=block.continues or start > 0
    )


def _summary(document: Document, section: Section, blocks: list[Block]) -> list[Block]:
    """What the front matter says of the file is searched with its first passage."""
    said = sentences(" ".join(document.description.split()), section.line)
    in_text = {statement.text for block in blocks for statement in block.statements}
    statements = [statement for statement in said if statement.text not in in_text]
    statements += sentences(document.keywords, section.line)
    return [Block("summary", statements)] if statements else []


def _analysed(blocks: list[Block]) -> tuple[str, list[int], list[Block]]:
    """The passage's body, which of its lines are code, and its blocks with each statement's terms.

    All are analysed in one call, a line each, which is much quicker than one call for each.
    """
    texts = [
        text for block in blocks for text in (block.columns, *(s.text for s in block.statements))
    ]
    lines = iter(analyse("\n".join(texts)).split("\n"))
    body: list[str] = []
    code_lines: list[int] = []
    analysed = []
    for block in blocks:
        columns = next(lines)
        statements = []
        for statement in block.statements:
            terms = next(lines)
            line, end_line = statement.line, statement.end_line
            statements.append(Statement(line, end_line, statement.text, terms))
        if block.columns:
            body.append(columns)
        if block.kind == "code":
            code_lines += range(len(body), len(body) + len(statements))
        body += [statement.terms for statement in statements]
        analysed.append(Block(block.kind, statements, block.columns, block.continues))
    return "\n".join(body), code_lines, analysed


def _heading_words(section: Section) -> str:
    """The title; and under a Chinese title, an explicit English id is a free translation."""
    translated = section.anchor.isascii() and not section.title.isascii()
    return f"{section.title}\n{section.anchor}" if translated else section.title


def _hash(blocks: list[Block]) -> int:
    text = "\n".join([statement.text for block in blocks for statement in block.statements])
    return zlib.crc32(text.encode())


def _links_in(blocks: list[Block], links: list[Link]) -> list[Link]:
    first, last = blocks[0].statements[0].line, blocks[-1].statements[-1].end_line
    start = bisect_left(links, first, key=lambda link: link.line)
    end = min(start + 200, bisect_right(links, last, key=lambda link: link.line))
    return [link for link in links[start:end] if link.text]


def _link_share(blocks: list[Block], inside: list[Link]) -> float:
    text = sum(len(statement.text) + 1 for block in blocks for statement in block.statements)
    targets = sum(len(link.target) + _LINK_MARKUP for link in inside)
    return round(min(1, (sum(len(link.text) for link in inside) + targets) / (text + targets)), 2)
