"""Text as the index sees it.

`analyse` gives words with a space on each side, keeping line ends. English words are stemmed,
identifiers appear whole and by parts, and Chinese stays in runs, so that matching any word or
phrase is a substring search. `index_terms` then cuts the runs into characters and pairs.
"""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from operator import add

import Stemmer

# Scripts below this are read as spaced words. The rest are read as runs, as Chinese is.
_FIRST_UNSPACED = "\u0530"
_LETTER = "0-9A-Za-zÀ-ÖØ-öø-\u052fḀ-ỿ"
_WORD = rf"[{_LETTER}]++(?:(?:[-.:/'’]|_++|::)[{_LETTER}]++)*+(?:\+\+|#(?![0-9A-Za-z]))?"
_TOKEN = re.compile(rf"(?:[-.](?<![0-9A-Za-z.+)`-].)-?)?{_WORD}|\n|[^\W_{_LETTER}]+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])[0-9]*|[A-Z]?[^A-Z]+")
_MAX_WORD = 80  # anything longer is data, such as base64
_MEMO_SIZE = 200_000

# OpenCC is slow to load, and changes no character of GB2312 but these.
_TRADITIONAL_IN_GB2312 = "乾吒夥後徵拚捱摺於榘菸薹袷醣麴麽"


_word_terms: dict[str, str] = {}  # a plain dict is the quickest memo


def split_text(text: str) -> list[str]:
    """Words, identifiers, runs and line ends. Runs come in Simplified Chinese."""
    if not text.isascii():
        # This is NFKC; in two steps, the slow second one is skipped for most text.
        text = _simplified(unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text)))
    return _TOKEN.findall(text)


def analyse(text: str) -> str:
    known = _word_terms.get
    terms = [t if t >= "\u2000" else known(t) or _analyse_word(t) for t in split_text(text)]
    return f" {' '.join(terms)} "


def phrase(text: str, stemmed: bool = True) -> str:
    """A word or phrase as it stands in analysed text, without the whole forms of identifiers."""
    if stemmed and text.isascii() and text.islower() and text.replace(" ", "").isalpha():
        return analyse(text).strip()
    words = [part for t in split_text(text) for part in ([t] if is_run(t) else split_word(t)[1])]
    return " ".join(map(stem, words) if stemmed else words)


def index_terms(analysed: str) -> list[str]:
    words = analysed.split()
    if analysed.isascii():
        return words
    terms = [word for word in words if word < _FIRST_UNSPACED]
    runs = [word for word in words if word >= _FIRST_UNSPACED]
    terms += "".join(runs)
    for run in runs:
        terms += map(add, run, run[1:], strict=False)
    return terms


@lru_cache(20_000)
def needle_and_terms(text: str) -> tuple[str, tuple[str, ...]]:
    """For a phrase: the substring to find in analysed text, and its terms in the index."""
    if " " not in text and len(text) < 3 and is_run(text):
        return text, (text,)
    pieces, terms = text.split(), []
    for piece in pieces:
        terms += (
            [piece[n : n + 2] for n in range(len(piece) - 1 or 1)] if is_run(piece) else [piece]
        )
    # A word must match whole, so it takes the spaces around it. Chinese may match within a run.
    before, after = ("" if is_run(piece) else " " for piece in (pieces[0], pieces[-1]))
    return before + text + after, tuple(terms)


def is_run(token: str) -> bool:
    return token >= _FIRST_UNSPACED and not "Ḁ" <= token[0] <= "ỿ"


def split_word(token: str) -> tuple[list[str], list[str]]:
    """A word's whole forms and its parts, unstemmed.

    `--dry-run` gives `--dryrun` and `dryrun`, then `dry` and `run`. Whole forms drop their
    separators, so `max_size`, `maxSize` and `max-size` meet.
    """
    if len(token) > _MAX_WORD:
        return [], [token.casefold()[:_MAX_WORD]]
    if (
        token.isascii()
        and token.isalnum()
        and (token.isdigit() or (token.isalpha() and token[1:].islower()))
    ):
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
    elif numbered := re.fullmatch("([a-z]{2,})([0-9]+)", "".join(parts)):
        wholes, parts = parts, list(numbered.groups())
    if word != token and not word[:1].isdigit():
        wholes.append(token[: -len(word)] + "".join(parts))
    return wholes, parts


def stem(word: str) -> str:
    with _stemming:  # a stemmer is not safe across threads
        return str(_stemmer.stemWord(word)) if word.isalpha() else word


def _analyse_word(token: str) -> str:
    if is_run(token):
        return token
    if len(_word_terms) > _MEMO_SIZE:
        _word_terms.clear()
    wholes, parts = split_word(token) if token != "\n" else ([], ["\n"])
    _word_terms[token] = terms = " ".join(map(stem, wholes + parts))
    return terms


def _simplified(text: str) -> str:
    """One character at a time, so that a word converts the same in a query as in any sentence."""
    beyond_gb2312 = re.findall(rb"&#([0-9]{5,6});", text.encode("gb2312", "xmlcharrefreplace"))
    suspects = {chr(code) for code in map(int, beyond_gb2312) if 0x3400 <= code < 0x40000}
    suspects.update(filter(text.__contains__, _TRADITIONAL_IN_GB2312))
    changes = {ord(letter): _to_simplified(letter) for letter in suspects if letter.isalpha()}
    return text.translate(changes) if changes else text


@cache
def _to_simplified(character: str) -> str:
    return _converter()(character)


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()
