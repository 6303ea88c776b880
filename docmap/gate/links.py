"""Links between Markdown docs whose file or anchor is gone. What is in doubt is let pass."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote, unquote

from docmap.api import DocMap
from docmap.filenames import composed
from docmap.gate.ci import Failure
from docmap.git import git
from docmap.places.paths import NotFoundError, PathFinder
from docmap.scan.checkout import read_checkout
from docmap.scan.kinds import FOREIGN_FOLDERS, is_front_page, is_markdown, lies_in
from docmap.scan.links import link_target

_UNJUDGED_ANCHOR = re.compile(r"top$|readme$|L[0-9]|[/!?:]|fn|user-content-")
_MAX_SUGGESTIONS = 200  # each reads all of a file's headings, so only so many dead anchors get one


def dead_links(docs: DocMap) -> Iterator[Failure]:
    judge = _Judge(docs)
    for asset in docs.assets():
        if not is_markdown(asset.path) or lies_in(asset.path, FOREIGN_FOLDERS):
            continue
        links = [link for link in docs.outline(asset.path).links if link.kind == "address"]
        for line, target in dict.fromkeys((link.line, link.target) for link in links):
            if fault := judge.fault(asset.path, target):
                yield Failure(
                    asset.path, line, "dead link", f"dead link {unquote(target)}: {fault}"
                )


class _Judge:
    def __init__(self, docs: DocMap) -> None:
        self._docs = docs
        self._mapped = cache(docs.mapped_path)
        self._anchors = cache(self._known_anchors)
        self._nearest = cache(PathFinder(asset.path for asset in docs.assets()).nearest)
        self._may_appear = cache(self._may_appear_later)
        self._suggestions = 0
        self._checkout = read_checkout(docs.root)
        listed = git(docs.root, "config", "--file", ".gitmodules", "--get-regexp", r"\.path$") or ""
        self._submodules = tuple(line.partition(" ")[2] + "/" for line in listed.splitlines())

    def fault(self, source: str, written: str) -> str | None:
        target = link_target(source, written)
        if (
            target is None
            or target.path.startswith("../")
            or not is_markdown(target.path)
            or re.search("[{<$*]", unquote(written))
        ):
            return None
        if file := self._mapped(target.path):
            if not self._lacks(file, target.anchor):
                return None
            return "no such anchor." + _fix(source, self._nearest_sections(file, target.anchor))
        # From a leading slash, only the site knows where a path starts.
        if written.startswith("/") or self._may_appear(target.path):
            return None
        # Every folder has a README, and a file that lacks the anchor is likely another.
        fixes = [
            f"{near}#{target.anchor}" if target.anchor else near
            for near in self._nearest(target.path)
            if _folder_of_index(near) == _folder_of_index(target.path)
            and not self._lacks(near, target.anchor)
        ]
        return "no such file." + _fix(source, fixes)

    def _lacks(self, path: str, anchor: str) -> bool:
        known = self._anchors(path) if anchor and not _UNJUDGED_ANCHOR.match(anchor) else None
        return known is not None and _loose(anchor) not in known

    def _nearest_sections(self, path: str, anchor: str) -> list[str]:
        self._suggestions += 1
        try:
            if self._suggestions <= _MAX_SUGGESTIONS:
                self._docs.locate(f"{path}#{anchor}")
        except NotFoundError as error:
            return error.nearest
        return []

    def _may_appear_later(self, path: str) -> bool:
        """Whether it exists unmapped, is tracked but not checked out, or is ignored.

        Generated docs are ignored.
        """
        root = self._docs.root
        if os.path.exists(os.path.join(root, path)) or path.startswith(self._submodules):
            return True
        if self._checkout is None:
            return False
        is_left_out = composed(path) in self._checkout.left_out
        return is_left_out or git(root, "check-ignore", "--", path) is not None

    def _known_anchors(self, path: str) -> set[str] | None:
        """Its anchors as any site generator might spell them; None if it may have others."""
        outline = self._docs.outline(path)
        if outline.has_generated_anchors:
            return None
        spellings = [text for s in outline.sections for text in (s.anchor, s.title)]
        return set(map(_loose, [*outline.anchors, *spellings]))


def _folder_of_index(path: str) -> str | None:
    return posixpath.basename(posixpath.dirname(path)).lower() if is_front_page(path) else None


def _loose(anchor: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", composed(anchor).lower()))


def _fix(source: str, refs: list[str]) -> str:
    if not refs:
        return " Remove the link, or point it elsewhere."
    path, mark, anchor = refs[0].partition("#")
    if path == source and mark:
        return f" Likely: #{anchor}"
    relative = posixpath.relpath(path, posixpath.dirname(source) or ".")
    return f" Likely: {relative.replace(' ', quote(' '))}{mark}{anchor}"
