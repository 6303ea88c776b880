"""All that the shell could say: a line for each folder, with its purpose and the names in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from docmap.config import Pin
from docmap.escaping import as_plain_text
from docmap.filenames import folder_of, folders_to
from docmap.layers.shell.openings import Phrases
from docmap.layers.shell.weighing import NEGLIGIBLE, is_basic, substance_of, weight_of
from docmap.layers.shell.wording import (
    TITLE_WIDTH,
    as_name,
    in_code,
    is_numbered,
    new_words,
    short_title,
    without_asides,
    words_of,
)
from docmap.scan.document import Asset
from docmap.scan.kinds import is_front_page
from docmap.scan.navigation import Navigation

_FEWEST_FOR_A_LINE = 3  # docs; fewer are named in the line of the folder above
_MANY_PACKAGES = 8
_MOST_NAMES = 100  # more than a line has room for
_SOURCES = ("en", "zh")  # what the folder that others translate may be called
_PURPOSE_WIDTH = 70
_OPENING_WORDS = r"(?i)^(this (directory|folder|package) (contains|holds|has)|本目录(包含|存放))\s*"
_CLAIM = r"\b(is|are|you|we)\b|[你我]"  # such a sentence says something, and names no purpose


class Name(NamedTuple):
    path: str  # of a doc, or of a folder with its final slash
    text: str
    weight: float
    gloss: str = ""  # what the doc is about, to add if there is room
    gloss_value: float = 0  # as a share of the name's own

    @property
    def glossed(self) -> Name:
        return self._replace(text=f"{self.text} ({self.gloss})", gloss="") if self.gloss else self


class Line(NamedTuple):
    folder: str  # with its final slash; empty for the root
    purpose: str
    names: list[Name]  # the most wanted first
    weight: float
    is_special: bool = False  # it says something of its names, and does not list the folder

    def text(self, shown: Sequence[Name], is_whole: bool) -> str:
        names = [name.text for name in sorted(shown, key=_by_weight)] + ["…"] * (
            not is_whole or not shown
        )
        purpose = f"{self.purpose}: " if self.purpose else ""
        return f"- {in_code(self.folder or './')} {purpose}{', '.join(names)}"


class Describer:
    def __init__(self, assets: Sequence[Asset], navigation: Navigation, phrases: Phrases) -> None:
        self._assets = {asset.path: asset for asset in assets}
        self._folders = {folder for asset in assets for folder in folders_to(asset.path)}
        self._endings = _commonest_endings(assets)
        readme = self._assets.get("README.md")
        self._project = re.split(r" [-–—|:] |: ", readme.title)[0][:20] if readme else ""
        self._navigation = navigation
        self._phrases = phrases
        self._front_pages = {folder_of(a.path): a for a in assets if _speaks_for_folder(a.path)}

    def folder_lines(self, assets: Sequence[Asset], with_every_title: bool) -> list[Line]:
        """From the deepest folder up, each keeping its docs or handing them to its parent."""
        waiting: dict[str, list[Asset]] = defaultdict(list)
        for asset in assets:
            # A skill goes by its folder's name, beside the other skills.
            waiting[folder_of(asset.path.removesuffix("/SKILL.md"))].append(asset)
        subfolders: dict[str, list[Line]] = defaultdict(list)
        folders = {"", *(folder for asset in assets for folder in folders_to(asset.path))}
        lines = []
        for folder in sorted(folders, key=lambda folder: (-folder.count("/"), folder)):
            docs, inner, parent = waiting[folder], subfolders[folder], folder_of(folder[:-1])
            has_own_docs = with_every_title and any(not is_front_page(doc.path) for doc in docs)
            if folder and len(docs) + len(inner) < _FEWEST_FOR_A_LINE and not has_own_docs:
                waiting[parent] += docs
                subfolders[parent] += inner
                continue
            line = self._line(folder, docs, [] if with_every_title else inner, with_every_title)
            if line.names or line.purpose:
                lines.append(line)
                subfolders[parent] += [line] if folder else []
        return lines

    def rule_lines(self, files: Sequence[Asset]) -> Iterator[Line]:
        """The folders with instruction files of their own. Many siblings get their own line."""
        names = {folder_of(file.path): file.path.rpartition("/")[2] for file in reversed(files)}
        siblings = defaultdict(list)
        for folder in sorted(names, key=lambda folder: (folder.count("/"), folder)):
            siblings[folder_of(folder[:-1])].append(folder)
        for parent in [parent for parent in siblings if parent]:
            if len(siblings[parent]) < 2 * _FEWEST_FOR_A_LINE:
                siblings[""] += siblings.pop(parent)
        for parent, folders in sorted(siblings.items()):
            purpose = self._phrases.own_rules.format(as_plain_text(names[folders[0]]))
            listed = [Name(one, as_name(one.removeprefix(parent)), 1.5) for one in folders]
            yield Line(parent, purpose, listed, 40, is_special=True)

    def copies_line(self, translations: Sequence[str], old_versions: Sequence[str]) -> Line:
        sources = (
            re.sub(r"[^/]+/$", f"{one}/", place) for place in translations for one in _SOURCES
        )
        source = next(
            (one for one in sources if one in self._folders and one not in translations), ""
        )
        wording = self._phrases.translations_of.format(in_code(source))
        kinds = [wording if source else self._phrases.translations] * bool(translations)
        kinds += [self._phrases.old_versions] * bool(old_versions)
        # Chinese and English come first, since those are what users write.
        places = sorted(
            translations,
            key=lambda place: (place[-1] != "/", not re.search(r"zh|en\b", place), len(place)),
        )
        places = [*places[:1], *sorted(old_versions), *places[1:]]
        folders = [place for place in places if place.endswith("/")]
        names = [Name(place, as_name(place), NEGLIGIBLE) for place in folders or places]
        return Line("", self._phrases.conjunction.join(kinds), names, 0, is_special=True)

    def pinned_line(self, pin: Pin) -> Line:
        if asset := self._assets.get(pin.path):
            folder = folder_of(pin.path)
            return Line(
                folder, as_plain_text(pin.when), [self._name(asset, folder, not pin.when)], 0
            )
        folder = pin.path.rstrip("/") + "/"
        return Line(folder, as_plain_text(pin.when) or self._purpose(folder), [], 0)

    def _line(self, folder: str, docs: list[Asset], inner: list[Line], with_titles: bool) -> Line:
        purpose = self._purpose(folder) if folder else ""
        weights = [weight_of(doc) for doc in docs]
        is_contents = not with_titles and len(docs) > 2 * _FEWEST_FOR_A_LINE
        is_contents |= not with_titles and f"{folder}index." in (self._front_page(folder) or "")
        if folder and len(docs) > 1 and (purpose or is_contents):
            docs = [doc for doc in docs if doc.path != self._front_page(folder)]
        packages = [doc for doc in docs if _is_bare_front_page(doc.path.removeprefix(folder))]
        if folder and len(packages) >= _MANY_PACKAGES and not with_titles:
            return Line(folder, purpose or self._phrases.packages, [], sum(weights) / 4)
        heaviest = nlargest(len(docs) if with_titles else _MOST_NAMES, docs, key=_rough_weight)
        names = [self._name(doc, folder, with_titles) for doc in heaviest]
        names += [
            Name(
                line.folder,
                as_name(line.folder.removeprefix(folder)),
                min(line.weight, line.weight**0.4),
            )
            for line in inner
            if f"{line.folder}SKILL.md" not in self._assets
        ]
        inherited = sum(line.weight for line in inner if line.weight > 1) / 3
        return Line(folder, purpose, self._most_wanted_first(names), sum(weights) + inherited)

    def _most_wanted_first(self, names: list[Name]) -> list[Name]:
        """A short name is of a broad topic, and one that is much like another adds little."""
        order, seen = self._navigation.order, Counter[str]()
        in_menu = sorted((name.path for name in names if name.path in order), key=order.__getitem__)
        early = {path: 1.3 - 0.3 * place / len(in_menu) for place, path in enumerate(in_menu)}

        def rank(name: Name) -> tuple[float, str]:
            return -name.weight / (25 + len(name.text)), name.path

        varied = []
        boosted = (name._replace(weight=name.weight * early.get(name.path, 1)) for name in names)
        for name in sorted(boosted, key=rank):
            # How many earlier names have each of its words, on average.
            words = [] if is_front_page(name.path) else words_of(name.path)
            repeats = sum(seen[word] for word in words) / max(1, len(words))
            varied.append(name._replace(weight=name.weight / (1 + repeats) ** 0.7))
            seen.update(words)
        return sorted(varied, key=rank)

    def _name(self, doc: Asset, folder: str, with_title: bool) -> Name:
        name, title = doc.path.removeprefix(folder), self._title(doc)
        weight = self._weight(doc, folder)
        if doc.kind == "skill" and name.endswith("/SKILL.md"):
            name, title = name.removesuffix("SKILL.md"), title or _first_clause(doc.summary)
        if with_title:  # a full list has room for any title, and no need to choose by size
            title = title or without_asides(doc.title) * _differs(doc.title, name)
            return Name(doc.path, as_name(name), weight, short_title(title)).glossed
        bare = Name(doc.path, as_name(name), weight * substance_of(doc))
        lacking, shared = new_words(title, f"{name} {self._project}")
        if not lacking or doc.path == "README.md":
            return bare
        is_telling = lacking > 2 * shared and not short_title(title).endswith("…")
        value = lacking / (lacking + shared) * (0.7 if is_telling else 0.35)
        named = bare._replace(gloss=short_title(title), gloss_value=value)
        return named.glossed if name[0].isdigit() and not shared else named

    def _weight(self, doc: Asset, folder: str) -> float:
        name = doc.path.removeprefix(folder)
        weight: float = weight_of(doc) ** 0.5 * (2 if is_basic(doc) else 1)
        if doc.kind == "skill":
            return weight
        if f"{folder}{name.partition('/')[0]}/SKILL.md" in self._assets:
            return weight / 4  # its skill leads to it
        if self._is_variant(doc.path):
            return weight / 3
        return weight / 1.5 if "/" in name else weight

    def _is_variant(self, path: str) -> bool:
        """Whether it is named after another doc, as `body-fields.md` is after `body.md`."""
        stem, dot, ending = path.rpartition(".")
        cuts = (mark.start() for mark in re.finditer("[-_]", stem))
        return any(stem[:cut] + dot + ending in self._assets for cut in cuts)

    def _title(self, doc: Asset) -> str:
        """Empty unless it says more than the doc's path and the project's name."""
        title = self._navigation.labels.get(doc.path) or doc.title
        lacking, _ = new_words(without_asides(title), f"{doc.path} {self._project}")
        return without_asides(title) if lacking and not is_numbered(title) else ""

    def _front_page(self, folder: str) -> str | None:
        return page.path if (page := self._front_pages.get(folder)) else None

    def _purpose(self, folder: str) -> str:
        """Its label, its title or a short opening: the first that says more than its name."""
        page = self._front_pages.get(folder)
        sentence = _first_clause(page.summary) if page else ""
        candidates = {
            self._navigation.labels.get(folder, ""): TITLE_WIDTH,
            self._title(page) if page else "": _PURPOSE_WIDTH,
            ""
            if re.search(_CLAIM, sentence)
            else re.sub(_OPENING_WORDS, "", sentence): _PURPOSE_WIDTH,
        }
        for text, width in candidates.items():
            purpose = short_title(without_asides(text), width)
            if new_words(purpose, f"{folder} {self._project}")[0] and not purpose.endswith("…"):
                return purpose
        return self._phrases.by_ending.get(self._endings.get(folder, ""), "")


def _speaks_for_folder(path: str) -> bool:
    return is_front_page(path) or path.endswith("/SKILL.md")


def _commonest_endings(assets: Sequence[Asset]) -> dict[str, str]:
    """For each folder, the ending that nearly all of the docs under it have, if there is one."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for asset in assets:
        for folder in folders_to(asset.path):
            counts[folder][asset.path.rpartition(".")[2].lower()] += 1
    commonest = {folder: endings.most_common(1)[0] for folder, endings in counts.items()}
    return {f: ending for f, (ending, n) in commonest.items() if n >= 0.9 * counts[f].total()}


def _first_clause(summary: str) -> str:
    return without_asides(re.split(r"(?<=\w)(?:[.:;]\s|[.:]$|[。：；]|\s[—–])", summary)[0])


def _differs(title: str, name: str) -> bool:
    return (
        not is_numbered(title)
        and re.sub(r"\W", "", title).lower() not in re.sub(r"\W", "", name).lower()
    )


def _rough_weight(doc: Asset) -> float:
    return weight_of(doc) * substance_of(doc)


def _by_weight(name: Name) -> tuple[float, str]:
    return -name.weight, name.path


def _is_bare_front_page(name: str) -> bool:
    return "/" in name and is_front_page(name)
