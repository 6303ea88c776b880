"""How the shell writes names and titles, so that they are short and stay text."""

import re
from bisect import bisect_right
from itertools import accumulate

from docmap.escaping import as_plain_text, printable

TITLE_WIDTH = 36  # a Chinese character counts twice
_DEFUSED_IN_CODE = str.maketrans("`<>", "'‹›")
_NUMBERING = r"(?:[IVX]+|[0-9]{1,2}|[一二三四五六七八九十]+)[.、](?![0-9])|[0-9]\.[0-9] |!"
_WORD = r"[A-Z]?[a-z]{3,}|[A-Z]{2,}(?![a-z])|[一-鿿]"
_SMALL_WORDS = {
    "the", "and", "with", "for", "using", "how", "guide", "home", "welcome", "overview", "index",
    "docs", "document", "documentation", "readme", "introduction", "usage", "detailed",
}  # fmt: skip


def in_code(name: str) -> str:
    return f"`{printable(name.translate(_DEFUSED_IN_CODE))}`"


def as_name(name: str) -> str:
    """A path in a list of them. It is quoted only where it could be taken for something else."""
    return name if re.fullmatch(r"[\w./+-]+", name) else in_code(name)


def short_title(title: str, width: int = TITLE_WIDTH) -> str:
    short = title[:width]
    if not short.isascii():
        widths = list(accumulate(1 + (character > "\u2e80") for character in short))
        short = short[: bisect_right(widths, width)]
    return as_plain_text(title) if short == title else as_plain_text(short.rstrip()) + "…"


def without_asides(title: str) -> str:
    """Without brackets and decoration, which the shell's own layout could be confused with."""
    bare = re.sub(r"\s*[(\[（][^()\[\]（）]*[)\]）]|[()\[\]]", "", title)
    return re.sub(r"^[^\w.]+", "", bare).strip()


def is_numbered(title: str) -> bool:
    """Such a title heads the doc's first chapter, and says little of the whole."""
    return re.match(_NUMBERING, title) is not None


def new_words(title: str, name: str) -> tuple[int, int]:
    """How many of a title's words a name lacks, and how many it has."""
    letters = name.lower()
    words = [word.lower() for word in re.findall(_WORD, title)]
    known = [word[:4] in letters for word in words if word not in _SMALL_WORDS]
    return len(known) - sum(known), sum(known)


def words_of(path: str) -> list[str]:
    stem = path.rstrip("/").rpartition("/")[2].partition(".")[0]
    return [word.lower()[:4] for word in re.findall(_WORD, stem)]


def has_chinese(text: str) -> bool:
    return not text.isascii() and any("一" <= character <= "鿿" for character in text)
