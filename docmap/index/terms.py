"""Text as the index sees it.

`analyse` gives words with a space on each side, keeping line ends. English words are stemmed,
identifiers appear whole and by parts, and Chinese stays in runs, so that matching any word or
phrase is a substring search. `index_terms` then cuts the runs into characters and pairs.
"""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache
from operator import add

import Stemmer

# Scripts below this are read as spaced words. The rest are read as runs, as Chinese is.
_FIRST_UNSPACED = "\u0530"
_LETTER = "0-9A-Za-zÀ-ÖØ-öø-\u052fḀ-ỿ"
TOKEN = re.compile(
    rf"(?:(?<![0-9A-Za-z.+)`-])(?:--?|\.))?[{_LETTER}]+(?:(?:[-.:/'’]|_+|::)[{_LETTER}]+)*(?:\+\+|#(?![0-9A-Za-z]))?"
    rf"|\n|[^\W_{_LETTER}]+"
)
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])[0-9]*|[A-Z]?[^A-Z]+")
_MAX_WORD = 80  # anything longer is data, such as base64
_MEMO_SIZE = 200_000

# OpenCC is slow to load, and changes no character of GB2312 but these.
_TRADITIONAL_IN_GB2312 = "乾吒夥後徵拚捱摺於榘菸薹袷醣麴麽"


class _Memo(dict[str, str]):
    """Unlike `functools.cache`, a hit costs a plain dict look-up."""

    def __init__(self, compute: Callable[[str], str]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> str:
        if len(self) > _MEMO_SIZE:
            self.clear()
        self[key] = value = self._compute(key)
        return value


def tokens(text: str) -> list[str]:
    """Words, identifiers, runs and line ends, as they are spelled."""
    # This is NFKC; in two steps, the slow second one is skipped for most text.
    return TOKEN.findall(unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text)))


def analyse(text: str) -> str:
    return f" {' '.join(map(token_terms, tokens(text)))} "


def phrase(text: str, stemmed: bool = True) -> str:
    """A word or phrase as it stands in analysed text, without the whole forms of identifiers."""
    if text.isalpha() and min(text) >= "一":
        return _simplified(text)
    words = []
    for token in tokens(text):
        parts = [_simplified(token)] if is_run(token) else split_word(token)[1]
        words += map(stem, parts) if stemmed else parts
    return " ".join(words)


def index_terms(analysed: str) -> list[str]:
    words = analysed.split()
    if analysed.isascii():
        return words
    terms = [word for word in words if word < _FIRST_UNSPACED]
    for run in words:
        if run >= _FIRST_UNSPACED:
            terms += run
            terms += map(add, run, run[1:])
    return terms


def needle_and_terms(text: str) -> tuple[str, tuple[str, ...]]:
    """For a phrase: the substring to find in analysed text, and its terms in the index."""
    if " " not in text and len(text) < 3 and is_run(text):
        return text, (text,)
    pieces, terms = text.split(), []
    for piece in pieces:
        terms += (
            [piece[n : n + 2] for n in range(len(piece) - 1 or 1)] if is_run(piece) else [piece]
        )
    return " " * (not is_run(pieces[0])) + text + " " * (not is_run(pieces[-1])), tuple(terms)


def is_run(token: str) -> bool:
    return token >= _FIRST_UNSPACED and not "Ḁ" <= token[0] <= "ỿ"


def split_word(token: str) -> tuple[list[str], list[str]]:
    """A word's whole forms and its parts, unstemmed.

    `--dry-run` gives `--dryrun` and `dryrun`, then `dry` and `run`. Whole forms drop their
    separators, so `max_size`, `maxSize` and `max-size` meet.
    """
    if len(token) > _MAX_WORD:
        return [], [token.casefold()[:_MAX_WORD]]
    if token.isascii() and token.isalpha() and token[1:].islower():
        return [], [token.lower()]
    if not token.isascii():
        token = unicodedata.normalize("NFD", token.replace("’", "'"))
        token = "".join(letter for letter in token if not unicodedata.combining(letter))
    token = token.removesuffix("'s").replace("'", "")
    word = token.lstrip("-.")
    if word.endswith(("+", "#")):
        *others, language = re.split("[-.:/_]+", word.casefold())
        return [], [*others, language]
    if version := re.fullmatch(r"[vV]?([0-9]+\.[0-9]+)((?:\.[0-9]+)*)", word):
        return [version[1] + version[2]] if version[2] else [], [version[1]]
    names = [
        [part.casefold() for piece in re.split("[-_]+", name) for part in _PART.findall(piece)]
        for name in re.split("[.:/]+", word)
    ]
    parts = [part for name in names for part in name]
    wholes = ["".join(name) for name in names if len(name) > 1 and len(names) > 1]
    if len(parts) > 1:
        wholes.append("".join(parts))
    elif numbered := re.fullmatch("([a-z]{3,})[0-9]+", "".join(parts)):
        wholes, parts = parts, [numbered[1]]
    if word != token and not word[:1].isdigit():
        wholes.append(token[: -len(word)] + "".join(parts))
    return wholes, parts


def stem(word: str) -> str:
    with _stemming:  # a stemmer is not safe across threads
        return str(_stemmer.stemWord(word)) if word.isalpha() else word


def _token_terms(token: str) -> str:
    if is_run(token):
        return _simplified(token)
    if token == "\n":
        return token
    wholes, parts = split_word(token)
    return " ".join(map(stem, wholes + parts))


def _simplified(run: str) -> str:
    if len(run.encode("gb2312", "ignore")) == 2 * len(run) and _NOT_PLAIN.isdisjoint(run):
        return run
    return "".join(map(_simplified_character, run))


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


_NOT_PLAIN = frozenset(_TRADITIONAL_IN_GB2312)
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()
# One character at a time, so that a word converts the same in a query as in any sentence.
_simplified_character = _Memo(lambda character: _converter()(character)).__getitem__
token_terms = _Memo(_token_terms).__getitem__
