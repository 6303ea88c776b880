"""HTML inside Markdown: its headings, tables, listings and paragraphs."""

import html
import re
from collections.abc import Callable, Iterator

from docmap.scan.builder import Builder, TableRow
from docmap.scan.markdown.inline import InlineReader
from docmap.scan.tables import Cell, Grid

_HIDDEN = re.compile(r"(?is)<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)")
_STRUCTURE = re.compile(
    r"(?is)(?P<pre><pre\b.*?(?:</pre>|$))|(?P<table><table\b.*?(?:</table>|$))"
    r"|(?P<heading><h(?P<level>[1-6])(?P<attributes>\s[^<>]*)?>(?P<title>.{0,1000}?)</h(?P=level)>)"
)
_PARAGRAPH_START = re.compile(r"(?i)(?=<(?:p|div|li|dt|summary|tr|blockquote|figcaption)\b)")
_ROW_START = re.compile(r"(?i)<tr\b[^<>]*>")
_CELL_START = re.compile(r"(?i)<t[dh]\b([^<>]*)>")
_TAG = re.compile("<[^<>]*>")
_ID = re.compile(r"""\s(?:id|name)=["']?([^\s"'<>]+)""")

AddHeading = Callable[[int, int, str, str | None], None]  # row, level, title, the author's own id


class HtmlReader:
    def __init__(self, builder: Builder, inline: InlineReader, add_heading: AddHeading) -> None:
        self._builder = builder
        self._inline = inline
        self._add_heading = add_heading

    def read(self, source: str, row: int) -> None:
        source = without_hidden(source)
        position = 0
        for match in _STRUCTURE.finditer(source):
            self._paragraphs(source[position : match.start()], row)
            row += source.count("\n", position, match.start())
            if match["pre"]:
                self._builder.code(row, html.unescape(_TAG.sub(_line_breaks, match[0])))
            elif match["table"]:
                self._table(match[0], row)
            else:
                self._inline.plain(match[0], row)  # for the links and anchors in it
                title = " ".join(html.unescape(_TAG.sub("", match["title"])).split())
                own_id = _ID.search(match["attributes"] or "")
                self._add_heading(row, int(match["level"]), title, own_id[1] if own_id else None)
            row, position = row + match[0].count("\n"), match.end()
        self._paragraphs(source[position:], row)

    def _paragraphs(self, source: str, row: int) -> None:
        for part in _PARAGRAPH_START.split(source):
            text = re.sub(" {2,}", " ", self._inline.plain(part, row))
            if _TAG.sub("", text).strip() or '="' in text:  # a lone <Tabs> says nothing
                is_item = part[:3].lower() == "<li"
                self._builder.prose(row, text, "- " if is_item else "", continues=is_item)
            row += part.count("\n")

    def _table(self, source: str, row: int) -> None:
        first_row = _ROW_START.search(source)
        self._paragraphs(source[: first_row.start()] if first_row else source, row)  # its caption
        rows = list(self._rows(source, row))
        if len(rows) > 1:
            self._builder.table(rows[0].text, rows[1:])
        else:
            self._builder.table("", rows)

    def _rows(self, source: str, row: int) -> Iterator[TableRow]:
        grid, position = Grid(), 0
        for opening, body in _split_at(_ROW_START, source):
            row += source.count("\n", position, opening.start())
            position, cells = opening.start(), []
            for cell, content in _split_at(_CELL_START, body):
                cell_row = row + body.count("\n", 0, min(cell.start(), 5000))
                text = " ".join(self._inline.plain(content, cell_row).split())
                cells.append(Cell(text, _span("rowspan", cell[1]), _span("colspan", cell[1])))
            if cells:
                yield TableRow(row, row + body.rstrip().count("\n"), grid.next_row(cells))


def without_hidden(source: str) -> str:
    """Without comments, scripts and styles, but with as many lines."""
    return _HIDDEN.sub(_line_breaks, source)


def _split_at(pattern: re.Pattern[str], source: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each opening tag, with the text up to the next. HTML may leave the closing tags out."""
    previous = None
    for match in pattern.finditer(source):
        if previous:
            yield previous, source[previous.end() : match.start()]
        previous = match
    if previous:
        yield previous, source[previous.end() :]


def _span(name: str, attributes: str) -> int:
    found = re.search(rf"""(?i){name}=["'{{]?([0-9]{{1,4}})""", attributes) if attributes else None
    return int(found[1]) if found else 1


def _line_breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
