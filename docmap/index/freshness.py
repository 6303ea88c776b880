"""Whether the disk is still as the index saw it, by comparing the two."""

import os
from contextlib import suppress

from docmap.index.damage import IndexFailureError
from docmap.index.manifest import git_environment
from docmap.index.snapshot import Snapshot
from docmap.scan.stamps import changed, settled_stamp

_MOST_LOOKED_INTO = 300  # folders; past that, it pays to update the index with their new stamps


def describes(snapshot: Snapshot, root: str) -> bool:
    manifest = snapshot.manifest
    # Asking git is slow, so a change to its index is left to an update, which records the answer.
    stamps = listing_stamps(snapshot, root, may_ask_git=False)
    return stamps is not None and not any(changed(root, manifest.files | manifest.watched))


def listing_stamps(snapshot: Snapshot, root: str, may_ask_git: bool) -> dict[str, int] | None:
    """None unless the list of files still holds; else the new stamps of its changed sources.

    A folder, or git's index, that has only gained or lost source files has the same docs.
    """
    if snapshot.manifest.environment != git_environment():
        return None
    stamps = {}
    for path in changed(root, snapshot.manifest.sources):
        stamps[path] = settled_stamp(os.path.join(root, path))
        is_folder = path == "" or path.endswith("/")
        if not (may_ask_git or (is_folder and len(stamps) <= _MOST_LOOKED_INTO)):
            return None
        if not _has_same_docs(snapshot, root, path, is_folder):
            return None
    return stamps


def _has_same_docs(snapshot: Snapshot, root: str, path: str, is_folder: bool) -> bool:
    from docmap.scan.entries import fingerprint, tracked_fingerprint

    with suppress(OSError, KeyError, IndexFailureError):
        recorded = snapshot.fingerprints()[path]
        if not is_folder:
            return recorded == tracked_fingerprint(root)
        return recorded == fingerprint(path, list(os.scandir(os.path.join(root, path))))
    return False
