"""What git remembers of files and headings that are gone."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from docmap.errors import DocmapError
from docmap.filenames import folders_to
from docmap.git import git, git_bytes
from docmap.index.deletions import COMMIT_FORMAT, deletions, logged_paths
from docmap.links.tree import Tree
from docmap.scan.document import Document
from docmap.scan.formats import read_document
from docmap.textfile import decode

_COMMITS = 500  # how far back a heading is searched for
_VERSIONS = 4  # of one doc
_FRESH = 3  # commits; what they changed is always looked at
_MAX_OLD_VERSIONS = 40
_MAX_QUESTIONS = 150  # each runs git, so a repo full of dead links gets only so many
_LATELY = 50  # deletions
_MAX_RENAMES = 10  # of one file, in a row
_NO_DRIVERS = ("--no-ext-diff", "--no-textconv")  # which a repo's config could make git run


class History:
    def __init__(self, tree: Tree, index_location: str | None) -> None:
        self._tree, self._root = tree, tree.root
        self._index_location = index_location
        self._questions = 0
        self._renames = cache(self._renames_in)
        self._version = cache(self._read_version)
        self._former_lines = cache(self._former_lines_of)
        self._label_changes = cache(self._changes_to_labels)

    @cached_property
    def deleted(self) -> dict[str, str]:
        """Each path that is gone, with the commit that took it; empty if none has yet."""
        committed = deletions(self._root, self._index_location)
        staged = git(
            self._root,
            "diff",
            "--cached",
            "--diff-filter=D",
            "--no-renames",
            "--name-only",
            "--relative",
            "-z",
        )
        pending = dict.fromkeys([*self._tree.removed, *(staged or "").split("\0")[:-1]], "")
        return {p: commit for p, commit in (committed | pending).items() if not self._tree.has(p)}

    @cached_property
    def deleted_by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.deleted:
            by_name.setdefault(path.rpartition("/")[2].lower(), []).append(path)
        return by_name

    @cached_property
    def deleted_folders(self) -> set[str]:
        return {folder[:-1] for path in self.deleted for folder in folders_to(path)}

    @cached_property
    def lately_deleted(self) -> list[str]:
        return list(self.deleted)[-_LATELY:][::-1]

    def new_name(self, path: str) -> str | None:
        for _ in range(_MAX_RENAMES):
            if path not in self.deleted:
                return path if self._tree.has(path) else None
            path = self._renames(self.deleted[path]).get(path, "\0")
        return None

    def versions(self, path: str) -> Iterator[Document]:
        """The doc as it was before each of its latest changes. Old rot gets only so many."""
        for age, commit in self._changes.get(path, [])[:_VERSIONS]:
            if age <= _FRESH or self._version.cache_info().currsize < _MAX_OLD_VERSIONS:
                yield from filter(None, [self._version(commit, path)])

    def last_version(self, deleted: str) -> Document | None:
        commit = self.deleted[deleted]
        return self._version(f"{commit}^" if commit else "HEAD", deleted)

    def once_had_title(self, title: str, path: str) -> bool:
        return title.lower() in self._former_lines(path)

    def once_defined(self, reference: str, path: str) -> bool:
        return f"[{reference.lower()}" in self._former_lines(path)

    def _former_lines_of(self, path: str) -> set[str]:
        """As far as they name something: a title whole, and a link's definition by its label."""
        rows = (row for old in self.versions(path) for row in old.text.rows)
        return {row.strip().lower().partition("]:")[0] for row in rows}

    def once_had_label(self, label: str, folder: str) -> bool:
        return f".. _{label}:" in self._label_changes(folder)

    def _changes_to_labels(self, folder: str) -> str:
        options = (*_NO_DRIVERS, "--format=", "-p", "-U0", r"-G\.\. _.*:")
        return self._ask("log", f"-{_COMMITS}", *options, "--", f":(literal){folder or '.'}")

    @cached_property
    def _changes(self) -> dict[str, list[tuple[int, str]]]:
        """For each file, how many commits ago it changed, and the commit before; latest first."""
        options = ("--no-renames", "--diff-filter=M", "--name-only", "--relative", "-z")
        pending = git(self._root, "diff", *_NO_DRIVERS, *options, "HEAD") or ""
        changes = defaultdict(list, {path: [(0, "HEAD")] for path in pending.split("\0")})
        log = git(self._root, "log", f"-{_COMMITS}", *options, COMMIT_FORMAT)
        for age, commit, path in logged_paths(log):
            changes[path].append((age, f"{commit}^"))
        return changes

    def _read_version(self, commit: str, path: str) -> Document | None:
        data = git_bytes(self._root, "cat-file", "blob", f"{commit}:./{path}")
        with contextlib.suppress(DocmapError):
            return None if data is None else read_document(path, decode(data))
        return None

    def _renames_in(self, commit: str) -> dict[str, str]:
        if commit and not commit.isalnum():
            return {}
        options = (*_NO_DRIVERS, "--diff-filter=R", "-M60%", "--name-status", "--relative", "-z")
        fields = self._ask(
            "diff", *options, *([f"{commit}^", commit] if commit else ["HEAD"])
        ).split("\0")
        renames = dict(zip(fields[1::3], fields[2::3], strict=False))
        return renames if commit else self._moved_by_hand() | renames

    def _moved_by_hand(self) -> dict[str, str]:
        """Git sees no rename until the new file is added, so it is found by its content."""
        removed = sorted(self._tree.removed)[:_MAX_QUESTIONS]
        untracked = self._ask("ls-files", "-z", "--others", "--exclude-standard") if removed else ""
        new = [path for path in untracked.split("\0")[:-1] if not path.endswith("/")][
            :_MAX_QUESTIONS
        ]
        if not new:
            return {}
        hashes = self._ask("hash-object", "--no-filters", "--", *new).split()
        old_hashes = self._ask("rev-parse", *(f":./{path}" for path in removed)).split()
        by_hash = {
            one: path for path, one in zip(new, hashes, strict=False) if hashes.count(one) == 1
        }
        return {
            p: by_hash[one] for p, one in zip(removed, old_hashes, strict=False) if one in by_hash
        }

    def _ask(self, *arguments: str) -> str:
        self._questions += 1
        return (self._questions <= _MAX_QUESTIONS and git(self._root, *arguments)) or ""
