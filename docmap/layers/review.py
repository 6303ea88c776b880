"""Comparing the block that a file holds with the shell that is due.

A formatter may have wrapped its lines, changed its bullets or escaped its punctuation. So text is
compared in a normal form: without white space, backslashes and emphasis.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from docmap.layers import openings
from docmap.layers.shell import true_labels
from docmap.scan.document import Asset

_FOLDER_LINE = re.compile(r" {0,3}[-*+]\s+`([^`]*/)`(.*)")
_FILE_ENTRY = re.compile(r"[^,()]{1,200}\.\w+\s+\((?:[^()]|\([^()]*+\))*+\),?")
_CONFLICT_MARKER = re.compile(r"(<{7}|>{7}|\|{7})( .*)?|={7}")


class Review(NamedTuple):
    is_current: bool
    lists_the_same: bool  # only its opening may differ
    is_whole: bool  # it has its directions, and no merge conflict
    size: int  # in characters, less the white space that a formatter may have added
    stale: list[str]  # what it names that no doc answers to
    typed: list[str]  # lines that docmap cannot have written


class _Parts(NamedTuple):
    opening: str  # normalised
    folders: list[tuple[str, str]]  # each folder, with the text that follows it
    typed: list[str]
    has_conflict: bool


def review(block: str, due: str, assets: list[Asset]) -> Review:
    """Both blocks have their markers, and `due` was made from `assets`."""
    found, wanted = _parts(block), _parts(due)
    same = _listing(found) == _listing(wanted)
    stale = [] if same else list(_stale_entries(found, true_labels(assets)))
    is_whole = found.opening in map(_normalised, openings.ALL) and not found.has_conflict
    is_current = same and found.opening == wanted.opening and is_whole and not found.typed
    return Review(is_current, same, is_whole, len(" ".join(block.split())), stale, found.typed)


def typed_lines(block: str) -> list[str]:
    return _parts(block).typed


def _stale_entries(found: _Parts, labels: dict[str, set[str]]) -> Iterator[str]:
    for folder, text in found.folders:
        # A title may hold commas, so labels are compared piece by piece.
        true = {
            _normalised(piece) for label in labels.get(folder, ()) for piece in label.split(",")
        }
        for piece in text.split(","):
            if _normalised(piece) not in true | {"…", ""}:
                yield f"{folder} {' '.join(piece.split())}"


def _parts(block: str) -> _Parts:
    directions = [_normalised(opening) for opening in openings.ALL]
    opening, typed = "", []
    folders: list[tuple[str, str]] = []
    items = _items(block.split("\n")[1:-1])
    listed = [item for item in items if _FOLDER_LINE.fullmatch(item[0])]
    # A full listing has a strict form, by which somebody's own lines can be told from it.
    is_full_listing = 2 * sum(_lines_of_entries(item) > 0 for item in listed) >= len(listed)
    for item in items:
        if folder := _FOLDER_LINE.fullmatch("".join(item)):
            ours = len(item)
            # An odd name or title may not fit the form, but it still ends in a bracket.
            if is_full_listing and not item[-1].rstrip().endswith(")"):
                ours = _lines_of_entries(item)
            if ours:
                folders.append((folder[1], "".join(item[:ours])[folder.start(2) :]))
            typed += item[ours:]
            continue
        line, normal = item[0], _normalised(item[0])
        if normal and any(known.startswith(opening + normal) for known in directions):
            opening += normal
        elif line.strip() and not _is_ours(line, normal, directions):
            typed.append(line)
        elif typed and not line.strip():
            typed.append("")
    typed = "\n".join(typed).rstrip().split("\n") if typed else []
    return _Parts(opening, folders, typed, has_conflict="\n=======\n" in block)


def _items(lines: list[str]) -> list[list[str]]:
    """Each line by itself; but a folder's line with those that a formatter wrapped it into."""
    items: list[list[str]] = []
    for line in lines:
        if items and _FOLDER_LINE.fullmatch(items[-1][0]) and re.match(r"\s+(?![-*+]\s)\S", line):
            items[-1].append(line)
        else:
            items.append([line])
    return items


def _lines_of_entries(item: list[str]) -> int:
    """How many of a folder's lines hold nothing but entries such as `a.md (Title)`."""
    for count in range(len(item), 0, -1):
        folder = _FOLDER_LINE.fullmatch("".join(item[:count]))
        if folder and folder[2].endswith(")") and not _FILE_ENTRY.sub("", folder[2]):
            return count
    return 0


def _is_ours(line: str, normal: str, directions: list[str]) -> bool:
    """A merge conflict leaves its markers, and may leave lines of a second opening."""
    is_repeat = len(normal) > 20 and any(normal in known for known in directions)
    return is_repeat or _CONFLICT_MARKER.fullmatch(line) is not None


def _listing(parts: _Parts) -> list[tuple[str, str]]:
    return [(_normalised(folder), _normalised(text)) for folder, text in parts.folders]


def _normalised(text: str) -> str:
    return re.sub(r"[\s\\*_]", "", html.unescape(text))
