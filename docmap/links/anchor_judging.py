"""Whether a doc has the anchor that a link names."""

import re
from functools import cache

from docmap.filenames import composed
from docmap.links.anchors import has_own_id, heading_ids, loose
from docmap.links.finding import Finding
from docmap.links.history import History
from docmap.links.moves import moved_heading, retargeted
from docmap.links.pages import Pages
from docmap.links.sites import GITHUB, OBSIDIAN, SPHINX, Site, Slugs
from docmap.scan.document import Link
from docmap.scan.formats import DOC_SUFFIXES
from docmap.scan.kinds import is_markdown

# Those of browsers, GitHub, footnotes, tabs, lines of code and a vault's blocks.
_UNJUDGED = re.compile(
    r"(top|readme|_|L[0-9]+(-L[0-9]+)?)$|[/!?:^]|fn(ref)?[:0-9-]|user-content-|__[a-z]+[_-][0-9]|.*="
)
_PLAIN_TITLE = re.compile(r"[^<>{}\[\]*:\\]*")  # whose id we are sure to work out right
_HONOUR_OWN_IDS = ("MkDocs", "Docusaurus", "VitePress", "Hugo", "Jekyll")
_MAX_INCLUDED = 3  # levels


class AnchorJudge:
    def __init__(self, pages: Pages, history: History) -> None:
        self._pages, self._history = pages, history
        self._shown_by = cache(self._with_included)

    def judge(self, link: Link, source: str, file: str, anchor: str) -> Finding | None:
        """None if the file has the anchor, or may have."""
        path = None if _UNJUDGED.match(anchor) else self._pages.mapped(file)
        if path is None or not (is_markdown(path) or path.endswith((".rst", ".adoc"))):
            return None
        site = self._pages.site_of(source)
        is_alike = site is GITHUB or self._pages.site_of(path).name == site.name
        slugs: Slugs = site.slugs if is_markdown(path) and is_alike else "any"
        ids, anchor = self._pages.exact_ids(path, slugs), composed(anchor)
        if is_alike and site.name in _HONOUR_OWN_IDS and self._gave_way_to_own_id(path, anchor):
            return self._misspelled(link, source, path, anchor, site)
        if anchor in ids or (not site.minds_case and anchor.lower() in map(str.lower, ids)):
            return None
        shown, is_whole = self._shown_by(path, _MAX_INCLUDED)
        if any(loose(anchor) in self._pages.any_ids(one) for one in shown):
            return None if slugs == "any" else self._misspelled(link, source, path, anchor, site)
        if self._may_lie_elsewhere(path, anchor, site):
            return None
        was_there, new = moved_heading(path, anchor, slugs, self._pages, self._history)
        if not (is_whole or was_there):
            return None
        fix = ""
        if new and (new_id := self._id_of(*new, site)):
            fix = retargeted(link, source, source, file, file if new[0] == path else new[0], new_id)
        return Finding(source, link, "no such anchor", True, fix)

    def _gave_way_to_own_id(self, path: str, anchor: str) -> bool:
        """Whether only GitHub has the anchor, since it takes no notice of a heading's `{#id}`."""
        outline = self._pages.outlines[path]
        if anchor not in outline.anchors or not is_markdown(path):
            return False
        section = outline.sections[self._pages.any_ids(path).get(loose(anchor), -1)]
        if outline.anchors[anchor] != section.line or not has_own_id(section):
            return False
        is_made_elsewhere = any(loose(one.anchor) == loose(anchor) for one in outline.sections)
        text = "\n".join(self._pages.text(path).rows)
        is_typed = re.search(rf"""(=["']?|\{{:? ?#){re.escape(anchor)}(?![\w-])""", text)
        return not (is_made_elsewhere or is_typed or self._shown_by(path, _MAX_INCLUDED)[0][1:])

    def _may_lie_elsewhere(self, path: str, anchor: str, site: Site) -> bool:
        """As another part of an AsciiDoc book, as a label of MyST's, or as the id of a tab."""
        if path.endswith(".adoc"):
            return anchor.lower() in self._pages.labels_and_titles
        if site.name == SPHINX:
            return anchor.lower() in self._pages.labels
        rows = map(str.strip, self._pages.text(path).rows) if site.name == "MkDocs" else ()
        tabs = (loose(row.rpartition("|")[2]) for row in rows if row.startswith(("===", "///")))
        return any(tab and loose(anchor).endswith(tab) for tab in tabs)

    def _misspelled(
        self, link: Link, source: str, path: str, anchor: str, site: Site
    ) -> Finding | None:
        """The heading is there, but this generator gives it another id."""
        number = self._pages.any_ids(path).get(loose(anchor), -1)
        title = self._pages.outlines[path].sections[number].title
        if number < 0 or not _PLAIN_TITLE.fullmatch(title):
            return None
        own_id = self._id_of(path, number, site)
        cause = f"{site.name} spells that anchor {f'#{own_id}' if own_id else 'otherwise'}"
        # Docs with no config here may yet be published by a generator that is set up elsewhere.
        if site is GITHUB or not own_id:
            return Finding(source, link, cause, site is not GITHUB)
        return Finding(
            source, link, cause, True, retargeted(link, source, source, path, path, own_id)
        )

    def _id_of(self, path: str, number: int, site: Site) -> str:
        """Empty where it is a number that headings within notes may have moved on."""
        outline = self._pages.outlines[path]
        if site.name == OBSIDIAN:
            return outline.sections[number].title
        own_id = heading_ids(outline, site.slugs if is_markdown(path) else "any")[number]
        is_unsure = outline.anchors and re.fullmatch(r"_[0-9]+", own_id)
        is_guess = (
            site.slugs == "any"
            and is_markdown(path)
            and not re.fullmatch(r"[a-z]+(-[a-z]+)*", own_id)
        )
        return "" if is_unsure or is_guess else own_id

    def _with_included(self, path: str, levels: int) -> tuple[list[str], bool]:
        """The docs that a page shows, and whether nothing else adds headings to it."""
        shown, is_whole = [path], not self._pages.outlines[path].has_generated_anchors
        for included in self._pages.included_by(path):
            if included in self._pages.outlines and levels:
                inner, is_inner_whole = self._shown_by(included, levels - 1)
                shown, is_whole = list(dict.fromkeys(shown + inner)), is_whole and is_inner_whole
            elif not included or included.endswith(DOC_SUFFIXES):
                is_whole = False
        return shown, is_whole
