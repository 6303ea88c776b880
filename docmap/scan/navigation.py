"""A docs site's menu: what it calls pages and folders, and in which order it lists them."""

import contextlib
import os
import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import folders_to, resolve_inside
from docmap.scan.formats import page_name
from docmap.scan.links import link_target
from docmap.textfile import read_text
from docmap.tree import Node

_MENU_LINE = re.compile(r"(\s*)(?:[-*+]|#+)\s+(?:\[([^\]]+)\]\(([^\s)]*)[^)]*\)|(.+))")
_MARKDOWN_MENUS = ("_sidebar.md", "SUMMARY.md")  # docsify's; mdBook's and GitBook's
_DEEPEST_CONFIG = 2  # folders


class Navigation(NamedTuple):
    labels: dict[str, str]  # of docs, and of folders with their final slash
    order: dict[str, int]  # each doc's place in its menu


class _Item(NamedTuple):
    label: str
    target: str  # as written
    groups: tuple[str, ...]  # the labels above it, outermost first


def read_navigation(root: str, paths: Collection[str]) -> Navigation:
    navigation, pages = Navigation({}, {}), {page_name(path): path for path in paths}
    for file in _menu_files(root, paths):
        groups: dict[tuple[str, ...], list[str]] = {}
        with contextlib.suppress(DocmapError):  # a broken menu is the site's to complain about
            for place, item in enumerate(_items(file, read_text(os.path.join(root, file), file))):
                if path := _page(file, item.target, pages):
                    navigation.order.setdefault(path, place)
                    if item.label:
                        navigation.labels.setdefault(path, item.label)
                    for depth in range(len(item.groups)):
                        groups.setdefault(item.groups[: depth + 1], []).append(path)
        for trail, members in groups.items():
            if folder := _folder_of_group(members, navigation.order):
                navigation.labels.setdefault(folder, trail[-1])
    return navigation


def _menu_files(root: str, paths: Collection[str]) -> list[str]:
    folders = {"", *(f for path in paths for f in folders_to(path)[:_DEEPEST_CONFIG])}
    configs = [folder + name for folder in folders for name in ("mkdocs.yml", "sidebars.json")]
    present = [path for path in configs if os.path.isfile(os.path.join(root, path))]
    listed = [path for path in paths if path.rpartition("/")[2] in _MARKDOWN_MENUS]
    return sorted(path for path in present + listed if resolve_inside(root, path))


def _items(file: str, text: str) -> Iterator[_Item]:
    if file.endswith(".md"):
        return _markdown_items(text)
    from docmap.yamltree import parse_yaml

    tree = parse_yaml(text, file, is_doc=True)
    if file.endswith("mkdocs.yml"):
        return _tree_items(tree.get("nav"), ())
    return (item for sidebar in tree.pairs.values() for item in _tree_items(sidebar, ()))


def _markdown_items(text: str) -> Iterator[_Item]:
    above: list[tuple[int, str]] = []
    for line in filter(None, map(_MENU_LINE.match, text.split("\n"))):
        depth, label = len(line[1].expandtabs()), (line[2] or line[4]).strip("* ")
        above = [group for group in above if group[0] < depth]
        yield _Item(label, line[3] or "", tuple(name for _, name in above))
        above.append((depth, label))


def _tree_items(node: Node, groups: tuple[str, ...]) -> Iterator[_Item]:
    """MkDocs and Docusaurus both nest lists of paths, and of labels with a path or a list."""
    if node.scalar:
        yield _Item("", node.scalar, groups)
    for element in node.elements:
        yield from _tree_items(element, groups)
    if "type" in node.pairs:
        yield _Item(node.get("label").scalar, node.get("id").scalar, groups)
        yield from _tree_items(node.get("items"), (*groups, node.get("label").scalar))
        return
    for label, inner in node.pairs.items():
        if inner.scalar:
            yield _Item(label, inner.scalar, groups)
        else:
            yield from _tree_items(inner, (*groups, label))


def _page(menu: str, written: str, pages: dict[str, str]) -> str | None:
    """A menu names pages from its own folder, from one above it, or from `docs/` in either."""
    if not written or "#" in written or "?" in written:
        return None
    for folder in reversed(["", *folders_to(menu)]):
        for start in (folder, f"{folder}docs/"):
            target = link_target(f"{start}menu", written.lstrip("/"))
            if target and (path := pages.get(page_name(target.path))):
                return path
    return None


def _folder_of_group(members: list[str], listed: Collection[str]) -> str | None:
    """The folder that a group of the menu stands for, if it lists most of that folder."""
    folder = posixpath.commonpath([posixpath.dirname(path) for path in members]) + "/"
    return folder if 2 * len(members) > sum(path.startswith(folder) for path in listed) else None
