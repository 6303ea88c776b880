"""The public face: one object for a repo's docs.

Each method imports its own layer, so that a command loads only what it runs.
"""

import copy
import os
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from docmap.config import LOOKUP_TOKENS, MIN_TOKENS, Config
from docmap.errors import DocmapError, did_you_mean
from docmap.index.damage import IndexFailureError
from docmap.index.manifest import Manifest
from docmap.index.schema import file_tag, folder_tag, kind_tag
from docmap.index.snapshot import Snapshot
from docmap.index.store import Request, Store
from docmap.places.paths import NotFoundError, mapped_folder, mapped_path, select
from docmap.scan.kinds import KINDS

if TYPE_CHECKING:
    from docmap.layers.build import BuildReport, Shell
    from docmap.layers.cards import Card, CardPage
    from docmap.layers.reading import Reading
    from docmap.lookup.answering import Answer
    from docmap.lookup.reply import Hit, Reply
    from docmap.places.resolve import Place
    from docmap.scan.document import Asset, Document, Outline, Text

Strings = str | Sequence[str] | None
Path = str | os.PathLike[str]
Paths = Path | Sequence[Path] | None


class DocMap:
    """The docs under exactly `root`. Each call sees the files as they are now, from any thread."""

    def __init__(self, root: Path) -> None:
        self.root = os.path.realpath(root)
        self._store = Store(self.root)
        self._frozen: Snapshot | None = None
        self._withheld: Collection[str] = ()

    def frozen(self) -> DocMap:
        """A map that goes on seeing the files as they are now, for a job of many calls."""
        return self._view(self._frozen or self._snapshot(Request(thorough=True)), self._withheld)

    def if_indexed(self) -> DocMap | None:
        """A frozen map, unless that would have to wait for a first build or its like."""
        snapshot = self._store.fresh_if_quick()
        return self._view(snapshot, self._withheld) if snapshot else None

    def published(self, also: Collection[str] = ()) -> DocMap:
        """A frozen map of only the docs that may be committed or published, and those in `also`."""
        docs = self.frozen()
        withheld = set(docs.manifest.private).difference(also)
        return docs._use(lambda snapshot: self._view(snapshot.without(withheld), withheld))

    @property
    def manifest(self) -> Manifest:
        """What was mapped, skipped and found untracked."""
        return self._use(lambda snapshot: snapshot.manifest)

    @property
    def config(self) -> Config:
        return self.manifest.config

    @property
    def index_location(self) -> str | None:
        """The folder that holds the index; None if none could be written."""
        return self._store.location

    def build(self, progress: Callable[[int, int], None] | None = None) -> BuildReport:
        """Index what changed and refresh the shell. `progress` gets files done and files to do."""
        from docmap.index.deletions import deletions
        from docmap.layers.build import plan_shell, report, write_shell

        def job(snapshot: Snapshot) -> BuildReport:
            shell = plan_shell(self.root, snapshot, self.index_location)
            deletions(self.root, self.index_location)  # for lookups, which cannot wait for git
            written = write_shell(self.root, shell)
            return report(self.root, self._store.settled(written.changed), shell, written)

        return self._use(job, Request(progress, thorough=True))

    def shell(self) -> Shell | None:
        """What `build` would write; None if the config turns the shell off."""
        from docmap.layers.build import plan_shell

        return self._use(lambda snapshot: plan_shell(self.root, snapshot, self.index_location))

    def lookup(
        self,
        query: str,
        terms: Strings = None,
        budget: int | None = None,
        path: Paths = None,
        kind: Strings = None,
    ) -> Reply:
        """The sections that best answer `query`. `terms` are words that the docs likely use."""

        def job(snapshot: Snapshot) -> Reply:
            tokens = _budget(budget, snapshot.manifest.config.budgets.lookup)
            return self._reply(self._answer(query, terms, path, kind, tokens, snapshot), tokens)

        return self._use(job)

    def pointers(self, prompt: str) -> list[Hit]:
        """Up to three sections, without their text; none unless the docs clearly speak to it."""
        from docmap.lookup.pointing import pointed_sections
        from docmap.lookup.reply import unquoted_hit

        def job(snapshot: Snapshot) -> list[Hit]:
            answer = self._answer(prompt, None, None, None, LOOKUP_TOKENS, snapshot)
            return list(map(unquoted_hit, pointed_sections(answer)))

        return self._use(job)

    def explain(
        self, query: str, terms: Strings = None, path: Paths = None, kind: Strings = None
    ) -> str:
        """Why each hit of that lookup ranks where it does."""
        from docmap.lookup.explain import explain

        def job(snapshot: Snapshot) -> str:
            tokens = snapshot.manifest.config.budgets.lookup
            return explain(self._answer(query, terms, path, kind, tokens, snapshot))

        return self._use(job)

    def explained_lookup(
        self, query: str, terms: Strings, budget: int | None, path: Paths, kind: Strings
    ) -> tuple[Reply, str]:
        """`lookup` and `explain` from one search."""
        from docmap.lookup.explain import explain

        def job(snapshot: Snapshot) -> tuple[Reply, str]:
            tokens = _budget(budget, snapshot.manifest.config.budgets.lookup)
            answer = self._answer(query, terms, path, kind, tokens, snapshot)
            return self._reply(answer, tokens), explain(answer)

        return self._use(job)

    def read(self, ref: Path, budget: int | None = None) -> Reading:
        """A section's source and its subsections. `ref` is `path#anchor`, `path:line` or a path."""
        from docmap.layers.reading import Reading, read
        from docmap.places.resolve import resolve

        def job(snapshot: Snapshot) -> Reading:
            tokens = _budget(budget, snapshot.manifest.config.budgets.read)
            try:
                place = resolve(os.fspath(ref), self.root, snapshot)
            except NotFoundError as error:
                path = self._named(os.fspath(ref), snapshot, error)
                if path.endswith("/"):
                    return Reading(path, 1, 1, self.card(path, tokens).text, None)
                place = resolve(path, self.root, snapshot)
            return read(place, tokens, self.root, snapshot)

        return self._use(job)

    def card(self, path: Path | None = None, budget: int | None = None, page: int = 1) -> CardPage:
        """A file's card, or a folder's index."""
        from docmap.layers.cards import card_of, file_page, folder_page

        typed = os.fspath(path or ".")

        def job(snapshot: Snapshot) -> CardPage:
            tokens = _budget(budget, snapshot.manifest.config.budgets.card)
            try:
                found = mapped_path(typed, self.root, snapshot)
                found = found or f"{mapped_folder(typed, self.root, snapshot)}/"
            except NotFoundError as error:
                found = self._named(typed, snapshot, error)
            if not found.endswith("/"):
                return file_page(card_of(found, snapshot), tokens, page)
            folder = found.rstrip("/")
            return folder_page(folder, self._assets([folder], snapshot), tokens, page)

        return self._use(job)

    def cards(self, path: Paths = None) -> list[Card]:
        """The cards of all assets, or of those at or under `path`."""
        from docmap.layers.cards import card_of

        def job(snapshot: Snapshot) -> list[Card]:
            return [card_of(file, snapshot) for file in select(_listed(path), self.root, snapshot)]

        return self._use(job)

    def assets(self, path: Paths = None) -> list[Asset]:
        """All assets, or those at or under `path`."""
        return self._use(lambda snapshot: self._assets(_listed(path), snapshot))

    def outline(self, path: str) -> Outline:
        """The sections, anchors and links of one of `assets`."""
        return self._use(lambda snapshot: snapshot.outline(path))

    def outlines(self) -> list[Outline]:
        """Those of all assets."""
        return self._use(lambda snapshot: list(map(snapshot.outline, snapshot.paths())))

    def text(self, path: str) -> Text:
        """One of `assets` as `read` shows it."""
        return self._use(lambda snapshot: snapshot.text(path))

    def document(self, path: str) -> Document:
        """All that is stored of one of `assets`."""
        return self._use(lambda snapshot: snapshot.document(path))

    def mapped_path(self, typed: str) -> str | None:
        """The asset that a path means, however it is spelled."""
        return self._use(lambda snapshot: mapped_path(typed, self.root, snapshot))

    def locate(self, ref: str) -> Place:
        """Where a reference leads. If nowhere, the `NotFoundError` has the nearest right ones."""
        from docmap.places.resolve import resolve

        return self._use(lambda snapshot: resolve(ref, self.root, snapshot))

    def _use[Result](
        self, job: Callable[[Snapshot], Result], request: Request | None = None
    ) -> Result:
        request = request or Request()
        try:
            return job(self._frozen or self._snapshot(request))
        except IndexFailureError:  # damage may show only once it is read
            snapshot = self._snapshot(request._replace(rebuild=True))
            if self._frozen:
                self._frozen = snapshot
            return job(snapshot)

    def _snapshot(self, request: Request) -> Snapshot:
        return self._store.fresh(request).without(self._withheld)

    def _view(self, snapshot: Snapshot, withheld: Collection[str]) -> DocMap:
        view = copy.copy(self)
        view._frozen, view._withheld = snapshot, withheld
        return view

    def _assets(self, typed: list[str], snapshot: Snapshot) -> list[Asset]:
        catalog = snapshot.catalog()
        return [catalog[path].asset for path in select(typed, self.root, snapshot)]

    def _answer(
        self,
        query: str,
        terms: Strings,
        path: Paths,
        kind: Strings,
        budget: int,
        snapshot: Snapshot,
    ) -> Answer:
        from docmap.lookup.answering import answer
        from docmap.lookup.search import Lookup

        for name in _listed(kind):
            if name not in KINDS:
                raise DocmapError(f"{name!r} is not a kind of asset. {did_you_mean(name, KINDS)}")
        places = [self._place_tag(typed, snapshot) for typed in _listed(path)]
        filters = [[] if folder_tag("") in places else places, list(map(kind_tag, _listed(kind)))]
        lookup = Lookup(query, " ".join(_listed(terms)), list(filter(None, filters)), budget)
        return answer(lookup, snapshot)

    def _reply(self, answer: Answer, tokens: int) -> Reply:
        from docmap.lookup.reply import compose
        from docmap.lookup.rot import with_gone_paths

        return with_gone_paths(compose(answer, tokens), tokens, self.root, self.index_location)

    def _named(self, typed: str, snapshot: Snapshot, otherwise: NotFoundError) -> str:
        from docmap.places.names import place_named

        return place_named(typed, self.root, snapshot, otherwise)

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
