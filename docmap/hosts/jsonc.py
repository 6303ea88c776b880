"""Adding to and removing from JSON with comments, leaving all other text as it is.

`remove` undoes `insert` to the byte. Both raise ValueError on text that is not such JSON.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"


class _Child(NamedTuple):
    start: int  # of its key, in an object
    value_start: int
    end: int


def loads(text: str) -> Any:
    try:
        return json.loads(_plain(text))
    except RecursionError:
        raise ValueError("nested too deeply") from None


def insert(text: str, keys: Sequence[str], key: str | None, value: Any) -> str:
    """Make `value` the first child of the object (or, with no key, the list) at `keys`."""
    plain = _plain(text)
    opening = _find(plain, keys)
    children = _children(plain, opening)
    label = f"{json.dumps(key)}: " if key else ""
    lead = (
        re.search(r"(\r\n?|\n)([ \t]*)\Z", text[opening : children[0].start]) if children else None
    )
    if lead:
        unit = lead[2][: max(1, len(lead[2]) // (len(keys) + 1))] or "  "
        added = lead[0] + label + json.dumps(value, indent=unit).replace("\n", lead[0])
    else:
        added = label + json.dumps(value)
    comma = "," if children else ""
    return text[: opening + 1] + added + comma + text[opening + 1 :]


def remove(text: str, keys: Sequence[str], place: int) -> str:
    """Take out the child numbered `place` of the container at `keys`."""
    plain = _plain(text)
    children = _children(plain, _find(plain, keys))
    child = children[place]
    start = len(text[: child.start].rstrip())
    if plain[start - 1] != text[start - 1]:  # a comment ends there, and needs its line end
        start = child.start
    commas = _blank(text, _COMMENT)
    if after := re.compile(r"\s*,").match(commas, child.end):
        return text[:start] + text[child.end : after.end() - 1] + text[after.end() :]
    comma = commas.rindex(",", 0, child.start) if place else start
    return text[:comma] + text[comma + 1 : start] + text[child.end :]


def _plain(text: str) -> str:
    """Strict JSON, with everything at the same offset."""
    return _blank(_blank(text, _COMMENT), r",(?=\s*[}\]])")


def _blank(text: str, pattern: str) -> str:
    return re.sub(
        f"({_STRING})|{pattern}", lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text
    )


def _find(plain: str, keys: Sequence[str]) -> int:
    position = _skip(plain, 0)
    for key in keys:
        named = [
            child
            for child in _children(plain, position)
            if json.JSONDecoder().raw_decode(plain, child.start)[0] == key
        ]
        position = named[-1].value_start
    return position


def _children(plain: str, opening: int) -> list[_Child]:
    decode = json.JSONDecoder().raw_decode
    children = []
    position = _skip(plain, opening + 1)
    while plain[position] not in "}]":
        value_start = (
            _skip(plain, decode(plain, position)[1]) if plain[opening] == "{" else position
        )
        children.append(_Child(position, value_start, decode(plain, value_start)[1]))
        position = _skip(plain, children[-1].end)
    return children


def _skip(plain: str, position: int) -> int:
    while plain[position] in " \t\r\n:,":
        position += 1
    return position
