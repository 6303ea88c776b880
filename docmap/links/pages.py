"""The mapped docs, as the targets of links."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from docmap.api import DocMap
from docmap.filenames import composed
from docmap.links.anchors import any_ids, exact_ids
from docmap.links.resolving import Wanted
from docmap.links.tree import Tree
from docmap.scan.document import Outline
from docmap.scan.formats import page_name


class Pages:
    def __init__(self, docs: DocMap, tree: Tree) -> None:
        self._docs, self._tree = docs, tree
        self.outlines = {composed(outline.asset.path): outline for outline in docs.outlines()}
        self.exact_ids = cache(lambda path, slugs: exact_ids(self.outlines[path], slugs))
        self.text = cache(lambda path: docs.text(self.outlines[path].asset.path))
        self.document = cache(lambda path: docs.document(self.outlines[path].asset.path))
        self.any_ids = cache(lambda path: any_ids(self.outlines[path]))

    def find(self, wanted: Wanted) -> list[str]:
        """The files that a link may mean."""
        if found := [path for path in wanted.paths if self._tree.has(path)]:
            return found
        if wanted.by_ending:
            endings = (f"{wanted.by_ending}.md", wanted.by_ending)
            found = [path for ending in endings for path in self._tree.ending_in(ending)]
            found += self._by_alias.get(wanted.by_ending.lower(), [])
        if wanted.route:
            found += self._by_route.get(last_part(wanted.route), [])
        return [path for path in found if path.startswith(wanted.within)]

    def mapped(self, path: str) -> str | None:
        """The doc that a path shows, through any symlink."""
        if path in self.outlines:
            return path
        return (
            self._docs.mapped_path(path)
            if os.path.islink(os.path.join(self._tree.root, path))
            else None
        )

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """Each id that a doc of reST, AsciiDoc or MyST offers to the others, with those docs."""
        by_label = defaultdict(list)
        for path, outline in self.outlines.items():
            for label in _labels(outline):
                by_label[label.lower()].append(path)
        return by_label

    @cached_property
    def _by_route(self) -> dict[str, list[str]]:
        by_route = defaultdict(list)
        for path, outline in self.outlines.items():
            for route in (page_name(path), *outline.routes):
                by_route[last_part(route)].append(path)
        return by_route

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        by_alias = defaultdict(list)
        for path, outline in self.outlines.items():
            for alias in outline.asset.aliases:
                by_alias[alias.lower()].append(path)
        return by_alias


def last_part(route: str) -> str:
    """Generators drop the number or the date that opens a file's name."""
    name = re.sub(r"/(README|_index)$|\.html$", "", route.rstrip("/")).rpartition("/")[2]
    return re.sub(r"^[0-9]+(-[0-9]+)*[-_. ]+", "", name).lower()


def _labels(outline: Outline) -> Iterator[str]:
    yield from outline.anchors
    if not outline.asset.path.endswith(".md"):
        for section in outline.sections:
            yield from (section.anchor, section.title)
