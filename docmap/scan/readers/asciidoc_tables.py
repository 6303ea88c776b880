"""AsciiDoc's tables, in which a row is so many cells, however they are spread over lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docmap.scan.builder import Builder, TableRow
from docmap.scan.readers.asciidoc_inline import AsciiDocInline
from docmap.scan.tables import Cell, Grid

# A bar opens a cell. Before it may stand the columns and rows that it spans, and its style.
_CELL_START = re.compile(
    r"(?:(?<!\S)(?:(?P<columns>\d{1,3})?(?:\.(?P<rows>\d{1,3}))?[+*])?[<^>]?(?:\.[<^>])?[adehlms]?)?"
    r"(?<!\\)\|"
)

# A cell may hold blocks, whose attributes, delimiters and line breaks say nothing in a row.
_CELL_MARKUP = re.compile(r"(?m)^(?:\[(?:source|listing|literal)[^\]\n]*\]|-{4,}|\.{4,})$| \+$")


class _PlacedCell(NamedTuple):
    row: int
    end_row: int
    cell: Cell


def read_table(
    builder: Builder, inline: AsciiDocInline, lines: list[str], first_row: int, style: str
) -> None:
    """`lines` lie between the delimiters, and `style` is what stands in brackets above them."""
    first_line = next((line for line in lines if line), "")
    width = _stated_width(style) or sum(
        int(start["columns"] or 1) for start in _CELL_START.finditer(first_line)
    )
    rows = list(_rows(_cells("\n".join(lines), first_row, inline), width))
    is_set_apart = bool(lines[:1] == [first_line] and lines[1:2] == [""])
    has_header = "noheader" not in style and ("header" in style or is_set_apart)
    if not rows:
        builder.code(first_row, "\n".join(lines))
    elif has_header and len(rows) > 1:
        builder.table(rows[0].text, rows[1:])
    else:
        builder.table("", rows)


def _stated_width(style: str) -> int:
    if not (stated := re.search(r"""\bcols=(?:"([^"]*)"|'([^']*)'|([^,]*))""", style)):
        return 0
    columns = (stated[1] or stated[2] or stated[3] or "").strip()
    if re.fullmatch("[0-9]{1,3}", columns):
        return int(columns)
    repeats = [re.match(r"\s*([0-9]{1,3})\*", column) for column in re.split("[,;]", columns)]
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)


def _cells(text: str, row: int, inline: AsciiDocInline) -> Iterator[_PlacedCell]:
    start = _CELL_START.search(text)
    row += text.count("\n", 0, start.start()) if start else 0
    while start:
        following = _CELL_START.search(text, start.end())
        source = text[start.end() : following.start() if following else len(text)]
        content = " ".join(inline.plain(_CELL_MARKUP.sub("", source), row).split())
        cell = Cell(content, int(start["rows"] or 1), int(start["columns"] or 1))
        yield _PlacedCell(row, row + source.rstrip().count("\n"), cell)
        row, start = row + source.count("\n"), following


def _rows(cells: Iterator[_PlacedCell], width: int) -> Iterator[TableRow]:
    grid = Grid()
    for first in cells:
        placed, filled = [first], grid.columns_taken + first.cell.columns
        while filled < width and (following := next(cells, None)):
            placed.append(following)
            filled += following.cell.columns
        yield TableRow(first.row, placed[-1].end_row, grid.next_row(one.cell for one in placed))
