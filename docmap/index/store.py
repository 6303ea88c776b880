"""Handing out snapshots that are never stale, beside other threads and processes."""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from tantivy import Index

from docmap.errors import DocmapError
from docmap.index.damage import IndexFailureError, uses_tantivy
from docmap.index.freshness import describes
from docmap.index.locations import LOCK_FILE, identity, writable_locations
from docmap.index.schema import SCHEMA
from docmap.index.snapshot import Snapshot, read_manifest
from docmap.scan.stamps import CLOCK_TICK, changed

if TYPE_CHECKING:
    from docmap.index.sentinel import Sentinel
    from docmap.index.update import Progress

_PAUSES = (0.02, 0.1, 0.5)  # seconds, before each further try of a commit that may yet pass
_CALLS_BEFORE_WATCHING = 4  # no one command makes so many
_QUICK_BYTES = 1_000_000
_LONGEST_WAIT = 0.5  # seconds that a hook waits for another process to update the index


class Request(NamedTuple):
    """How to bring the index up to date."""

    progress: Progress | None = None
    thorough: bool = False  # also look at every JSON, YAML, SQL and text file that is no doc
    rebuild: bool = False
    most_bytes: float = float("inf")  # of docs to index; past that, give up


class Store:
    def __init__(self, root: str) -> None:
        self.location: str | None = None  # the index's folder; None while it lives in memory
        self._root = root
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._calls = 0
        self._sentinel: Sentinel | None = None
        # Each is opened once and kept, since opening one starts a thread. By location:
        self._indexes: dict[str | None, Index] = {}

    def fresh(self, request: Request) -> Snapshot:
        """The index of the files as they are now."""
        with self._lock:
            if request.rebuild or not self._still_holds(self._snapshot, request):
                self._snapshot = self._refresh(request)
            assert self._snapshot
            return self._snapshot

    def fresh_if_quick(self) -> Snapshot | None:
        """None where that would mean indexing many docs, or waiting for another process."""
        self.location = location = next(writable_locations(self._root), None)
        if location is None:
            return None
        if (stored := self._stored()) and self._is_current(stored, Request()):
            return stored
        from filelock import FileLock, Timeout

        from docmap.index.update import TooMuchError

        with (
            suppress(Timeout, TooMuchError),
            FileLock(os.path.join(location, LOCK_FILE), _LONGEST_WAIT),
        ):
            if old := self._stored() or self._seeded():
                return self._update(old, Request(most_bytes=_QUICK_BYTES))
        return None

    def settled(self, just_wrote: bool) -> Snapshot:
        """Wait for new files to get lasting stamps, so that the next lookup need not write."""
        if self._snapshot and not just_wrote and self._snapshot.manifest.is_settled:
            return self._snapshot
        time.sleep(CLOCK_TICK / 1e9)
        return self.fresh(Request())

    def _still_holds(self, snapshot: Snapshot | None, request: Request) -> bool:
        """By events, in a process that keeps asking. Wherever they fail, by comparing the disk."""
        self._calls += not request.thorough
        if snapshot is None or request.thorough:
            return self._is_current(snapshot, request)
        try:
            if self._calls == _CALLS_BEFORE_WATCHING and sys.platform == "linux" and self.location:
                from docmap.index.sentinel import Sentinel

                self._sentinel = Sentinel(self._root, self.location)
            if self._sentinel and self._sentinel.is_sure_of(snapshot.manifest):
                return True
            if self._sentinel:
                self._sentinel.watch(snapshot.manifest)
        except OSError:
            self._sentinel = None
        if (holds := self._is_current(snapshot, request)) and self._sentinel:
            self._sentinel.vouch(snapshot.manifest)
        return holds

    def _is_current(self, snapshot: Snapshot | None, request: Request) -> bool:
        if snapshot is None or not describes(snapshot, self._root):
            return False
        if not request.thorough:
            return True
        from docmap.index.changes import Inventory

        with suppress(IndexFailureError):
            return not any(changed(self._root, Inventory.from_json(snapshot.inventory()).others))
        return False

    def _refresh(self, request: Request) -> Snapshot:
        if not os.path.isdir(self._root):
            raise DocmapError(f"{self._root} is not a folder. Name the repo's root.")
        for location in writable_locations(self._root):
            self.location = location
            with suppress(IndexFailureError):  # as on a full disk; the next location may do
                return self._refresh_on_disk(location, request)
        self.location = None
        return self._bring_up_to_date(request)

    def _refresh_on_disk(self, location: str, request: Request) -> Snapshot:
        if not request.rebuild and (stored := self._stored()) and self._is_current(stored, request):
            return stored
        from filelock import FileLock

        # Tantivy allows one writer and does not wait for it, so we do, and then look again.
        with FileLock(os.path.join(location, LOCK_FILE)):
            return self._bring_up_to_date(request)

    def _bring_up_to_date(self, request: Request) -> Snapshot:
        if not request.rebuild and (old := self._stored()):
            if self._is_current(old, request):
                return old
            with suppress(IndexFailureError):
                return self._update(old, request)
        with suppress(IndexFailureError):
            if not request.rebuild and (seeded := self._seeded()):
                return self._update(seeded, request)
        self._start_afresh()
        return self._update(None, request)

    def _seeded(self) -> Snapshot | None:
        from docmap.index.seeding import copy_index, seeds

        for seed in seeds(self._root):
            with suppress(IndexFailureError):
                if self.location and copy_index(seed, _folder(self.location)):
                    index = self._indexes[self.location] = _opened(_folder(self.location))
                    if (snapshot := _latest(index)).manifest.identity.startswith(seed.made_by):
                        return snapshot
        return None

    def _update(self, old: Snapshot | None, request: Request) -> Snapshot:
        from docmap.index.update import update

        index, made_by = self._indexes[self.location], identity(self._root, self.location)
        for pause in (*_PAUSES, None):
            try:
                update(index, old, self._root, made_by, request.progress, request.most_bytes)
                break
            except IndexFailureError as error:
                if pause is None or not error.may_pass:
                    raise
                time.sleep(pause)
        return _latest(index)

    def _stored(self) -> Snapshot | None:
        """The last commit in this location, if it can be read and this program made it here."""
        try:
            if self.location not in self._indexes:
                if self.location is None:
                    return None
                self._indexes[self.location] = _opened(_folder(self.location))
            snapshot = _latest(self._indexes[self.location])
        except IndexFailureError:
            self._indexes.pop(self.location, None)
            return None
        is_ours = snapshot.manifest.identity == identity(self._root, self.location)
        return snapshot if is_ours else None

    def _start_afresh(self) -> None:
        self._indexes[self.location] = _created(self.location and _folder(self.location))


def _folder(location: str) -> str:
    return os.path.join(location, "index")


@uses_tantivy
def _opened(folder: str) -> Index:
    index = Index.open(folder)
    index.config_reader("manual")
    return index


@uses_tantivy
def _created(folder: str | None) -> Index:
    """An empty index in `folder`, or in memory."""
    if folder:
        import shutil

        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(folder, exist_ok=True)
    index = Index(SCHEMA, folder, reuse=False)
    index.config_reader("manual")
    return index


@uses_tantivy
def _latest(index: Index) -> Snapshot:
    index.reload()
    searcher = index.searcher()
    return Snapshot(searcher, read_manifest(searcher))
