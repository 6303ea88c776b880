"""Where a link in one doc leads."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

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


def written_link(source: str, target: Target) -> str:
    """The reverse of `link_target`."""
    is_here = target.path == source and target.anchor
    path = "" if is_here else posixpath.relpath(target.path, posixpath.dirname(source) or ".")
    anchor = f"#{escaped_target(target.anchor)}" if target.anchor else ""
    return escaped_target(path) + anchor


def escaped_target(text: str) -> str:
    """Only what would end a Markdown link, so that Chinese stays readable."""
    return re.sub(r"[\s()<>%#?]", lambda match: quote(match[0]), text)
