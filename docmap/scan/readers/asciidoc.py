"""AsciiDoc, read line by line. Its sections and their ids are those that Asciidoctor makes."""

import re
from collections.abc import Callable

from docmap.scan.builder import Builder
from docmap.scan.directives import note_label
from docmap.scan.document import Document, Include, Link
from docmap.scan.readers.asciidoc_inline import AsciiDocInline
from docmap.scan.readers.asciidoc_tables import read_table
from docmap.scan.slugs import Slugger

_TITLE = re.compile(r"(={1,6}|#{1,6})[ \t]+(\S.*)")
_UNDERLINE_LEVELS = {"=": 1, "-": 2, "~": 3, "^": 4, "+": 5}
_DELIMITER = re.compile(r"([-.+/=*_])\1{3,}|--|[|,:!]={3,}|```[^`]*")
_ATTRIBUTE_ENTRY = re.compile(r":(!?\w[\w-]*!?):(?:[ \t]+(.*))?")
_BLOCK_ATTRIBUTES = re.compile(r"""\[(?:[\w.#%{,"'].*)?\]|\[\[[^\[\]]+\]\]""")
_BLOCK_TITLE = re.compile(r"\.\.?[^\s.].*")
_MACRO = re.compile(r"([a-z][\w-]*)::(\S[^\[]*)?\[(.*)\]")
_ITEM = re.compile(r"\s*(?P<bullet>\*{1,5}|-|\.{1,5}|[0-9]{1,9}\.|<[0-9.]{1,3}>)[ \t]+(?=\S)")
_TERM = re.compile(r"\s*(?P<term>\S.{0,200}?)(?::{2,4}|;;)(?:[ \t]+|$)")
_CONDITIONS = ("ifdef", "ifndef", "ifeval", "endif")
_NOTES = ("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION")


def read(path: str, text: str) -> Document:
    builder = Builder(path, slugger=Slugger("_", first_number=2))
    builder.show(text)
    _Reader(builder).read()
    return builder.finish()


