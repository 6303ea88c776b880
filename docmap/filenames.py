"""Paths inside the root. They are relative to it and use `/`; a folder's ends in one."""

import os
import unicodedata


def resolve_inside(root: str, path: str) -> str | None:
    """Where `path` leads through any symlinks, relative to `root`; None if that is outside."""
    if "\0" in path:
        return None
    target = os.path.realpath(os.path.join(root, path))
    prefix = os.path.join(root, "")
    if not os.path.join(target, "").startswith(prefix):
        return None
    return target[len(prefix) :].replace(os.sep, "/")


def relative_to(folder: str, path: str) -> str:
    """`path` as seen from `folder`. It stays absolute if it is on another of Windows' drives."""
    try:
        return os.path.relpath(path, folder)
    except ValueError:
        return path


def folder_of(path: str) -> str:
    """With its final slash; empty for the root."""
    return path[: path.rfind("/") + 1]


def folders_to(path: str) -> list[str]:
    """Outermost first: `a/b/c.md` gives `a/` and `a/b/`."""
    return [path[: end + 1] for end, letter in enumerate(path) if letter == "/"]


def folders_up_from(folder: str) -> list[str]:
    """An absolute folder, and then each one above it."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def composed(name: str) -> str:
    """The spelling to compare names in: macOS may store `é` as two characters, and git as one."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)
