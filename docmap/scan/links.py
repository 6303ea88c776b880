"""Where a link in one doc leads."""

import posixpath
import re
from urllib.parse import unquote

_INLINE_TARGET = re.compile(r"\]\(([^()\s]+)\)")


def split_target(source: str, target: str) -> tuple[str, str] | None:
    """A link's path from the root and its anchor, or None for a URL."""
    if re.match(r"[A-Za-z][\w+.-]*:|//", target):
        return None
    location, _, anchor = target.partition("#")
    location = unquote(location.partition("?")[0])
    path = posixpath.join(posixpath.dirname(source), location) if location else source
    return posixpath.normpath(path).lstrip("/"), unquote(anchor)


def citations(source: str, text: str) -> set[tuple[str, str]]:
    """The places that a file's inline links name. Quick and loose: it only informs ranking."""
    places = (split_target(source, target) for target in set(_INLINE_TARGET.findall(text)))
    return {place for place in places if place}
