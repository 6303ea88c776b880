"""Recognising the docs' sites from their config, which is read as text and never run."""

import contextlib
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import folders_to, resolve_inside
from docmap.links.tree import Tree
from docmap.scan.kinds import FIXTURE_FOLDERS, FOREIGN_FOLDERS, lies_in
from docmap.scan.translations import variant_of
from docmap.textfile import read_text

Slugs = Literal["github", "mkdocs", "vitepress", "docsify", "any"]


class Site(NamedTuple):
    """How a generator reads links. Folders end in a slash; the root is empty."""

    name: str
    root: str  # of its pages
    bases: Sequence[str] = ()  # where else a relative link may start, besides its own folder
    tops: Sequence[str] = ()  # where a link with a leading slash may start, besides the root
    slugs: Slugs = "any"
    has_routes: bool = True  # a link may name a page by its address, and not by its file
    knows_routes: bool = False  # an address that no page has is certainly dead
    reads_slugs: bool = False  # a page's front matter may give it another address
    pages_are_folders: bool = False  # `a/b.md` is served as `a/b/`, which links may start from
    is_closed: bool = False  # a file outside its root is not published
    minds_case: bool = False  # in anchors
    titles_are_labels: bool = False
    falls_back: bool = False  # from a missing translation to the source language
    makes_pages: bool = False  # a plugin supplies pages that have no file
    has_foreign_labels: bool = False  # other projects or the code define some
    aliases: Sequence[tuple[str, str]] = ()  # patterns of addresses, and what they stand for


GITHUB = Site("GitHub", "", slugs="github", has_routes=False)
OBSIDIAN, SPHINX, ANTORA, HUGO = "Obsidian", "Sphinx", "Antora", "Hugo"
SPHINX_PAGES = ("genindex", "modindex", "py-modindex", "search")  # built in, each with a label

_MKDOCS_PAGE_MAKERS = (
    r"gen-files|api-?autonav|monorepo|multirepo|autolinks|ezlinks|roamlinks|^hooks:"
)


def _setting(config: str, name: str, default: str) -> str:
    found = re.search(rf"""(?m)^\W*{name}["']?\s*[:=]\s*["']?([\w./-]+)""", config)
    return found[1] if found else default


def _under(folder: str, path: str) -> str:
    return f"{posixpath.normpath(folder + path)}/".removeprefix("./")


def _mkdocs(folder: str, config: str) -> Iterator[Site]:
    has_own_slugs = re.search(
        r"toc\W+(?:\n\s+[^\s-].*)*?\s+(slugify|separator)|toc.*(slugify|separator)|INHERIT|\[project",
        config,
    )
    makes_pages = bool(re.search(_MKDOCS_PAGE_MAKERS, config, re.MULTILINE))
    yield Site(
        "MkDocs",
        _under(folder, _setting(config, "docs_dir", "docs")),
        slugs="any" if has_own_slugs else "mkdocs",
        pages_are_folders=True,
        is_closed=not makes_pages,
        minds_case=True,
        falls_back=True,
        makes_pages=makes_pages,
        has_foreign_labels=bool(re.search("mkdocstrings|autorefs|auto_append|macros", config)),
    )


def _docusaurus(folder: str, config: str) -> Iterator[Site]:
    named = re.findall(r"""\bpath:\s*["']([\w./-]+)["']""", config)
    for content in dict.fromkeys(["docs", "blog", "src/pages", "versioned_docs", "i18n", *named]):
        root, tops = _under(folder, content), (f"{folder}static/", folder)
        yield Site(
            "Docusaurus",
            root,
            (root, folder),
            tops,
            "github",
            reads_slugs=True,
            falls_back=True,
            knows_routes=True,
        )


def _vitepress(folder: str, config: str) -> Iterator[Site]:
    root = _under(folder, _setting(config, "srcDir", "."))
    is_plain = "rewrites" not in config
    slugs: Slugs = "any" if "slugify" in config or "anchor" in config else "vitepress"
    yield Site(
        "VitePress",
        root,
        (),
        [f"{root}public/"],
        slugs,
        minds_case=True,
        knows_routes=is_plain,
        makes_pages=not is_plain,
    )


def _docsify(folder: str, config: str) -> Iterator[Site]:
    if "$docsify" in config:
        table = re.search(r"(?s)alias:\s*\{(.*?)\}", config)
        pairs = re.findall(
            r"""["']([^"'\n]+)["']\s*:\s*["']([^"'\n]+)["']""", table[1] if table else ""
        )
        root = _under(folder, _setting(config, "basePath", ".").strip("/") or ".")
        falls_back = "fallbackLanguages" in config
        yield Site(
            "docsify",
            folder,
            [root],
            [root],
            "docsify",
            knows_routes=True,
            falls_back=falls_back,
            aliases=pairs,
        )


def _jekyll(folder: str, config: str) -> Iterator[Site]:
    yield Site("Jekyll", folder, reads_slugs=True, pages_are_folders=True)


