"""Finding the files that may be docs."""

import os
from dataclasses import dataclass, field
from functools import cached_property

from docmap.config import CONFIG_FILE, Config
from docmap.errors import DocmapError
from docmap.filenames import composed, folders_to, relative_to
from docmap.scan.checkout import rule_files
from docmap.scan.entries import DEPENDENCY_MARKS, VENDOR_MARKS, fingerprint, tracked_fingerprint
from docmap.scan.formats import format_of, is_doc_by_name, may_be_listed, unreadable_kind
from docmap.scan.ignoring import IgnoreRules
from docmap.scan.kinds import DEPENDENCY_FOLDERS, DOC_FOLDERS, lies_in
from docmap.scan.patterns import Patterns
from docmap.scan.stamps import settled_stamp

MAX_FOLDER_DEPTH = 100
_NEVER_ENTERED = {".git", ".hg", ".svn", ".jj", ".docmap"}

_Entries = dict[str, os.DirEntry[str]]


@dataclass(slots=True)
class Listing:
    paths: list[str] = field(default_factory=list)  # of files whose names a reader takes
    unreadable: list[str] = field(default_factory=list)  # docs that no reader takes, such as PDFs
    is_tracked: bool = False  # git tracks something here; until it does, every file counts
    untracked: list[str] = field(default_factory=list)  # those of `paths` that git does not track
    nested_repositories: list[str] = field(default_factory=list)  # submodules too
    # Those of `paths` that a sparse checkout omits -> the blobs to read them from.
    left_out: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # path -> why
    # While these keep their stamps the listing holds: folders (with a final slash) and rule files.
    sources: dict[str, int] = field(default_factory=dict)
    # And while the folders and git's index keep these, even under new stamps.
    fingerprints: dict[str, int] = field(default_factory=dict)


def list_files(root: str, config: Config) -> Listing:
    return _Walk(root, config).run()


