"""Bringing an index up to date with the disk, in one commit."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from tantivy import Index

from docmap.config import CONFIG_FILE, Config, load_config, refuse_misnamed_config
from docmap.index.changes import Changes, Inventory, find_changes, job_for
from docmap.index.freshness import listing_stamps
from docmap.index.manifest import Manifest, Unmapped, git_environment, sizes_of
from docmap.index.records import CatalogRow, Job, to_json
from docmap.index.schema import CATALOG, INVENTORY, MANIFEST, SYNONYMS, THESAURUS, file_tag
from docmap.index.snapshot import Snapshot
from docmap.index.thesaurus import own_concepts, shipped_concepts
from docmap.index.workers import preparing
from docmap.index.writer import Writer
from docmap.scan.formats import unreadable_kind
from docmap.scan.kinds import is_personal
from docmap.scan.listing import Listing, list_files
from docmap.scan.patterns import Patterns
from docmap.scan.stamps import UNSETTLED, settled_stamp
from docmap.scan.translations import hidden_from

Progress = Callable[[int, int], None]  # files done, files to do
_MAX_WATCHED = 200  # each costs every lookup a `stat`
_LIKELY_DOC_NAME = re.compile(r"(?i)api|swagger|postman|schema|spec|doc|readme")


class TooMuchError(Exception):
    """More has changed than the caller can wait for."""


def update(
    index: Index,
    old: Snapshot | None,
    root: str,
    identity: str,
    progress: Progress | None,
    most_bytes: float,
) -> None:
    before = Inventory.from_json(old.inventory()) if old else Inventory()
    is_own = old is not None and old.manifest.identity == identity  # and not another root's seed
    stamps = listing_stamps(old, root, may_ask_git=True) if old and is_own else None
    if old and stamps is not None:
        config = old.manifest.config
        listing = replace(before.listing, sources=old.manifest.sources | stamps)
    else:
        config, listing = _list_again(root, old)
    old_catalog = old.catalog() if old else {}
    changes = find_changes(root, listing, before, old.manifest.files if old else {}, old_catalog)
    if sum(job.size for job in changes.jobs.values()) > most_bytes:
        raise TooMuchError
    with Writer(index) as writer:
        run = _Run(root, listing, changes, old, writer, progress)
        if config.synonyms != (old.manifest.config.synonyms if old else ()):
            writer.delete(SYNONYMS)
            writer.add_concepts(SYNONYMS, own_concepts(config.synonyms))
        run.index_files()
        if run.catalog != old_catalog or old is None:
            writer.replace(CATALOG, to_json([run.catalog[path] for path in sorted(run.catalog)]))
        if (inventory := Inventory(listing, changes.others)) != before:
            writer.replace(INVENTORY, inventory.to_json())
        docs, nested = changes.stamps, tuple(listing.nested_repositories)
        untracked = {path for path in listing.untracked if path in docs}
        manifest = Manifest(
            identity=identity,
            environment=git_environment(),
            config=config,
            sources=listing.sources,
            files=docs,
            watched=_to_watch(changes.others, before, old),
            unlisted=listing.skipped,
            unread=dict(sorted(run.unread.items())),
            unmapped=_unmapped(listing),
            left_out=[path for path in listing.left_out if path in docs],
            is_tracked=listing.is_tracked,
            untracked=sorted(untracked),
            private=[p for p in docs if p in untracked or p.startswith(nested) or is_personal(p)],
            emphasis=_emphasis(list(docs), config),
            sizes=sizes_of(run.catalog.values()),
            has_deletions=run.has_deletions,
        )
        writer.replace(MANIFEST, to_json(manifest))
        writer.commit()


class _Run:
    """Indexes the docs that changed, and keeps the catalog in step."""

    def __init__(
        self,
        root: str,
        listing: Listing,
        changes: Changes,
        old: Snapshot | None,
        writer: Writer,
        progress: Progress | None,
    ) -> None:
        self.catalog = dict(old.catalog()) if old else {}
        self.unread = dict(old.manifest.unread) if old else {}
        self.has_deletions = old is not None and old.manifest.has_deletions
        self._root, self._listing, self._changes = root, listing, changes
        self._writer, self._progress = writer, progress
        self._needs_thesaurus = old is None

    def index_files(self) -> None:
        """In two rounds, since only a doc's text shows for sure whether it is a translation."""
        indexed = _languages(self.catalog)
        for path in [p for p in [*self.catalog, *self.unread] if p not in self._changes.stamps]:
            self._forget(path)
        jobs = self._changes.jobs
        expected = _languages(self.catalog) | {p: indexed.get(p, "") for p in jobs}
        hidden = {path: list(row.hidden_from) for path, row in self.catalog.items()}
        if expected != indexed:
            hidden = hidden_from(expected)
        self._index([job._replace(hidden_from=hidden.get(p, [])) for p, job in jobs.items()])
        if (found := _languages(self.catalog)) != indexed:
            hidden = hidden_from(found)
        self._progress = None
        self._index(
            [
                self._job(path)._replace(hidden_from=hidden.get(path, []))
                for path, row in self.catalog.items()
                if list(row.hidden_from) != hidden.get(path, [])
            ]
        )

    def _job(self, path: str) -> Job:
        return job_for(self._root, path, self._listing.left_out.get(path, ""))

    def _index(self, jobs: list[Job]) -> None:
        for job in jobs:
            self._forget(job.path)
        with preparing(self._root, jobs) as files:
            if self._needs_thesaurus:  # while the workers start
                self._writer.add_concepts(THESAURUS, shipped_concepts())
                self._needs_thesaurus = False
            done = 0
            for file in files:
                self._writer.add(file.stored)
                if file.is_partial:
                    continue
                done += 1
                self._changes.stamps[file.path] = file.stamp
                if file.row:
                    self.catalog[file.path] = file.row
                elif file.problem:
                    self.unread[file.path] = file.problem
                else:
                    self._changes.others[file.path] = self._changes.stamps.pop(file.path)
                if self._progress:
                    self._progress(done, len(jobs))

    def _forget(self, path: str) -> None:
        self.unread.pop(path, None)
        if self.catalog.pop(path, None):
            self._writer.delete(file_tag(path))
            self.has_deletions = True


