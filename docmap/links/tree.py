"""Which files and folders the repo has, by their exact names on any file system."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from docmap.filenames import composed, folder_of, folders_to
from docmap.git import git
from docmap.scan.kinds import DEPENDENCY_FOLDERS

_BATCH = 500  # paths in one command


class Tree:
    def __init__(self, root: str) -> None:
        self.root = root
        listed = git(
            root, "ls-files", "-z", "-t", "--cached", "--others", "--deleted", "--exclude-standard"
        )
        entries = [(entry[0], entry[2:]) for entry in composed(listed or "").split("\0") if entry]
        # Tracked, but not on the disk. What a sparse checkout leaves out is not among them.
        self.removed = {path for state, path in entries if state == "R"}
        self.files = {path.rstrip("/") for _, path in entries} - self.removed or set(_walk(root))
        parents = set(map(folder_of, self.files))
        self.folders = {""} | {f[:-1] for parent in parents for f in folders_to(parent)}

    def has(self, path: str) -> bool:
        return path in self.files or path in self.folders or self._is_under_opaque(path)

    def in_other_case(self, path: str) -> str | None:
        return self._by_lower_case.get(path.lower())

    def ending_in(self, ending: str) -> list[str]:
        """The files whose last parts are those, in any letter case."""
        tail = f"/{ending.lower()}"
        named = self._by_name.get(tail.rpartition("/")[2], [])
        return [path for path in named if f"/{path.lower()}".endswith(tail)]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those that git would ignore, as it does what a build makes."""
        asked = sorted(
            {p for p in paths if p and p.isprintable() and not p.startswith((":", "../"))}
        )
        found: set[str] = set()
        for start in range(0, len(asked), _BATCH):
            # A pattern such as `build/` holds for a path only if that is given as a folder.
            batch = [one for path in asked[start : start + _BATCH] for one in (path, f"{path}/")]
            answer = git(self.root, "-c", "core.quotePath=false", "check-ignore", "--", *batch)
            found.update(line.rstrip("/") for line in (answer or "").splitlines())
        return found

    def _is_under_opaque(self, path: str) -> bool:
        """A submodule or a symlink is listed as a file, and what lies under it is not."""
        return path.rpartition("/")[0] not in self.folders and any(
            folder[:-1] in self.files and self._is_opaque(folder[:-1])
            for folder in folders_to(path)
        )

    def _is_opaque(self, entry: str) -> bool:
        return not os.path.isfile(os.path.join(self.root, entry))

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self.files | self.folders)}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self.files):
            by_name[path.rpartition("/")[2].lower()].append(path)
        return by_name


def _walk(root: str) -> Iterable[str]:
    """Where git cannot say."""
    for folder, subfolders, names in os.walk(root):
        prefix = os.path.join(folder, "")[len(os.path.join(root, "")) :].replace(os.sep, "/")
        closed = [
            name
            for name in subfolders
            if name in (*DEPENDENCY_FOLDERS, ".git", ".docmap")
            or os.path.islink(os.path.join(folder, name))
        ]
        subfolders[:] = [name for name in subfolders if name not in closed]
        yield from (composed(prefix + name) for name in names + closed)
