"""Links between docs whose file or anchor is gone. What cannot be judged for sure is let pass."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

from docmap.gate.ci import Failure
from docmap.index.records import Source
from docmap.index.snapshot import Snapshot
from docmap.layers.paths import PathFinder, mapped_path
from docmap.layers.resolve import nearest_sections
from docmap.scan.document import parse_document
from docmap.scan.ignores import git
from docmap.scan.kinds import is_asset
from docmap.scan.links import split_target
from docmap.scan.parser import parse_inline
from docmap.scan.shapes import CODE

_TEXT_BLOCK = re.compile(r"p\+*|h+|[tr]")
_HREF = re.compile(r"""(?i)<a\s[^<>]*?href=["']([^"']+)""")
# A site generator adds headings of its own to a page that holds any of these.
_GENERATED = re.compile(
    r"(?m)^\s*(--8<--|<!--\s*@include|::: ?\w+\.\w|\{[%{]|[`:]{3}\{|import .* from"
    r" |<[A-Z]\w*[\s/>])"
)
_UNJUDGED_ANCHOR = re.compile(r"top$|readme$|L[0-9]|[/!?:]|fn|user-content-")


def dead_links(root: str, snapshot: Snapshot) -> Iterator[Failure]:
    judge = _Judge(root, snapshot)
    for path in snapshot.paths():
        for line, target in _links(snapshot.source(path)):
            if fault := judge.fault(path, target):
                yield Failure(path, line, "dead link", f"dead link {target}: {fault}")


def _links(source: Source) -> Iterator[tuple[int, str]]:
    text = "\n".join(source.lines)
    env: dict[str, Any] = parse_document(text).env if "]:" in text else {}
    for block in _TEXT_BLOCK.finditer(source.shape):
        lines = source.lines[block.start() : block.end()]
        content = "\n".join(line.lstrip() for line in lines)
        if "](" in content or "href" in content or (env and "]" in content):
            for target in dict.fromkeys(_targets(content, env)):
                offset = next(
                    (number for number, line in enumerate(lines) if target in unquote(line)), 0
                )
                yield block.start() + 1 + offset, target


def _targets(content: str, env: dict[str, Any]) -> Iterator[str]:
    for token in parse_inline(content, env):
        if token.type == "link_open":
            yield unquote(str(token.attrs["href"]))
        elif token.type == "html_inline":
            yield from map(unquote, _HREF.findall(token.content))


class _Judge:
    def __init__(self, root: str, snapshot: Snapshot) -> None:
        self._root = root
        self._snapshot = snapshot
        self._anchors = cache(self._known_anchors)
        self._nearest = cache(PathFinder(snapshot.paths()).nearest)
        self._may_appear = cache(self._may_appear_later)
        self._in_git = git(root, "rev-parse") is not None
        submodules = git(root, "config", "--file", ".gitmodules", "--get-regexp", r"\.path$") or ""
        self._submodules = tuple(line.partition(" ")[2] + "/" for line in submodules.splitlines())

    def fault(self, source: str, target: str) -> str | None:
        place = split_target(source, target.replace("%", "%25"))
        if (
            place is None
            or place[0].startswith("../")
            or not is_asset(place[0])
            or re.search("[{<$*]", target)
        ):
            return None
        path, anchor = place
        if (file := mapped_path(path, self._root, self._snapshot)) is None:
            # From a leading slash, only the site knows where a path starts.
            if target.startswith("/") or self._may_appear(path):
                return None
            # Every folder has a README, and a file that lacks the anchor is likely another.
            fixes = [
                f"{near}#{anchor}" if anchor else near
                for near in self._nearest(path)
                if _folder_of_index(near) == _folder_of_index(path)
                and not self._lacks(near, anchor)
            ]
            return "no such file." + _fix(source, fixes)
        if not self._lacks(file, anchor):
            return None
        return "no such anchor." + _fix(
            source, nearest_sections(self._snapshot.source(file), anchor, self._snapshot)
        )

    def _lacks(self, path: str, anchor: str) -> bool:
        known = self._anchors(path) if anchor and not _UNJUDGED_ANCHOR.match(anchor) else None
        return known is not None and _loose(anchor) not in known

    def _may_appear_later(self, path: str) -> bool:
        """Whether it exists unmapped, lies in a submodule, or is ignored, as generated docs are."""
        if os.path.exists(os.path.join(self._root, path)) or path.startswith(self._submodules):
            return True
        return self._in_git and git(self._root, "check-ignore", "--", path) is not None

    def _known_anchors(self, path: str) -> set[str] | None:
        """Its anchors as any site generator might spell them; None if it may have others."""
        source = self._snapshot.source(path)
        text = "\n".join(
            line for line, shape in zip(source.lines, source.shape, strict=True) if shape != CODE
        )
        if _GENERATED.search(text):
            return None
        labels = re.findall(r"(?m)^\((\S+)\)=$", text)
        spellings = [
            text for section in source.sections for text in (section.anchor, section.title)
        ]
        return set(map(_loose, [*source.other_anchors, *labels, *spellings]))


def _folder_of_index(path: str) -> str | None:
    *_, folder, name = ["", *path.lower().split("/")]
    return folder if name.startswith(("readme.", "index.")) else None


def _loose(anchor: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", anchor.lower()))


def _fix(source: str, refs: list[str]) -> str:
    if not refs:
        return " Remove the link, or point it elsewhere."
    path, mark, anchor = refs[0].partition("#")
    relative = (
        "" if path == source and mark else posixpath.relpath(path, posixpath.dirname(source) or ".")
    )
    return f" Likely: {relative.replace(' ', quote(' '))}{mark}{anchor}"
