"""The files that agents load, each read once; or as they would be after some changes."""

import contextlib
import glob
import os
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import resolve_inside
from docmap.textfile import decode_exactly, read_bytes, unix_newlines


class File(NamedTuple):
    path: str  # from the root; absolute if it lies outside
    real_path: str  # the same, after any symlinks
    text: str  # empty if it is out of bounds or unreadable


class Files:
    def __init__(
        self, root: str, with_home: bool = False, changes: Mapping[str, str] | None = None
    ) -> None:
        """`with_home` admits what lies outside the root: the user's own files, and parent folders'.

        `changes` gives some paths another text; an empty one stands for a missing file.
        """
        self.root = root
        self.with_home = with_home
        self.changes = dict(changes or {})
        self.matches = cache(self._matches)
        self.read = cache(self._read)

    def changed(self, changes: Mapping[str, str]) -> Files:
        return Files(self.root, self.with_home, self.changes | dict(changes))

    def _matches(self, folder: str, pattern: str) -> list[str]:
        """Absolute paths."""
        is_pattern = glob.has_magic(pattern)
        names = sorted(glob.glob(pattern, root_dir=folder, recursive=True)) if is_pattern else []
        found = [os.path.normpath(os.path.join(folder, name)) for name in names or [pattern]]
        return [file for file in found if self._exists(file)]

    def _exists(self, file: str) -> bool:
        changed = self.changes.get(self._from_root(file))
        return os.path.isfile(file) if changed is None else changed != ""

    def _read(self, file: str) -> File:
        path, real_path = self._from_root(file), resolve_inside(self.root, file)
        if path in self.changes:  # it takes the place of any symlink
            return File(path, path, unix_newlines(self.changes[path]))
        if real_path in self.changes:
            return File(path, real_path, unix_newlines(self.changes[real_path]))
        text = ""
        if real_path is not None or self.with_home:
            with contextlib.suppress(DocmapError):
                text = unix_newlines(decode_exactly(read_bytes(file), errors="replace").text)
        return File(path, real_path, text) if real_path else File(file, file, text)

    def _from_root(self, file: str) -> str:
        inside = os.path.join(self.root, "")
        return file.removeprefix(inside).replace(os.sep, "/") if file.startswith(inside) else file
