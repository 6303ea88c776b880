"""The paths that a doc's text names."""

import os
import posixpath
import re
from collections.abc import Container, Iterator

from docmap.filenames import folders_to

# Not a part of a URL, of a longer path or of a link's target, which is checked as a link.
_PATH = (
    r"(?<![\w./@:$~{}\\-])(?<!\]\()(?:\./)?+"
    r"((?:[\w.-]{1,100}+/){1,20}+[\w.-]{1,100}\.\w{1,10}+)(?!/)"
)


def named_paths(text: str) -> list[str]:
    return re.findall(_PATH, text, re.ASCII) if "/" in text else []


def meanings(named: str, doc: str) -> Iterator[str]:
    """It may be given from the root, or from any folder on the way to the doc."""
    return (posixpath.normpath(folder + named) for folder in ("", *folders_to(doc)))


def is_missing(named: str, doc: str, root: str) -> bool:
    return not any(os.path.lexists(os.path.join(root, path)) for path in meanings(named, doc))


def deleted_as(named: str, doc: str, deleted: Container[str]) -> str | None:
    return next((path for path in meanings(named, doc) if path in deleted), None)
