"""Asking git. Only commands that read are run, and none that a repository's config could add."""

import os
import subprocess

from docmap.filenames import folders_up_from

# A git hook sets these, and they would point git elsewhere when we ask about a nested repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_RUN_NOTHING = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")


def repository_top(folder: str) -> str | None:
    """The nearest folder upward that holds `.git`."""
    upward = folders_up_from(os.path.abspath(folder))
    return next((top for top in upward if os.path.lexists(os.path.join(top, ".git"))), None)


def git_bytes(folder: str, *arguments: str) -> bytes | None:
    """What git prints when run in `folder`; None if it fails, or without git or a repository."""
    if (top := repository_top(folder)) is None:
        return None
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    environment["GIT_ALLOW_PROTOCOL"] = "none"  # or a partial clone would fetch what it lacks
    # Git does not look for a repository that another user owns, as when root works in a container.
    # Its ignore rules must hold all the same, so we name it.
    repository = ["--git-dir", os.path.join(top, ".git"), "--work-tree", top]
    command = ["git", *_RUN_NOTHING, *repository, "-C", folder, *arguments]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=environment
        )
    except OSError, ValueError:  # git is missing, or a path holds a NUL
        return None
    return None if done.returncode else done.stdout


def is_left_out(file: str) -> bool:
    """Whether git tracks a file that is not on the disk because the checkout is sparse."""
    if os.path.lexists(file) or (top := repository_top(os.path.dirname(file))) is None:
        return False
    path = os.path.relpath(file, top).replace(os.sep, "/")
    return (git(top, "ls-files", "-t", "--", f":(literal){path}") or "").startswith("S ")


def git(folder: str, *arguments: str) -> str | None:
    output = git_bytes(folder, *arguments)
    return None if output is None else os.fsdecode(output)
