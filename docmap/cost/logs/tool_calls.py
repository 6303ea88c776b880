"""Recognising lookups, searches and reads among tool calls."""

import re
from typing import Any

from docmap.cost.logs.commands import command_actions
from docmap.cost.logs.records import Action
from docmap.scan.formats import DOC_SUFFIXES
from docmap.tokens import count_tokens

_DOC_SUFFIX = "|".join(map(re.escape, DOC_SUFFIXES))
_DOC_PATH = re.compile(rf"(?m)^([^\s:][^:#\n]{{0,300}}(?:{_DOC_SUFFIX}))(?=[:#]|$)")
_SAMPLE = 600  # characters; results are most of a log, and too long to count in full


def tool_actions(name: str, arguments: Any) -> list[Action]:
    if not isinstance(arguments, dict):
        return []
    name = name.lower()
    if name == "read":
        whole = not (arguments.get("limit") or arguments.get("offset", 0) not in (None, 0, 1))
        return [Action("read", str(arguments.get("file_path", "")), whole=whole)]
    if name == "grep":
        return [Action("search", str(arguments.get("path") or ""))]
    if name in ("bash", "pwsh", "powershell", "shell", "shell_command", "exec_command"):
        return command_actions(arguments.get("command") or arguments.get("cmd") or "")
    if "docmap" in name and name.endswith("lookup"):
        terms = arguments.get("terms") or ""
        return [
            Action(
                "lookup",
                str(arguments.get("query", "")),
                " ".join(terms) if isinstance(terms, list) else str(terms),
            )
        ]
    return []


def note_result(actions: list[Action], content: Any, failed: bool = False) -> None:
    text = text_of(content)
    for action in actions:
        if action.kind == "read":
            action.tokens = 0 if failed else int(estimate_tokens(text) * action.share)
            action.whole &= not failed
        else:
            action.docs = tuple(dict.fromkeys(_DOC_PATH.findall(text[:3000])))


def text_of(content: Any) -> str:
    """Content is a string or a list of blocks, which may hold content of their own."""
    if isinstance(content, list):
        return "\n".join([block.get("text") or text_of(block.get("content")) for block in content])
    return content if isinstance(content, str) else ""


def estimate_tokens(text: str) -> int:
    if len(text) <= _SAMPLE:
        return count_tokens(text)
    middle = len(text) // 2
    return count_tokens(text[middle - _SAMPLE // 2 : middle + _SAMPLE // 2]) * len(text) // _SAMPLE
