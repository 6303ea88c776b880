"""Which of a folder's entries bear on the list of docs. Source files do not."""

import os
import re
import zlib
from collections.abc import Iterable

from docmap.scan.formats import may_be_listed

# Files that give away a virtual environment or a cache, or Go's and PHP's installed packages.
DEPENDENCY_MARKS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
VENDOR_MARKS = {"modules.txt", "autoload.php"}
_MARKS = DEPENDENCY_MARKS | VENDOR_MARKS | {".git", ".gitignore"}
_CACHES = ("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache")  # which come and go


def bears_on_docs(folder: str, name: str, is_folder: bool) -> bool:
    if is_folder:
        return name not in _CACHES
    is_like_config = not folder and re.search("(?i)doc[-_]?map", name) is not None
    return name in _MARKS or is_like_config or may_be_listed(folder + name)


def fingerprint(folder: str, entries: Iterable[os.DirEntry[str]]) -> int:
    kinds = ((one.name, one.is_dir(follow_symlinks=False), one.is_symlink()) for one in entries)
    telling = sorted(kind for kind in kinds if bears_on_docs(folder, kind[0], kind[1]))
    return zlib.crc32(ascii(telling).encode())


def tracked_fingerprint(root: str) -> int:
    """Of the docs that git tracks, and of whether a sparse checkout leaves each out."""
    from docmap.git import git

    listed = (git(root, "ls-files", "-z", "-t") or "").split("\0")
    telling = (entry for entry in listed if may_be_listed(entry[2:]) or entry.startswith("S"))
    return zlib.crc32(ascii(list(telling)).encode()) + bool(listed[0])
