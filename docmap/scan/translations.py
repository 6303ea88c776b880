"""Which docs are translations of one another, and which version to show to whom."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from docmap.scan.languages import CHINESE, ENGLISH, JAPANESE, KOREAN, LATIN, OTHER, TRADITIONAL

ASKED_LANGUAGES = (ENGLISH, CHINESE, TRADITIONAL, JAPANESE, KOREAN)  # those told from a question

_CODES = {
    ENGLISH: "en eng english",
    CHINESE: "zh cn chs zh-cn zh-hans zh-hans-cn zhcn chinese 中文",
    TRADITIONAL: "tw cht zh-tw zh-hk zh-hant zh-hant-tw zhtw",
    JAPANESE: "ja jp",
    KOREAN: "ko kr",
    LATIN: "az ca cs da de es et eu fi fr hr hu id it lt lv ms"
    " nb nl no pl pt ro sk sl sq sv sw tr vi",
    OTHER: "am ar be bg bn el fa he hi hy ka kh km mk ml my ne ru sr ta te th uk ur",
}
_LANGUAGE_BY_CODE = {code: language for language, codes in _CODES.items() for code in codes.split()}
_SUFFIX = re.compile(r"(?i)[._-]([a-z]{2}[_-][a-z]{2,4}|[a-z]{2,3}|中文)(?=\.\w+$)")
_DOCUSAURUS = re.compile(r"i18n/([^/]+)/docusaurus-plugin-content-(\w+)/(current/|version-)?")
_TRANSLATION_FOLDERS = ("i18n", "translations", "translation", "locales", "locale", "lang")
_FEWEST_IN_FOLDER = 5  # docs
_LARGER = 1.25


class Variant(NamedTuple):
    """What a doc's path says of its language."""

    shared_name: str  # the path without the language, which its translations have too
    language: str  # empty if the path names none
    folder: str = ""  # the path up to the folder that names it, if one does


@lru_cache(50_000)
def variant_of(path: str, written_in: str = "") -> Variant:
    """`docs/zh/a.md` and `docs/a_CN.md` both give `docs/a.md`.

    `hr/` or `db-cn.md` may mean something else, so the text must be `written_in` that language.
    """
    if site := _DOCUSAURUS.search(path):
        folder = "versioned_docs/version-" if site[3] == "version-" else f"{site[2]}/"
        if language := _language(site[1], written_in):
            return Variant(path[: site.start()] + folder + path[site.end() :], language)
    *folders, name = path.split("/")
    found = ""
    if suffix := _SUFFIX.search(name):
        # In `how-to-cn.md` only the last two letters are the language.
        for start in (suffix.start(), suffix.end() - 3):
            if name[start] in "._-" and (
                found := _language(name[start + 1 : suffix.end()], written_in)
            ):
                name = name[:start] + name[suffix.end() :]
                break
    kept: list[str] = []
    language_folder = ""
    for depth, folder in enumerate(folders, 1):
        prefix, _, code = folder.partition("_") if folder.startswith("docs_") else ("", "", folder)
        if language := _language(code, written_in):
            found = found or language
            language_folder = language_folder or "/".join(folders[:depth])
            kept = kept[:-1] if kept and kept[-1] in _TRANSLATION_FOLDERS else kept
            kept += [prefix] if prefix else []
        else:
            kept.append(folder)
    return Variant("/".join([*kept, name]), found, language_folder)


def hidden_from(languages: Mapping[str, str]) -> dict[str, list[str]]:
    """For each doc that has translations, the askers' languages that get another version of it.

    `languages` gives what each doc is written in, or nothing where that is not known yet.
    """
    versions: dict[str, dict[str, str]] = defaultdict(dict)  # shared name -> path -> language
    for path, written_in in languages.items():
        variant = variant_of(path, written_in)
        versions[variant.shared_name][path] = variant.language
    hidden: dict[str, list[str]] = defaultdict(list)
    for group in (group for group in versions.values() if len(group) > 1):
        for asked in ASKED_LANGUAGES:
            shown = min(group, key=lambda path: (_distance(group[path], asked), path))
            for path in group.keys() - {shown}:
                if not _is_same_language(path, shown, languages):
                    hidden[path].append(asked)
    for path, asked in _in_renamed_translations(languages):
        if asked not in hidden[path]:
            hidden[path].append(asked)
    return dict(hidden)


