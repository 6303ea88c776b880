"""Whether each link is dead. What is in doubt is dead only if git shows that it once was alive."""

import re
from collections.abc import Iterator
from functools import cache

from docmap.links.anchors import heading_ids, loose
from docmap.links.finding import Finding
from docmap.links.history import History
from docmap.links.moves import moved_heading, retargeted
from docmap.links.pages import Pages, last_part
from docmap.links.resolving import Wanted, wanted_by
from docmap.links.sites import GITHUB, OBSIDIAN, SPHINX, Site, Sites
from docmap.links.tree import Tree
from docmap.scan.document import Link
from docmap.scan.formats import DOC_SUFFIXES
from docmap.scan.kinds import is_dated_record, is_markdown

# Those of browsers, GitHub, footnotes, tabs, code lines and a vault's blocks.
_UNJUDGED_ANCHOR = re.compile(r"top$|readme$|L[0-9]|[/!?:^_]$|[/!?:^]|fn|user-content-|__|.*=")
_SPHINX_LABELS = ("genindex", "modindex", "py-modindex", "search")
_PLAIN_TITLE = re.compile(r"[^<>{}\[\]*_&:\\]*")  # whose id we are sure to work out right
_MAX_INCLUDED = 3  # levels


class Judge:
    def __init__(self, tree: Tree, pages: Pages, history: History) -> None:
        self._tree, self._pages, self._history = tree, pages, history
        self._shown_by = cache(self._with_included)
        self._site_of = cache(Sites(tree, list(pages.outlines)).of)

    def findings_in(self, source: str) -> Iterator[Finding]:
        outline, site = self._pages.outlines[source], self._site_of(source)
        links = {(link.line, link.target): link for link in outline.links}
        for include in outline.includes:  # a vault's embed is among the links too
            links.setdefault(
                (include.line, include.target), Link(include.line, include.target, "", "include")
            )
        embeds = {link.line for link in outline.links if link.kind == "name"}
        for link in links.values():
            if not (link.kind == "include" and link.line in embeds) and (
                finding := self._judge(link, source, site)
            ):
                yield finding

    def _judge(self, link: Link, source: str, site: Site) -> Finding | None:
        if link.kind == "undefined":
            return self._undefined(link, source, site)
        if link.kind == "label":
            return self._label(link, source, site)
        if (wanted := wanted_by(link, source, site)) is None:
            return None
        if not (found := self._pages.find(wanted)):
            return self._missing(link, source, wanted)
        # A file of that name elsewhere was only our benefit of the doubt.
        is_guess = link.kind in ("include", "image") and found[0] not in wanted.paths
        if is_guess and site.name != OBSIDIAN and wanted.paths[0] in self._history.deleted:
            return self._missing(link, source, wanted)
        if not wanted.anchor or _UNJUDGED_ANCHOR.match(wanted.anchor):
            return None
        findings = [
            self._lacking(link, source, path, wanted.anchor)
            for path in found
            if path not in self._tree.folders
        ]
        return findings[0] if findings and all(findings) else None

    def _missing(self, link: Link, source: str, wanted: Wanted) -> Finding | None:
        for path in wanted.paths:
            if other := self._tree.in_other_case(path):
                fix = retargeted(link, source, path, other)
                is_certain = wanted.is_certain or link.target.partition("#")[0].endswith(
                    DOC_SUFFIXES
                )
                cause = f"its letter case differs from that of {other}"
                return Finding(source, link, cause, True, fix) if is_certain else None
        if old := self._former_file(wanted):
            new = self._history.new_name(old)
            fix = retargeted(link, source, old, new) if new else ""
            return Finding(source, link, "no such file", True, fix, tuple(wanted.paths))
        names_a_doc = link.kind == "address" and re.match(r"[^/#][^#]*\.mdx?(#|$)", link.target)
        if wanted.is_certain or names_a_doc:
            return Finding(source, link, "no such file", wanted.is_certain, "", tuple(wanted.paths))
        return None

    def _former_file(self, wanted: Wanted) -> str | None:
        history = self._history
        if old := next((path for path in wanted.paths if path in history.deleted), None):
            return old
        if wanted.paths[0] in history.deleted_folders:
            return wanted.paths[0]
        if wanted.by_ending:
            for ending in (f"/{wanted.by_ending}.md".lower(), f"/{wanted.by_ending}".lower()):
                for path in reversed(history.deleted_by_name.get(ending.rpartition("/")[2], [])):
                    if path.startswith(wanted.within) and f"/{path.lower()}".endswith(ending):
                        return path
        if wanted.route:  # a page of the site's that was just removed, known by its front matter
            for path in history.lately_deleted:
                if path.startswith(wanted.within) and path.endswith(DOC_SUFFIXES):
                    old_doc = history.last_version(path)
                    routes = (path.rpartition(".")[0], *(old_doc.outline.routes if old_doc else ()))
                    if last_part(wanted.route) in map(last_part, routes):
                        return path
        return None

    def _lacking(self, link: Link, source: str, file: str, anchor: str) -> Finding | None:
        """None if the file has the anchor, or may have."""
        path = self._pages.mapped(file)
        if path is None or not (is_markdown(path) or path.endswith((".rst", ".adoc"))):
            return None
        site = self._site_of(source)
        slugs = site.slugs if is_markdown(path) and self._site_of(path) == site else "any"
        slugs = "github" if site is GITHUB and is_markdown(path) else slugs
        if anchor.lower() in self._pages.exact_ids(path, slugs):
            return None
        shown, is_whole = self._shown_by(path, _MAX_INCLUDED)
        if any(loose(anchor) in self._pages.any_ids(one) for one in shown):
            return None if slugs == "any" else self._misspelled(link, source, path, anchor, site)
        if path.endswith(".adoc") and anchor.lower() in self._pages.labels:
            return None  # the two may be parts of one book
        if site.slugs == "mkdocs" and any(
            f"{loose(anchor)}:" in loose(row) + ":" for row in self._tab_rows(path)
        ):
            return None
        was_there, new = moved_heading(path, anchor, slugs, self._pages, self._history)
        if not (is_whole or was_there):
            return None
        fix = ""
        if new:
            outline = self._pages.outlines[new[0]]
            by_title = site.name == OBSIDIAN
            new_id = (
                outline.sections[new[1]].title if by_title else heading_ids(outline, slugs)[new[1]]
            )
            fix = retargeted(link, source, file, file if new[0] == path else new[0], new_id)
        return Finding(source, link, "no such anchor", True, fix)

    def _misspelled(
        self, link: Link, source: str, path: str, anchor: str, site: Site
    ) -> Finding | None:
        """The heading is there, but this generator gives it another id."""
        outline, number = (
            self._pages.outlines[path],
            self._pages.any_ids(path).get(loose(anchor), -1),
        )
        if number < 0 or not _PLAIN_TITLE.fullmatch(outline.sections[number].title):
            return None
        own_id = heading_ids(outline, site.slugs)[number]
        cause = f"{site.name} spells that anchor #{own_id}"
        # Docs with no config here may yet be published by a generator that is set up elsewhere.
        is_certain = site is not GITHUB
        return Finding(
            source,
            link,
            cause,
            is_certain,
            retargeted(link, source, path, path, own_id) * is_certain,
        )

    def _with_included(self, path: str, levels: int) -> tuple[list[str], bool]:
        """The docs that a page shows, and whether nothing else adds headings to it."""
        outline = self._pages.outlines[path]
        shown, is_whole = [path], not outline.has_generated_anchors
        for include in outline.includes:
            site = self._site_of(path)
            link = Link(0, include.target, "", "name" if site.name == OBSIDIAN else "include")
            wanted = wanted_by(link, path, site)
            found = self._pages.find(wanted) if wanted else []
            if found and found[0] in self._pages.outlines and levels:
                inner, is_inner_whole = self._shown_by(found[0], levels - 1)
                shown, is_whole = list(dict.fromkeys(shown + inner)), is_whole and is_inner_whole
            elif not found or found[0].endswith(DOC_SUFFIXES):
                is_whole = False
        return shown, is_whole

    def _tab_rows(self, path: str) -> list[str]:
        rows = (row.strip() for row in self._pages.text(path).rows)
        return [row for row in rows if row.startswith(("===", "///"))]

    def _label(self, link: Link, source: str, site: Site) -> Finding | None:
        label = link.target.lower()
        if (
            site.name != SPHINX
            or ":" in label
            or label in (*_SPHINX_LABELS,)
            or label in self._pages.labels
        ):
            return None
        is_doubtful = site.has_foreign_labels or site.makes_pages
        if is_doubtful and not self._history.once_held(f".. _{link.target}:", site.root):
            return None
        return Finding(source, link, "no doc has that label", True)

    def _undefined(self, link: Link, source: str, site: Site) -> Finding | None:
        is_rest = not is_markdown(source)
        if self._pages.outlines[source].includes and not is_rest:
            return None
        if site.has_foreign_labels and not (
            is_rest and self._history.once_held(f"\n{link.target}\n", source)
        ):
            return None
        is_certain = is_rest or any(
            re.match(r" {0,3}\[[^\]^]+\]: ", row) for row in self._pages.text(source).rows
        )
        is_certain = is_certain or self._history.once_held(f"[{link.target}]:", source)
        finding = Finding(source, link, "nothing defines that reference", is_certain)
        return finding if is_certain or not is_dated_record(source) else None
