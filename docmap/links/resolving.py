"""From a link as written to the files that its site would look for."""

import contextlib
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from docmap.filenames import composed, folder_of, folders_to
from docmap.links.sites import (
    ANTORA,
    GITHUB,
    HUGO,
    OBSIDIAN,
    SPHINX,
    SPHINX_PAGES,
    Site,
    in_source_language,
)
from docmap.scan.document import Link
from docmap.scan.formats import DOC_SUFFIXES

_URL = re.compile(r"[A-Za-z][\w+.-]*:|//|www\.|[\w.+-]+@[\w-]+\.\w")
_PLACEHOLDER = re.compile(r"[{<$*|\\]|%s|\.\.\.|…|(?i:path/to|\bx{3,}\b)")
_PAGE_ENDINGS = (".md", ".mdx", ".rst", ".adoc", ".ipynb", ".markdown", ".txt")
_FRONT_PAGES = ("index", "README", "_index", "readme")
_ASCIIDOC = (".adoc", ".asciidoc")


class Wanted(NamedTuple):
    """What a link asks for."""

    paths: list[str]  # any one will do; the likeliest first
    anchor: str = ""
    is_certain: bool = True  # it is dead if there is none
    by_ending: str = ""  # or any file under `within` whose path ends so
    within: str = ""
    route: str = ""  # or the page that its front matter gives this address
    originals: Sequence[str] = ()  # or, failing its own language, one of these


def wanted_by(link: Link, source: str, site: Site) -> Wanted | None:
    """None for a link that leads out of the repo, or that is only an example of one."""
    written = link.target.strip()
    if link.kind == "name":
        return _note(written, source, site)
    if link.kind == "page" and source.endswith(_ASCIIDOC):
        return _cross_reference(written, source, site)
    if not written or _URL.match(written) or _PLACEHOLDER.search(unquote(written)):
        return None
    if link.kind == "include":
        return _included(written, source, site)
    location, anchor = _split(written, site)
    if not location:
        return Wanted([source], anchor)
    if site.name == SPHINX and link.kind == "address" and source.endswith(".rst"):
        return None  # it is an address among the built pages, which may come from anywhere
    if link.kind == "page":
        return _named_page(location, anchor, source, site)
    if site.name == OBSIDIAN:
        wanted = _note(f"{location}#{anchor}", source, site)
        return wanted and wanted._replace(is_certain=not location.startswith("/"))
    if link.kind == "image" and source.endswith(_ASCIIDOC):  # an attribute may give its folder
        return Wanted([_joined(source, location)], by_ending=location.lstrip("./"))
    return _addressed(location, anchor, source, site)


def _split(written: str, site: Site) -> tuple[str, str]:
    if site.slugs == "docsify":
        written = written.removeprefix("#") if written.startswith("#/") else written
        written = written.replace("?id=", "#")
    location, _, anchor = written.partition("#")
    return composed(unquote(location.partition("?")[0])), unquote(anchor.partition("?")[0])


def _addressed(location: str, anchor: str, source: str, site: Site) -> Wanted | None:
    if "://" in (location := _unaliased(location, site)):
        return None
    folder = folder_of(source)
    is_absolute = location.startswith(("/", "@site/"))
    starts = [site.root, *site.tops, ""] if is_absolute else [folder, *site.bases]
    is_file = _names_a_file(location)
    if site.pages_are_folders and not is_absolute and not location.endswith(DOC_SUFFIXES):
        starts.append(f"{source.rpartition('.')[0]}/")
    location = location.removeprefix("@site").lstrip("/")
    paths = [_normal(start + location) for start in starts]
    if paths[0].startswith("../") and not site.bases:
        return None
    if not is_file:
        paths = [page for path in paths for page in _pages_at(path, site)]
    if is_file:
        is_certain = not is_absolute or site.knows_routes or site.name == SPHINX
    elif site.has_routes:
        is_certain = site.knows_routes and not (
            site.reads_slugs and _may_be_made(location, is_absolute)
        )
    else:  # anything but a folder may be a placeholder, or the address of a page on some site
        is_certain = location.endswith("/") and not is_absolute
    route = location if site.reads_slugs and not is_file else ""
    return Wanted(
        paths,
        anchor,
        is_certain and not site.makes_pages,
        within=site.root,
        route=route,
        originals=_originals(paths, site),
    )


def _may_be_made(route: str, is_absolute: bool) -> bool:
    """Docusaurus makes pages for categories and tags, and serves more than the docs."""
    return is_absolute or not {"category", "tags"}.isdisjoint(route.split("/"))