def _hugo(folder: str, config: str) -> Iterator[Site]:
    if re.search(r"(?i)\bbaseURL\b", config):
        folder = folder.removesuffix("config/_default/")
        root, tops = f"{folder}content/", (f"{folder}static/", f"{folder}assets/")
        yield Site(
            HUGO, root, [root], tops, reads_slugs=True, pages_are_folders=True, falls_back=True
        )


def _sphinx(folder: str, config: str) -> Iterator[Site]:
    if re.search(r"(?m)^(project|extensions|html_theme|master_doc|root_doc)\b", config):
        yield Site(
            SPHINX,
            folder,
            makes_pages=bool(re.search("autosummary|autoapi|apidoc|gallery", config)),
            titles_are_labels="autosectionlabel" in config,
            has_foreign_labels=bool(re.search(r"intersphinx|autodoc|rst_(epi|pro)log", config)),
        )


def _antora(folder: str, config: str) -> Iterator[Site]:
    yield Site(ANTORA, folder, makes_pages="collector" in config)


def _obsidian(folder: str, config: str) -> Iterator[Site]:
    yield Site(OBSIDIAN, folder)


def _another(folder: str, config: str) -> Iterator[Site]:
    """A generator whose rules we do not know, so only links to files are certain."""
    yield Site(
        "a site", folder, (), [f"{folder}public/", f"{folder}static/"], pages_are_folders=True
    )


# The path of each generator's config. A later row wins where two have one root.
_CONFIGS: dict[str, Callable[[str, str], Iterator[Site]]] = {
    r"(next|astro|nuxt)\.config\.\w+|gatsby-config\.\w+|book\.toml|mint\.json|docs\.json"
    r"|\.gitbook\.yaml|_quarto\.yml|\.vuepress/config\.\w+|rspress\.config\.\w+": _another,
    r"_config\.yml": _jekyll,
    r"\.obsidian/[\w-]+\.json|publish\.(css|js)": _obsidian,
    r"index\.html": _docsify,
    r"(hugo|config)\.(toml|ya?ml)": _hugo,
    r"conf\.py": _sphinx,
    r"antora\.yml": _antora,
    r"\.vitepress/config(/index)?\.\w+": _vitepress,
    r"docusaurus\.config\.\w+": _docusaurus,
    r"mkdocs[\w.-]*\.ya?ml|zensical\.toml": _mkdocs,
}


class Sites:
    def __init__(self, tree: Tree, docs: Sequence[str]) -> None:
        self._by_root: dict[str, Site] = {}
        # A vault's own folder is often ignored.
        folders = {"", *(folder for path in docs for folder in folders_to(path)[:2])}
        vaults = [f for f in folders if os.path.isdir(os.path.join(tree.root, f, ".obsidian"))]
        self._by_root |= {folder: Site(OBSIDIAN, folder) for folder in vaults}
        patterned = [path for path in docs if path.endswith("].md")]
        any_config = re.compile(f"(?:^|/)(?:{'|'.join(_CONFIGS)})$")
        configs = sorted(p for p in tree.files if any_config.search(p[-60:]) and _may_speak(p))
        for pattern, read in _CONFIGS.items():
            for path in configs:
                if named := re.fullmatch(f"((?:.*/)??)(?:{pattern})", path):
                    for site in read(named[1], _text(tree.root, path)):
                        # A file such as `[name].md` stands for any number of pages.
                        if any(doc.startswith(site.root) for doc in patterned):
                            site = site._replace(knows_routes=False)
                        self._by_root[site.root] = site

    def of(self, path: str) -> Site:
        """A translation with no config of its own is built with that of its source."""
        site = self._nearest(path)
        if site is GITHUB and (original := in_source_language(path)):
            model = self._nearest(original[0])
            if model.falls_back and model.root.count("/") <= path.count("/"):
                return model._replace(root=["", *folders_to(path)][model.root.count("/")])
        return site

    def _nearest(self, path: str) -> Site:
        for folder in reversed(["", *folders_to(path)]):
            if site := self._by_root.get(folder):
                # Docusaurus keeps each old version in a root of its own.
                if folder.endswith("/versioned_docs/") and path.count("/") > folder.count("/"):
                    root = folders_to(path)[folder.count("/")]
                    return site._replace(root=root, bases=(root, *site.bases[1:]))
                return site
        return GITHUB


def in_source_language(path: str) -> list[str]:
    """Where the original of a translated file may lie."""
    variant = variant_of(path)
    if not variant.language:
        return []
    rest, parent = path.removeprefix(variant.folder), posixpath.dirname(variant.folder)
    siblings = [posixpath.join(parent, code) + rest for code in ("en", "zh") if variant.folder]
    return [one for one in (*siblings, variant.shared_name) if one != path]


def _may_speak(config: str) -> bool:
    return not lies_in(config, FIXTURE_FOLDERS | FOREIGN_FOLDERS)


def _text(root: str, path: str) -> str:
    with contextlib.suppress(DocmapError):
        return read_text(os.path.join(root, path), path) if resolve_inside(root, path) else ""
    return ""
