"""Handing out snapshots that are never stale, beside other threads and processes."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from tantivy import Index

from docmap.errors import DocmapError
from docmap.index.homes import LOCK_FILE, identity, writable_homes
from docmap.index.schema import SCHEMA
from docmap.index.snapshot import Snapshot
from docmap.scan.stamps import CLOCK_TICK

if TYPE_CHECKING:
    from docmap.index.update import Progress

_Result = TypeVar("_Result")


class Store:
    def __init__(self, root: str) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._in_memory: tuple[Index, Snapshot] | None = None
        self.home: str | None = None  # None while the index lives in memory

    def use(
        self, job: Callable[[Snapshot], _Result], progress: "Progress | None" = None
    ) -> _Result:
        """Run `job` on the files as they are now."""
        snapshot = self._fresh(progress)
        with _unless_damaged():  # damage may only show once it is read
            return job(snapshot)
        return job(self._fresh(progress, rebuild=True))

    def settled(self, just_wrote: bool) -> Snapshot:
        """Wait for new files to get lasting stamps, so that the next lookup need not write."""
        if self._snapshot and not just_wrote and self._snapshot.manifest.is_settled:
            return self._snapshot
        time.sleep(CLOCK_TICK / 1e9)
        return self._fresh(None)

    def _fresh(self, progress: "Progress | None", rebuild: bool = False) -> Snapshot:
        with self._lock:
            if rebuild or not (self._snapshot and self._is_current(self._snapshot)):
                self._snapshot = self._refresh(progress, rebuild)
            return self._snapshot

    def _is_current(self, snapshot: Snapshot) -> bool:
        return snapshot.manifest.describes(self._root)

    def _refresh(self, progress: "Progress | None", rebuild: bool) -> Snapshot:
        if not os.path.isdir(self._root):
            raise DocmapError(f"{self._root} is not a folder. Name the repo's root.")
        for home in writable_homes(self._root):
            self.home = home
            with _unless_damaged():  # or on a full disk
                return self._refresh_on_disk(home, progress, rebuild)
        self.home = None
        index, old = self._in_memory if self._in_memory and not rebuild else (Index(SCHEMA), None)
        self._in_memory = index, self._update(index, old, progress)
        return self._in_memory[1]

    def _refresh_on_disk(self, home: str, progress: "Progress | None", rebuild: bool) -> Snapshot:
        folder = os.path.join(home, "index")
        if not rebuild and (opened := self._open(folder)) and self._is_current(opened[1]):
            return opened[1]
        import shutil

        from filelock import FileLock

        # Tantivy allows one writer and does not wait for it, so we do, and then look again.
        with FileLock(os.path.join(home, LOCK_FILE)):
            if not rebuild and (opened := self._open(folder)):
                index, old = opened
                with _unless_damaged():
                    return old if self._is_current(old) else self._update(index, old, progress)
            shutil.rmtree(folder, ignore_errors=True)
            os.makedirs(folder, exist_ok=True)
            return self._update(Index(SCHEMA, folder, reuse=False), None, progress)

    def _open(self, folder: str) -> tuple[Index, Snapshot] | None:
        with _unless_damaged(), suppress(TypeError, LookupError):  # another format's manifest
            index = Index.open(folder)
            index.config_reader("manual")
            snapshot = Snapshot(index)
            if snapshot.manifest.identity == identity(self._root, self.home):
                return index, snapshot
        return None

    def _update(self, index: Index, old: Snapshot | None, progress: "Progress | None") -> Snapshot:
        from docmap.index.update import update

        index.config_reader("manual")
        update(index, old, self._root, identity(self._root, self.home), progress)
        index.reload()
        return Snapshot(index)


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """Tantivy reports trouble as ValueError or as a panic."""
    try:
        yield
    except (OSError, ValueError):
        pass
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # which cannot be imported
            raise
