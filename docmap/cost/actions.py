"""Recognising lookups, searches and reads among tool calls and shell commands."""

import re
from collections.abc import Iterator
from typing import Any

from docmap.cost.records import Action
from docmap.tokens import count_tokens

_SEARCHERS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "ugrep", "findstr", "select-string"}
_WHOLE_READERS = {"cat", "bat", "nl", "less", "type", "get-content"}
_PART_READERS = {"sed", "head", "tail"}
_WORTH_PARSING = re.compile(
    rf"(?i)docmap|\b(?:{'|'.join(_SEARCHERS | _WHOLE_READERS | _PART_READERS)})\s"
)
_SHELL_WORD = re.compile(
    r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"';|&<>()])+|\|\|?|&&|[;\n]|[<>]+&?"""
)
_LAUNCHERS = re.compile(
    r"\w+=.*|-.*|sudo|env|time|command|xargs|git|uvx?|run|pipx|poetry|python[\d.]*"
)
_VALUE_OPTIONS = {"--terms", "--budget", "--path", "--kind"}
_DOC_PATH = re.compile(r"(?m)^([^\s:][^:#\n]{0,300}\.(?:mdx?|mdc|markdown))(?=[:#]|$)")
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
        command = arguments.get("command") or arguments.get("cmd") or ""
        if isinstance(command, list):  # ["bash", "-lc", "..."], or the words of one command
            command = (
                command[-1]
                if len(command) == 3
                and command[1].startswith("-")
                and command[1].endswith(("c", "Command"))
                else " ".join(command)
            )
        return list(_shell_actions(command)) if _WORTH_PARSING.search(command) else []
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
            action.tokens = 0 if failed else estimate_tokens(text) // len(actions)
            action.whole &= not failed
        elif ".m" in (start := text[:3000]):
            action.docs = tuple(dict.fromkeys(_DOC_PATH.findall(start)))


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


def _shell_actions(script: str) -> Iterator[Action]:
    words: list[str] = []
    after_pipe = False
    for word in [*_SHELL_WORD.findall(script.partition("<<")[0]), ";"]:
        if word in (";", "\n", "&&", "||", "|"):
            # After a pipe, grep filters some output; it doesn't search the repo.
            if words and (not after_pipe or words[0] == "xargs"):
                yield from _command_actions(words, piped=word == "|")
            words, after_pipe = [], word == "|"
        else:
            words.append(
                re.sub(r""""((?:[^"\\]|\\.)*)"|'([^']*)'""", _unquoted, word)
                if '"' in word or "'" in word
                else word
            )


def _unquoted(quoted: re.Match[str]) -> str:
    return quoted[2] or (quoted[1] or "").replace('\\"', '"')


def _command_actions(words: list[str], piped: bool) -> Iterator[Action]:
    while words and _LAUNCHERS.fullmatch(words[0]):
        words = words[1:]
    program = words[0].rpartition("/")[2].lower() if words else ""
    end = next((place for place, word in enumerate(words) if word.startswith(">")), len(words))
    writes = end < len(words) and words[end - 1] != "2"
    arguments = words[1 : end - (end < len(words) and not writes)]
    plain = [word for word in arguments if not word.startswith("-")]
    if program == "docmap" and "lookup" in arguments[:3]:
        yield _lookup(arguments[arguments.index("lookup") + 1 :])
    elif program in _SEARCHERS and "--files" not in arguments:
        yield Action("search", plain[-1] if len(plain) > 1 else "")
    elif program in _WHOLE_READERS and not writes:
        yield from (Action("read", path, whole=not piped) for path in plain)
    elif (
        program in _PART_READERS
        and plain
        and not writes
        and not any(word.startswith("-i") for word in arguments)
    ):
        yield Action("read", plain[-1])


def _lookup(arguments: list[str]) -> Action:
    query, terms = [], []
    rest = iter(arguments)
    for word in rest:
        option, equals, value = word.partition("=")
        if option in _VALUE_OPTIONS:
            value = value if equals else next(rest, "")
            terms += [value] * (option == "--terms")
        elif word not in ("--", "--json", "--explain"):
            query.append(word)
    return Action("lookup", " ".join(query), " ".join(terms))
