"""The public face: one object for a repo's docs."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from docmap.config import MIN_TOKENS, Config
from docmap.errors import DocmapError, did_you_mean
from docmap.index.schema import file_tag, folder_tag, kind_tag
from docmap.index.snapshot import Snapshot
from docmap.index.store import Store
from docmap.layers.cards import Card, CardPage, card_of, file_page, folder_page
from docmap.layers.reading import Reading, read
from docmap.layers.resolve import inside_root, mapped_path, missing_file, resolve
from docmap.lookup.confidence import judge
from docmap.lookup.reply import Reply, compose
from docmap.lookup.search import Search, search
from docmap.scan.kinds import KINDS

if TYPE_CHECKING:
    from docmap.layers.build import BuildReport

Strings = str | Sequence[str] | None


class DocMap:
    """The docs under exactly `root`. Each call sees the files as they are now, from any thread."""

    def __init__(self, root: "str | os.PathLike[str]") -> None:
        self.root = os.path.realpath(root)
        self.store = Store(self.root)

    @property
    def config(self) -> Config:
        return self.store.use(lambda snapshot: snapshot.manifest.config)

    def build(self, progress: Callable[[int, int], None] | None = None) -> "BuildReport":
        """Index what changed and refresh the shell. `progress` gets files done and files to do."""
        from docmap.layers.build import plan_shell, report, write_shell

        shell = self.store.use(lambda snapshot: plan_shell(self.root, snapshot), progress)
        changed = shell is not None and write_shell(self.root, shell)
        self.store.settle()
        return self.store.use(lambda snapshot: report(self.root, snapshot, shell, changed))

    def lookup(
        self,
        query: str,
        terms: Strings = None,
        budget: int | None = None,
        path: Strings = None,
        kind: Strings = None,
    ) -> Reply:
        """The sections that best answer `query`. `terms` are words that the docs are likely to use."""

        def job(snapshot: Snapshot) -> Reply:
            tokens = _budget(budget, snapshot.manifest.config.budgets.lookup)
            found = self._search(query, terms, path, kind, snapshot)
            return compose(found, judge(found, snapshot), tokens, snapshot)

        return self.store.use(job)

    def explain(
        self, query: str, terms: Strings = None, path: Strings = None, kind: Strings = None
    ) -> str:
        """Why each hit of that lookup ranks where it does."""
        from docmap.lookup.explain import explain

        def job(snapshot: Snapshot) -> str:
            found = self._search(query, terms, path, kind, snapshot)
            return explain(found, judge(found, snapshot))

        return self.store.use(job)

    def read(self, ref: str, budget: int | None = None) -> Reading:
        """A section's source and its subsections. `ref` is `path#anchor`, `path:line` or a path."""

        def job(snapshot: Snapshot) -> Reading:
            tokens = _budget(budget, snapshot.manifest.config.budgets.read)
            return read(resolve(ref, self.root, snapshot), tokens)

        return self.store.use(job)

    def card(self, path: str | None = None, budget: int | None = None, page: int = 1) -> CardPage:
        """A file's card, or a folder's index."""

        def job(snapshot: Snapshot) -> CardPage:
            tokens = _budget(budget, snapshot.manifest.config.budgets.card)
            if file := mapped_path(path or ".", self.root, snapshot):
                return file_page(card_of(file, snapshot), tokens, page)
            folder = self._folder(path or ".", snapshot)
            inside = [
                f.asset
                for name, f in snapshot.catalog.items()
                if not folder or name.startswith(f"{folder}/")
            ]
            return folder_page(folder, inside, tokens, page)

        return self.store.use(job)

    def cards(self, path: Strings = None) -> list[Card]:
        """The cards of all assets, or of those at or under `path`."""
        return self.store.use(
            lambda snapshot: [card_of(file, snapshot) for file in self.select(path, snapshot)]
        )

    def select(self, path: Strings, snapshot: Snapshot) -> list[str]:
        """The assets at or under `path`."""
        places = [
            mapped_path(p, self.root, snapshot) or self._folder(p, snapshot)
            for p in _listed(path) or ["."]
        ]
        return [
            file
            for file in snapshot.paths()
            if any(not p or f"{file}/".startswith(f"{p}/") for p in places)
        ]

    def _search(
        self, query: str, terms: Strings, path: Strings, kind: Strings, snapshot: Snapshot
    ) -> Search:
        for name in _listed(kind):
            if name not in KINDS:
                raise DocmapError(f"{name!r} is not a kind of asset. {did_you_mean(name, KINDS)}")
        places = [
            file_tag(file)
            if (file := mapped_path(typed, self.root, snapshot))
            else folder_tag(self._folder(typed, snapshot))
            for typed in _listed(path)
        ]
        filters = [[] if folder_tag("") in places else places, list(map(kind_tag, _listed(kind)))]
        return search(query, " ".join(_listed(terms)), list(filter(None, filters)), snapshot)

    def _folder(self, typed: str, snapshot: Snapshot) -> str:
        folder = inside_root(typed, self.root)
        if folder is None or (
            folder and not any(path.startswith(f"{folder}/") for path in snapshot.paths())
        ):
            raise missing_file(typed, snapshot)
        return folder


def _listed(value: Strings) -> list[str]:
    return [item for item in ([value] if isinstance(value, str) else value or []) if item]


def _budget(asked: int | None, default: int) -> int:
    if asked is not None and asked < MIN_TOKENS:
        raise DocmapError(f"a budget of {asked} tokens is too small. Use {MIN_TOKENS} or more.")
    return asked or default
