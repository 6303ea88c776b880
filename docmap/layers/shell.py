"""Layer 1: the text of the always-on block. It depends only on paths, titles and config."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from docmap.escaping import printable
from docmap.filenames import composed, folders_to
from docmap.layers import openings
from docmap.scan.document import Asset
from docmap.scan.kinds import DOC_FOLDERS, is_front_page, is_peripheral, lies_in
from docmap.scan.languages import ENGLISH
from docmap.scan.markdown.layout import END, START
from docmap.scan.translations import variant_of

_TITLE_WIDTH = 36  # a Chinese character counts twice
_SHORTEST_ENTRY = len("a.md (A)")
_OPENING_TOPICS = 6
_ATTEMPTS = 20  # to fit a shorter topic into the last of the room
_CHORES = (
    r"(?i)(licen[sc]e|changelog|changes|history|notices?|authors|code_of_conduct|third.party\w*)\b"
)
# A title must not close the block, open a code span or a link, or become an `@import`.
_DEFUSED = str.maketrans("<>@[]\\", "‹›＠()/", "`")


class _Topic(NamedTuple):
    """Something that a folder's line could mention: a file in it, or a subfolder."""

    worth: float  # topics are taken by this while there is room
    folder: str
    label: str
    subfolder: str = ""  # set if the label names one


def is_listed(asset: Asset, own_file: str) -> bool:
    """The root's instruction files need no mention: they are loaded anyway."""
    always_on = asset.kind == "instructions" and "/" not in asset.path
    return not (asset.path == own_file or always_on)


def shell_block(assets: list[Asset], budget: int) -> str:
    """With a blank line inside each marker, as Markdown formatters want it."""
    assets = _as_on_any_machine(assets)
    chinese = 2 * sum(_has_chinese(asset.title) for asset in assets) > len(assets)
    opening = f"{START}\n\n{openings.CHINESE if chinese else openings.ENGLISH}"
    room = budget - len(f"{opening}\n\n\n{END}")
    listing = _full_listing(assets) if len(assets) * _SHORTEST_ENTRY <= room else None
    if listing is None or len(listing) > room:
        listing = _fold(_one_language(assets, chinese), room)
    return f"{opening}\n{listing}\n\n{END}" if listing else f"{opening}\n{END}"


def true_labels(assets: list[Asset]) -> dict[str, set[str]]:
    """For each folder as the shell writes it, all that a shell of these assets could say of it."""
    labels: dict[str, set[str]] = defaultdict(set)
    for asset in _as_on_any_machine(assets):
        folder = asset.path.rpartition("/")[0]
        labels[_folder_name(folder)] |= {_entry(asset), _label(asset), _short_title(asset.title)}
        for subfolder in folders_to(asset.path):
            parent, _, name = subfolder.rstrip("/").rpartition("/")
            labels[_folder_name(parent)].add(f"{_plain(name)}/")
    return labels


def _as_on_any_machine(assets: list[Asset]) -> list[Asset]:
    return [
        asset
        if asset.path.isascii()
        else asset._replace(path=composed(asset.path), title=composed(asset.title))
        for asset in assets
    ]


def _full_listing(assets: list[Asset]) -> str:
    by_folder = defaultdict(list)
    for asset in sorted(assets):
        by_folder[asset.path.rpartition("/")[0]].append(_entry(asset))
    return _lines(by_folder)


def _entry(asset: Asset) -> str:
    return f"{_plain(asset.path.rpartition('/')[2])} ({_short_title(asset.title)})"


def _fold(assets: list[Asset], room: int) -> str:
    """Take topics by worth while there is room. A folder's line opens only with several."""
    topics = sorted(_topics(assets), key=lambda topic: (-topic.worth, topic.folder, topic.label))
    offered = Counter(topic.folder for topic in topics)
    waiting: dict[str, list[_Topic]] = defaultdict(list)
    taken: dict[str, list[_Topic]] = {}
    listing, failures = "", 0
    for topic in topics:
        waiting[topic.folder].append(topic)
        enough_to_open = min(_OPENING_TOPICS, offered[topic.folder])
        if topic.folder in taken or len(waiting[topic.folder]) == enough_to_open:
            trial = taken | {topic.folder: taken.get(topic.folder, []) + waiting.pop(topic.folder)}
            if len(text := _folded_lines(trial, offered)) <= room:
                taken, listing = trial, text
            elif (failures := failures + 1) > _ATTEMPTS:
                break
    return listing