def _languages(catalog: dict[str, CatalogRow]) -> dict[str, str]:
    return {path: row.asset.language for path, row in catalog.items()}


def _list_again(root: str, old: Snapshot | None) -> tuple[Config, Listing]:
    stamp = settled_stamp(os.path.join(root, CONFIG_FILE))
    if old and old.manifest.sources.get(CONFIG_FILE) == stamp != UNSETTLED:
        refuse_misnamed_config(root)
        config = old.manifest.config
    else:
        config = load_config(root)
    listing = list_files(root, config)
    listing.sources[CONFIG_FILE] = stamp
    return config, listing


def _to_watch(others: dict[str, int], before: Inventory, old: Snapshot | None) -> dict[str, int]:
    """The files likeliest to be edited into docs. The rest wait for a build or a new listing."""
    watched = old.manifest.watched if old else {}

    def unlikeliness(path: str) -> tuple[bool, bool, bool, int]:
        is_at_rest = old is None or before.others.get(path) == others[path]
        has_plain_name = not _LIKELY_DOC_NAME.search(path.rpartition("/")[2])
        return is_at_rest, has_plain_name, path not in watched, path.count("/")

    return {path: others[path] for path in sorted(others, key=unlikeliness)[:_MAX_WATCHED]}


def _unmapped(listing: Listing) -> list[Unmapped]:
    """By kind and by the top two folders, the largest group first."""
    groups = Counter(
        (unreadable_kind(path) or "", "/".join(path.split("/")[:-1][:2]) or ".")
        for path in sorted(listing.unreadable)
    )
    return [Unmapped(kind, f"{folder}/", files) for (kind, folder), files in groups.most_common()]


def _emphasis(paths: list[str], config: Config) -> dict[str, int]:
    emphasis: dict[str, int] = {}
    for value, lines in ((1, config.prefer), (-1, config.demote)):
        if lines:
            patterns = Patterns(lines, strict=True)
            emphasis |= {path: value for path in paths if patterns.covers(path)}
    return emphasis
