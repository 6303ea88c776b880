"""Where an index may live."""

import os
import zlib
from collections.abc import Iterator

from docmap.index.thesaurus import VOCABULARY
from docmap.version import __version__

INDEX_FOLDER = ".docmap"
LOCK_FILE = "lock"
_FORMAT = 1  # raise it with any change to what is stored, or to how text is scanned or analysed


def writable_homes(root: str) -> Iterator[str]:
    """The repo's own folder, then the user's cache: tantivy cannot even read a read-only index."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    name = f"{os.path.basename(root)[:40]}-{zlib.crc32(os.fsencode(root)):08x}"
    private = os.path.join(cache or os.path.expanduser("~/.cache"), "docmap", name)
    for home in (os.path.join(root, INDEX_FOLDER), private):
        try:
            _prepare(home)
        except OSError:
            continue
        yield home


def identity(root: str, home: str | None) -> str:
    """Changes with the program and the place, so that no copied or committed index is trusted."""
    vocabulary = sum(file.stat().st_size for file in os.scandir(VOCABULARY))
    inode = os.stat(home).st_ino if home else 0
    return f"{__version__} {_FORMAT} {vocabulary} {inode} {root}"


def _prepare(home: str) -> None:
    os.makedirs(home, mode=0o700, exist_ok=True)  # it holds the docs' text
    # A cloned repo can bring a `.docmap` of symlinks, and we must not write through them.
    if os.path.islink(home) or any(entry.is_symlink() for entry in os.scandir(home)):
        raise OSError(f"{home} holds a symlink")
    with open(os.path.join(home, LOCK_FILE), "ab"):
        pass
    ignore_file = os.path.join(home, ".gitignore")
    if not os.path.exists(ignore_file) or os.path.getsize(ignore_file) != 2:
        with open(ignore_file, "wb") as file:
            file.write(b"*\n")
