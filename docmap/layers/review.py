"""Comparing the block that a file holds with the shell that is due.

A formatter may have wrapped its lines, changed its bullets or escaped its punctuation. So text is
compared by its gist: what is left without white space, backslashes and emphasis.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from docmap.layers import openings
from docmap.layers.shell import true_labels
from docmap.scan.document import Asset

_FOLDER_LINE = re.compile(r" {0,3}[-*+]\s+`([^`]*/)`(.*)")
_CONFLICT_MARKER = re.compile(r"(<{7}|>{7}|\|{7})( .*)?|={7}")


class Review(NamedTuple):
    is_current: bool
    lists_the_same: bool  # only its opening may differ
    is_whole: bool  # it has its directions, and no merge conflict
    size: int  # in characters, less the white space that a formatter may have added
    untrue: list[str]  # what it names that no doc answers to
    typed: list[str]  # lines that docmap cannot have written


class _Parts(NamedTuple):
    opening: str  # its gist
    folders: list[tuple[str, str]]  # each folder, with the text that follows it
    typed: list[str]
    has_conflict: bool


def review(block: str, due: str, assets: list[Asset]) -> Review:
    """Both blocks have their markers, and `due` was made from `assets`."""
    found, wanted = _parts(block), _parts(due)
    same = _listing(found) == _listing(wanted)
    untrue = [] if same else list(_untrue(found, true_labels(assets)))
    is_whole = found.opening in map(_gist, openings.ALL) and not found.has_conflict
    is_current = same and found.opening == wanted.opening and is_whole and not found.typed
    return Review(is_current, same, is_whole, len(" ".join(block.split())), untrue, found.typed)


def typed_lines(block: str) -> list[str]:
    return _parts(block).typed


def _untrue(found: _Parts, labels: dict[str, set[str]]) -> Iterator[str]:
    for folder, text in found.folders:
        # A title may hold commas, so labels are compared piece by piece.
        true = {_gist(piece) for label in labels.get(folder, ()) for piece in label.split(",")}
        for piece in text.split(","):
            if _gist(piece) not in true | {"…", ""}:
                yield f"{folder} {' '.join(piece.split())}"


def _parts(block: str) -> _Parts:
    directions = [_gist(opening) for opening in openings.ALL]
    opening, typed = "", []
    folders: list[tuple[str, str]] = []
    in_folder = False
    for line in block.split("\n")[1:-1]:
        if folder := _FOLDER_LINE.fullmatch(line):
            folders.append((folder[1], folder[2]))
            in_folder = True
        elif in_folder and re.match(r"\s+(?![-*+]\s)\S", line):  # a formatter has wrapped it
            name, text = folders.pop()
            folders.append((name, text + line))
        else:
            in_folder, gist = False, _gist(line)
            if gist and any(known.startswith(opening + gist) for known in directions):
                opening += gist
            elif line.strip() and not _is_ours(line, gist, directions):
                typed.append(line)
            elif typed and not line.strip():
                typed.append("")
    typed = "\n".join(typed).rstrip().split("\n") if typed else []
    return _Parts(opening, folders, typed, has_conflict="\n=======\n" in block)


def _is_ours(line: str, gist: str, directions: list[str]) -> bool:
    """A merge conflict leaves its markers, and may leave lines of a second opening."""
    is_repeat = len(gist) > 20 and any(gist in known for known in directions)
    return is_repeat or _CONFLICT_MARKER.fullmatch(line) is not None


def _listing(parts: _Parts) -> list[tuple[str, str]]:
    return [(_gist(folder), _gist(text)) for folder, text in parts.folders]


def _gist(text: str) -> str:
    return re.sub(r"[\s\\*_]", "", html.unescape(text))
