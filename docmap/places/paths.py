"""From a path as somebody typed it to the assets that it means, or to the nearest right ones."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache

from docmap.errors import DocmapError
from docmap.filenames import composed, folders_to, resolve_inside
from docmap.index.snapshot import Snapshot

SUGGESTIONS = 3
_MAX_SEARCHES = 200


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
    if not (path := _inside_root(typed, root)):
        return None
    if snapshot.holds(path):
        return path
    return _same_name(path, snapshot.paths())


def mapped_folder(typed: str, root: str, snapshot: Snapshot) -> str:
    """A folder that holds assets; "" is the root."""
    folder = _inside_root(typed, root)
    if folder == "" or (folder and any(p.startswith(f"{folder}/") for p in snapshot.paths())):
        return folder
    folders = (above.rstrip("/") for path in snapshot.paths() for above in folders_to(path))
    if folder and (spelled_otherwise := _same_name(folder, folders)):
        return spelled_otherwise
    raise missing_file(typed, snapshot)


def select(typed: Sequence[str], root: str, snapshot: Snapshot) -> list[str]:
    """The assets at or under those paths; all of them if none is given."""
    places = [mapped_path(p, root, snapshot) or mapped_folder(p, root, snapshot) for p in typed]
    prefixes = tuple(f"{place}/" if place else "" for place in places or [""])
    return [path for path in snapshot.paths() if f"{path}/".startswith(prefixes)]


def missing_file(typed: str, snapshot: Snapshot, nearest: list[str] | None = None) -> NotFoundError:
    if why := snapshot.manifest.unread.get(typed):
        return NotFoundError(f"{typed} could not be read: {why}", [], "Then try again.")
    nearest = nearest or PathFinder(snapshot.paths()).nearest(typed)
    return NotFoundError(f"{typed!r} is not in the map", nearest, "See what is: docmap card")


class PathFinder:
    """Finds files of the same name as a wrong path, or else of a similar one."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = {}
        for path in paths:
            self._by_name.setdefault(_bare_name(path), []).append(path)
        self._similar_names = cache(self._search_names)

    def nearest(self, typed: str) -> list[str]:
        """Those that share most folders with it first."""
        name, folders = _bare_name(typed), set(typed.split("/"))
        names = [name] if name in self._by_name else self._similar_names(name)
        found = [path for name in names for path in self._by_name[name]]
        return sorted(found, key=lambda path: len(folders ^ set(path.split("/"))))[:SUGGESTIONS]

    def _search_names(self, name: str) -> list[str]:
        from difflib import get_close_matches

        # Each search reads every name, so a repo full of dead links gets only so many.
        if self._similar_names.cache_info().currsize >= _MAX_SEARCHES:
            return []
        return get_close_matches(name, self._by_name, SUGGESTIONS, 0.7)


def _same_name(path: str, known: Iterable[str]) -> str | None:
    """The known path that differs from `path` only in how its accents are stored."""
    if path.isascii():
        return None
    wanted = composed(path)
    return next((other for other in known if composed(other) == wanted), None)


def _inside_root(typed: str, root: str) -> str | None:
    if re.search("[\0\ud800-\udfff]", typed):
        return None
    return resolve_inside(root, typed.replace("\\", "/"))


def _bare_name(path: str) -> str:
    return os.path.splitext(re.split(r"[/\\]", path)[-1])[0].lower()
