"""Jupyter notebooks: the source of their cells as Markdown, and never their outputs."""

from typing import NamedTuple

from docmap.errors import UnreadableError
from docmap.scan.builder import Builder
from docmap.scan.document import Document
from docmap.scan.markdown.reader import MarkdownReader
from docmap.scan.readers.structured import load_tree
from docmap.textfile import unix_newlines
from docmap.tree import Node

_HEADING_MARKS = {str(level): "#" * level for level in range(1, 7)}


class _Row(NamedTuple):
    text: str
    line: int  # of the file


def read(path: str, text: str) -> Document:
    builder = Builder(path)
    if not text.strip():  # as an editor first saves a new one
        return builder.finish()
    notebook = load_tree(path, text, unwanted=("outputs", "attachments", "widgets"))
    if not {"cells", "worksheets"} & notebook.pairs.keys():
        raise UnreadableError("not a notebook: it has no cells")
    sheets = notebook.get("worksheets").elements or [notebook]  # format 3 had worksheets
    language = notebook.get("metadata", "kernelspec", "language").scalar.partition("\n")[0][:20]
    markdown = MarkdownReader(builder)
    for cell in (cell for sheet in sheets for cell in sheet.get("cells").elements):
        source = cell.get("source") if "source" in cell.pairs else cell.get("input")
        kind, rows = cell.get("cell_type").scalar, _rows(source)
        if not (body := "\n".join(row.text for row in rows)).strip():
            continue
        is_code = kind not in ("markdown", "heading")
        fence = "````" if "```" in body else "```"
        if is_code:
            builder.write(fence + language, rows[0].line)
        first_row = len(builder.rows) + 1
        for row in rows:
            builder.write(row.text, row.line)
        builder.write(f"{fence}\n" if is_code else "", rows[-1].line)
        if is_code:
            builder.code(first_row, body)
        elif kind == "heading":
            markdown.read(f"{_HEADING_MARKS.get(cell.get('level').scalar, '#')} {body}", first_row)
        else:
            markdown.read(body, first_row)
    return builder.finish()


def _rows(source: Node) -> list[_Row]:
    """Each line of a cell, with the file's line that it starts on. A source is text, or a list."""
    rows: list[_Row] = []
    started: list[str] = []  # the pieces of a line that has not ended yet
    line = source.line
    for piece in source.elements or [source]:
        line = line if any(started) else piece.line
        *ended, rest = unix_newlines(piece.scalar.replace("\0", " ")).split("\n")
        for text in ended:
            rows.append(_Row("".join([*started, text]), line))
            started, line = [], piece.line
        started.append(rest)
    return [*rows, _Row("".join(started), line)] if any(started) else rows