def translated(languages: Mapping[str, str], source: str) -> dict[str, str]:
    """The docs that are translations, each with its language's folder, or else its own path.

    The original is the version that names no language; failing that, the one in `source`.
    """
    named = {path: variant_of(path) for path in languages}
    confirmed = {path: variant_of(path, languages[path]) for path in named if named[path].language}
    # By shared name, and by the parent of a language's folder, since names may be translated too.
    rivals: dict[str, set[str]] = defaultdict(set)
    for variant in (named | confirmed).values():
        rivals[variant.shared_name].add(variant.language)
        if variant.folder:
            rivals[_parent(variant.folder)].add(variant.language)

    def is_outranked(variant: Variant, key: str) -> bool:
        original = next((one for one in ("", source, ENGLISH, CHINESE) if one in rivals[key]), None)
        return bool(variant.language) and original not in (None, variant.language)

    places = {}
    for path, variant in confirmed.items():
        if is_outranked(variant, variant.shared_name) or (
            variant.folder and is_outranked(variant, _parent(variant.folder))
        ):
            places[path] = f"{variant.folder}/" if variant.folder else path
    folders = set(places.values())
    # A translation's folder may also hold pages that nobody has translated yet.
    return places | {p: f"{v.folder}/" for p, v in named.items() if f"{v.folder}/" in folders}


def _parent(folder: str) -> str:
    return folder.rpartition("/")[0] + "/"


def _in_renamed_translations(languages: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Where the files' names are translated too, whole folders stand for one another.

    Gives each doc in such a folder, with each askers' language that gets another folder.
    """
    in_folder: dict[str, list[str]] = defaultdict(list)
    variants = {path: variant_of(path) for path in languages}
    for path, variant in variants.items():
        if variant.folder:
            in_folder[variant.folder].append(path)
    siblings: dict[str, dict[str, str]] = defaultdict(dict)  # parent -> folder -> language
    for folder, paths in in_folder.items():
        named = variant_of(f"{folder}/a").language
        agreeing = sum(variant_of(path, languages[path]).language == named for path in paths)
        if len(paths) >= _FEWEST_IN_FOLDER and 3 * agreeing >= len(paths):
            siblings[folder.rpartition("/")[0]][folder] = named
    for folders, asked in product(siblings.values(), ASKED_LANGUAGES):
        own, *others = sorted(folders, key=lambda one: (_distance(folders[one], asked), one))
        shown, names = len(in_folder[own]), {variants[path].shared_name for path in in_folder[own]}
        for paths in (in_folder[other] for other in others):
            if len(paths) > _LARGER * shown:  # it has docs of its own
                shown = len(paths)
            elif 2 * sum(variants[path].shared_name in names for path in paths) < len(paths):
                yield from ((path, asked) for path in paths)


def _distance(marked: str, asked: str) -> int:
    """The asker's own language comes first, and then the source: unmarked, or else English."""
    order = [asked, CHINESE if asked == TRADITIONAL else asked, "", ENGLISH, CHINESE]
    return order.index(marked) if marked in order else len(order)


def _is_same_language(path: str, other: str, languages: Mapping[str, str]) -> bool:
    """Two docs in one language are no translations, whatever their names."""
    return languages[path] == languages[other] and languages[path] in ASKED_LANGUAGES


@lru_cache(10_000)  # most folders' names come again and again
def _language(code: str, written_in: str) -> str:
    code = code.lower().replace("_", "-")
    language = _LANGUAGE_BY_CODE.get(code, "")
    if not language and re.fullmatch("[a-z]{2}-[a-z]{2}", code):  # such as pt-br
        language = _LANGUAGE_BY_CODE.get(code[:2], "")
    # A short or technical text is easily taken for its neighbour.
    agreeing = {CHINESE: TRADITIONAL, TRADITIONAL: CHINESE, ENGLISH: LATIN}.get(language, language)
    return language if written_in in ("", language, agreeing) else ""
