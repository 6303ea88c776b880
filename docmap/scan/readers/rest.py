"""reStructuredText, as Sphinx projects write it."""

import csv
import re
from collections.abc import Iterator

from docutils import nodes

from docmap.errors import UnreadableError
from docmap.scan.builder import Builder, TableRow
from docmap.scan.directives import (
    CODE_DIRECTIVES,
    INCLUDE_DIRECTIVES,
    ROLE_LINKS,
    include_from,
    note_label,
    toctree_links,
)
from docmap.scan.document import Document, Link
from docmap.scan.readers.rest_parser import Directive, parse_rest
from docmap.scan.slugs import word_slug
from docmap.scan.tables import Cell, Grid, row_text

# Directives that document one named thing. Those of a domain (`py:data`) count whatever their name.
_OBJECTS = {
    "attribute", "class", "classmethod", "cmdoption", "confval", "data", "decorator", "describe",
    "django-admin", "django-admin-option", "envvar", "event", "exception", "function", "method",
    "object", "option", "property", "staticmethod",
}  # fmt: skip
_LABELS = {"setting", "templatetag", "templatefilter", "fieldlookup", "module", "currentmodule"}
_SILENT = {
    "contents", "default-domain", "default-role", "highlight", "index", "meta", "namespace",
    "program", "raw", "role", "rst-class", "sectnum", "tabularcolumns", "testcleanup", "testsetup",
    "toctree",
}  # fmt: skip
_CHANGES = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since version",
}
_REFERRING_ROLES = {"doc", "ref", "term", "download", "guilabel", "abbr", "menuselection", "numref"}
_INLINE = re.compile(
    r"""(?x)
      ``(?P<literal>(?s:.{1,1000}?))``(?!`)
    | (?<!\S)_`(?P<inline_target>[^`]{1,200}+)`
    | (?::(?P<role>[A-Za-z][\w:+.-]{0,60}):)? `(?P<quoted>[^`]{1,1000}+)` (?P<underscores>_{0,2})
    | \*\*(?P<bold>[^\s*][^*]{0,1000}+)(?<!\s)\*\*
    | \|(?P<substitution>[^\s|][^|\n]{0,60}+)\|_{0,2}
    | \\(?P<escaped>[^\w\n])"""
)
_SUBSTITUTION = re.compile(r"(?m)^\.\. \|([^|\n]+)\| +replace:: +(.{1,200})")
_COMMENT_LIKE = (nodes.comment, nodes.substitution_definition, nodes.transition, nodes.label)


def read(path: str, text: str) -> Document:
    builder = Builder(path)
    builder.show(text)
    try:
        reader = _Reader(builder, dict(_SUBSTITUTION.findall(text)))
        reader.read_children(parse_rest(text))
        reader.report_undefined()
    except RecursionError:
        raise UnreadableError("nested too deeply; flatten it") from None
    return builder.finish()


