"""The changes that `init` makes to a file. Each can be made twice, and can be undone."""

import json
import re
import tomllib
import zlib
from collections.abc import Callable
from enum import StrEnum
from functools import partial, reduce
from importlib import resources
from typing import Any, NamedTuple

from docmap.hosts import jsonc
from docmap.hosts.advice import REMINDER
from docmap.hosts.host import Setting
from docmap.hosts.table import BUILD_COMMAND, STEER_COMMAND
from docmap.layers.build import Shell
from docmap.layers.shell.splice import with_text_at_top, without_block, without_line
from docmap.scan.markdown.layout import imports, prose_of
from docmap.textfile import Decoded, unix_newlines

_AT_END, _AT_TOP = 0, 1  # where a line was put


class EditedError(ValueError):
    def __init__(self) -> None:
        super().__init__("it was edited since")


class Purpose(StrEnum):
    """`.docmap-init.json` stores these values, so they must never change."""

    SHELL = "shell"
    IMPORT = "import of "  # followed by the file that is imported
    REMINDER = "reminder"
    SERVER = "MCP server"
    HOOK = "finish hook"
    PROMPT_HOOK = "prompt hook"
    READ_HOOK = "read hook"
    STEERING = "prompt and read hooks"
    HOOKS_VERSION = "hooks version"
    QUERY_SET = "query set"


class Edit(NamedTuple):
    file: str
    purpose: Purpose
    snippet: str  # to paste, if the file has to be left alone
    apply: Callable[[Decoded], str]  # raises ValueError if it cannot make sense of the file
    undo: Callable[[Decoded, int], str]  # it also gets what `remember` gave
    # From the file as it was, a number for the receipt that tells `undo` how to restore it:
    # where an import went, how many of a setting's keys were there, or a new file's checksum.
    remember: Callable[[Decoded], int] = lambda file: 0
    subject: str = ""  # the file that an import names

    @property
    def name(self) -> str:
        return self.purpose + self.subject


def shell_edit(file: str, shell: Shell | None = None) -> Edit:
    """Without a shell, it can only be undone."""

    def apply(old: Decoded) -> str:
        return shell.put_into(old) if shell else old.text

    snippet = shell.block if shell else ""
    return Edit(file, Purpose.SHELL, snippet, apply, lambda old, _: without_block(old))


def import_edit(file: str, target: str) -> Edit:
    line = "@" + target.replace(" ", "\\ ")
    edit = _line_edit(file, line, lambda text: target in imports(unix_newlines(text)))
    return edit._replace(purpose=Purpose.IMPORT, subject=target)


def reminder_edit(file: str) -> Edit:
    return _line_edit(file, REMINDER, lambda text: REMINDER in prose_of(unix_newlines(text)))


def _line_edit(file: str, line: str, is_in: Callable[[str], bool]) -> Edit:
    """At the file's end, unless an unclosed fence or comment would swallow it there."""

    def place(old: Decoded) -> int:
        return _AT_END if is_in(_append(line, old)) else _AT_TOP

    def apply(old: Decoded) -> str:
        if is_in(old.text):
            return old.text
        return _append(line, old) if place(old) == _AT_END else with_text_at_top(old, line)

    def undo(old: Decoded, put: int) -> str:
        return _unappend(line, old) if put == _AT_END else without_line(old, line)

    return Edit(file, Purpose.REMINDER, line, apply, undo, place)


def file_edit(file: str, purpose: Purpose, text: str) -> Edit:
    """A whole file. One that is there already stands."""

    def checksum(text: str) -> int:
        return zlib.crc32(unix_newlines(text).encode())

    def undo(old: Decoded, written: int) -> str:
        if old.text and checksum(old.text) != written:
            raise EditedError
        return ""

    return Edit(file, purpose, text, lambda old: old.text or text, undo, lambda _: checksum(text))


def setting_edit(setting: Setting, purpose: Purpose) -> Edit:
    if not setting.keys:
        plugin = resources.files("docmap.wiring").joinpath("plugins", setting.value)
        return file_edit(setting.file, purpose, plugin.read_text(encoding="utf-8"))
    if setting.file.endswith(".toml"):
        values = [f"{key} = {json.dumps(value)}" for key, value in setting.value.items()]
        table = "\n".join([f"[{'.'.join(setting.keys)}]", *values])
        return Edit(
            setting.file,
            purpose,
            table,
            partial(_add_table, setting, table),
            lambda old, _: _remove_table(setting, table, old),
        )
    snippet = json.dumps(_nested(setting, 0), indent=2)
    return Edit(
        setting.file,
        purpose,
        snippet,
        partial(_add_value, setting, snippet),
        partial(_remove_value, setting),
        partial(_depth, setting),
    )


def _append(text: str, old: Decoded) -> str:
    """A file that lacked a final line end still lacks one, so that `_unappend` can tell."""
    if not old.text:
        added = f"{text}\n"
    elif old.text.endswith(("\n", "\r")):
        added = f"\n{text}\n"
    else:
        added = f"\n\n{text}"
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
    if isinstance(present, list) and not _runs_our_command(present, setting):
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
        isinstance(present, dict) or _runs_our_command(present, setting)
    ):
        raise EditedError
    for level in reversed(range(max(0, depth - 1), len(setting.keys))):  # the keys that we added
        parent = _at(jsonc.loads(text), setting.keys[:level])
        if parent[setting.keys[level]] not in (setting.value, {}, []):
            break
        text = jsonc.remove(text, setting.keys[:level], list(parent).index(setting.keys[level]))
    return text[: text.index("{")] if depth == 0 and "".join(text.split()) == "{}" else text


def _runs_our_command(hooks: Any, setting: Setting) -> bool:
    ours = (name for name in (BUILD_COMMAND, STEER_COMMAND) if name in json.dumps(setting.value))
    return any(re.search(rf"{name}\b", json.dumps(hooks)) for name in ours)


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
