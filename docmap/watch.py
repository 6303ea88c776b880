"""Keeping the index and the shell fresh as files are saved.

Events are only hints that something may have changed. A build then looks for itself.
"""

import os
import threading
import time
from collections.abc import Callable
from itertools import islice

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from docmap.api import DocMap
from docmap.config import CONFIG_FILE
from docmap.errors import DocmapError
from docmap.filenames import folder_of, folders_to
from docmap.index.locations import INDEX_FOLDER
from docmap.index.manifest import Manifest
from docmap.scan.formats import format_of

_TICK = 0.1  # seconds; a burst of events is over once a tick passes without one
_LONGEST_WAIT = 0.5  # for a burst to end
_RESCAN = 30.0  # events can be lost
_POLL = 0.5  # without events
_LARGE_TREE = 100  # folders; a smaller ignored tree is cheaper to watch than to steer around
_MAX_SCHEDULES = 200  # each costs a thread
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent,
    events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent,
    events.EventsLostEvent,
]  # fmt: skip

Plan = dict[str, bool]  # folder -> whether to watch all that is under it


def watch(docs: DocMap, stop: threading.Event, tell: Callable[[str], None]) -> None:
    watcher = _Watcher(docs, tell)
    try:
        watcher.refresh()
        tell(f"watching {docs.root}; Ctrl-C stops")
        while not stop.is_set():
            watcher.wait_for_hint(stop)
            if not stop.is_set():
                watcher.refresh()
    finally:
        watcher.stop_observing()


class _Watcher(events.FileSystemEventHandler):
    def __init__(self, docs: DocMap, tell: Callable[[str], None]) -> None:
        self._docs = docs
        self._tell = tell
        self._hint = threading.Event()
        self._observer: BaseObserver | None = None
        self._plan: Plan = {}
        self._built: Manifest | None = None  # the manifest as of the last build
        self._problems: set[str] = set()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in map(os.fsdecode, (event.src_path, event.dest_path)):
            names = path.removeprefix(self._docs.root).split(os.sep)
            relevant = (
                event.is_directory
                or format_of("/".join(names))
                or names[-1] in (CONFIG_FILE, ".gitignore")
            )
            is_staging = names[-2:] == [".git", "index"]  # a doc enters the shell once it is added
            is_ours = INDEX_FOLDER in names or ".git" in names
            if is_staging or (path and relevant and not is_ours):
                self._hint.set()

    def wait_for_hint(self, stop: threading.Event) -> None:
        deadline = time.monotonic() + (_RESCAN if self._observer else _POLL)
        while not (stop.is_set() or self._hint.wait(2 * _TICK) or time.monotonic() > deadline):
            pass
        deadline = time.monotonic() + _LONGEST_WAIT
        while self._hint.is_set() and time.monotonic() < deadline:
            self._hint.clear()
            stop.wait(_TICK)

    def refresh(self) -> None:
        try:
            manifest = self._docs.manifest
            if manifest is self._built:
                return
            plan = _plan(self._docs.root, set(manifest.sources))
            if os.path.isdir(os.path.join(self._docs.root, ".git")):
                plan[".git/"] = False
            self._observe(plan)
            report = self._docs.build()
            self._built = self._docs.manifest
            if self._built.files != manifest.files:  # it changed while we built, so go round again
                self._built = None
                self._hint.set()
            problems = {f"skipped {path}: {why}" for path, why in report.skipped.items()}
            problems.update(report.warnings)
            if report.shell_changed:
                self._tell(f"updated the shell in {report.shell_path}")
        except (DocmapError, OSError) as error:
            problems = {str(error)}
        for problem in sorted(problems - self._problems):
            self._tell(problem)
        self._problems = problems

    def _observe(self, plan: Plan) -> None:
        if plan == self._plan:
            return
        self.stop_observing()
        self._plan, self._observer = plan, Observer()
        self._observer.start()
        try:
            if len(plan) > _MAX_SCHEDULES:
                raise OSError("too many folders lie beside large ignored ones")
            for folder, recursive in plan.items():
                self._observer.schedule(
                    self,
                    os.path.join(self._docs.root, folder),
                    recursive=recursive,
                    event_filter=_CHANGES,
                )
        except FileNotFoundError:  # gone already
            self._plan = {}
            self._hint.set()
        except OSError as error:
            self.stop_observing()
            self._tell(
                f"cannot watch for events ({error.strerror or error}); looking twice a second"
                " instead"
            )

    def stop_observing(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
            self._observer = None


def _plan(root: str, listed: set[str]) -> Plan:
    """Watch whole trees, except on the way to a large ignored one: it would use up the watches."""
    folders = {path for path in listed if path.endswith("/")} | {""}
    on_the_way = {""}
    for folder in folders:
        _, names, _ = next(os.walk(os.path.join(root, folder)), ("", [], []))
        ignored = [
            os.path.join(root, folder, name) for name in names if f"{folder}{name}/" not in folders
        ]
        if any(
            next(islice(os.walk(path), _LARGE_TREE, None), None)
            for path in ignored
            if not os.path.islink(path)
        ):
            on_the_way.update(folders_to(folder))
    return {
        folder: folder not in on_the_way
        for folder in sorted(folders)
        if folder_of(folder.rstrip("/")) in on_the_way
    }
