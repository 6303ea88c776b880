"""The changes that `init` makes to a file. Each can be made twice, and can be undone."""

import json
import tomllib
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

from docmap.hosts import jsonc
from docmap.hosts.table import Entry
from docmap.layers.splice import with_block, without_block
from docmap.textfile import Decoded


class EditedError(ValueError):
    def __init__(self) -> None:
        super().__init__("it was edited since")


class Edit(NamedTuple):
    file: str
    what: str
    snippet: str  # to paste, if the file has to be left alone
    apply: Callable[[Decoded], str]  # raises ValueError if it cannot make sense of the file
    undo: Callable[[Decoded, int], str]
    depth: Callable[[Decoded], int] = lambda file: 0  # what `undo` needs to know of the old file


def shell_edit(file: str, block: str) -> Edit:
    return Edit(
        file, "shell", block, lambda old: with_block(old, block), lambda old, _: without_block(old)
    )


def import_edit(file: str, target: str) -> Edit:
    line = "@" + target.replace(" ", "\\ ")
    return Edit(
        file,
        f"import of {target}",
        line,
        partial(_append, line),
        lambda old, _: _unappend(line, old),
    )


def entry_edit(entry: Entry, what: str) -> Edit:
    if entry.file.endswith(".toml"):
        lines = [
            f"[{'.'.join(entry.keys)}]",
            *(f"{key} = {json.dumps(value)}" for key, value in entry.value.items()),
        ]
        table = "\n".join(lines)
        return Edit(
            entry.file,
            what,
            table,
            partial(_add_table, entry, table),
            lambda old, _: _remove_table(entry, table, old),
        )
    snippet = json.dumps(_nested(entry, 0), indent=2)
    return Edit(
        entry.file,
        what,
        snippet,
        partial(_add_value, entry, snippet),
        partial(_remove_value, entry),
        partial(_depth, entry),
    )


def _append(text: str, old: Decoded) -> str:
    """A file that lacked a final line end still lacks one, so that `_unappend` can tell."""
    added = (
        f"{text}\n"
        if not old.text
        else f"\n{text}\n"
        if old.text.endswith(("\n", "\r"))
        else f"\n\n{text}"
    )
    return old.text + added.replace("\n", old.newline)


def _unappend(text: str, old: Decoded) -> str:
    text, newline = text.replace("\n", old.newline), old.newline
    if old.text.endswith(2 * newline + text):
        return old.text.removesuffix(2 * newline + text)
    before, found, after = (2 * newline + old.text).rpartition(newline + text + newline)
    if not found:
        return old.text
    kept = before if before.endswith(("\n", "\r")) else before + newline
    return kept[2 * len(newline) :] + after


def _add_table(entry: Entry, table: str, old: Decoded) -> str:
    if _levels(entry, tomllib.loads(old.text)) == len(entry.keys):
        return old.text
    tomllib.loads(new := _append(table, old))  # an inline table cannot be added to this way
    return new


def _remove_table(entry: Entry, table: str, old: Decoded) -> str:
    settings = tomllib.loads(old.text)
    if _levels(entry, settings) < len(entry.keys):
        return old.text
    if _at(settings, entry.keys) != entry.value or (new := _unappend(table, old)) == old.text:
        raise EditedError
    return new


def _depth(entry: Entry, old: Decoded) -> int:
    """How many of the containers on the way to the entry exist: 0 in an empty file."""
    return 1 + _levels(entry, jsonc.loads(old.text)) if old.text.strip() else 0


def _add_value(entry: Entry, whole_file: str, old: Decoded) -> str:
    if not old.text.strip():
        return old.text + whole_file + "\n"
    settings = jsonc.loads(old.text)
    levels = _levels(entry, settings)
    if levels < len(entry.keys):
        key = entry.keys[levels]
        return jsonc.insert(old.text, entry.keys[:levels], key, _nested(entry, levels)[key])
    present = _at(settings, entry.keys)
    if not isinstance(present, type(entry.value)):
        raise ValueError(f"{entry.keys[-1]!r} holds an unexpected kind of value")
    if isinstance(present, list) and "docmap build" not in json.dumps(present):
        return jsonc.insert(old.text, entry.keys, None, entry.value[0])
    return old.text  # the user's own entry stands


def _remove_value(entry: Entry, old: Decoded, depth: int) -> str:
    text = old.text
    if not text.strip() or _levels(entry, jsonc.loads(text)) < len(entry.keys):
        return text
    present = _at(jsonc.loads(text), entry.keys)
    if isinstance(present, int) and len(jsonc.loads(text)) > 1 and depth == 0:
        return text  # the format's version, which the user's own hooks now need
    if isinstance(present, list) and entry.value[0] in present:
        text = jsonc.remove(text, entry.keys, present.index(entry.value[0]))
    elif present != entry.value and (
        isinstance(present, dict) or "docmap build" in json.dumps(present)
    ):
        raise EditedError
    for level in reversed(range(max(0, depth - 1), len(entry.keys))):  # the keys that we added
        parent = _at(jsonc.loads(text), entry.keys[:level])
        if parent[entry.keys[level]] not in (entry.value, {}, []):
            break
        text = jsonc.remove(text, entry.keys[:level], list(parent).index(entry.keys[level]))
    return text[: text.index("{")] if depth == 0 and "".join(text.split()) == "{}" else text


def _levels(entry: Entry, settings: Any) -> int:
    """How many of the entry's keys are there already."""
    for level, key in enumerate(entry.keys):
        if not isinstance(settings, dict):
            raise ValueError(f"{'.'.join(entry.keys[:level]) or 'it'} is not an object")
        if key not in settings:
            return level
        settings = settings[key]
    return len(entry.keys)


def _at(settings: Any, keys: Any) -> Any:
    return reduce(lambda inner, key: inner[key], keys, settings)


def _nested(entry: Entry, level: int) -> dict[str, Any]:
    nested: dict[str, Any] = reduce(
        lambda inner, key: {key: inner}, reversed(entry.keys[level:]), entry.value
    )
    return nested
