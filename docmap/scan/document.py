"""A Markdown file's structure: its headings, and the shape of each line."""

import html
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markdown_it.token import Token

from docmap.scan.anchors import Slugger, slug, title_and_id
from docmap.scan.frontmatter import FrontMatter, read_front_matter
from docmap.scan.parser import parse_blocks
from docmap.scan.shapes import BLANK, CODE, COLUMNS, FENCE, HEADING, MORE, PROSE, ROW, SILENT

_HIDDEN_HTML = re.compile(r"(?is)<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)")
_HTML_HEADING = re.compile(r"(?is)<pre\b.*?(?:</pre>|$)|<h([1-6])(\s[^<>]*)?>(.{0,1000}?)</h\1>")
HTML_ID = re.compile(r"""\s(?:id|name)=["']?([^\s"'<>]+)""")
# A rule under a container's closing line, or `=` in a formula, is no underline.
_FALSE_SETEXT = re.compile(r"^\$\$|(?:^|\n)(?::::+|</\w+>)$")
_ADMONITION = re.compile(r"\s*(?:!!!|\?\?\?\+?|===) ")
_MAX_ADMONITION_DEPTH = 4
_LABELLED_COMPONENT = re.compile(r"""<[A-Z][^<>]*\s(?:title|description|label|name|path)=["']""")


class Heading(NamedTuple):
    line: int  # from 1
    level: int
    title: str
    anchor: str
    slug: str  # GitHub's anchor, which an explicit id does not switch off there


class Document(NamedTuple):
    lines: list[str]
    shape: str  # a letter a line; see `shapes`
    headings: list[Heading]
    front_matter: FrontMatter
    env: dict[str, Any]  # the parser's link definitions


def parse_document(text: str, mdx: bool = False) -> Document:
    """`text` has LF line ends. No other character ends a line, whatever `splitlines` thinks."""
    lines = text.removesuffix("\n").split("\n") if text else []
    front_matter = read_front_matter(lines)
    reader = _Reader(lines, mdx, [SILENT if line.strip() else BLANK for line in lines])
    skipped = front_matter.length
    reader.read("\n".join(lines[skipped:]) + "\n", skipped)
    for definition in reader.env.get("references", {}).values():
        number = definition["map"][0] + skipped
        if number < len(lines) and lines[number].startswith("[^"):  # a footnote with no space in it
            reader.shape[number] = PROSE
    return Document(lines, "".join(reader.shape), reader.headings, front_matter, reader.env)


@dataclass(slots=True)
class _Reader:
    lines: list[str]
    mdx: bool
    shape: list[str]
    headings: list[Heading] = field(default_factory=list)
    env: dict[str, Any] = field(default_factory=dict)
    anchors: Slugger = field(default_factory=Slugger)
    slugs: Slugger = field(default_factory=Slugger)

    def read(self, text: str, offset: int, depth: int = 0) -> None:
        tokens = parse_blocks(text, self.mdx, self.env)
        for number, token in enumerate(tokens):
            if token.map is None or token.type == "inline":
                continue
            start, end = token.map[0] + offset, min(token.map[1] + offset, len(self.lines))
            if token.type == "paragraph_open":
                self._mark(start, end, PROSE, MORE)
            elif token.type == "heading_open":
                source = tokens[number + 1].content
                if depth or (token.markup in "-=" and _FALSE_SETEXT.search(source)):
                    self._mark(start, end, PROSE, MORE)
                else:
                    self._mark(start, end, HEADING, HEADING)
                    self._add_heading(start, int(token.tag[1]), *title_and_id(source, self.env))
            elif token.type == "table_open":
                self._mark(start, end, COLUMNS, ROW)
                self.shape[start + 1] = SILENT
            elif token.type == "fence":
                self._mark(start, end, FENCE, CODE)
                if token.content.count("\n") < end - start - 1:
                    self.shape[end - 1] = FENCE
            elif token.type == "code_block":
                self._read_indented(start, end, depth)
            elif token.type == "html_block":
                self._read_html(token, start, end, depth)

    def _mark(self, start: int, end: int, first: str, rest: str) -> None:
        self.shape[start:end] = first + rest * (end - start - 1)

    def _add_heading(self, start: int, level: int, title: str, explicit_id: str | None) -> None:
        if self.headings and self.headings[-1].line == start + 1:
            return  # a line belongs to one section
        natural = slug(title)
        anchor = self.anchors.unique(explicit_id or natural)
        title = title.replace("\n", " ").strip(" ")
        self.headings.append(Heading(start + 1, level, title, anchor, self.slugs.unique(natural)))

    def _read_indented(self, start: int, end: int, depth: int) -> None:
        """Indented text is code, except under one of MkDocs' admonitions or tabs."""
        above = next(
            (self.lines[n] for n in range(start - 1, -1, -1) if self.shape[n] != BLANK), ""
        )
        if _ADMONITION.match(above) and depth < _MAX_ADMONITION_DEPTH:
            self.read(textwrap.dedent("\n".join(self.lines[start:end])) + "\n", start, depth + 1)
        else:
            self._mark(start, end, CODE, CODE)

    def _read_html(self, token: Token, start: int, end: int, depth: int) -> None:
        visible = _HIDDEN_HTML.sub(lambda hidden: "\n" * hidden[0].count("\n"), token.content)
        for number, line in zip(range(start, end), visible.split("\n"), strict=False):
            if re.sub("<[^<>]*>", "", line).strip() or _LABELLED_COMPONENT.search(line):
                self.shape[number] = PROSE
        line_number, position = start, 0
        for match in _HTML_HEADING.finditer(visible):
            if match[1] and not depth:
                line_number += visible.count("\n", position, match.start())
                position = match.start()
                self._mark(line_number, line_number + match[0].count("\n") + 1, HEADING, HEADING)
                title = " ".join(html.unescape(re.sub("<[^<>]*>", "", match[3])).split())
                explicit = HTML_ID.search(match[2] or "")
                self._add_heading(
                    line_number, int(match[1]), title, explicit[1] if explicit else None
                )
