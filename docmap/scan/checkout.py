"""What git knows of a folder: which files it tracks, and which it ignores."""

import os
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import composed, folders_up_from
from docmap.git import git, repository_top

_REGULAR_FILE = "100"  # how git's mode for one starts


class Checkout(NamedTuple):
    """Paths are relative to the folder that was asked about, and composed."""

    tracked: set[str]  # staged files too
    ignored: set[str]  # a folder ends in a slash, and stands for all that it holds
    left_out: dict[str, str]  # tracked files that a sparse checkout omits -> their blobs


def read_checkout(folder: str) -> Checkout | None:
    """None if git is missing, or the folder lies in no repository or in an ignored part of one."""
    ignored_only = ("--others", "--ignored", "--exclude-standard", "--directory")
    listed = git(folder, "ls-files", "-z", *ignored_only)
    if listed is None and git(folder, "rev-parse") is not None:
        # Going on would take every file for a tracked one, and none for an ignored one.
        raise DocmapError("git cannot list this repo's files. See what `git status` says.")
    if listed is None or "./" in (ignored := set(composed(listed).split("\0")) - {""}):
        return None
    # Git also lists a folder that just holds only ignored files. A doc may yet appear there.
    ignored -= {path.rstrip("/").rpartition("/")[0] + "/" for path in ignored}
    tracked, left_out = set(), {}
    for line in composed(git(folder, "ls-files", "-z", "-t", "--stage") or "").split("\0")[:-1]:
        facts, _, path = line.partition("\t")
        tracked.add(path)
        if facts.startswith(f"S {_REGULAR_FILE}") and not os.path.lexists(f"{folder}/{path}"):
            _, _, left_out[path], _ = facts.split()
    return Checkout(tracked, ignored, left_out)


def rule_files(folder: str) -> list[str]:
    """The files outside `folder`'s own tree that decide what git tracks and ignores in it.

    Some may not exist yet.
    """
    upward = folders_up_from(os.path.abspath(folder))
    top = repository_top(folder)
    if top is None:
        return [os.path.join(above, ".git") for above in upward[1:]]
    files = [os.path.join(above, ".gitignore") for above in upward[1 : upward.index(top) + 1]]
    files += [*personal_files(), os.path.join(top, ".git", "info", "exclude")]
    question = "rev-parse --git-path index --git-path info/exclude --git-path config"
    files += (git(top, *question.split()) or "").splitlines()
    fields = (git(top, "config", "--list", "--show-origin", "-z") or "").split("\0")
    for origin, setting in zip(fields[::2], fields[1::2], strict=False):
        config_file = origin.removeprefix("file:") if origin.startswith("file:") else ""
        key, _, value = setting.partition("\n")
        files.append(config_file)
        if key == "core.excludesfile":
            files.append(os.path.expanduser(value))
        elif key.startswith("include") and key.endswith(".path"):
            files.append(os.path.join(os.path.dirname(config_file), os.path.expanduser(value)))
    return [os.path.realpath(os.path.join(top, file)) for file in dict.fromkeys(files) if file]


def personal_files() -> list[str]:
    """The user's own ignore file, and then the places where git looks for their config."""
    config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [
        os.path.join(config_home, "git", "ignore"),
        os.path.join(config_home, "git", "config"),
        os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
        os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
    ]
