"""Assembling a `Document` from what a reader finds, within the limits that all formats share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from docmap.errors import UnreadableError
from docmap.scan.document import (
    Asset,
    Block,
    BlockKind,
    Document,
    Include,
    Link,
    Outline,
    Section,
    Statement,
    Table,
    Text,
)
from docmap.scan.kinds import kind_of
from docmap.scan.languages import language_of
from docmap.scan.sentences import joined, pieces, sentences
from docmap.scan.slugs import Slugger
from docmap.scan.standing import standing_of
from docmap.tokens import count_tokens, shorten

MAX_SECTIONS = 20_000
MAX_PARTS = 300_000  # statements, links and anchors together
MAX_TITLE = 300  # characters; a title is repeated in every passage under it
_MAX_COLUMNS = 600  # characters; so is a table's header
_MAX_ALIASES = 30
_MAX_METADATA = 3000  # characters
_SUMMARY_TOKENS = 60
_SUMMARY_BLOCKS = 30  # a summary is looked for among this many


@dataclass(slots=True)
class Metadata:
    """What a file says of itself, as in front matter."""

    title: str = ""
    name: str = ""  # a skill's
    description: str = ""
    aliases: Sequence[str] = ()
    tags: Sequence[str] = ()
    status: str = ""  # such as "draft" or "superseded"
    successor: str = ""
    routes: Sequence[str] = ()  # its id, slug or permalink on a site


class TableRow(NamedTuple):
    row: int
    end_row: int
    text: str


class _Heading(NamedTuple):
    row: int
    level: int
    title: str
    anchor: str
    end_line: int | None


@dataclass(slots=True)
class Builder:
    """A reader reports what it finds in the order of the file, and places it by row.

    It first gives the text to show: the file's own with `show`, or shorter text with `write`.
    """

    path: str
    metadata: Metadata = field(default_factory=Metadata)
    slugger: Slugger = field(default_factory=Slugger)
    has_shell: bool = False
    has_generated_anchors: bool = False
    rows: list[str] = field(default_factory=list)
    _lines: list[int] = field(default_factory=list)  # of each row; empty if rows are lines
    _headings: list[_Heading] = field(default_factory=list)
    _blocks: dict[int, list[Block]] = field(default_factory=dict)
    _anchors: dict[str, int] = field(default_factory=dict)
    _links: list[Link] = field(default_factory=list)
    _includes: list[Include] = field(default_factory=list)
    _tables: list[Table] = field(default_factory=list)
    _parts: int = 0

    def show(self, text: str) -> None:
        """Only LF ends a line, whatever `splitlines` thinks."""
        self.rows = text.removesuffix("\n").split("\n") if text else []

    def write(self, text: str, line: int) -> int:
        """Add rows to show, all of which come from `line`. Returns the first one's number."""
        first, added = len(self.rows) + 1, text.split("\n")
        self._count(len(added) // 2)
        self._lines += [max([line, *self._lines[-1:]])] * len(added)
        self.rows += added
        return first

    def heading(
        self, row: int, level: int, title: str, anchor: str, end_line: int | None = None
    ) -> None:
        """Open a section. Give `end_line` if it ends before the next one starts."""
        if self._headings and self._headings[-1].row >= row:
            return  # a row belongs to one section
        if len(self._headings) == MAX_SECTIONS:
            raise UnreadableError(f"over the limit of {MAX_SECTIONS:,} headings; split it")
        unique = self.slugger.unique(anchor[:MAX_TITLE]) if level else ""
        self._headings.append(_Heading(row, level, title[:MAX_TITLE], unique, end_line))
        if len(title) > MAX_TITLE:
            self.prose(row, title)

    def prose(self, row: int, text: str, marker: str = "", continues: bool = False) -> None:
        """A paragraph; or with a `marker` such as "- ", a list item. It keeps its line breaks."""
        statements = self._placed(sentences(text, row))
        if statements and marker:
            statements[0] = statements[0]._replace(text=marker + statements[0].text)
        self._add("item" if marker else "paragraph", statements, continues)

    def code(self, row: int, text: str, continues: bool = False) -> None:
        numbered = enumerate(text.split("\n"), row)
        found = (
            piece for number, line in numbered for piece in pieces(line.rstrip(), number, number)
        )
        self._add("code", self._placed(found), continues)

    def table(self, columns: str, rows: Iterable[TableRow], continues: bool = False) -> None:
        found = (piece for one in rows for piece in pieces(one.text, one.row, one.end_row))
        statements, columns = self._placed(found), columns[:_MAX_COLUMNS]
        self._add("table", statements, continues, columns)
        if statements and columns:
            self._tables.append(Table(statements[0].line, statements[-1].end_line, columns))

    def link(self, link: Link) -> None:
        """The reader gives a row as its `line`, and it is stored with that row's line."""
        self._count(1)
        self._links.append(link._replace(line=self._line(link.line)) if self._lines else link)

    def include(self, include: Include) -> None:
        """The reader gives a row as its `line`, and it is stored with that row's line."""
        self._count(1)
        self._includes.append(include._replace(line=self._line(include.line)))

    def anchor(self, row: int, name: str) -> None:
        self._count(1)
        self._anchors.setdefault(name, self._line(row))

    def finish(self) -> Document:
        sections = self._sections()
        blocks = {section.row: self._blocks.get(section.row, []) for section in sections}
        opening = list(islice((b for some in blocks.values() for b in some), _SUMMARY_BLOCKS))
        metadata, title = self.metadata, self._title()
        standing, successor = standing_of(
            self.path, title, metadata.status, metadata.successor, sections, blocks, self._links
        )
        summary = metadata.description or _first_sentences(opening)
        asset = Asset(
            path=self.path,
            kind=kind_of(self.path),
            title=title,
            summary=shorten(summary[: 20 * _SUMMARY_TOKENS], _SUMMARY_TOKENS),
            aliases=[alias[:MAX_TITLE] for alias in metadata.aliases[:_MAX_ALIASES]],
            tokens=sum(section.tokens for section in sections),
            language=language_of(_sample_of_prose(title, blocks)),
            standing=standing,
            successor=successor,
            has_shell=self.has_shell,
        )
        outline = Outline(
            asset=asset,
            sections=sections,
            anchors=self._anchors,
            has_generated_anchors=self.has_generated_anchors,
            links=self._links,
            includes=self._includes,
            tables=self._tables,
            routes=metadata.routes[:_MAX_ALIASES],
        )
        text = Text(self.rows, self._lines or range(1, len(self.rows) + 1))
        keywords = " ".join(", ".join(filter(None, [metadata.name, *metadata.tags])).split())
        description = metadata.description[:_MAX_METADATA]
        return Document(outline, text, blocks, description, keywords[:_MAX_METADATA])

    def _line(self, row: int) -> int:
        row = max(1, min(row, len(self.rows)))
        return self._lines[row - 1] if self._lines else row

    def _placed(self, by_row: Iterable[Statement]) -> list[Statement]:
        statements = list(islice(by_row, MAX_PARTS + 1))
        self._count(len(statements))
        if not self._lines:
            return statements
        return [Statement(self._line(s.line), self._line(s.end_line), s.text) for s in statements]

    def _add(
        self, kind: BlockKind, statements: list[Statement], continues: bool, columns: str = ""
    ) -> None:
        if statements:
            blocks = self._blocks.setdefault(self._headings[-1].row if self._headings else 1, [])
            blocks.append(Block(kind, statements, columns, continues and bool(blocks)))

    def _count(self, parts: int) -> None:
        self._parts += parts
        if self._parts > MAX_PARTS:
            raise UnreadableError(
                f"over the limit of {MAX_PARTS:,} sentences, rows and links; split it"
            )

    def _sections(self) -> list[Section]:
        headings = [heading for heading in self._headings if heading.row <= len(self.rows)]
        if self.rows and (not headings or headings[0].row > 1):
            headings.insert(0, _Heading(1, 0, "", "", None))
        next_rows = [heading.row for heading in headings[1:]] + [len(self.rows) + 1]
        return [
            Section(
                line=self._line(heading.row),
                end_line=max(heading.end_line or 0, self._line(next_row - 1)),
                level=heading.level,
                title=heading.title,
                anchor=heading.anchor,
                tokens=count_tokens("\n".join(self.rows[heading.row - 1 : next_row - 1])),
                row=heading.row,
            )
            for heading, next_row in zip(headings, next_rows, strict=False)
        ]

    def _title(self) -> str:
        """Never taken from the body, so that editing a doc leaves the shell alone."""
        *_, folder, name = ["", *self.path.split("/")]
        stem = name.rpartition(".")[0] or name
        if stem.lower() in ("readme", "index", "skill") and folder:
            stem = folder
        first = next((heading for heading in self._headings if heading.title.strip()), None)
        heading = first.title if first and first.level == 1 else ""
        title = self.metadata.title.strip() or heading or self.metadata.name or stem
        return " ".join(title[:MAX_TITLE].split())


def _first_sentences(blocks: list[Block]) -> str:
    """The first paragraph that reads as prose, and not as badges, a status or a language switch."""
    fallback = ""
    for block in blocks:
        if block.kind not in ("paragraph", "item"):
            continue
        text = joined([statement.text for statement in block.statements[:10]])[:600]
        text = re.sub(r"^(?:- |\[!\w+\] )+", "", text)
        if " | " in text:
            continue
        if count_tokens(text) >= 5 and re.search(r"\.(\W|$)|[。！？]|[:：!?]$", text):
            return text
        if not fallback and len(text) > 12:
            fallback = text
    return fallback


def _sample_of_prose(title: str, blocks: dict[int, list[Block]]) -> str:
    prose = (block for some in blocks.values() for block in some if block.kind != "code")
    texts = (statement.text[:200] for block in prose for statement in block.statements)
    return " ".join([title, *islice(texts, 40)])
