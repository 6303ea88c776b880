"""Cutting plain text into statements, each with its lines."""

import re
from collections.abc import Iterator

from docmap.scan.document import Statement

MAX_STATEMENT = 2000  # characters; longer text is cut into several statements
_FIRST_WIDE = "\u2e80"  # Chinese and its punctuation lie above this

# It is compiled on first use, since a lookup needs only `joined`.
_SENTENCE_END = r"""(?x)
    `[^`]*` | （[^（）]{0,200}）            # no sentence ends inside these
    | (?P<end>
        [。！？；]
        | [.!?] (?<![\s.]\w\.) (?<!^\d\.)  # not after an initial, "e.g" or a list's number
          (?=\s+[A-Z`\[*])
      ) (?![”）)」*])
"""


def sentences(text: str, line: int) -> Iterator[Statement]:
    """`text` is a paragraph that starts on `line`, with its line breaks still in it."""
    start = 0
    for match in re.finditer(_SENTENCE_END, text):
        if match.lastgroup:
            yield from _sentence(text[start : match.end()], line)
            line += text.count("\n", start, match.end())
            start = match.end()
    yield from _sentence(text[start:], line)


def _sentence(source: str, line: int) -> Iterator[Statement]:
    if not (text := source.strip()):
        return
    if "\n" not in source:
        yield from pieces(text, line, line)
        return
    line += source.count("\n", 0, len(source) - len(source.lstrip()))
    if len(text) > MAX_STATEMENT:  # such as a pasted log, whose lines are all the structure it has
        for number, part in enumerate(text.split("\n"), line):
            yield from pieces(part.strip(), number, number)
    else:
        yield Statement(line, line + text.count("\n"), joined(text.split("\n")))


def pieces(text: str, line: int, end_line: int) -> Iterator[Statement]:
    """`text` as one statement or, if it is too long for that, as several."""
    start = 0
    while len(text) - start > MAX_STATEMENT:
        limit = start + MAX_STATEMENT
        end = text.rfind(" ", limit - 100, limit) + 1 or limit
        yield Statement(line, end_line, text[start:end])
        start = end
    if text:
        yield Statement(line, end_line, text[start:])


def joined(parts: list[str]) -> str:
    """Wrapped lines, or sentences, as one line. Chinese takes no space at the join."""
    text = ""
    for part in filter(None, map(str.strip, parts)):
        is_unspaced = not text or (text[-1] > _FIRST_WIDE and part[0] > _FIRST_WIDE)
        text += part if is_unspaced else f" {part}"
    return text
