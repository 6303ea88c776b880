"""Keeping a text that is slow to work out beside the index, for as long as its inputs stay."""

import contextlib
import os
from collections.abc import Callable

from docmap.errors import DocmapError
from docmap.index.records import digest, to_json
from docmap.safewrite import put_file


def remembered(location: str | None, name: str, inputs: object, make: Callable[[], str]) -> str:
    """`inputs` must hold the index's identity, so that no file that came with a repo can match."""
    if location is None:
        return make()
    path, key = os.path.join(location, name), digest(to_json(inputs))
    with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
        stored_key, _, text = file.read().decode().partition("\n")
        if stored_key == key:
            return text
    text = make()
    with contextlib.suppress(DocmapError, ValueError):
        put_file(path, f"{key}\n{text}".encode(), may_replace=True)
    return text
