"""Whether a path is ignored: asked of git where it can say, and else read from its files."""

import os
from typing import NamedTuple

from docmap.filenames import composed, folders_up_from
from docmap.git import git, repository_top
from docmap.scan.checkout import Checkout, personal_files, read_checkout
from docmap.scan.patterns import Patterns


class _IgnoreFile(NamedTuple):
    folder: str  # absolute, with a final slash; its patterns are relative to this
    patterns: Patterns


class IgnoreRules(NamedTuple):
    """The rules in force under one folder. Paths are relative to that folder."""

    top: str  # the folder, absolute and with a final slash
    checkout: Checkout | None
    files: tuple[_IgnoreFile, ...] = ()  # used without a checkout; the nearest comes first

    @classmethod
    def under(cls, folder: str) -> IgnoreRules:
        rules = cls(_as_prefix(folder), read_checkout(folder))
        repository = repository_top(folder)
        if rules.checkout or repository is None or git(folder, "rev-parse") is not None:
            return rules
        # There is a repository, but git is missing or cannot open it.
        for file in (personal_files()[0], os.path.join(repository, ".git", "info", "exclude")):
            rules = rules.with_file(file, repository)
        upward = folders_up_from(os.path.abspath(folder))
        for above in reversed(upward[1 : upward.index(repository) + 1]):
            rules = rules.with_file(os.path.join(above, ".gitignore"), above)
        return rules

    def with_file(self, file: str, folder: str) -> IgnoreRules:
        if self.checkout:
            return self
        added = _IgnoreFile(_as_prefix(folder), Patterns.from_file(file))
        return self._replace(files=(added, *self.files))

    def ignore(self, path: str) -> bool:
        if self.checkout:
            return composed(path) in self.checkout.ignored
        for file in self.files:
            verdict = file.patterns.verdict((self.top + path).removeprefix(file.folder))
            if verdict is not None:
                return verdict
        return False


def _as_prefix(folder: str) -> str:
    return os.path.join(folder, "").replace(os.sep, "/")
