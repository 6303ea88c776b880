"""The ids that each generator gives a page's headings."""

import re
import unicodedata
from collections.abc import Callable
from html import escape

from docmap.filenames import composed
from docmap.links.sites import Slugs
from docmap.scan.document import Outline, Section
from docmap.scan.slugs import Slugger, github_slug

_DOCSIFY_DROPS = r"""[\u2000-\u206f\u2e00-\u2e7f\\'!"#$%&()*+,./:;<=>?@\[\]^`{|}~]"""
_VITEPRESS_BREAKS = r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+"""


def _mkdocs_slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", letters).strip().lower())


def _vitepress_slug(title: str) -> str:
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title))
    return _without_opening_digit(re.sub(_VITEPRESS_BREAKS, "-", letters).strip("-").lower())


def _docsify_slug(title: str) -> str:
    if own_id := re.search(r":id=([\w-]+)", title):
        return own_id[1].lower()
    kept = re.sub(_DOCSIFY_DROPS, "", title.strip().lower())
    return _without_opening_digit(re.sub(r"[-\s]+", "-", kept))


def _without_opening_digit(slug: str) -> str:
    return f"_{slug}" if slug[:1] in tuple("0123456789") else slug


_SLUGS: dict[Slugs, Callable[[str], str]] = {
    "mkdocs": _mkdocs_slug,
    "vitepress": _vitepress_slug,
    "docsify": _docsify_slug,
}


def heading_ids(outline: Outline, slugs: Slugs) -> list[str]:
    """One for each section; empty for the text above the first heading."""
    if slugs not in _SLUGS:
        return [section.anchor for section in outline.sections]
    slugger, ids = Slugger("_" if slugs == "mkdocs" else "-"), []
    if slugs == "mkdocs":
        slugger.unique("")  # so that a heading with no ASCII in it becomes `_1`
    for section in outline.sections:
        wanted = section.anchor if has_own_id(section) else _SLUGS[slugs](section.title)
        ids.append(slugger.unique(wanted) if section.level else "")
    return ids


def has_own_id(section: Section) -> bool:
    """As in `## Title {#id}`, which leaves it without the id that its title would give."""
    return not re.fullmatch(rf"{re.escape(github_slug(section.title))}(-\d+)?", section.anchor)


def exact_ids(outline: Outline, slugs: Slugs) -> set[str]:
    slug = _SLUGS.get(slugs, github_slug)
    ids = [*heading_ids(outline, slugs), *outline.anchors, *map(slug, outline.anchors)]
    # A badge or an emoji's name may be left out of the id.
    marked = (one.title for one in outline.sections if "<" in one.title or ":" in one.title)
    ids += (slug(re.sub(r"<[^<>]*>|:[\w+-]+:", "", title).strip()) for title in marked)
    if slugs == "mkdocs":  # the headings within notes and tabs take numbers too
        titles = [*(one.title for one in outline.sections if one.level), *outline.anchors]
        ids += (f"_{n + 1}" for n in range(sum(not slug(title).strip("-") for title in titles)))
    if slugs == "docsify":  # its pages are as often read on GitHub
        ids += heading_ids(outline, "github")
        # Its fourth version makes the id from the heading's HTML, entities and all.
        ids += (slug(escape(one.title).replace("x27", "39")) for one in outline.sections)
    return set(map(composed, ids))


def any_ids(outline: Outline) -> dict[str, int]:
    """Its ids as any generator might spell them, made `loose`, each with its section's number."""
    ids = dict.fromkeys(map(loose, outline.anchors), -1)
    for number, section in reversed(list(enumerate(outline.sections))):
        ids |= dict.fromkeys((loose(section.anchor), loose(section.title)), number)
    return ids


def loose(anchor: str) -> str:
    return "".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", anchor).lower()))