def _folded_lines(taken: dict[str, list[_Topic]], offered: Counter[str]) -> str:
    labels = {}
    for folder, topics in taken.items():
        # A subfolder that has a line of its own needs no mention in its parent's.
        if shown := sorted(t.label for t in topics if not (t.subfolder and t.subfolder in taken)):
            labels[folder] = shown if len(topics) == offered[folder] else [*shown, "…"]
    return _lines(labels)


def _topics(assets: list[Asset]) -> Iterator[_Topic]:
    """For each folder: its files' titles and its subfolders' names, and what each is worth."""
    mass: dict[str, float] = defaultdict(float)
    children: dict[str, dict[str, float]] = defaultdict(dict)
    for asset in assets:
        weight = _weight(asset)
        folder = asset.path.rpartition("/")[0]
        # A lone README or SKILL.md is well enough described by its folder's name.
        is_named_for_its_role = asset.kind == "instructions" or asset.path.endswith("/SKILL.md")
        if not (folder and (is_front_page(asset.path) or is_named_for_its_role)):
            children[folder][_label(asset)] = weight
        while folder:
            mass[folder] += weight
            folder = folder.rpartition("/")[0]
    subfolders: dict[tuple[str, str], str] = {}
    for folder, weight in mass.items():
        parent, _, name = folder.rpartition("/")
        children[parent][label := f"{_plain(name)}/"] = min(weight, weight**0.4)
        subfolders[parent, label] = folder
    for folder, weights in children.items():
        depth = folder.count("/") + bool(folder)
        prominence = (min(mass[folder], mass[folder] ** 0.3) if folder else 3) * 0.55**depth
        ranked = sorted(weights, key=lambda label: (-weights[label] / (8 + len(label)), label))
        for place, label in enumerate(ranked):
            worth = (
                prominence * weights[label] ** 0.5 / (8 + len(label)) ** 0.5 / (6 + place) ** 0.3
            )
            yield _Topic(worth, folder, label, subfolders.get((folder, label), ""))


def _weight(asset: Asset) -> float:
    name = asset.path.rpartition("/")[2]
    if is_peripheral(asset.path) or re.match(_CHORES, name):
        return 0.01
    if re.match(r"[0-9]{4}-[0-9]{2}", name):  # one of a run of dated notes says little of the rest
        return 0.05
    return 3 if lies_in(asset.path, DOC_FOLDERS) or asset.kind in ("rule", "skill") else 1


def _one_language(assets: list[Asset], chinese: bool) -> list[Asset]:
    """Of a doc and its translations, the one in the shell's language."""
    versions = defaultdict(list)
    for asset in assets:
        variant = variant_of(asset.path)
        is_source = variant.language in ("", ENGLISH)
        fit = (_has_chinese(asset.title) == chinese, is_source, -len(asset.path))
        versions[variant.shared_name].append((fit, asset))
    return sorted(asset for _, asset in map(max, versions.values()))


def _lines(labels: dict[str, list[str]]) -> str:
    return "\n".join(
        f"- `{_folder_name(folder)}` {', '.join(labels[folder])}" for folder in sorted(labels)
    )


def _label(asset: Asset) -> str:
    """The title; or, where that would have to be cut, the file's name if it is shorter."""
    title = _short_title(asset.title)
    stem = variant_of(asset.path.rpartition("/")[2]).shared_name.rpartition(".")[0]
    return _plain(stem) if title.endswith("…") and 6 <= len(stem) < len(title) else title


def _short_title(title: str) -> str:
    short = title[:_TITLE_WIDTH]
    if not short.isascii():
        widths = list(accumulate(1 + (character > "\u2e80") for character in short))
        short = short[: bisect_right(widths, _TITLE_WIDTH)]
    return _plain(title) if short == title else _plain(short.rstrip()) + "…"


def _plain(text: str) -> str:
    return printable(text.translate(_DEFUSED))


def _folder_name(folder: str) -> str:
    """As it stands in a code span."""
    name = folder.replace("`", "'").replace("<", "‹").replace(">", "›")
    return printable(name or ".") + "/"


def _has_chinese(text: str) -> bool:
    return not text.isascii() and any("一" <= character <= "鿿" for character in text)
