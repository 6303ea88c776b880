"""The mapped docs, as the targets of links."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from docmap.api import DocMap
from docmap.filenames import composed
from docmap.links.anchors import any_ids, exact_ids
from docmap.links.resolving import Wanted, wanted_by
from docmap.links.sites import OBSIDIAN, Sites
from docmap.links.tree import Tree
from docmap.scan.document import Link
from docmap.scan.formats import page_name


class Pages:
    def __init__(self, docs: DocMap, tree: Tree) -> None:
        self._docs, self._tree = docs, tree
        self.outlines = {composed(outline.asset.path): outline for outline in docs.outlines()}
        self.site_of = cache(Sites(tree, list(self.outlines)).of)
        self.exact_ids = cache(lambda path, slugs: exact_ids(self.outlines[path], slugs))
        self.text = cache(lambda path: docs.text(self.outlines[path].asset.path))
        self.document = cache(lambda path: docs.document(self.outlines[path].asset.path))
        self.any_ids = cache(lambda path: any_ids(self.outlines[path]))

    def find(self, wanted: Wanted) -> list[str]:
        """The files that a link may mean."""
        for paths in (wanted.paths, wanted.originals):
            if found := [path for path in paths if self._tree.has(path)]:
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

    def links_in(self, path: str) -> list[Link]:
        """Its includes too. A vault's embed is among the links already."""
        outline = self.outlines[path]
        links = {(link.line, link.target): link for link in outline.links}
        embeds = {link.line for link in outline.links if link.kind == "name"}
        included = (one for one in outline.includes if one.line not in embeds)
        return [*links.values(), *(Link(one.line, one.target, "", "include") for one in included)]

    def included_by(self, path: str) -> Iterator[str]:
        """For each of its includes, the file; or nothing, if we cannot find one."""
        site = self.site_of(path)
        for include in self.outlines[path].includes:
            link = Link(0, include.target, "", "name" if site.name == OBSIDIAN else "include")
            wanted = wanted_by(link, path, site)
            yield next(iter(self.find(wanted) if wanted else []), "")

    @cached_property
    def labels(self) -> set[str]:
        """The ids that the docs offer to one another, in lower case."""
        return {label.lower() for outline in self.outlines.values() for label in outline.anchors}

    @cached_property
    def labels_and_titles(self) -> set[str]:
        sections = (section for outline in self.outlines.values() for section in outline.sections)
        return self.labels | {name.lower() for one in sections for name in (one.anchor, one.title)}

    @cached_property
    def _by_route(self) -> dict[str, list[str]]:
        by_route = defaultdict(list)
        for path, outline in self.outlines.items():
            for route in (page_name(path), *outline.routes, *outline.asset.aliases):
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
