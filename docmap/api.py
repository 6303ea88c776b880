"""The public face: one object for a repo's docs.

Each method imports its own layer, so that a command loads only what it runs.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from docmap.config import MIN_TOKENS, Config
from docmap.errors import DocmapError, did_you_mean
from docmap.index.schema import file_tag, folder_tag, kind_tag
from docmap.index.snapshot import Snapshot
from docmap.index.store import Store
from docmap.layers.paths import mapped_folder, mapped_path, select
from docmap.scan.kinds import KINDS

if TYPE_CHECKING:
    from docmap.layers.build import BuildReport
    from docmap.layers.cards import Card, CardPage
    from docmap.layers.reading import Reading
    from docmap.lookup.reply import Reply
    from docmap.lookup.search import Search

Strings = str | Sequence[str] | None
Path = str | os.PathLike[str]
Paths = Path | Sequence[Path] | None


class DocMap:
    """The docs under exactly `root`. Each call sees the files as they are now, from any thread."""

    def __init__(self, root: Path) -> None:
        self.root = os.path.realpath(root)
        self.store = Store(self.root)

    @property
    def config(self) -> Config:
        return self.store.use(lambda snapshot: snapshot.manifest.config)

    def build(self, progress: Callable[[int, int], None] | None = None) -> BuildReport:
        """Index what changed and refresh the shell. `progress` gets files done and files to do."""
        from docmap.layers.build import plan_shell, report, write_shell

        def job(snapshot: Snapshot) -> BuildReport:
            shell = plan_shell(self.root, snapshot)
            changed = shell is not None and write_shell(self.root, shell)
            return report(self.root, self.store.settled(changed), shell, changed)

        return self.store.use(job, progress)

    def lookup(
        self,
        query: str,
        terms: Strings = None,
        budget: int | None = None,
        path: Paths = None,
        kind: Strings = None,
    ) -> Reply:
        """The sections that best answer `query`. `terms` are words that the docs likely use."""
        from docmap.lookup.confidence import judge
        from docmap.lookup.reply import compose

        def job(snapshot: Snapshot) -> Reply:
            tokens = _budget(budget, snapshot.manifest.config.budgets.lookup)
            found = self._search(query, terms, path, kind, snapshot)
            return compose(found, judge(found, snapshot), tokens, snapshot)

        return self.store.use(job)

    def explain(
        self, query: str, terms: Strings = None, path: Paths = None, kind: Strings = None
    ) -> str:
        """Why each hit of that lookup ranks where it does."""
        from docmap.lookup.confidence import judge
        from docmap.lookup.explain import explain

        def job(snapshot: Snapshot) -> str:
            found = self._search(query, terms, path, kind, snapshot)
            return explain(found, judge(found, snapshot))

        return self.store.use(job)

    def read(self, ref: Path, budget: int | None = None) -> Reading:
        """A section's source and its subsections. `ref` is `path#anchor`, `path:line` or a path."""
        from docmap.layers.reading import read
        from docmap.layers.resolve import resolve

        def job(snapshot: Snapshot) -> Reading:
            tokens = _budget(budget, snapshot.manifest.config.budgets.read)
            return read(resolve(os.fspath(ref), self.root, snapshot), tokens)

        return self.store.use(job)

    def card(self, path: Path | None = None, budget: int | None = None, page: int = 1) -> CardPage:
        """A file's card, or a folder's index."""
        from docmap.layers.cards import card_of, file_page, folder_page

        typed = os.fspath(path or ".")

        def job(snapshot: Snapshot) -> CardPage:
            tokens = _budget(budget, snapshot.manifest.config.budgets.card)
            if file := mapped_path(typed, self.root, snapshot):
                return file_page(card_of(file, snapshot), tokens, page)
            folder = mapped_folder(typed, self.root, snapshot)
            assets = [
                snapshot.catalog[name].asset for name in select([folder], self.root, snapshot)
            ]
            return folder_page(folder, assets, tokens, page)

        return self.store.use(job)

    def cards(self, path: Paths = None) -> list[Card]:
        """The cards of all assets, or of those at or under `path`."""
        from docmap.layers.cards import card_of

        def job(snapshot: Snapshot) -> list[Card]:
            return [card_of(file, snapshot) for file in select(_listed(path), self.root, snapshot)]

        return self.store.use(job)

    def _search(
        self, query: str, terms: Strings, path: Paths, kind: Strings, snapshot: Snapshot
    ) -> Search:
        from docmap.lookup.search import search

        for name in _listed(kind):
            if name not in KINDS:
                raise DocmapError(f"{name!r} is not a kind of asset. {did_you_mean(name, KINDS)}")
        places = [self._place_tag(typed, snapshot) for typed in _listed(path)]
        filters = [[] if folder_tag("") in places else places, list(map(kind_tag, _listed(kind)))]
        return search(query, " ".join(_listed(terms)), list(filter(None, filters)), snapshot)

    def _place_tag(self, typed: str, snapshot: Snapshot) -> str:
        file = mapped_path(typed, self.root, snapshot)
        return file_tag(file) if file else folder_tag(mapped_folder(typed, self.root, snapshot))


def _listed(value: Paths) -> list[str]:
    items = [value] if isinstance(value, str | os.PathLike) else value or []
    return [os.fspath(item) for item in items if item]


def _budget(asked: int | None, default: int) -> int:
    if asked is not None and asked < MIN_TOKENS:
        raise DocmapError(f"a budget of {asked} tokens is too small. Use {MIN_TOKENS} or more.")
    return int(asked or default)
