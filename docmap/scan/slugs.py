"""Making anchors from titles."""

import re
import unicodedata

from docmap.refs import LONGEST_ANCHOR

_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")


def github_slug(title: str) -> str:
    return re.sub(r"[^a-z0-9_\-一-龥]", _slug_character, title.lower())


def _slug_character(match: re.Match[str]) -> str:
    if match[0] == " ":
        return "-"
    return match[0] if unicodedata.category(match[0]).startswith(_KEPT_CATEGORIES) else ""


def word_slug(title: str) -> str:
    """The title's words with hyphens between, cut short enough to be printed in a reference."""
    slug = "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", title).lower())) or "section"
    return slug.encode()[: LONGEST_ANCHOR - 10].decode(errors="ignore")


class Slugger:
    """Numbers repeated anchors: `setup`, `setup-1`, `setup-2`."""

    def __init__(self, separator: str = "-", first_number: int = 1) -> None:
        self._separator = separator
        self._first_number = first_number
        self._next_number: dict[str, int] = {}

    def unique(self, wanted: str) -> str:
        anchor = wanted
        while anchor in self._next_number:
            anchor = f"{wanted}{self._separator}{self._next_number[wanted]}"
            self._next_number[wanted] += 1
        self._next_number[anchor] = self._first_number
        return anchor
