"""Finding the files to map."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from docmap.config import Config
from docmap.scan.ignores import Patterns, git_rule_files, ignored_by_git, personal_ignore_file
from docmap.scan.kinds import is_asset
from docmap.scan.stamps import settled_stamp

_SKIPPED_FOLDERS = {
    ".git", ".hg", ".svn", ".jj", ".docmap",
    "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store",
    ".venv", "site-packages", "__pycache__", "__pypackages__", ".tox", ".nox", ".eggs",
    ".cache", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints",
    ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".docusaurus",
    ".gradle", ".terraform", ".dart_tool", ".bundle", "Pods", "__MACOSX",
}  # fmt: skip
# Files that give away a virtual environment or a cache, or Go's and PHP's installed packages.
_SKIP_MARKS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
_VENDOR_MARKS = {"modules.txt", "autoload.php"}
MAX_FOLDER_DEPTH = 100

_IsIgnored = Callable[[str], bool]


@dataclass(slots=True)
class Listing:
    paths: list[str] = field(default_factory=list)
    nested_repositories: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # path -> why
    # While these keep their stamps the listing holds: folders (with a final slash) and rule files.
    sources: dict[str, int] = field(default_factory=dict)


def list_assets(root: str, config: Config) -> Listing:
    walk = _Walk(root, config)
    walk.visit("", walk.git_rules(""))
    walk.listing.paths.sort()
    return walk.listing


class _Walk:
    def __init__(self, root: str, config: Config) -> None:
        self.listing = Listing()
        self._root = root
        self._include = Patterns(config.include, strict=True) if config.include else None
        self._exclude = Patterns(config.exclude, strict=True) if config.exclude else None

    def git_rules(self, folder: str) -> _IsIgnored | None:
        location = os.path.join(self._root, folder)
        for file in git_rule_files(location):
            self._depend_on(file)
        if (ignored := ignored_by_git(location)) is None:
            return None
        return {folder + path for path in ignored}.__contains__

    def visit(
        self,
        folder: str,
        by_git: _IsIgnored | None,
        by_files: tuple[tuple[str, Patterns], ...] = (),
    ) -> None:
        entries = self._entries(folder)
        if folder and _is_foreign(folder, entries):
            return
        if folder and ".git" in entries:
            if by_git is not None:
                self.listing.nested_repositories.append(folder)
            by_git, by_files = self.git_rules(folder), ()
        if ".git" in entries and by_git is None:  # git is missing, or distrusts the folder's owner
            for file in (personal_ignore_file(), f"{folder}.git/info/exclude"):
                self._depend_on(file)
                by_files = ((folder, Patterns.from_file(os.path.join(self._root, file))), *by_files)
        if ".gitignore" in entries and entries[".gitignore"].is_file(follow_symlinks=False):
            self._depend_on(folder + ".gitignore")
            if by_git is None:
                by_files = ((folder, Patterns.from_file(entries[".gitignore"].path)), *by_files)
        for name, entry in entries.items():
            # What a symlink leads to is mapped under its real name, or not at all.
            if entry.is_dir(follow_symlinks=False) and name not in _SKIPPED_FOLDERS:
                path = f"{folder}{name}/"
            elif is_asset(folder + name) and entry.is_file(follow_symlinks=False):
                path = folder + name
            else:
                continue
            if by_git(path) if by_git else _ignored_by_files(path, by_files):
                continue
            if path.endswith("/"):
                self.visit(path, by_git, by_files)
            else:
                self._add(path)

    def _add(self, path: str) -> None:
        if self._exclude and self._exclude.covers(path):
            return
        if self._include and not self._include.covers(path):
            return
        if any(character < " " or "\ud800" <= character <= "\udfff" for character in path):
            self.listing.skipped[ascii(path)] = "its name is not plain UTF-8 text; rename it"
        elif not path.rpartition("/")[2].startswith(("._", "~$")):  # macOS's and Office's shadows
            self.listing.paths.append(path)

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        self._depend_on(folder)
        try:
            if folder.count("/") > MAX_FOLDER_DEPTH:
                raise OSError(0, f"more than {MAX_FOLDER_DEPTH} folders deep")
            with os.scandir(os.path.join(self._root, folder)) as entries:
                return {entry.name: entry for entry in entries}
        except FileNotFoundError:
            return {}
        except OSError as error:
            if not (self._exclude and self._exclude.covers(folder)):
                self.listing.skipped[folder] = str(error.strerror).lower()
            return {}

    def _depend_on(self, path: str) -> None:
        if os.path.isabs(path):
            if os.path.splitdrive(path)[0] != os.path.splitdrive(self._root)[0]:
                return  # on Windows, another drive has no relative path
            path = os.path.relpath(path, self._root)
        self.listing.sources[path] = settled_stamp(os.path.join(self._root, path))


def _is_foreign(folder: str, entries: dict[str, os.DirEntry[str]]) -> bool:
    """Whether a folder holds installed packages, a cache, or another checkout of this repo."""
    marks = _SKIP_MARKS | _VENDOR_MARKS if f"/{folder}".endswith("/vendor/") else _SKIP_MARKS
    if not marks.isdisjoint(entries):
        return True
    if ".git" in entries and entries[".git"].is_file(follow_symlinks=False):
        with open(entries[".git"].path, "rb") as pointer:
            return pointer.readline(4096).split(b"/")[-2:-1] == [b"worktrees"]
    return False


def _ignored_by_files(path: str, files: tuple[tuple[str, Patterns], ...]) -> bool:
    for folder, patterns in files:
        if (verdict := patterns.verdict(path.removeprefix(folder))) is not None:
            return verdict
    return False
