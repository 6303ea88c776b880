"""Starting a new index from another's files, so that only the docs that differ are read."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from filelock import FileLock, Timeout

from docmap.filenames import resolve_inside
from docmap.git import git, repository_top
from docmap.index.locations import INDEX_FOLDER, LOCK_FILE, identity, program_identity

SEED_VARIABLE = "DOCMAP_INDEX_FROM"
_MOST_TRIED = 5


class Seed(NamedTuple):
    location: str
    made_by: str  # how its manifest's identity must start, for it to be trusted


def seeds(root: str) -> Iterator[Seed]:
    """A folder that the user names; then the indexes of this repo's other worktrees, latest first.

    A sibling's counts only if this program made it in that very folder, as the root's own must
    have been. So one that came with a repo is never used.
    """
    named = os.path.realpath(os.environ.get(SEED_VARIABLE) or root)
    if resolve_inside(root, named) is None:
        yield Seed(named, program_identity())
    if (top := repository_top(root)) is None:
        return
    listed = (git(top, "worktree", "list", "--porcelain", "-z") or "").split("\0")
    tops = [line.removeprefix("worktree ") for line in listed if line.startswith("worktree ")]
    siblings = {os.path.realpath(os.path.join(one, os.path.relpath(root, top))) for one in tops}
    indexed = []
    for sibling in siblings - {root}:
        location = os.path.join(sibling, INDEX_FOLDER)
        with contextlib.suppress(OSError):
            status = os.stat(os.path.join(location, "index", "meta.json"))
            if status.st_uid == os.stat(root).st_uid and not os.path.islink(location):
                indexed.append((status.st_mtime, Seed(location, identity(sibling, location))))
    yield from (seed for _, seed in sorted(indexed, reverse=True)[:_MOST_TRIED])


def copy_index(seed: Seed, folder: str) -> bool:
    """Under the seed's lock, so that no commit falls in the middle."""
    source = os.path.join(seed.location, "index")
    if not os.path.isdir(source) or os.path.islink(os.path.join(seed.location, LOCK_FILE)):
        return False
    with contextlib.suppress(OSError, Timeout), FileLock(os.path.join(seed.location, LOCK_FILE), 2):
        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(folder)
        for entry in os.scandir(source):
            if entry.is_file(follow_symlinks=False):
                shutil.copyfile(entry.path, os.path.join(folder, entry.name))
        return True
    return False
