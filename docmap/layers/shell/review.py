"""Comparing the block that a file holds with the shell that is due.

A formatter may have wrapped its lines, changed its bullets or escaped its punctuation. So text is
compared in a normal form: without white space, backslashes and emphasis.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from docmap.escaping import as_plain_text
from docmap.filenames import folder_of, folders_to
from docmap.layers.shell import openings
from docmap.layers.shell.block import as_on_any_machine
from docmap.layers.shell.wording import in_code, short_title
from docmap.scan.document import Asset

_FOLDER_LINE = re.compile(r" {0,3}[-*+]\s+`([^`]*/)`(.*)")
_TITLE = r"\((?:[^()]|\([^()]*+\))*+\)"
# A name and perhaps its title; or, as version 0.1.0 wrote it, any name with its title.
_NAME = re.compile(
    rf"\s*(?:`(?P<quoted>[^`]+)`|(?P<bare>[\w./+*\\-]+)|(?P<old>[^,():]{{1,200}}?\.\w+)(?=\s+\()|…)"
    rf"(?:\s+(?P<title>{_TITLE}))?\s*(?:,|$)"
)
_CONFLICT_MARKER = re.compile(r"(<{7}|>{7}|\|{7})( .*)?|={7}")
_MAX_COLONS = 20
_MAX_TYPED_LINES = 50


class Review(NamedTuple):
    is_current: bool
    lists_the_same: bool  # only its opening may differ
    is_older: bool  # an earlier release wrote it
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
    stale = [] if same else list(_stale_names(found, assets))
    is_whole = found.opening in map(_normalised, openings.ALL) and not found.has_conflict
    is_current = same and found.opening == wanted.opening and is_whole and not found.typed
    is_older = found.opening in map(_normalised, openings.RELEASED)
    size = len(" ".join(block.split()))
    return Review(is_current, same, is_older, is_whole, size, stale, found.typed)


def typed_lines(block: str) -> list[str]:
    return _parts(block).typed


def _stale_names(found: _Parts, assets: list[Asset]) -> Iterator[str]:
    """What the block says of a name, or of a folder's purpose, may age; the name must exist."""
    known: dict[str, set[str]] = defaultdict(set)
    for asset in map(as_on_any_machine, assets if found.folders else ()):
        for place in (*folders_to(asset.path), asset.path):
            for folder in ("", *folders_to(place[:-1])):
                known[_as_written(folder or "./")].add(_as_written(place.removeprefix(folder)))
        known[_as_written(folder_of(asset.path) or "./")] |= _old_labels(asset)
    for folder, text in found.folders:
        names = _names(text)
        if _normalised(folder) not in known:
            yield f"{folder} {' '.join(text.split())}"
            continue
        for name in text.split(",") if names is None else names:
            if _normalised(name) not in known[_normalised(folder)] | {"…", ""}:
                yield f"{folder} {' '.join(name.split())}"


@lru_cache(4096)
def _as_written(name: str) -> str:
    return _normalised(in_code(name)[1:-1])


def _old_labels(asset: Asset) -> set[str]:
    """Version 0.1.0 named a doc in a long list by its title, which may hold commas, or its stem."""
    name = as_plain_text(asset.path.rpartition("/")[2])
    labels = [*short_title(asset.title).split(","), name, name.rpartition(".")[0]]
    return set(map(_normalised, [*labels, name.partition(".")[0]]))


def _names(text: str) -> list[str] | None:
    """The names that follow a folder and its purpose; None if the text has another form."""
    for start in [0, *(colon.end() for colon in re.finditer(r":\s", text))][:_MAX_COLONS]:
        names, position = [], start
        while position < len(text) and (match := _NAME.match(text, position)):
            names.append(match["quoted"] or match["bare"] or match["old"] or "…")
            position = match.end()
        is_whole = position == len(text) and not text.rstrip().endswith(",")
        if is_whole and names and all(re.search(r"\.\w|/$|…", name) for name in names):
            return names
    return None


def _parts(block: str) -> _Parts:
    directions = [_normalised(opening) for opening in openings.ALL]
    opening, typed = "", []
    folders: list[tuple[str, str]] = []
    items = _items(block.split("\n")[1:-1])
    listed = [item for item in items if _FOLDER_LINE.fullmatch(item[0])]
    # Our lines have a strict form, by which somebody's own can be told from them. Those of
    # version 0.1.0 had none in a large repo.
    is_strict = 2 * sum(_lines_of_ours(item) > 0 for item in listed) >= len(listed)
    for item in items:
        if folder := _FOLDER_LINE.fullmatch("".join(item)):
            ours = _lines_of_ours(item) if is_strict else len(item)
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


def _lines_of_ours(item: list[str]) -> int:
    """How many of a folder's lines are in our form. Somebody may have typed a few under them."""
    for count in range(len(item), max(0, len(item) - _MAX_TYPED_LINES), -1):
        folder = _FOLDER_LINE.fullmatch("".join(item[:count]))
        if folder and _names(folder[2]):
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
