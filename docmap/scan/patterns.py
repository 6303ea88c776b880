"""Lines in gitignore syntax, as in `docmap.yaml` and, where git is missing, in `.gitignore`."""

import contextlib
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import composed

if TYPE_CHECKING:
    from pathspec import RegexPattern


class _Rule(NamedTuple):
    line: str  # without its `!`
    selects: bool  # false for a line that starts with `!`
    pattern: RegexPattern

    def covers(self, path: str) -> bool:
        return self.pattern.match_file(path) is not None

    def names(self, path: str) -> bool:
        """Whether it matches `path` itself, and not merely a folder above it."""
        parent, _, name = path.rstrip("/").rpartition("/")
        as_folder = "/" if path.endswith("/") and self.line.endswith("/") else ""
        if "/" not in self.line.rstrip("/"):
            return self.covers(name + as_folder)
        if not self.covers(path.rstrip("/") + as_folder):
            return False
        return "**" in self.line or not (parent and self.covers(f"{parent}/"))


class Patterns:
    def __init__(self, lines: Iterable[str], strict: bool = False) -> None:
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        self._last_first: list[_Rule] = []
        for line in (composed(line.rstrip()) for line in lines):
            try:
                pattern = GitIgnoreSpecPattern(line)
            except (ValueError, re.error) as error:
                if strict:  # git skips such lines
                    raise DocmapError(
                        f"{line!r} is not a valid pattern. Use gitignore syntax."
                    ) from error
                continue
            if pattern.include is not None:  # it is no comment or blank line
                self._last_first.append(_Rule(line.removeprefix("!"), pattern.include, pattern))
        self._last_first.reverse()

    @classmethod
    def from_file(cls, path: str) -> Patterns:
        with (
            contextlib.suppress(OSError),
            open(path, encoding="utf-8-sig", errors="replace") as lines,
        ):
            return cls(lines)
        return cls([])

    def verdict(self, path: str) -> bool | None:
        """What the last line that names `path` says of it. The caller sees to its folders."""
        path = composed(path)
        return next((rule.selects for rule in self._last_first if rule.names(path)), None)

    def covers(self, path: str) -> bool:
        """Whether the last line that matches `path`, or any folder above it, selects it."""
        path = composed(path)
        return next((rule.selects for rule in self._last_first if rule.covers(path)), False)

    def covers_all_under(self, folder: str) -> bool:
        """Whether a line names the folder itself, and no later one could take something back."""
        for rule in self._last_first:
            if not rule.selects:
                return False
            if rule.covers(composed(folder)) and rule.covers(composed(f"{folder}\1/\1")):
                return True
        return False

    def may_cover_under(self, folder: str) -> bool:
        """Only a line that is tied to the root, by a slash, rules any folder out."""
        for line in (rule.line for rule in self._last_first if rule.selects):
            fixed = re.split(r"[*?\[\\]", line.lstrip("/"))[0]
            is_on_the_way = fixed.startswith(composed(folder)) or composed(folder).startswith(fixed)
            if is_on_the_way or "/" not in line.rstrip("/"):
                return True
        return False

    def spell_out(self, name: str) -> bool:
        """Whether a selecting line has `name` as one of its parts, with no wildcard."""
        return any(rule.selects and name in rule.line.split("/") for rule in self._last_first)
