"""Whether each link is dead. What is in doubt is dead only if git shows that it once was alive."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from docmap.links.anchor_judging import AnchorJudge
from docmap.links.finding import Finding
from docmap.links.history import History
from docmap.links.moves import retargeted
from docmap.links.pages import Pages, last_part
from docmap.links.resolving import Wanted, wanted_by
from docmap.links.sites import OBSIDIAN, SPHINX, SPHINX_PAGES, Site
from docmap.links.tree import Tree
from docmap.scan.document import Link
from docmap.scan.formats import DOC_SUFFIXES
from docmap.scan.kinds import is_dated_record, is_markdown

_DEFINITION = re.compile(r"\s*\[([^\]^]+)\]:")
_QUALIFIED_NAME = re.compile(r"`?[A-Za-z_]\w*(?:(?:\.|::)\w+)+(?:\(\))?`?")


class Judge:
    def __init__(self, tree: Tree, pages: Pages, history: History) -> None:
        self._tree, self._pages, self._history = tree, pages, history
        self._anchors = AnchorJudge(pages, history)
        self._references = cache(self._references_of)

    def findings_in(self, source: str) -> Iterator[Finding]:
        for link in self._pages.links_in(source):
            finding = self._judge(link, source)
            # A doc that a page includes may be written for that page's place.
            if finding and all(self._judge(link, page) for page in self._includers[source]):
                yield finding

    @cached_property
    def _includers(self) -> dict[str, list[str]]:
        includers = defaultdict(list)
        for page in self._pages.outlines:
            if self._pages.site_of(page).name != OBSIDIAN:
                for included in filter(None, self._pages.included_by(page)):
                    includers[included].append(page)
        return includers

    def _judge(self, link: Link, source: str) -> Finding | None:
        site = self._pages.site_of(source)
        if link.kind == "undefined":
            return self._undefined(link, source, site)
        if link.kind == "label":
            return self._label(link, source, site)
        if (wanted := wanted_by(link, source, site)) is None:
            return None
        found = self._pages.find(wanted)
        # A file of that name elsewhere has only the benefit of the doubt.
        is_guess = link.kind in ("include", "image") and site.name != OBSIDIAN
        if not found or (is_guess and found[0] not in wanted.paths and self._former(wanted, True)):
            return self._missing(link, source, site, wanted)
        is_outside = all(
            not f"{one}/".startswith(site.root) and one in wanted.paths for one in found
        )
        if is_outside and site.is_closed and link.kind != "include" and link.target[0] == ".":
            return Finding(source, link, f"{site.name} publishes only {site.root}", True)
        if not wanted.anchor:
            return None
        files = [path for path in found if path not in self._tree.folders]
        findings = [self._anchors.judge(link, source, file, wanted.anchor) for file in files]
        return findings[0] if findings and all(findings) else None

    def _missing(self, link: Link, source: str, site: Site, wanted: Wanted) -> Finding | None:
        names_a_doc = link.kind == "page" or bool(
            link.kind == "address" and re.match(r"[^/#][^#]*\.mdx?(#|$)", link.target)
        )
        for path in wanted.paths:
            if other := self._tree.in_other_case(path):
                cause = f"its letter case differs from that of {other}"
                fix = self._fix(link, source, source, path, other)
                is_certain = wanted.is_certain or names_a_doc
                return Finding(source, link, cause, True, fix) if is_certain else None
        missing = Finding(source, link, "no such file", True, "", tuple(wanted.paths))
        if old := self._former(wanted):
            new = self._history.new_name(old)
            leaves_site = new and old.startswith(site.root) and not new.startswith(site.root)
            if new and not leaves_site:
                return missing._replace(fix=self._fix(link, source, source, old, new))
            return missing
        if fix := self._fix_for_a_moved_source(link, source, site):
            return missing._replace(fix=fix)
        if wanted.is_certain or names_a_doc:
            return missing._replace(is_certain=wanted.is_certain)
        return None

    def _former(self, wanted: Wanted, only_likeliest: bool = False) -> str | None:
        """The file or folder that the link led to before that was deleted or renamed."""
        history = self._history
        paths = wanted.paths[:1] if only_likeliest else [*wanted.paths, *wanted.originals]
        if (old := next((p for p in paths if p in history.deleted), None)) or only_likeliest:
            return old
        if wanted.paths[0] in history.deleted_folders:
            return wanted.paths[0]
        endings = (f"/{wanted.by_ending}.md", f"/{wanted.by_ending}") if wanted.by_ending else ()
        for ending in map(str.lower, endings):
            for path in reversed(history.deleted_by_name.get(ending.rpartition("/")[2], [])):
                if path.startswith(wanted.within) and f"/{path.lower()}".endswith(ending):
                    return path
        # A page that was just removed may have had the address in its front matter.
        for path in history.lately_deleted if wanted.route else ():
            if path.startswith(wanted.within) and path.endswith(DOC_SUFFIXES):
                old_doc = history.last_version(path)
                routes = (path.rpartition(".")[0], *(old_doc.outline.routes if old_doc else ()))
                if last_part(wanted.route) in map(last_part, routes):
                    return path
        return None

    def _fix_for_a_moved_source(self, link: Link, source: str, site: Site) -> str:
        for before in self._history.deleted_by_name.get(source.rpartition("/")[2].lower(), []):
            wanted = wanted_by(link, before, site)
            found = [path for path in wanted.paths if self._tree.has(path)] if wanted else []
            if found and self._history.new_name(before) == source:
                return self._fix(link, before, source, found[0], found[0])
        return ""

    def _fix(self, link: Link, written_in: str, source: str, old: str, new: str) -> str:
        """Only a target that is sure to lead to the new file, and to no other."""
        fix = retargeted(link, written_in, source, old, new)
        wanted = wanted_by(link._replace(target=fix), source, self._pages.site_of(source))
        if not (fix and wanted) or self._pages.find(wanted)[:1] != [new]:
            return ""
        if wanted.by_ending and new not in wanted.paths and len(self._pages.find(wanted)) > 1:
            return ""
        # Its address may not be its file's name.
        outline, name = self._pages.outlines.get(new), new.rpartition("/")[2]
        return "" if wanted.route and outline and (outline.routes or name[0].isdigit()) else fix

    def _label(self, link: Link, source: str, site: Site) -> Finding | None:
        label = link.target.lower()
        known = self._pages.labels_and_titles if site.titles_are_labels else self._pages.labels
        if (
            site.name != SPHINX
            or re.search("^!|:", label)
            or label in known
            or label in SPHINX_PAGES
        ):
            return None
        is_doubtful = site.has_foreign_labels or site.makes_pages
        if is_doubtful and not self._history.once_had_label(link.target, site.root):
            return None
        return Finding(source, link, "no doc has that label", True)

    def _undefined(self, link: Link, source: str, site: Site) -> Finding | None:
        finding = Finding(source, link, "nothing defines that reference", True)
        if not is_markdown(source):
            is_dead = not site.has_foreign_labels or self._history.once_had_title(
                link.target, source
            )
            return finding if is_dead else None
        definitions, names_code = self._references(source)
        # A template's tag may make a definition that is none to us.
        if link.target.lower() in definitions or self._pages.outlines[source].includes:
            return None
        if self._history.once_defined(link.target, source):
            return finding
        if site.has_foreign_labels or names_code:
            return None
        if definitions:
            return finding
        return None if is_dated_record(source) else finding._replace(is_certain=False)

    def _references_of(self, source: str) -> tuple[set[str], bool]:
        """The labels that it defines; and whether it refers to code, for a plugin to resolve."""
        rows = self._pages.text(source).rows
        defined = {found[1].lower() for row in rows if (found := _DEFINITION.match(row))}
        undefined = (link for link in self._pages.links_in(source) if link.kind == "undefined")
        return defined, any(_QUALIFIED_NAME.fullmatch(link.target) for link in undefined)
