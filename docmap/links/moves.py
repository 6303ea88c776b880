"""Where the target of a dead link has gone, and how to write the link now."""

import posixpath
import re
from urllib.parse import unquote

from docmap.links.anchors import any_ids, exact_ids, loose
from docmap.links.history import History
from docmap.links.pages import Pages
from docmap.links.sites import Slugs
from docmap.scan.document import Document, Link
from docmap.scan.links import escaped_target

_TELLING_BODY = 20  # characters; a shorter one could stand under any heading


def moved_heading(
    path: str, anchor: str, slugs: Slugs, pages: Pages, history: History
) -> tuple[bool, tuple[str, int] | None]:
    """Whether the doc once had the anchor; and the doc and section that have its text now."""
    for old in history.versions(path):
        number = any_ids(old.outline).get(loose(anchor))
        if number is None and anchor not in exact_ids(old.outline, slugs):
            continue
        if number is None or number < 0:
            return True, None
        opening, title = _opening(old, number), loose(old.outline.sections[number].title)
        if len(opening) < _TELLING_BODY:
            return True, None
        now = pages.document(path)
        places = [
            (path, n) for n in range(len(now.outline.sections)) if _opening(now, n) == opening
        ]
        if not places:
            titled = [(other, pages.any_ids(other).get(title, -1)) for other in pages.outlines]
            places = [
                (p, n) for p, n in titled if n >= 0 and _opening(pages.document(p), n) == opening
            ]
        return True, places[0] if len(places) == 1 else None
    return False, None


def _opening(document: Document, number: int) -> str:
    """The first sentences under a heading, which stay when it is reworded or moved."""
    blocks = document.blocks[document.outline.sections[number].row]
    return " ".join([statement.text for block in blocks[:2] for statement in block.statements][:2])


def retargeted(
    link: Link, written_in: str, source: str, old: str, new: str, anchor: str | None = None
) -> str:
    """The link's target with the new file or anchor, in its own style; empty if that is unclear.

    `written_in` is where its doc lay when it was written, and `source` where that lies now.
    """
    location = re.split(r"#|\?id=", link.target)[0]
    rest = link.target.removeprefix(location)
    escape = escaped_target if link.kind in ("address", "image") else str
    if not location and link.kind == "page":
        return ""
    if new != old or written_in != source:
        folders = (posixpath.dirname(written_in) or ".", posixpath.dirname(source) or ".")
        location = escape(_relocated(unquote(location), *folders, old, new, link.kind == "name"))
        if not location:
            return ""
    if anchor is None:
        return location + rest
    return location + ("?id=" if rest.startswith("?") else "#") + escape(anchor)


def _relocated(location: str, was_in: str, folder: str, old: str, new: str, by_name: bool) -> str:
    if not location:
        return posixpath.relpath(new, folder)
    if not location.lower().endswith(
        posixpath.splitext(old)[1].lower()
    ):  # it leaves the ending out
        old, new = posixpath.splitext(old)[0], posixpath.splitext(new)[0]
    if by_name and "/" not in location:
        return posixpath.basename(new)
    if posixpath.normpath(posixpath.join(was_in, location)).lower() == old.lower():
        relative = posixpath.relpath(new, folder)
        return "./" * (location.startswith("./") and not relative.startswith("../")) + relative
    # It starts from some root of the site's, which the new path must lie under too.
    tail = re.sub(r"^(@\w*/|/|\.\.?/)*", "", location)
    if not (tail and f"/{old}".lower().endswith(f"/{tail}".lower())):
        return ""
    root = old[: -len(tail)]
    return location.removesuffix(tail) + new.removeprefix(root) if new.startswith(root) else ""
