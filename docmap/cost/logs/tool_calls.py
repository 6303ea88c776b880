"""Recognising lookups, searches and reads among tool calls."""

import re
from typing import Any

from docmap.cost.logs.commands import command_actions, ref_path
from docmap.cost.logs.records import Action
from docmap.hosts.marks import POINTERS_MARK, REFUSAL_MARK
from docmap.scan.formats import DOC_SUFFIXES, is_doc_by_name
from docmap.tokens import count_tokens

_DOC_SUFFIX = "|".join(map(re.escape, DOC_SUFFIXES))
_DOC_PATH = re.compile(rf"(?m)^([^\s:][^:#\n]{{0,300}}(?:{_DOC_SUFFIX}))(?=[:#]|$)")
_FILE_NAMED = re.compile(r"([^\s:]{1,300}?\.[A-Za-z]\w{0,9})(?::|-[0-9]+-|$)")
_SAMPLE = 600  # characters; results are most of a log, and too long to count in full


def tool_actions(name: str, arguments: Any) -> list[Action]:
    if not isinstance(arguments, dict):
        return []
    name = name.lower()
    if name == "read":
        whole = not (arguments.get("limit") or arguments.get("offset", 0) not in (None, 0, 1))
        return [
            Action(
                "read",
                str(arguments.get("file_path") or arguments.get("filePath", "")),
                whole=whole,
            )
        ]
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
    if "docmap" in name and name.endswith(("read", "card")):
        return [Action("open", ref_path(str(arguments.get("ref") or arguments.get("path") or "")))]
    return []


def pointer_actions(text: str) -> list[Action]:
    """What the prompt hook added, if `text` holds it."""
    if POINTERS_MARK not in text:
        return []
    said = text[text.index(POINTERS_MARK) :][:_SAMPLE]
    docs = tuple(map(ref_path, said.split("\n")[1:]))
    return [Action("pointer", "", tokens=count_tokens(said), docs=docs)]


def note_result(actions: list[Action], content: Any, failed: bool = False) -> None:
    text = text_of(content)
    for action in actions:
        if action.kind == "read" and _is_refusal(text):
            action.whole = False
            if (
                f"{re.split(r'[/\\]', action.subject)[-1]} has " in text
            ):  # and not only read with it
                action.kind, action.tokens = "refusal", int(estimate_tokens(text) * action.share)
        elif action.kind == "read":
            action.tokens = 0 if failed else int(estimate_tokens(text) * action.share)
            action.whole &= not failed
        else:
            action.docs = tuple(dict.fromkeys(_DOC_PATH.findall(text[:3000])))
            share = action.share * (_share_of_docs(text, action) if action.kind == "search" else 1)
            action.tokens = int(estimate_tokens(text) * share) if share and not failed else 0


def _is_refusal(text: str) -> bool:
    """A doc may quote one, but not in its first line."""
    opening = text[:_SAMPLE].partition("\n")[0]
    return REFUSAL_MARK in opening and "docmap: " in opening and not opening[:1].isspace()


def _share_of_docs(text: str, search: Action) -> float:
    """Judged from the result's start. A line belongs to the last file that was named."""
    if not search.docs:
        return is_doc_by_name(search.subject)
    sample, from_docs, is_in_doc = text[:3000], 0, False
    for line in sample.split("\n"):
        if named := _FILE_NAMED.match(line):
            is_in_doc = is_doc_by_name(named[1])
        from_docs += (len(line) + 1) * is_in_doc
    return min(1, from_docs / len(sample))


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