class _Walk:
    def __init__(self, root: str, config: Config) -> None:
        self._listing = Listing()
        self._root = root
        self._include = Patterns(config.include, strict=True) if config.include else None
        self._exclude = Patterns(config.exclude, strict=True) if config.exclude else None
        self._rules = self._rules_under("")

    def run(self) -> Listing:
        listing, checkout = self._listing, self._rules.checkout
        if checkout and CONFIG_FILE in checkout.left_out:  # its `exclude` would not hold
            raise DocmapError(
                f"this sparse checkout leaves out {CONFIG_FILE}. Use `git sparse-checkout add`."
            )
        self._visit("", self._rules, "")
        if checkout:
            for path in checkout.left_out:
                self._add(path)
            listing.left_out = {
                path: checkout.left_out[path] for path in listing.paths if path in checkout.left_out
            }
        if listing.left_out:  # their text lies in git's index, so any change to that counts
            listing.fingerprints.clear()
        listing.paths.sort()
        if checkout and checkout.tracked:
            listing.is_tracked = True
            nested = tuple(listing.nested_repositories)
            listing.untracked = [
                path
                for path in listing.paths
                if composed(path) not in checkout.tracked and not path.startswith(nested)
            ]
        return listing

    def _rules_under(self, folder: str) -> IgnoreRules:
        location = os.path.join(self._root, folder)
        for file in rule_files(location):
            self._depend_on(path := relative_to(self._root, file))
            if not folder and os.path.basename(file) == "index":  # git's own
                self._listing.fingerprints[path] = tracked_fingerprint(self._root)
        return IgnoreRules.under(location)

    def _visit(self, folder: str, rules: IgnoreRules, rules_folder: str) -> None:
        entries = self._entries(folder)
        if folder and _is_worktree(entries):
            return
        if folder and _holds_dependencies(folder, entries) and not self._is_wanted(folder):
            return
        if folder and ".git" in entries:
            if self._rules.checkout or self._rules.files:
                self._listing.nested_repositories.append(folder)
            rules, rules_folder = self._rules_under(folder), folder
        if ".gitignore" in entries and entries[".gitignore"].is_file(follow_symlinks=False):
            self._depend_on(folder + ".gitignore")
            rules = rules.with_file(entries[".gitignore"].path, os.path.join(self._root, folder))
        # What a symlink leads to is mapped under its real name, or not at all.
        for name, entry in entries.items():
            path = folder + name
            if entry.is_dir(follow_symlinks=False):
                if self._may_enter(path) and not rules.ignore(f"{path[len(rules_folder) :]}/"):
                    self._visit(f"{path}/", rules, rules_folder)
            elif (
                may_be_listed(path)
                and entry.is_file(follow_symlinks=False)
                and not rules.ignore(path[len(rules_folder) :])
            ):
                self._add(path)

    def _may_enter(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if self._exclude and self._exclude.covers_all_under(f"{path}/"):
            return False
        if self._include and not self._include.may_cover_under(f"{path}/"):
            return False
        is_topic = name == "Pods" and lies_in(path, DOC_FOLDERS)  # and not CocoaPods' folder
        if name in DEPENDENCY_FOLDERS and not is_topic:
            return self._is_wanted(f"{path}/")
        return name not in _NEVER_ENTERED

    def _is_wanted(self, folder: str) -> bool:
        """Whether a folder that looks like a dependency's holds tracked docs, or is asked for."""
        name = folder.rstrip("/").rpartition("/")[2]
        if self._include and self._include.spell_out(name):
            return True
        return composed(folder) in self._folders_of_tracked_docs

    @cached_property
    def _folders_of_tracked_docs(self) -> set[str]:
        tracked = self._rules.checkout.tracked if self._rules.checkout else ()
        docs = filter(format_of, filter(may_be_listed, tracked))
        return {folder for path in docs for folder in folders_to(path)}

    def _add(self, path: str) -> None:
        if self._exclude and self._exclude.covers(path):
            return
        if self._include and not self._include.covers(path):
            return
        if path.rpartition("/")[2].startswith(("._", "~$")):  # macOS's and Office's shadow files
            return
        if not path.isprintable() and any(map(_is_not_text, path)):
            if is_doc_by_name(path):
                self._listing.skipped[ascii(path)] = "its name is not plain UTF-8 text; rename it"
        elif format_of(path):
            self._listing.paths.append(path)
        elif unreadable_kind(path):
            self._listing.unreadable.append(path)

    def _entries(self, folder: str) -> _Entries:
        self._depend_on(folder)
        try:
            if folder.count("/") > MAX_FOLDER_DEPTH:
                raise OSError(0, f"more than {MAX_FOLDER_DEPTH} folders deep")
            with os.scandir(os.path.join(self._root, folder)) as entries:
                by_name = {entry.name: entry for entry in entries}
            self._listing.fingerprints[folder] = fingerprint(folder, by_name.values())
            return by_name
        except FileNotFoundError:
            return {}
        except OSError as error:
            if not (self._exclude and self._exclude.covers(folder)):
                self._listing.skipped[folder] = str(error.strerror).lower()
            return {}

    def _depend_on(self, path: str) -> None:
        self._listing.sources[path] = settled_stamp(os.path.join(self._root, path))


def _is_not_text(character: str) -> bool:
    return character < " " or "\ud800" <= character <= "\udfff"


def _holds_dependencies(folder: str, entries: _Entries) -> bool:
    if f"/{folder}".endswith("/vendor/") and not VENDOR_MARKS.isdisjoint(entries):
        return True
    return not DEPENDENCY_MARKS.isdisjoint(entries)


def _is_worktree(entries: _Entries) -> bool:
    """Another checkout of the same repo would have every doc a second time."""
    if ".git" not in entries or not entries[".git"].is_file(follow_symlinks=False):
        return False
    with open(entries[".git"].path, "rb") as pointer:
        return pointer.readline(4096).split(b"/")[-2:-1] == [b"worktrees"]
