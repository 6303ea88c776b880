"""Headings' titles and anchors, as GitHub and the documentation sites make them."""

import re
import unicodedata
from typing import Any

from docmap.scan.parser import parse_inline

_EXPLICIT_ID = re.compile(r"\{ ?(?::? ?#([^\s{}]+)[^{}]*|/\* ?#?([^\s{}*]+) ?\*/ ?)\}$")
_MARKUP = re.compile(r"[`*_~\[<&\\]")
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")


def title_and_id(source: str, env: dict[str, Any]) -> tuple[str, str | None]:
    """A heading's rendered text, and the id that its author gave it."""
    explicit = _EXPLICIT_ID.search(source) if source.endswith("}") else None
    if explicit:
        source = source[: explicit.start()].rstrip(" \t\\")
    if _MARKUP.search(source):
        source = "".join(
            "\n" if token.type.endswith("break") else token.content
            for token in parse_inline(source, env)
            if token.type not in ("html_inline", "image")
        )
    return source, (explicit[1] or explicit[2]) if explicit else None


def slug(title: str) -> str:
    return re.sub(r"[^a-z0-9_\-一-龥]", _slug_character, title.lower())


def _slug_character(match: re.Match[str]) -> str:
    if match[0] == " ":
        return "-"
    return match[0] if unicodedata.category(match[0]).startswith(_KEPT_CATEGORIES) else ""


class Slugger:
    """Numbers repeated anchors: `setup`, `setup-1`, `setup-2`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def unique(self, wanted: str) -> str:
        anchor = wanted
        while anchor in self._repeats:
            self._repeats[wanted] += 1
            anchor = f"{wanted}-{self._repeats[wanted]}"
        self._repeats[anchor] = 0
        return anchor
