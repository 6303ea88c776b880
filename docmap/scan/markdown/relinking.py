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


def definitions(lines: Sequence[str]) -> dict[str, int]:
    """The line that defines each reference link, by its label in lower case and in brackets."""
    code = _code(lines)
    found = ((_DEFINITION.match(line), n) for n, line in enumerate(lines) if n not in code)
    return {match[1].lower(): number for match, number in reversed(list(found)) if match}


def _code(lines: Sequence[str]) -> set[int]:
    return lines_of_code(leaves_of([line.rstrip("\r\n") for line in lines])[1])
