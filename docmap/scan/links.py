"""Where a link in one doc leads."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

_URL = re.compile(r"[A-Za-z][\w+.-]*:|//")


class Target(NamedTuple):
    path: str  # from the root
    anchor: str


def link_target(source: str, written: str) -> Target | None:
    """Where a link in the doc at `source` leads; None for a URL."""
    if _URL.match(written):
        return None
    location, _, anchor = written.partition("#")
    location = unquote(location.partition("?")[0])
    path = posixpath.join(posixpath.dirname(source), location) if location else source
    return Target(posixpath.normpath(path).lstrip("/"), unquote(anchor))
