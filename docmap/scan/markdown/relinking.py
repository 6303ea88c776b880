"""Changing where a Markdown file's links lead, and no other byte."""

import re
from collections.abc import Callable, Sequence

from docmap.scan.markdown.layout import leaves_of, lines_of_code

# Each alternative but the first, which passes over a code span, has one group: the target.
_TARGET = re.compile(
    r"(?<!`)(?:`[^`]++`|``.{1,1000}?``)"
    r"|\]\(\s*+(?:<([^<>]*+)>|((?:[^\s()\\]++|\\.|\([^\s()]*+\)){1,200}+))"
    r"|^ {0,3}\[[^\]^][^\]]{0,200}+\]:\s*+(?:<([^<>]*+)>|(\S++))"
    r"""|\b(?:href|src)=(?:"([^"]*+)"|'([^']*+)')"""
)
_DEFINITION = re.compile(r" {0,3}(\[[^\]]{1,200}\]):\s*\S")


def relinked(lines: Sequence[str], change: Callable[[str, int], str]) -> list[str]:
    """`change` gets each target as written, with its line from 0, and gives the one to write."""
    code, changed = _code(lines), list(lines)
    for number, line in enumerate(lines):
        for match in reversed([] if number in code else list(_TARGET.finditer(line))):
            if group := match.lastindex:
                start, end = match.span(group)
                text = changed[number]
                changed[number] = text[:start] + change(match[group], number) + text[end:]
    return changed


def definitions(lines: Sequence[str]) -> dict[str, range]:
    """The lines that define each reference or footnote, by its lower-case label in brackets."""
    code, found = _code(lines), {}
    for number, line in reversed(list(enumerate(lines))):
        if number not in code and (match := _DEFINITION.match(line)):
            end = number + 1
            while end < len(lines) and lines[end][0] in " \t" and not _DEFINITION.match(lines[end]):
                end += 1
            found[match[1].lower()] = range(number, end)
    return found


def _code(lines: Sequence[str]) -> set[int]:
    return lines_of_code(leaves_of([line.rstrip("\r\n") for line in lines])[1])
