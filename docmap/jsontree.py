"""Reading JSON into a tree. The standard library checks it; a scan of its tokens adds the lines."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass

from docmap.errors import DocmapError
from docmap.tree import DOC_LIMITS, Node

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")|([\[{])|([\]}])|([^\s,:\[\]{}"]++)')


@dataclass(slots=True)
class _Open:
    """An object or a list whose end has not been reached."""

    children: list[Node] | dict[str, Node]
    line: int
    key: str | None = None  # in an object, the key that awaits its value
    key_line: int = 0


def parse_json(text: str, file: str, unwanted: Collection[str] = ()) -> Node:
    """The objects and lists under `unwanted` keys are left empty, which saves building them."""
    _check(text, file)
    top: list[Node] = []
    stack, line, position, values, skipping = [_Open(top, 1)], 1, 0, 0, 0
    for token in _TOKEN.finditer(text):
        string, opening, closing, word = token.groups()
        if skipping:
            skipping += bool(opening) - bool(closing)
            if skipping:
                continue
        line += text.count("\n", position, token.start())
        position, parent = token.start(), stack[-1]
        if (values := values + 1) > DOC_LIMITS.values:
            raise DocmapError(f"{file}:{line}: over {DOC_LIMITS.values:,} values. Split the file.")
        if opening:
            if len(stack) > DOC_LIMITS.depth:
                raise _too_deep(file, line)
            stack.append(_Open({} if opening == "{" else [], line))
            skipping = int(parent.key in unwanted)
        elif closing:
            stack.pop()
            _attach(stack[-1], parent.children, file, parent.line, line)
        elif isinstance(parent.children, dict) and parent.key is None:
            parent.key, parent.key_line = _unquoted(string), line
        elif string:
            _attach(parent, _unquoted(string), file, line, line)
        else:
            _attach(parent, "" if word == "null" else word, file, line, line)
    return top[0]


def _check(text: str, file: str) -> None:
    try:
        json.loads(text, strict=False, object_pairs_hook=len, parse_int=len)
    except json.JSONDecodeError as error:
        raise DocmapError(f"{file}:{error.lineno}: not valid JSON: {error.msg}.") from error
    except RecursionError:
        raise _too_deep(file, 1) from None


def _too_deep(file: str, line: int) -> DocmapError:
    return DocmapError(f"{file}:{line}: nested more than {DOC_LIMITS.depth} levels deep.")


def _unquoted(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    text: str = json.loads(string, strict=False)
    return text.encode(errors="replace").decode()  # an escape can spell half a surrogate pair


def _attach(
    parent: _Open, value: str | list[Node] | dict[str, Node], file: str, line: int, end_line: int
) -> None:
    if isinstance(parent.children, list):
        parent.children.append(Node(value, file, line, end_line))
    else:
        parent.children[parent.key or ""] = Node(value, file, parent.key_line, end_line)
        parent.key = None
