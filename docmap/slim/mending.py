"""Keeping links right when the text that holds them, or that they lead to, has moved."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from docmap.scan.formats import MARKDOWN, read_document
from docmap.scan.links import Target, link_target, written_link
from docmap.scan.markdown.relinking import relinked
from docmap.slim.splitting import Row
from docmap.textfile import unix_newlines

Moves = Callable[[Target], Target]


def anchor_moves(
    path: str, old_lines: Sequence[str], outputs: Mapping[str, tuple[list[Row], list[str]]]
) -> Iterator[tuple[Target, Target | None]]:
    """Where each of a file's anchors has gone; None if it was dropped. The first output wins."""
    places: dict[tuple[int, int], Target] = {}
    for output, (rows, lines) in outputs.items():
        for (line, number), anchor in _anchors(output, lines).items():
            if isinstance(old_line := rows[line], int):
                places.setdefault((old_line, number), Target(output, anchor))
    for place, anchor in _anchors(path, old_lines).items():
        yield Target(path, anchor), places.get(place)


def _anchors(path: str, lines: Sequence[str]) -> dict[tuple[int, int], str]:
    """By line, from 0, and by their order within it."""
    outline = read_document(path, unix_newlines("".join(lines)), MARKDOWN).outline
    named = [(section.line, section.anchor) for section in outline.sections if section.anchor]
    named += [(line, anchor) for anchor, line in outline.anchors.items()]
    anchors: dict[tuple[int, int], str] = {}
    for line, anchor in named:
        number = next(n for n in range(len(named)) if (line - 1, n) not in anchors)
        anchors[line - 1, number] = anchor
    return anchors


def mended(
    lines: list[str], old_path: str, new_path: str, moves: Moves, new_lines: Sequence[int] = ()
) -> list[str]:
    """`lines` were written for `old_path`, all but those numbered in `new_lines`."""

    def change(written: str, line: int) -> str:
        old = link_target(old_path, written)
        if old is None or line in new_lines or re.search(r"[{<$]|^#?$", written):
            return written
        new = moves(old)
        if written.startswith("/"):
            return written if new == old else "/" + written_link("", new)
        if link_target(new_path, written) == new:
            return written
        path, mark, anchor = written_link(new_path, new).partition("#")
        # The slash of a folder, and a query, are no part of a target.
        ending = re.search(r"/?(\?[^#]*)?(?=#|$)", written)
        return path + (ending[0] if ending and path else "") + mark + anchor

    return relinked(lines, change)
