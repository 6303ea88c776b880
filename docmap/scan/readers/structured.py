"""What the readers of JSON and YAML share: loading a file, and writing it as short Markdown."""

import re
from collections.abc import Collection

from docmap.errors import DocmapError, UnreadableError
from docmap.jsontree import parse_json
from docmap.scan.builder import Builder
from docmap.scan.markdown.inline import InlineReader
from docmap.scan.markdown.reader import MarkdownReader
from docmap.scan.slugs import word_slug
from docmap.textfile import unix_newlines
from docmap.tree import Node

SECRET_NAME = re.compile(r"(?i)pass(word|wd|phrase)|pwd|secret|token|key\b|auth|credential|cookie")
# A long run of letters and digits in an address is a token, as in a webhook's.
_TOKEN_IN_PATH = re.compile(r"(?<=/)(?=[^/]*\d)(?![^/]*[{}])[^/]*[A-Za-z0-9]{16}[^/]*")


def load_tree(path: str, text: str, unwanted: Collection[str] = ()) -> Node:
    try:
        if path.lower().endswith((".yaml", ".yml")) and not text.lstrip().startswith('{"'):
            from docmap.yamltree import parse_yaml

            return parse_yaml(text, "", is_doc=True)
        return parse_json(text, "", unwanted)
    except DocmapError as error:
        raise UnreadableError(f"line {str(error).strip(':. ')}") from error


def public_address(url: str) -> str:
    """An address without its user, password, tokens, query and fragment."""
    address = re.sub(r"(^|//)[^/]*@", r"\1", re.split("[?#]", url[:2000])[0])
    origin = re.match(r"(?:[\w{}]+://)?[^/]*", address)
    end = origin.end() if origin else 0
    return address[:end] + _TOKEN_IN_PATH.sub("…", address[end:])


class SpecWriter:
    """Writes each piece both as text to show and as blocks to search."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._markdown = MarkdownReader(builder, opens_sections=False)
        self._inline = InlineReader(builder, {})
        self._in_list = False

    def section(self, level: int, title: str, name: str, line: int, end_line: int) -> int:
        """Open a section, whose anchor is made from `name`. Returns its row."""
        title = " ".join(title.split())
        if self._builder.rows:
            self._builder.write("", 0)
        row = self._builder.write(f"{'#' * level} {title}", line)
        self._builder.heading(row, level, title, word_slug(name), end_line)
        self._in_list = False
        return row

    def description(self, node: Node) -> None:
        if not (text := unix_newlines(node.scalar.replace("\0", " ")).strip()):
            return
        rows = text.split("\n")
        # A YAML block of text has a line of the file for each of its own.
        is_block = node.end_line - node.line >= len(rows)
        first_row = len(self._builder.rows) + 1
        for number, row in enumerate(rows, 1):
            self._builder.write(row, node.line + number if is_block else node.line)
        self._markdown.read(text, first_row)
        self._in_list = False

    def line(self, text: str, line: int) -> None:
        if text := " ".join(text.split()):
            row = self._builder.write(text, line)
            self._builder.prose(row, self._inline.plain(text, row))
            self._in_list = False

    def item(
        self, name: str, facts: list[str], description: str, line: int, depth: int = 0
    ) -> None:
        """One parameter, field or response, as `- name (facts): description`."""
        known = ", ".join(filter(None, facts))
        text = f"{name} ({known})" if known else name
        row = len(self._builder.rows) + 1
        if description := self._inline.plain(description.replace("\0", " "), row).strip():
            text += f": {description}"
        text, marker = " ".join(text.split()), f"{'  ' * depth}- "
        self._builder.write(marker + text, line)
        self._builder.prose(row, text, marker, continues=self._in_list)
        self._in_list = True
