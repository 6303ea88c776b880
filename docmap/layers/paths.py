"""From a path as somebody typed it to the assets that it means, or to the nearest right ones."""

import os
import re
from collections.abc import Iterable, Sequence

from docmap.errors import DocmapError
from docmap.index.snapshot import Snapshot
from docmap.textfile import resolve_inside

SUGGESTIONS = 3


class NotFoundError(DocmapError):
    """A reference to nothing in the map."""

    def __init__(self, cause: str, nearest: list[str], otherwise: str) -> None:
        super().__init__(
            f"{cause}. " + (f"Nearest: {', '.join(nearest)}" if nearest else otherwise)
        )
        self.cause = cause
        self.nearest = nearest


def mapped_path(typed: str, root: str, snapshot: Snapshot) -> str | None:
    """The asset that a path means, be it absolute, a symlink or written the Windows way."""
    if snapshot.holds(typed):
        return typed
    path = _inside_root(typed, root)
    return path if path and snapshot.holds(path) else None


def mapped_folder(typed: str, root: str, snapshot: Snapshot) -> str:
    """A folder that holds assets; "" is the root."""
    folder = _inside_root(typed, root)
    if folder is None or (folder and not any(p.startswith(f"{folder}/") for p in snapshot.paths())):
        raise missing_file(typed, snapshot)
    return folder


def select(typed: Sequence[str], root: str, snapshot: Snapshot) -> list[str]:
    """The assets at or under those paths; all of them if none is given."""
    places = [mapped_path(p, root, snapshot) or mapped_folder(p, root, snapshot) for p in typed]
    prefixes = tuple(f"{place}/" if place else "" for place in places or [""])
    return [path for path in snapshot.paths() if f"{path}/".startswith(prefixes)]


def missing_file(typed: str, snapshot: Snapshot, nearest: list[str] | None = None) -> NotFoundError:
    if why := snapshot.manifest.unread.get(typed):
        return NotFoundError(f"{typed} could not be read: {why}", [], "Then try again.")
    nearest = nearest or nearest_paths(typed, snapshot.paths())
    return NotFoundError(f"{typed!r} is not in the map", nearest, "See what is: docmap card")


def nearest_paths(typed: str, paths: Iterable[str]) -> list[str]:
    """Files of the same name, or else of a similar one; those in similar folders first."""
    from difflib import SequenceMatcher, get_close_matches

    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(_bare_name(path), []).append(path)
    name = _bare_name(typed)
    names = [name] if name in by_name else get_close_matches(name, by_name, SUGGESTIONS, 0.7)
    found = [path for name in names for path in by_name[name]]
    return sorted(found, key=lambda p: -SequenceMatcher(None, typed, p).quick_ratio())[:SUGGESTIONS]


def _inside_root(typed: str, root: str) -> str | None:
    if re.search("[\0\ud800-\udfff]", typed):
        return None
    return resolve_inside(root, typed.replace("\\", "/"))


def _bare_name(path: str) -> str:
    return os.path.splitext(re.split(r"[/\\]", path)[-1])[0].lower()
