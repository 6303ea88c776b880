"""What each source line is, in one letter, and the plain statements that the lines make.

The parser's findings are stored as such a string, so a lookup can quote a passage without it.
"""

import re
from collections.abc import Iterator

HEADING = "h"
PROSE = "p"  # opens a paragraph or a list item
MORE = "+"  # continues one
CODE = "c"
COLUMNS = "t"  # a table's header
ROW = "r"
FENCE = "f"
SILENT = "s"  # says nothing: comments, link definitions, front matter, our own block
BLANK = " "

_BLOCK = re.compile(r"[p+]\+*|c+|t|r+")
_SENTENCE_END = re.compile(
    r"([。！？；]|[.!?](?<![ .]\w\.)(?<!^\d\.)(?= [A-Z`\[*]))(?![”）)」*]) ?"
)
_CODE_SPAN = "(`[^`]*`)"
# After a letter, brackets are an index, as in grid[0][1].
_LABEL = r"!?\[(?<![0-9A-Za-z_\]]\[)((?:[^\[\]]|\[[^\[\]]*\])*)\]"
_LINK = _LABEL + r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"
_ATTRIBUTE = r"""\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+)"""
_TAG = rf"<!--[^<>]*-->|<(/?)([a-z]+[1-6]?)((?:{_ATTRIBUTE})*+)\s*/?>"
_INLINE_TAGS = ("a", "b", "code", "em", "i", "kbd", "span", "strong", "sub", "sup")
_BREAKING_TAGS = (
    "br",
    "center",
    "details",
    "div",
    "img",
    "li",
    "ol",
    "p",
    "summary",
    "td",
    "th",
    "tr",
    "ul",
)


def blocks(lines: list[str], shape: str) -> Iterator[tuple[int, str, str]]:
    """Each block's first line (from 0), its shape and its text, with one statement a line.

    A statement is a sentence, a table row or a line of code.
    """
    for block in _BLOCK.finditer(shape):
        start, end = block.span()
        kind = PROSE if shape[start] == MORE else shape[start]  # a passage may start mid-paragraph
        if kind == PROSE:
            text = lines[start].strip() if end - start == 1 else _unwrap(lines[start:end])
            yield start, kind, _SENTENCE_END.sub(_break_line, without_markup(text)).rstrip()
        elif kind == CODE:
            yield start, kind, "\n".join(lines[start:end])
        else:
            yield start, kind, "\n".join(map(without_markup, lines[start:end]))


def without_markup(text: str) -> str:
    """Drop link targets and HTML, which nobody asks about. Code spans stay as they are."""
    if "](" in text or "][" in text:
        for _ in range(1 + ("[![" in text)):  # a badge is an image inside a link
            text = re.sub(f"{_CODE_SPAN}|{_LINK}", lambda link: link[1] or link[2], text)
    if "<" in text:
        text = re.sub(f"{_CODE_SPAN}|{_TAG}", _without_tag, text).strip()
    return text


def _without_tag(match: re.Match[str]) -> str:
    code, closing, name, attributes = match.groups()
    if code or not name:
        return code or ""
    if name in _BREAKING_TAGS:
        return " "
    if name in _INLINE_TAGS:
        return ""
    return " " if closing or attributes else match[0]  # a bare <source> is a placeholder


def _break_line(end: re.Match[str]) -> str:
    return end[1] + "\n"


def _unwrap(lines: list[str]) -> str:
    """Join wrapped lines; Chinese takes no space at the break."""
    pieces = [lines[0].strip()]
    for line in lines[1:]:
        line = line.strip().removeprefix("> ")
        unspaced = pieces[-1][-1:] > "\u2e80" and line[:1] > "\u2e80"
        pieces.append(line if unspaced else " " + line)
    return "".join(pieces)