class _Reader:
    """Each method reads what starts at a line, counted from 0, and returns the line after it."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._lines = [line.rstrip() for line in builder.rows]
        self._attributes = {"idprefix": "_", "idseparator": "_"}
        self._inline = AsciiDocInline(builder, self._attributes)
        self._open_blocks: list[str] = []  # the delimiters of examples, sidebars and quotes
        self._style = ""  # what stands in brackets above the next block
        self._own_id = ""  # the id that its author gave the next block
        self._continues = False
        self._in_list = False
        self._item_numbers = [0] * 6  # by depth

    def read(self) -> None:
        number = 0
        while number < len(self._lines):
            number = self._read_line(number) or self._read_block(number)
        self._builder.metadata.description = self._attributes.get("description", "")
        self._builder.metadata.tags = [self._attributes.get("keywords", "")]

    def _read_line(self, number: int) -> int | None:
        """A line that is no block itself: a comment, a setting, or a note on the next block."""
        line, row = self._lines[number], number + 1
        if line == "+":
            self._continues = True
        elif entry := _ATTRIBUTE_ENTRY.fullmatch(line):
            self._attributes[entry[1].strip("!")] = self._inline.substituted(entry[2] or "")[:200]
        elif _BLOCK_ATTRIBUTES.fullmatch(line):
            if own_id := re.match(r"\[\[([^,\]]+)|\[[\w-]*#([^,.%\]]+)|.*\bid=\"?([\w:.-]+)", line):
                self._own_id = own_id[1] or own_id[2] or own_id[3]
            if not line.startswith("[["):
                self._style += line[1:-1] + ","
            if (kind := line[1:-1].partition(",")[0]) in _NOTES:
                self._builder.prose(row, note_label(kind, ""), continues=self._continues)
        elif (macro := _MACRO.fullmatch(line)) and macro[1] in _CONDITIONS:
            if macro[1].endswith("def") and not macro[3].startswith((":", "image:")):
                self._builder.prose(row, self._inline.plain(macro[3], row))
        elif _BLOCK_TITLE.fullmatch(line):
            title = self._inline.plain(line[1:], row)
            self._builder.prose(row, note_label("div", title), continues=self._continues)
        elif line and not _is_comment(line) and line not in ("'''", "<<<"):
            return None
        return row

    def _read_block(self, number: int) -> int:
        line, row = self._lines[number], number + 1
        style, own_id, self._style, self._own_id = self._style, self._own_id, "", ""
        marker = _ITEM.match(line) or _TERM.match(line)
        self._in_list &= bool(marker) or self._continues
        if (after := self._read_title(number, style, own_id)) is not None:
            self._continues = False
            return after
        if own_id:
            self._builder.anchor(row, own_id)
        if _DELIMITER.fullmatch(line):
            after = self._read_delimited(number, style)
        elif macro := _MACRO.fullmatch(line):
            self._macro(macro, row)
            self._builder.code(row, "" if macro[1] in ("image", "toc") else line, self._continues)
            after = row
        elif marker:
            after = self._read_item(number, marker)
        else:
            after = self._end_of_paragraph(number)
            if line[0] in " \t" or style.startswith(("source", "listing", "literal")):
                self._code(number, after)
            elif not style.startswith("comment"):
                self._prose(number, after, self._lines[number])
        self._continues = bool(self._open_blocks)
        return after

    def _read_title(self, number: int, style: str, own_id: str) -> int | None:
        line, below = self._lines[number], "".join(self._lines[number + 1 : number + 2])
        is_discrete = style.startswith(("discrete", "float"))
        if self._open_blocks and not is_discrete:
            return None
        if marked := _TITLE.fullmatch(line):
            level, source, after = len(marked[1]), marked[2].removesuffix(f" {marked[1]}"), 1
        elif _is_underline(below, line):
            level, source, after = _UNDERLINE_LEVELS[below[0]], line, 2
        else:
            return None
        if inline_id := re.search(r" \[\[([^,\[\]]+)[^\[\]]*\]\]$", source):
            source, own_id = source[: inline_id.start()], own_id or inline_id[1]
        if level == 1 and not self._builder.metadata.title:
            after = self._read_header(number + after) - number
        title = self._inline.plain(source, number + 1, in_title=True).strip()
        if is_discrete:
            self._builder.prose(number + 1, title)
            self._builder.anchor(number + 1, own_id or self._id_for(title))
        else:
            self._builder.heading(number + 1, level, title, own_id or self._id_for(title))
            # A chapter that a book includes has no title above its first section's.
            self._builder.metadata.title = self._builder.metadata.title or title
        return number + after

    def _read_header(self, number: int) -> int:
        """Under the doc's title: its author and revision, and attributes that the title may use."""
        end = self._next_line(number, lambda line: not line)
        settings = [n for n in range(number, end) if _ATTRIBUTE_ENTRY.fullmatch(self._lines[n])]
        if not settings or settings[0] > number + 2:
            return number
        for setting in settings:
            self._read_line(setting)
        return settings[0]

    def _id_for(self, title: str) -> str:
        prefix, separator = self._attributes["idprefix"], self._attributes["idseparator"][:1]
        words = re.sub(r"[^\w .-]", "", (prefix + title).lower().replace(" -- ", ""))
        joined = re.sub(f"[ .{re.escape(separator)}-]+", lambda _: separator, words)
        joined = joined.removesuffix(separator)
        return (joined if prefix else joined.removeprefix(separator)) or "section"

    def _read_delimited(self, number: int, style: str) -> int:
        line = self._lines[number]
        is_compound = line[0] in "=*_" or line == "--"
        if is_compound and not style.startswith(("source", "listing", "literal", "comment")):
            if self._open_blocks[-1:] == [line]:
                self._open_blocks.pop()
            else:
                self._open_blocks.append(line)
            return number + 1
        closer = "```" if line[0] == "`" else line
        end = self._next_line(number + 1, lambda other: other == closer)
        if line[0] == "|":
            rows = self._lines[number + 1 : end]
            body = ["" if _is_comment(row) else row for row in rows]
            read_table(self._builder, self._inline, body, number + 2, style)
        elif line[0] not in "/+" and not style.startswith("comment"):
            self._code(number + 1, end)
        return end + 1

    def _read_item(self, number: int, marker: re.Match[str]) -> int:
        """A term's definition may follow on its line, or start on the next."""
        after = self._end_of_paragraph(number, in_list=True)
        text, bullet = self._lines[number][marker.end() :], marker.groupdict().get("bullet", "-")
        if not self._in_list:
            self._item_numbers = [0] * 6
        self._continues, self._in_list = self._continues or self._in_list, True
        depth = len(bullet) - 1 if bullet[0] in "*." else 0
        if bullet[0] == ".":
            self._item_numbers[depth:] = [self._item_numbers[depth] + 1] + [0] * (5 - depth)
            bullet = f"{self._item_numbers[depth]}."
        if "term" in marker.groupdict():
            text = f"{marker['term']}: {text}"
        self._prose(number, after, text, f"{'  ' * depth}{'-' if bullet[0] == '*' else bullet} ")
        return after

    def _end_of_paragraph(self, number: int, in_list: bool = False) -> int:
        def ends(line: str) -> bool:
            is_item = in_list and (_ITEM.match(line) or _TERM.match(line))
            return not line or line == "+" or _is_markup(line) or bool(is_item)

        return self._next_line(number + 1, ends)

    def _next_line(self, start: int, test: Callable[[str], bool]) -> int:
        rest = range(start, len(self._lines))
        return next((number for number in rest if test(self._lines[number])), len(self._lines))

    def _prose(self, start: int, end: int, first_line: str, marker: str = "") -> None:
        lines = [first_line, *self._lines[start + 1 : end]]
        source = "\n".join("" if _is_comment(line) else line.removesuffix(" +") for line in lines)
        text = self._inline.plain(source, start + 1)
        self._builder.prose(start + 1, text, marker, self._continues)

    def _code(self, start: int, end: int) -> None:
        for row, line in enumerate(self._lines[start:end], start + 1):
            if line.startswith("include::") and (macro := _MACRO.fullmatch(line)):
                self._macro(macro, row)
        self._builder.code(start + 1, "\n".join(self._lines[start:end]), self._continues)

    def _macro(self, macro: re.Match[str], row: int) -> None:
        target, options = self._inline.substituted(macro[2] or ""), macro[3]
        if macro[1] == "image":
            self._builder.link(Link(row, target, "", "image"))
        elif macro[1] == "include":
            lines = re.search(r"""\blines=["']?([\d.;,-]+)""", options)
            tags = re.search(r"""\btags?=["']?([\w;-]+)""", options)
            ranges = lines[1].replace("..-1", "..").replace("..", "-") if lines else ""
            # Antora names a folder of its module as `example$` or `partial$`.
            target = re.sub(r"^(example|partial|page)\$", r"\1s/", target)
            self._builder.include(
                Include(row, target, ranges.replace(";", ","), tags[1] if tags else "")
            )


def _is_comment(line: str) -> bool:
    return line.startswith("//") and not line.startswith("///")


def _is_markup(line: str) -> bool:
    patterns = (_DELIMITER, _BLOCK_ATTRIBUTES, _MACRO)
    return any(pattern.fullmatch(line) for pattern in patterns)


def _is_underline(line: str, title: str) -> bool:
    """The older way to mark a title: a rule within one character of its length."""
    if len(line) < 2 or line[0] not in _UNDERLINE_LEVELS or line.strip(line[0]):
        return False
    return (
        abs(len(line) - len(title)) < 2
        and title[0] not in " \t"
        and bool(re.search(r"[^\W_]", title))
    )
