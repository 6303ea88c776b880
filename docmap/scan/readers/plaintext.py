"""Prose in a plain text file: a section for each paragraph, with the examples that go with it."""

import re

from docmap.scan.builder import Builder
from docmap.scan.document import Document
from docmap.scan.markdown.html import without_hidden
from docmap.scan.slugs import word_slug

_PARAGRAPH = re.compile(r"(?m)^[^\S\n]*+\S.*(?:\n[^\S\n]*+\S.*)*+")
_UNDERLINED = re.compile(r"(?:[=*#-]{3,}\n)?(.{1,100})\n[=~*-]{3,}[ \t]*(?:\n|$)")
_ITEM_START = re.compile(r"\n(?=[ \t]*(?:[-*•]|\d{1,3}[.)、])\s)")
_LONGEST_TITLE = 60  # characters, of one that is not underlined


def read(path: str, text: str) -> Document:
    builder = Builder(path)
    builder.show(text)
    text = without_hidden(text) if "-->" in text else text  # a README is often Markdown
    row, position, awaits_text = 1, 0, False
    for match in _PARAGRAPH.finditer(text):
        row += text.count("\n", position, match.start())
        position, paragraph, first_row = match.start(), match[0], row
        if title := _title(paragraph):
            name = title[1].strip(" #")
            builder.heading(row, 1 if position == 0 else 2, name, word_slug(name))
            paragraph, first_row = paragraph[title.end() :], row + title[0].count("\n")
            awaits_text = True
        is_example = all(line.startswith(("    ", "\t", "$ ")) for line in paragraph.split("\n"))
        if is_example:
            builder.code(first_row, paragraph)
        elif paragraph:
            if not awaits_text:
                builder.heading(row, 0, "", "")
            for number, item in enumerate(_ITEM_START.split(paragraph)):
                builder.prose(first_row, item, continues=number > 0)
                first_row += item.count("\n") + 1
        if paragraph:
            awaits_text = paragraph.rstrip().endswith((":", "："))
    return builder.finish()


def _title(paragraph: str) -> re.Match[str] | None:
    """An underlined line; or a short one that stands alone, and is no sentence or list item."""
    if underlined := _UNDERLINED.match(paragraph):
        return underlined
    if len(paragraph.encode()) > _LONGEST_TITLE:
        return None
    return re.fullmatch(r"(?=.*\w)([^\s*$-].*[^\s.,:;!?。，：；！？])\s*", paragraph)