def _originals(paths: list[str], site: Site) -> list[str]:
    return [one for path in paths for one in in_source_language(path)] if site.falls_back else []


def _unaliased(location: str, site: Site) -> str:
    """docsify applies its aliases to one another's results."""
    for pattern, replacement in site.aliases:
        address = "/" + location.strip("/").removesuffix(".md")[:300]
        with contextlib.suppress(re.error, IndexError):
            if alias := re.fullmatch(pattern, address):
                expanded = alias.expand(re.sub(r"\$(\d)", r"\\\1", replacement))
                if expanded.strip("/") != address.strip("/"):
                    location = "/" + expanded.lstrip("/")
    return location


def _names_a_file(location: str) -> bool:
    return re.search(r"\.(?!html?$)[A-Za-z]\w{0,9}$", location) is not None


def _pages_at(path: str, site: Site) -> list[str]:
    stem = re.sub(r"\.html?$", "", path)
    pages = [stem + ending for ending in _PAGE_ENDINGS]
    fronts = [
        f"{stem}/{name}{end}".lstrip("/") for name in _FRONT_PAGES for end in _PAGE_ENDINGS[:3]
    ]
    return [*pages, *fronts, path] if site.has_routes else [path, *pages]


def _note(written: str, source: str, site: Site) -> Wanted | None:
    """A vault finds a note anywhere by the end of its path. Elsewhere, `[[x]]` may be anything."""
    name, _, headings = composed(written).partition("#")
    name, anchor = name.strip(), headings.rpartition("#")[2].strip()
    if not name:
        return Wanted([source], anchor) if site.name == OBSIDIAN else None
    if _URL.match(name) or "{" in name:
        return None
    paths = [_joined(source, one) for one in (f"{name}.md", name)]
    return Wanted(
        paths, anchor, site.name == OBSIDIAN, by_ending=name.lstrip("./"), within=site.root
    )


def _named_page(location: str, anchor: str, source: str, site: Site) -> Wanted | None:
    """As Sphinx's `:doc:` and toctree, Hugo's `ref` and Jekyll's `link` name one."""
    if location == "self":
        return None
    start = site.root if location.startswith("/") else folder_of(source)
    paths = _pages_at(_normal(start + location.lstrip("/")), site)
    if site.name == HUGO:  # it also finds a page anywhere by its name
        ending = location.strip("/")
        return Wanted(
            paths,
            anchor,
            by_ending=ending,
            within=site.root,
            route=location,
            originals=_originals(paths, site),
        )
    is_built_in = location.lstrip("/") in SPHINX_PAGES
    is_certain = site.name in (SPHINX, "Jekyll") and not (is_built_in or site.makes_pages)
    return Wanted(paths, anchor, is_certain)


def _cross_reference(written: str, source: str, site: Site) -> Wanted | None:
    """`page.adoc#id` or a bare id; in Antora also `module:page.adoc`."""
    page, mark, anchor = written.partition("#")
    if not (mark or page.endswith(_ASCIIDOC)):
        page, anchor = "", page
    if "{" in written or "@" in page or "$" in page or page.count(":") > 1:
        return None
    if not page:
        return Wanted([source], anchor)
    module, _, page = page.rpartition(":")
    page += "" if page.endswith(_ASCIIDOC) else ".adoc"
    own_module = re.match(rf"{re.escape(site.root)}modules/([^/]+)/", source)
    if site.name == ANTORA and own_module and not page.startswith("./"):
        path = f"{site.root}modules/{module or own_module[1]}/pages/{page}"
        return Wanted([_normal(path)], anchor, not site.makes_pages)
    # An included file's references start from the file that includes it.
    return None if module else Wanted([_joined(source, page)], anchor, by_ending=page.lstrip("./"))


def _included(written: str, source: str, site: Site) -> Wanted | None:
    """Each generator has a base folder of its own. Outside a site, it is likely an example."""
    if ":" in written:
        return None
    relative = written.removeprefix("@").lstrip("/")
    paths = [_normal(folder + relative) for folder in reversed(["", *folders_to(source)])]
    is_certain = site is not GITHUB or not source.endswith((".md", ".mdx"))
    ending = re.sub(r"^(\.\.?/)+", "", relative)
    return Wanted(
        paths,
        "",
        is_certain and not site.makes_pages,
        by_ending=ending,
        originals=_originals(paths, site),
    )


def _joined(source: str, location: str) -> str:
    return _normal(posixpath.join(posixpath.dirname(source), location))


def _normal(path: str) -> str:
    path = posixpath.normpath(path)
    return "" if path == "." else path
