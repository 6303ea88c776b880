"""The changes that `init` makes to a file. Each can be made twice, and can be undone."""

import json
import tomllib
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

from docmap.hosts import jsonc
from docmap.hosts.table import Setting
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


def setting_edit(setting: Setting, what: str) -> Edit:
    if setting.file.endswith(".toml"):
        lines = [
            f"[{'.'.join(setting.keys)}]",
            *(f"{key} = {json.dumps(value)}" for key, value in setting.value.items()),
        ]
        table = "\n".join(lines)
        return Edit(
            setting.file,
            what,
            table,
            partial(_add_table, setting, table),
            lambda old, _: _remove_table(setting, table, old),
        )
    snippet = json.dumps(_nested(setting, 0), indent=2)
    return Edit(
        setting.file,
        what,
        snippet,
        partial(_add_value, setting, snippet),
        partial(_remove_value, setting),
        partial(_depth, setting),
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


def _add_table(setting: Setting, table: str, old: Decoded) -> str:
    if _levels(setting, tomllib.loads(old.text)) == len(setting.keys):
        return old.text
    tomllib.loads(new := _append(table, old))  # an inline table cannot be added to this way
    return new


def _remove_table(setting: Setting, table: str, old: Decoded) -> str:
    settings = tomllib.loads(old.text)
    if _levels(setting, settings) < len(setting.keys):
        return old.text
    if _at(settings, setting.keys) != setting.value or (new := _unappend(table, old)) == old.text:
        raise EditedError
    return new


def _depth(setting: Setting, old: Decoded) -> int:
    """How many of the containers on the way to the setting exist: 0 in an empty file."""
    return 1 + _levels(setting, jsonc.loads(old.text)) if old.text.strip() else 0


def _add_value(setting: Setting, whole_file: str, old: Decoded) -> str:
    if not old.text.strip():
        return old.text + whole_file + "\n"
    settings = jsonc.loads(old.text)
    levels = _levels(setting, settings)
    if levels < len(setting.keys):
        key = setting.keys[levels]
        return jsonc.insert(old.text, setting.keys[:levels], key, _nested(setting, levels)[key])
    present = _at(settings, setting.keys)
    if not isinstance(present, type(setting.value)):
        raise ValueError(f"{setting.keys[-1]!r} holds an unexpected kind of value")
    if isinstance(present, list) and "docmap build" not in json.dumps(present):
        return jsonc.insert(old.text, setting.keys, None, setting.value[0])
    return old.text  # the user's own setting stands


def _remove_value(setting: Setting, old: Decoded, depth: int) -> str:
    text = old.text
    if not text.strip() or _levels(setting, jsonc.loads(text)) < len(setting.keys):
        return text
    present = _at(jsonc.loads(text), setting.keys)
    if isinstance(present, int) and len(jsonc.loads(text)) > 1 and depth == 0:
        return text  # the format's version, which the user's own hooks now need
    if isinstance(present, list) and setting.value[0] in present:
        text = jsonc.remove(text, setting.keys, present.index(setting.value[0]))
    elif present != setting.value and (
        isinstance(present, dict) or "docmap build" in json.dumps(present)
    ):
        raise EditedError
    for level in reversed(range(max(0, depth - 1), len(setting.keys))):  # the keys that we added
        parent = _at(jsonc.loads(text), setting.keys[:level])
        if parent[setting.keys[level]] not in (setting.value, {}, []):
            break
        text = jsonc.remove(text, setting.keys[:level], list(parent).index(setting.keys[level]))
    return text[: text.index("{")] if depth == 0 and "".join(text.split()) == "{}" else text


def _levels(setting: Setting, settings: Any) -> int:
    """How many of the setting's keys are there already."""
    for level, key in enumerate(setting.keys):
        if not isinstance(settings, dict):
            raise ValueError(f"{'.'.join(setting.keys[:level]) or 'it'} is not an object")
        if key not in settings:
            return level
        settings = settings[key]
    return len(setting.keys)


def _at(settings: Any, keys: Any) -> Any:
    return reduce(lambda inner, key: inner[key], keys, settings)


def _nested(setting: Setting, level: int) -> dict[str, Any]:
    nested: dict[str, Any] = reduce(
        lambda inner, key: {key: inner}, reversed(setting.keys[level:]), setting.value
    )
    return nested
