"""The folders where an index may be kept."""

import os
import zlib
from collections.abc import Iterator

from docmap.index.thesaurus import VOCABULARY
from docmap.version import __version__

INDEX_FOLDER = ".docmap"
LOCK_FILE = "lock"
_FORMAT = 18  # raise it with any change to what is stored, or to how text is scanned or analysed


def writable_locations(root: str) -> Iterator[str]:
    """The repo's own folder, then the user's cache: tantivy cannot even read a read-only index."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    name = f"{os.path.basename(root)[:40]}-{zlib.crc32(os.fsencode(root)):08x}"
    private = os.path.join(cache or os.path.expanduser("~/.cache"), "docmap", name)
    for location in (os.path.join(root, INDEX_FOLDER), private):
        try:
            _prepare(location)
        except OSError:
            continue
        yield location


def identity(root: str, location: str | None) -> str:
    """Changes with the program and the place, so that no copied or committed index is trusted."""
    return f"{program_identity()}{os.stat(location).st_ino if location else 0} {root}"


def program_identity() -> str:
    vocabulary = sum(file.stat().st_size for file in os.scandir(VOCABULARY))
    return f"{__version__} {_FORMAT} {vocabulary} "


def _prepare(location: str) -> None:
    # It holds the docs' text, so it is its owner's alone. On Windows that would lock out an agent's
    # sandbox, which runs as another user, so there it inherits the repo's rights.
    os.makedirs(location, mode=0o777 if os.name == "nt" else 0o700, exist_ok=True)
    # A cloned repo can bring a `.docmap` of symlinks, and we must not write through them.
    if os.path.islink(location) or any(entry.is_symlink() for entry in os.scandir(location)):
        raise OSError(f"{location} holds a symlink")
    with open(os.path.join(location, LOCK_FILE), "ab"):
        pass
    ignore_file = os.path.join(location, ".gitignore")
    if not os.path.exists(ignore_file) or os.path.getsize(ignore_file) != 2:
        with open(ignore_file, "wb") as file:
            file.write(b"*\n")