class _Reader:
    def __init__(self, builder: Builder, substitutions: dict[str, str]) -> None:
        self._builder = builder
        self._substitutions = substitutions
        self._titles: list[str] = []  # of the open sections and objects, outermost first
        self._after_object = False  # the last section opened is that of an object that has ended
        self._labels: list[str] = []  # that wait for the next thing to name
        self._row = 1  # of the last node that had one
        self._marker = ""  # for the next paragraph, if it opens a list item
        self._list_depth = 0
        self._continues = False
        self._has_include = False
        self._references: list[tuple[int, str]] = []  # by name, as in `Setup`_, with their rows
        self._defined: set[str] = set()

    def report_undefined(self) -> None:
        """An included file may define any name."""
        for row, name in () if self._has_include else self._references:
            if nodes.fully_normalize_name(name) not in self._defined:
                self._builder.link(Link(row, " ".join(name.split()), "", "undefined"))

    def read_children(self, parent: nodes.Element) -> None:
        for node in parent.children:
            if isinstance(node, nodes.Element):
                self._continues &= self._list_depth > 0
                self._read(node)

    def _read(self, node: nodes.Element) -> None:
        if isinstance(node, nodes.section):
            title = node.children[0]
            self._defined.update(node["names"] + node["dupnames"])
            # docutils gives a title the line of its underline.
            self._open((title.line or 2) - 1, self._plain(title.astext(), title.line or 1))
            self.read_children(node)
            self._titles.pop()
        elif isinstance(node, Directive):
            self._directive(node)
        elif isinstance(node, nodes.target):
            self._defined.update(node["names"] + node["dupnames"])
            if not node.get("refuri"):
                self._labels += node["names"]
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            self._code(node.line or self._row, node.astext())
        elif isinstance(node, nodes.paragraph | nodes.line | nodes.attribution):
            self._prose(node.line or self._row, node.astext())
        elif isinstance(node, nodes.bullet_list | nodes.enumerated_list):
            for number, item in enumerate(node.children, node.get("start", 1)):
                self._item(item, "-" if isinstance(node, nodes.bullet_list) else f"{number}.")
        elif isinstance(node, nodes.definition_list | nodes.field_list | nodes.option_list):
            for item in node.children:
                *names, body = item.children
                name = " ".join(part.astext() for part in names)
                self._item(body, f"- {self._plain(name, item.line or self._row)}:")
        elif isinstance(node, nodes.table):
            self._table(list(self._table_rows(node)), has_header=any(node.findall(nodes.thead)))
        elif isinstance(node, nodes.system_message):
            # What docutils could not make sense of, such as a ragged table, is still text.
            if node["level"] >= 3:
                for source in node.findall(nodes.literal_block):
                    self._code(node.get("line") or self._row, source.astext())
        elif not isinstance(node, (nodes.title, *_COMMENT_LIKE)):
            self.read_children(node)

    def _open(self, row: int, title: str, anchor: str = "") -> None:
        self._titles.append(title)
        self._builder.heading(row, min(6, len(self._titles)), title, anchor or _anchor(title))
        self._after_object = False
        self._at(row)

    def _at(self, row: int) -> int:
        """Get ready for text that starts on `row`."""
        self._row = row
        if self._after_object and self._titles:  # it belongs to the section around the object
            self._open(row, self._titles.pop())
        while self._labels:
            self._builder.anchor(row, self._labels.pop())
        return row

    def _prose(self, row: int, source: str) -> None:
        text = self._plain(source, self._at(row))
        if text.strip():
            self._builder.prose(row, text, self._marker, self._continues)
            self._marker, self._continues = "", True

    def _code(self, row: int, text: str) -> None:
        self._builder.code(self._at(row), text, self._continues)

    def _item(self, body: nodes.Node, marker: str) -> None:
        self._marker = f"{'  ' * min(self._list_depth, 6)}{marker} "
        self._list_depth += 1
        if isinstance(body, nodes.Element):
            first = body.children[0] if body.children else body
            if marker.endswith(":") and not isinstance(first, nodes.paragraph):
                row, self._marker = self._at(max(self._row, (first.line or 1) - 1)), ""
                if body.children:
                    self._builder.prose(row, marker[2:], "- ", self._continues)
                    self._continues = True
            self.read_children(body)
        self._list_depth -= 1
        self._marker = ""

    def _directive(self, node: Directive) -> None:
        row, (domain, _, name) = node.line or self._row, node.name.rpartition(":")
        if name in _LABELS:
            self._labels.append(node.argument)
        if "name" in node.options:
            self._builder.anchor(row, node.options["name"].lower())
        if name == "toctree":
            for link in toctree_links(node.source_text, node.body_line):
                self._builder.link(link)
        self._has_include |= name == "include"
        if name in _SILENT:
            return
        if name in INCLUDE_DIRECTIVES:
            self._builder.include(include_from(row, node.argument, node.options))
            self._code(row, f".. {name}:: {node.argument}")
        elif name == "csv-table":
            self._csv_table(node)
        elif name == "list-table":
            rows = list(self._list_table_rows(node))
            self._table(rows, has_header=node.options.get("header-rows", "0") != "0")
        elif name in CODE_DIRECTIVES:
            self._code(node.body_line, node.source_text or node.argument)
        elif name in ("image", "figure"):
            self._builder.link(Link(row, node.argument, "", "image"))
            self.read_children(node)
        elif node.argument and name not in _LABELS and (domain or name in _OBJECTS):
            self._object(node, row, name if domain == "http" else "")
        else:
            if name.startswith("auto"):  # Sphinx takes its text from the code, which we do not run
                self._code(row, f".. {name}:: {node.argument}")
                self._builder.has_generated_anchors = True
            elif name in _CHANGES:
                version, _, rest = node.argument.replace("\n", " \n", 1).partition(" ")
                self._prose(row, f"{_CHANGES[name]} {version}: {rest}")
            elif name not in _LABELS:
                self._prose(row, note_label(name, node.argument))
            self.read_children(node)

    def _object(self, node: Directive, row: int, method: str) -> None:
        signature = " ".join([method.upper(), *node.argument.split()]).strip()
        name = re.split(r"[(\n,=]| <", node.argument)[0].strip()
        anchor = name if re.fullmatch(r"[\w.-]{1,100}", name) else word_slug(f"{method} {name}")
        self._open(row, signature, anchor)
        for key in ("type", "value", "default"):
            if key in node.options:
                self._prose(row, f"{key.capitalize()}: {node.options[key]}")
        self.read_children(node)
        self._titles.pop()
        self._after_object = True

    def _table(self, rows: list[TableRow], has_header: bool) -> None:
        if rows:
            self._at(rows[0].row)
            is_headed = has_header and len(rows) > 1
            columns, body = (rows[0].text, rows[1:]) if is_headed else ("", rows)
            self._builder.table(columns, body, self._continues)

    def _table_rows(self, table: nodes.table) -> Iterator[TableRow]:
        grid = Grid()
        for row in table.findall(nodes.row):
            cells = [
                Cell(self._cell(entry), 1 + entry.get("morerows", 0), 1 + entry.get("morecols", 0))
                for entry in row.children
                if isinstance(entry, nodes.entry)
            ]
            yield self._placed(row, grid.next_row(cells))

    def _list_table_rows(self, node: Directive) -> Iterator[TableRow]:
        for rows in (child for child in node.children if isinstance(child, nodes.bullet_list)):
            for row in rows.children:
                cells = [cell for listed in row.children for cell in listed.children]
                yield self._placed(row, row_text(map(self._cell, cells)))

    def _csv_table(self, node: Directive) -> None:
        header = [node.options["header"]] if "header" in node.options else []
        lines = csv.reader([*header, *node.source_text.split("\n")], skipinitialspace=True)
        rows = []
        try:
            for cells in filter(None, lines):
                row = node.body_line + lines.line_num - len(header) - 1
                rows.append(TableRow(row, row, self._plain(row_text(cells), row)))
        except csv.Error:
            self._code(node.body_line, node.source_text)
        else:
            self._table(rows, bool(header) or node.options.get("header-rows", "0") != "0")

    def _cell(self, cell: nodes.Node) -> str:
        texts = []
        for part in cell.findall(nodes.Element):
            if isinstance(part, Directive):
                texts.append(part.source_text if part.name in CODE_DIRECTIVES else part.argument)
            elif isinstance(part, nodes.TextElement) and not isinstance(part, _COMMENT_LIKE):
                is_error = isinstance(part.parent, nodes.system_message)
                texts.append("" if is_error else self._plain(part.astext(), part.line or self._row))
        return " ".join(texts)

    def _placed(self, row: nodes.Node, text: str) -> TableRow:
        paragraphs = list(row.findall(nodes.paragraph))
        starts = [part.line for part in paragraphs if part.line] or [self._row]
        ends = [part.line + part.astext().count("\n") for part in paragraphs if part.line]
        return TableRow(min(starts), max(ends or starts), text)

    def _plain(self, source: str, row: int) -> str:
        """The text without its markup, and with as many line breaks."""

        def replacement(match: re.Match[str]) -> str:
            text = self._inline_text(match, row + source.count("\n", 0, min(match.start(), 5000)))
            return text + "\n" * (match[0].count("\n") - text.count("\n"))

        return _INLINE.sub(replacement, source)

    def _inline_text(self, match: re.Match[str], row: int) -> str:
        if match["literal"]:
            return f"`{match['literal']}`"
        if match["substitution"]:
            return self._substitutions.get(match["substitution"], match[0])
        if match["inline_target"]:
            self._defined.add(nodes.fully_normalize_name(match["inline_target"]))
            self._builder.anchor(row, nodes.fully_normalize_name(match["inline_target"]))
            return f"_`{match['inline_target']}`"
        if not match["quoted"]:
            return match["bold"] or match["escaped"].strip()
        role, text = (match["role"] or "").rpartition(":")[2], match["quoted"]
        target = text
        if text.endswith(">") and "<" in text and (role or match["underscores"]):
            label, _, target = text[:-1].rpartition("<")
            text = label.strip() or target
        if match["underscores"] or role in _REFERRING_ROLES:
            is_address = match["underscores"] and target != match["quoted"] and target[-1:] != "_"
            if is_address:
                self._builder.link(Link(row, "".join(target.split()), text))
                self._defined.add(nodes.fully_normalize_name(text))
            elif role in ROLE_LINKS and match["role"] in (role, f"std:{role}"):
                shown = text if role in ("doc", "ref") else ""
                self._builder.link(Link(row, " ".join(target.split()), shown, ROLE_LINKS[role]))
            elif match["underscores"] == "_" and not role:
                self._references.append((row, target.removesuffix("_")))
            return text
        if role and text.startswith("~"):  # Sphinx shows only the last part of such a name
            text = text.rpartition(".")[2]
        if role in ("rfc", "pep", "issue", "pr"):
            return f"{role.upper()} {text}"
        return f"`{text.lstrip('~!.') if role and role != 'file' else text}`"


def _anchor(title: str) -> str:
    """docutils' own id drops Chinese, and would leave such a title only a number."""
    own_id = nodes.make_id(title) if title.isascii() else ""
    return own_id or word_slug(title)
