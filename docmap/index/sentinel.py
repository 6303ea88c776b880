"""Knowing from the kernel's events that nothing has changed, without looking at each file.

Linux queues an event within the very call that makes the change. So once the queue is empty, all
that happened before has been seen, and there is nothing to wait for.
"""

import os
import re
import weakref

from inotify_simple import INotify, flags

from docmap.index.manifest import Manifest, git_environment
from docmap.scan.entries import bears_on_docs
from docmap.scan.stamps import UNSETTLED, changed

_OF_ITSELF = flags.ATTRIB | flags.DELETE_SELF | flags.MOVE_SELF
_OF_FOLDER = _OF_ITSELF | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
# A doc is watched itself, since it may be written through a hard link in any other folder.
_OF_FILE = _OF_ITSELF | flags.MODIFY | flags.CLOSE_WRITE
# On any other, such as NFS or a virtual machine's shared folder, a change may come unannounced.
_LOCAL_FILE_SYSTEMS = (
    "ext4",
    "ext3",
    "xfs",
    "btrfs",
    "zfs",
    "f2fs",
    "bcachefs",
    "tmpfs",
    "overlay",
)


class Sentinel:
    """Any method may raise `OSError`, as at the limit of watches. It is then of no more use."""

    def __init__(self, root: str, index_folder: str) -> None:
        if not _is_local(root):
            raise OSError(f"{root} may change without an event")
        self._root, self._process = root, os.getpid()
        self._events = INotify(nonblocking=True)
        weakref.finalize(self, self._events.close)
        self._folders: dict[int, str] = {}  # by the number of their watch
        self._watched: dict[str, int] = {}  # each path, with its stamp when its watch was set
        self._unwatched: dict[str, int] = {}  # git's own files and the like, which are compared
        self._vouched_for: Manifest | None = None
        self._inode = 0
        self._prove_that_events_come(index_folder)

    def watch(self, manifest: Manifest) -> None:
        """Call this before comparing the disk with the manifest, and `vouch` if they agree."""
        self._vouched_for = None
        self._saw_a_change()
        if self._inode != (inode := os.stat(self._root).st_ino):
            self._inode, self._watched = inode, {}
        stamps = manifest.sources | manifest.files | manifest.watched
        watched, self._unwatched = {}, {}
        for path, stamp in stamps.items():
            is_folder = path == "" or path.endswith("/")
            if not is_folder and path in manifest.sources and not _is_gitignore_in(path, stamps):
                self._unwatched[path] = stamp
                continue
            if stamp == UNSETTLED or self._watched.get(path) != stamp:
                self._add_watch(path, is_folder)
            watched[path] = stamp
        self._watched = watched

    def vouch(self, manifest: Manifest) -> None:
        self._vouched_for = manifest

    def is_sure_of(self, manifest: Manifest) -> bool:
        if self._vouched_for is manifest and (
            self._saw_a_change()
            or os.stat(self._root).st_ino != self._inode
            or manifest.environment != git_environment()
            or any(changed(self._root, self._unwatched))
        ):
            self._vouched_for = None
        return self._vouched_for is manifest

    def _add_watch(self, path: str, is_folder: bool) -> None:
        try:
            location = os.path.join(self._root, path)
            number = self._events.add_watch(location, _OF_FOLDER if is_folder else _OF_FILE)
        except FileNotFoundError, NotADirectoryError, PermissionError:
            return  # the folder above it will tell when that changes
        if is_folder:
            self._folders[number] = path

    def _saw_a_change(self) -> bool:
        if os.getpid() != self._process:
            raise OSError("a forked process would take its parent's events")
        has_changed = False
        for event in self._events.read(timeout=0):
            folder, is_folder = self._folders.get(event.wd), bool(event.mask & flags.ISDIR)
            if (
                event.name
                and folder is not None
                and not bears_on_docs(folder, event.name, is_folder)
            ):
                continue
            has_changed = True
            # After these, a path may be another file's than the one that its watch is on.
            if (
                is_folder
                or event.mask & flags.Q_OVERFLOW
                or (folder is not None and not event.name)
            ):
                self._watched = {}
        return has_changed

    def _prove_that_events_come(self, index_folder: str) -> None:
        """With a marker file: a sandbox may accept watches, and then never report."""
        number = self._events.add_watch(index_folder, flags.CLOSE_WRITE)
        open(os.path.join(index_folder, "marker"), "wb").close()
        has_come = any(event.name == "marker" for event in self._events.read(timeout=0))
        self._events.rm_watch(number)
        if not has_come:
            raise OSError("no event came for the marker")


def _is_gitignore_in(path: str, stamps: dict[str, int]) -> bool:
    """Whether it is an ignore file in a watched folder, which tells when it is replaced."""
    return path.endswith(".gitignore") and path.removesuffix(".gitignore") in stamps


def _is_local(root: str) -> bool:
    """Of the file system that holds the root, and of each that is mounted under it."""
    with open("/proc/self/mounts", encoding="utf-8", errors="surrogateescape") as file:
        fields = [line.split(" ") for line in file]
    kinds = {
        os.path.join(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), place), ""): kind
        for _, place, kind, *_ in fields
    }
    inside = os.path.join(root, "")
    holder = max((place for place in kinds if inside.startswith(place)), key=len, default="")
    places = [holder, *(place for place in kinds if place.startswith(inside))]
    return all(kinds.get(place) in _LOCAL_FILE_SYSTEMS for place in places)
