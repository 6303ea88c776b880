"""Git's ignore rules: asked of git where there is a repository, else read from the files."""

import contextlib
import os
import re
import subprocess
from collections.abc import Iterable

from docmap.errors import DocmapError


def git(folder: str, *arguments: str) -> str | None:
    """What git prints, or None without git or a repository."""
    # A hook's GIT_DIR would point git at the wrong repository when we ask about a nested one.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=environment
        )
    except OSError:
        return None
    return None if done.returncode else os.fsdecode(done.stdout)


def git_rule_files(folder: str) -> list[str]:
    """The files beyond `folder`'s own tree that decide what git ignores in it."""
    question = "rev-parse --git-path index --git-path info/exclude --git-path config --show-cdup"
    answer = git(folder, *question.split())
    if answer is None:
        return []
    *files, way_up = answer.split("\n")[:-1]
    files += ["../" * up + ".gitignore" for up in range(1, way_up.count("/") + 1)]
    personal = git(folder, "config", "--path", "core.excludesFile") or personal_ignore_file()
    files += [personal.strip(), os.path.expanduser("~/.gitconfig")]
    return [os.path.realpath(os.path.join(folder, file)) for file in files]


def personal_ignore_file() -> str:
    config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(config_home, "git", "ignore")


def ignored_by_git(folder: str) -> set[str] | None:
    """Ignored paths under `folder`, folders with a final slash; None if git can't say."""
    answer = git(
        folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
    )
    if answer is None or "./" in (paths := set(answer.split("\0")) - {""}):
        return None
    # Git also lists a folder that just holds only ignored files. A doc may yet appear there.
    return paths - {path.rstrip("/").rpartition("/")[0] + "/" for path in paths}


def tracked_files(root: str) -> set[str] | None:
    answer = git(root, "ls-files", "-z")
    return None if answer is None else set(answer.split("\0"))


class Patterns:
    """Lines in gitignore syntax. They judge a path by itself; the caller sees to its folders."""

    def __init__(self, lines: Iterable[str], strict: bool = False) -> None:
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        self._rules: list[tuple[re.Pattern[str], bool, bool]] = []
        for line in map(str.rstrip, lines):
            # The library lets `d/**` match `d` itself, and any pattern match what lies under it.
            glob = re.sub(r"/\*\*$", "/**/*", line.rstrip("/"))
            try:
                regex, ignores = GitIgnoreSpecPattern.pattern_to_regex(glob)
                if isinstance(regex, str) and ignores is not None:
                    exact = re.compile(regex.replace("(?:(?P<ps_d>/)|$)", "$"))
                    self._rules.append((exact, ignores, line.endswith("/")))
            except (ValueError, re.error) as error:
                if strict:  # git skips such lines
                    raise DocmapError(
                        f"{line!r} is not a valid pattern. Use gitignore syntax."
                    ) from error

    @classmethod
    def from_file(cls, path: str) -> "Patterns":
        with (
            contextlib.suppress(OSError),
            open(path, encoding="utf-8-sig", errors="replace") as lines,
        ):
            return cls(lines)
        return cls([])

    def verdict(self, path: str) -> bool | None:
        """Whether the last line that matches selects `path` (a folder ends in a slash)."""
        for regex, selects, folders_only in reversed(self._rules):
            if (path.endswith("/") or not folders_only) and regex.search(path.rstrip("/")):
                return selects
        return None

    def covers(self, path: str) -> bool:
        """Whether the last line that matches `path`, or any folder above it, selects it."""
        folders = [path[: slash.start()] for slash in re.finditer("/", path)]
        for regex, selects, folders_only in reversed(self._rules):
            if any(map(regex.search, folders if folders_only else [*folders, path])):
                return selects
        return False
