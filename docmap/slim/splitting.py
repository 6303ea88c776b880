"""Laying out what stays of a file, and the docs that take the rest."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from docmap.scan.links import Target, written_link
from docmap.scan.markdown.parts import Part
from docmap.slim.judging import body_of
from docmap.slim.pointers import bare_title, pointer
from docmap.slim.sources import Source

_NAME_OF_FILE = r"(?i)\b(agents|claude|gemini|qwen|codebuddy)\b|instructions"

# A line of the old file, by its number from 0; or a new one, without its line end.
Row = int | str


class NewDoc(NamedTuple):
    path: str
    title: str
    parts: list[Part]  # the largest that have moved whole
    rows: list[Row]


class Split(NamedTuple):
    rows: list[Row]  # of the file itself
    docs: list[NewDoc]


def split(source: Source, name_doc: Callable[[str], str]) -> Split:
    """`name_doc` gives a free path for a doc with some title."""
    is_chinese = source.is_chinese
    docs, pointers, gone = [], {}, set(source.repeated)
    for topic in source.topics():
        moved = {part for top in topic for part in _whole(top, source.moved, source)}
        parts = sorted(moved, key=lambda part: part.start)
        if not parts:
            continue
        holders = [top for top in topic if any(part in moved for part in top.walk())]
        title = _title(parts if len(parts) == 1 and parts[0].level else holders, source)
        path = name_doc(title)
        link = written_link(source.path, Target(path, ""))
        line = pointer(title, _topics_of(parts), link, is_chinese)
        is_ordered = any(source.overruled.get(part) is False for part in parts)
        if is_ordered or sum(source.verdicts[part].size for part in parts) > len(line) + 2:
            origin = f"（原在 {source.path}）" if is_chinese else f" (from {source.path})"
            rows = [row for top in holders for row in _rows_moved(top, moved)]
            docs.append(NewDoc(path, title, parts, _tidy([f"# {title}{origin}", *rows], source)))
            pointers[_pointer_place(holders[0], moved)] = line
            gone |= moved
    emptied = {
        p for top in body_of(source.root).children for p in _whole(top, source.repeated, source)
    }
    staying = list(_rows_staying(source.root, gone | emptied, pointers))
    return Split(_tidy(staying, source), docs)


def _whole(part: Part, chosen: Collection[Part], source: Source) -> list[Part]:
    """The chosen parts in it; or the part itself, if nothing else would be left of it."""
    if part in chosen:
        return [part]
    inner = [found for child in part.children for found in _whole(child, chosen, source)]
    return [part] if inner and inner == part.children and not source.verdicts[part].fixed else inner


def _rows_moved(part: Part, moved: set[Part]) -> list[Row]:
    """With the headings and leads above them, which stay in the file too."""
    if part in moved:
        return list(range(part.start, part.end))
    inner = [row for child in part.children for row in _rows_moved(child, moved)]
    return [*part.head, *inner, *part.foot] if inner else []


def _rows_staying(part: Part, gone: set[Part], pointers: dict[Part, str]) -> Iterator[Row]:
    if part in pointers:
        yield pointers[part]
    if part not in gone:
        yield from part.head
        for child in part.children:
            yield from _rows_staying(child, gone, pointers)
        yield from part.foot


def _pointer_place(top: Part, moved: set[Part]) -> Part:
    """The part that the pointer goes before. That is never inside a list."""
    if top in moved or top.kind not in ("section", "tag"):
        return top
    return next(child for child in top.children if any(part in moved for part in child.walk()))


def _tidy(rows: list[Row], source: Source) -> list[Row]:
    """With a blank line at each seam, and the link definitions that went the other way."""
    text = "".join(source.lines[row] for row in rows if isinstance(row, int)).lower()
    have = set(rows)
    used = (span for label, span in source.definitions.items() if label in text)
    lacking = [number for span in used for number in span if number not in have]
    tidy: list[Row] = []
    for row in [*rows, *sorted(lacking)]:
        last = tidy[-1] if tidy else ""
        is_seam = not (isinstance(last, int) and row == last + 1)
        above, line = (source.lines[one] if isinstance(one, int) else one for one in (last, row))
        is_in_list = all(re.match(r"\s*([-*+]|[0-9]+[.)])\s", one) for one in (above, line))
        if is_seam and above.strip() and line.strip() and not is_in_list:
            tidy.append("")
        tidy.append(row)
    return tidy


def _title(holders: list[Part], source: Source) -> str:
    if holders[0].kind in ("section", "tag"):
        titles = [bare_title(part.title) for part in holders]
        return bare_title(", ".join(titles[:2])) or "Notes"
    own = bare_title(body_of(source.root).title)
    if own and not re.search(_NAME_OF_FILE, own):
        return own
    named = posixpath.basename(source.path).partition(".")[0] if source.is_rule else ""
    subject = bare_title(named or posixpath.basename(posixpath.dirname(source.path)).lstrip("."))
    if source.is_chinese:
        return f"{subject or '项目'}说明"
    return f"{subject or 'Project'} notes"


def _topics_of(moved: list[Part]) -> list[str]:
    """The outermost titles in what moves."""
    parts = moved[0].children if len(moved) == 1 else moved
    while parts:
        # A bold opening may be a topic, or as well "Also" or half a sentence.
        if titles := [p.title for p in parts if p.level or 1 < len(p.title.split()) < 5]:
            return titles
        parts = [child for part in parts for child in part.children]
    return []
