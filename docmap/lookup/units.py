"""Grouping a section's statements into the units that are quoted whole or not at all."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from docmap.config import LOOKUP_TOKENS
from docmap.lookup.statements import Quotable

# In tokens, for the default budget:
_SHORT_STRUCTURE = 110  # a list, table or listing of up to this size is never split
_SHORT_PARAGRAPH = 80  # nor a paragraph or a list item of up to this
_LONG_SENTENCE = 90  # a longer one may be split at its semicolons
_LONG_LEAD_IN = 50
_FEWEST_OF_CODE = 30  # a lone line of a long listing says too little

_OPENER = r"""\s(')[{\[]?$|<<-?\s*['"]?([A-Z]+)['"]?$"""
_Boundary = Callable[[Quotable, Quotable], bool]  # whether a part opens between two statements


class Unit(NamedTuple):
    """What is quoted whole or not at all. Each range indexes the section's statements."""

    own: range
    lead_in: range  # the sentence that introduces the list, table or listing that it is in
    structure: range  # all of that list, table, listing or paragraph


def units_of(quotables: list[Quotable], budget: int) -> list[Unit]:
    scale = min(2, budget / LOOKUP_TOKENS)
    units: list[Unit] = []
    for structure in _split(range(len(quotables)), quotables, _opens_structure):
        lead_in = _lead_in(structure, quotables, units)
        is_paragraph = all(quotables[n].block.kind in ("paragraph", "summary") for n in structure)
        limit = _SHORT_PARAGRAPH if is_paragraph else _SHORT_STRUCTURE
        if _size(structure, quotables) <= limit * scale:
            units.append(Unit(structure, lead_in, structure))
        else:
            units += [Unit(own, lead_in, structure) for own in _parts(structure, quotables, scale)]
    return list(_with_what_they_introduce(units, quotables)) if units else []


def _parts(structure: range, quotables: list[Quotable], scale: float) -> Iterator[range]:
    for block in _split(structure, quotables, lambda before, this: this.opens_block):
        kind = quotables[block.start].block.kind
        limit = _SHORT_STRUCTURE if kind in ("code", "table") else _SHORT_PARAGRAPH
        if _size(block, quotables) <= limit * scale:
            yield block
        elif kind == "code":
            yield from _parts_of_code(block, quotables, scale)
        elif kind == "table":
            yield from _split(block, quotables, lambda before, this: True)
        else:
            for sentence in _split(block, quotables, _opens_sentence):
                if _size(sentence, quotables) <= _LONG_SENTENCE * scale:
                    yield sentence
                else:
                    yield from _split(sentence, quotables, lambda before, this: True)


def _parts_of_code(block: range, quotables: list[Quotable], scale: float) -> Iterator[range]:
    """Stretches between blank lines; and of a long stretch, a few whole commands at a time."""
    for stretch in _split(block, quotables, _follows_blank_line):
        if _size(stretch, quotables) <= _SHORT_STRUCTURE * scale:
            yield stretch
            continue
        start = stretch.start
        for command in _split(stretch, quotables, _opens_command):
            part = range(start, command.stop)
            is_enough = _size(part, quotables) >= _FEWEST_OF_CODE * scale
            if command.stop == stretch.stop or (is_enough and not _is_left_open(part, quotables)):
                yield part
                start = command.stop


def _is_left_open(lines: range, quotables: list[Quotable]) -> bool:
    """Whether a command's quoted argument, such as a request's body, or a here-document goes on."""
    closer = ""
    for text in (quotables[n].statement.text.strip() for n in lines):
        if closer:
            closer = "" if closer in text else closer
        elif opener := re.search(_OPENER, text):
            closer = opener[1] or opener[2]
    return bool(closer)


def _with_what_they_introduce(units: list[Unit], quotables: list[Quotable]) -> Iterator[Unit]:
    """A unit that ends in a colon would leave the reader to fetch what follows."""
    for unit, following in zip(units, [*units[1:], None], strict=True):
        last = quotables[unit.own[-1]]
        is_prose = last.block.kind in ("paragraph", "item")
        if not (is_prose and following and last.statement.leads_in):
            yield unit
            continue
        if len(unit.own) > 1:
            yield unit._replace(own=unit.own[:-1])
        yield unit._replace(own=range(unit.own[-1], following.own.stop))


def _lead_in(structure: range, quotables: list[Quotable], earlier: list[Unit]) -> range:
    first, nothing = quotables[structure.start], range(0)
    if not earlier or first.after_gap:
        return nothing
    last = quotables[structure.start - 1]
    if last.block.kind != "paragraph" or last.tokens > _LONG_LEAD_IN:
        return nothing
    is_introduced = last.statement.leads_in
    # A lone short line above a table or a listing is its caption.
    is_caption = last.opens_block and last.tokens < 20 and first.block.kind != "paragraph"
    return range(structure.start - 1, structure.start) if is_introduced or is_caption else nothing


def _split(span: range, quotables: list[Quotable], opens: _Boundary) -> Iterator[range]:
    cuts = [n for n in span[1:] if quotables[n].after_gap or opens(quotables[n - 1], quotables[n])]
    if span:
        yield from (range(start, end) for start, end in pairwise([span.start, *cuts, span.stop]))


def _size(span: range, quotables: list[Quotable]) -> int:
    return sum(quotables[n].tokens + 1 for n in span)


def _opens_structure(before: Quotable, this: Quotable) -> bool:
    return this.opens_block and not this.block.continues


def _opens_sentence(before: Quotable, this: Quotable) -> bool:
    return not before.statement.text.endswith("；")


def _follows_blank_line(before: Quotable, this: Quotable) -> bool:
    return this.statement.line > before.statement.end_line + 1


def _opens_command(before: Quotable, this: Quotable) -> bool:
    """A line may run on into the next, and a comment belongs with the line under it."""
    text = before.statement.text.strip()
    runs_on = (
        text.endswith(("\\", "|", "&&", "(", "`")) or this.statement.line == before.statement.line
    )
    return not (runs_on or (text.startswith(("# ", "// ")) and before.tokens < 30))
