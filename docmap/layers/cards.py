"""Layer 2: a file's card, and a folder's index."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.index.snapshot import Snapshot
from docmap.layers.keyterms import key_terms
from docmap.refs import command, section_ref
from docmap.scan.document import Asset, Section
from docmap.tokens import count_tokens, shorten

_KEY_TERMS = 10
_INDEX_SHARE = 0.03  # of an asset's size, for its line in an index
_TITLE_TOKENS = 24
_TITLE_CHARACTERS = 80
_SHORTEST_SUMMARY = 10
_SHORTEST_LINE = 4  # tokens


class Card(NamedTuple):
    path: str
    title: str
    kind: str  # "instructions", "rule", "skill" or "doc"
    summary: str
    aliases: Sequence[str]
    key_terms: list[str]
    tokens: int
    sections: list[Section]


class CardPage(NamedTuple):
    path: str  # of a file or a folder; "" is the root
    text: str
    page: int
    pages: int


def card_of(path: str, snapshot: Snapshot) -> Card:
    outline = snapshot.outline(path)
    asset = outline.asset
    return Card(
        path,
        asset.title,
        asset.kind,
        asset.summary,
        asset.aliases,
        key_terms(outline, snapshot)[:_KEY_TERMS],
        asset.tokens,
        outline.sections,
    )


def file_page(card: Card, budget: int, page: int) -> CardPage:
    facts = {
        "": card.summary,
        "Aliases: ": ", ".join(card.aliases),
        "Key terms: ": ", ".join(card.key_terms),
    }
    lines = [label + fact for label, fact in facts.items() if fact]
    top = min((section.level for section in card.sections if section.level), default=1)
    lines.append("Sections (tokens):")
    for section in card.sections:
        spelled = section.anchor_spells_title
        title = "" if spelled or not section.title else " " + shorten(section.title, _TITLE_TOKENS)
        indent = " " * max(0, section.level - top)
        ref = section_ref(card.path, section.anchor, section.line)
        lines.append(f"{indent}{ref}{title} ({section.tokens})")
    heading = (
        f"{card.path}: {shorten(card.title, _TITLE_TOKENS)} ({card.kind}, {card.tokens} tokens)"
    )
    return _paged(card.path, heading, lines, "Read one: docmap read REF", budget, page)


def folder_page(folder: str, assets: list[Asset], budget: int, page: int) -> CardPage:
    """A line an asset; if that is too long, each of the larger subfolders gets one line."""
    prefix = f"{folder}/" if folder else ""
    room = budget - 40 - count_tokens(folder)
    lines = index_lines(assets, prefix) if len(assets) * _SHORTEST_LINE <= room else []
    if not lines or _size(lines) > room:
        under = defaultdict(list)
        for asset in assets:
            name, slash, _ = asset.path.removeprefix(prefix).partition("/")
            under[name + slash if slash else ""].append(asset)
        lines = index_lines(under.pop("", []), prefix)
        each = max(20, (room - _size(lines)) // (len(under) or 1) - 10)
        for name, inside in sorted(under.items()):
            unfolded = index_lines(inside, prefix) if len(inside) * _SHORTEST_LINE <= each else []
            if unfolded and _size(unfolded) <= each:
                lines += unfolded
            else:
                lines.append(_folded_line(prefix + name, inside, each))
    heading = (
        f"{prefix or './'} {len(assets)} files, {sum(asset.tokens for asset in assets)} tokens"
    )
    return _paged(folder, heading, lines, "Open a file or folder: docmap card PATH", budget, page)


def index_lines(assets: Sequence[Asset], prefix: str = "") -> list[str]:
    """Each asset's name and title, and as much of its summary as its size earns."""
    lines, current = [], ""
    for asset in sorted(assets, key=lambda asset: posixpath.split(asset.path)):
        folder, name = posixpath.split(asset.path.removeprefix(prefix))
        if folder != current:
            lines.append(f"{prefix}{folder}/")
            current = folder
        kind = "" if asset.kind == "doc" else f" [{asset.kind}]"
        indent = " " if folder else ""
        line = f"{indent}{name}{kind} {asset.title[:_TITLE_CHARACTERS]}"
        earned = int(asset.tokens * _INDEX_SHARE)
        if asset.summary and earned > 2 * _SHORTEST_SUMMARY:
            spare = earned - count_tokens(line)
            if spare >= _SHORTEST_SUMMARY:
                line += f": {shorten(asset.summary, spare)}"
        lines.append(line)
    return lines


def _folded_line(folder: str, assets: list[Asset], tokens: int) -> str:
    """What a folder holds: its subfolders, and then its files' bare names."""
    inside = [asset.path.removeprefix(folder).partition("/") for asset in assets]
    names = dict.fromkeys(
        first + slash if slash else first.partition(".")[0] for first, slash, _ in inside
    )
    listed = " ".join(sorted(names, key=lambda name: not name.endswith("/")))
    return f"{folder} {len(assets)} files: {shorten(listed[: 10 * tokens], tokens)}"


def _size(lines: list[str]) -> int:
    return count_tokens("\n".join(lines)) + 1


def _paged(
    path: str, heading: str, lines: list[str], hint: str, budget: int, page: int
) -> CardPage:
    def footer(number: int) -> str:
        return f"More: {command('card', path or '.', '--page', str(number))}"

    heading = shorten(heading, budget // 3)
    room = max(10, budget - _size([heading]) - max(_size([hint]), _size([footer(1000)])))
    pages: list[list[str]] = [[]]
    used = 0
    if _size(lines) > room:
        for line in lines:
            line = shorten(line, room - 2)
            if (used := used + _size([line])) > room:
                pages.append([])
                used = _size([line])
            pages[-1].append(line)
    if not 1 <= page <= len(pages):
        raise DocmapError(f"there is no page {page}. Ask for 1 to {len(pages)}.")
    text = "\n".join(
        [heading, *(pages[page - 1] or lines), footer(page + 1) if page < len(pages) else hint]
    )
    return CardPage(path, text, page, len(pages))
