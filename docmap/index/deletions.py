"""The files that git's history shows were deleted or renamed, kept beside the index."""

import contextlib
import json
import os
import re
from collections.abc import Iterator

COMMIT_FORMAT = "--format=/%H"  # no path opens with a slash
_FILE = "deletions.json"
_COMMITS = 3000  # how far back a first look goes


def stored_deletions(location: str | None) -> tuple[str, dict[str, str]]:
    """The commit that they were last worked out for, and each path with the one that took it."""
    if location is None:
        return "", {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        with open(os.path.join(location, _FILE), "rb") as file:
            head, commits = json.load(file)
        if re.fullmatch("[0-9a-f]+", head):
            return head, dict(commits)
    return "", {}


def deletions(root: str, location: str | None) -> dict[str, str]:
    """Up to the last commit. Some of these paths may have come back since."""
    from docmap.git import git

    head = (git(root, "rev-parse", "--verify", "--quiet", "HEAD") or "").strip()
    seen, commits = stored_deletions(location)
    if head in ("", seen):
        return commits if head else {}
    if not seen or git(root, "merge-base", "--is-ancestor", seen, head) is None:
        seen, commits = "", {}
    # Without looking for renames, git compares only trees, which is quick and needs no old files.
    options = ("--diff-filter=D", "--no-renames", "--name-only", "--relative", "-z", COMMIT_FORMAT)
    oldest = (
        seen or (git(root, "rev-parse", "--verify", "--quiet", f"HEAD~{_COMMITS}") or "").strip()
    )
    log = git(root, "log", "--reverse", *options, f"{oldest}..{head}" if oldest else head) or ""
    commits |= {path: commit for _, commit, path in logged_paths(log)}
    if location:
        from docmap.errors import DocmapError
        from docmap.safewrite import put_file

        with contextlib.suppress(DocmapError):
            put_file(os.path.join(location, _FILE), json.dumps([head, commits]).encode(), True)
    return commits


def logged_paths(log: str | None) -> Iterator[tuple[int, str, str]]:
    """From `git log --name-only -z`: each path, after its commit's number and hash."""
    number, commit = 0, ""
    for entry in filter(None, (one.lstrip("\n") for one in (log or "").split("\0"))):
        if entry.startswith("/"):
            number, commit = number + 1, entry[1:]
        else:
            yield number, commit, entry
