"""What agents send to a hook, and what they take back."""

import os
import re
from typing import Any, NamedTuple

_PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt")
_TOOL_EVENTS = ("PreToolUse", "BeforeTool", "preToolUse")
_READ_TOOLS = ("read", "read_file", "view")
_SHELL_TOOLS = ("bash", "shell", "run_shell_command")
_PATH_KEYS = ("file_path", "filePath", "absolute_path", "path")
_FOLDER_KEYS = ("workdir", "dir_path", "directory")
_START_KEYS = ("offset", "start_line", "startLine")
_END_KEYS = ("limit", "end_line", "endLine", "view_range", "pages")


class Event(NamedTuple):
    name: str
    folder: str  # where the agent is
    conversation: str
    subagent: str  # empty for the main thread
    prompt: str = ""
    whole_reads: tuple[str, ...] = ()  # absolute paths


def event_from(sent: dict[str, Any]) -> Event | None:
    """None for anything but a prompt or a read of whole files."""
    name, folder = sent["hook_event_name"], sent.get("cwd") or os.getcwd()
    conversation = sent.get("session_id") or sent["conversation_id"]
    event = Event(name, folder, str(conversation), str(sent.get("agent_id") or ""))
    if name in _PROMPT_EVENTS:
        return event._replace(prompt=sent["prompt"].strip())
    if name not in _TOOL_EVENTS:
        return None
    tool, arguments = sent["tool_name"].lower(), sent["tool_input"]
    paths = []
    if tool in _READ_TOOLS and not _is_a_range(arguments):
        paths = [_first(arguments, _PATH_KEYS)]
    elif tool in _SHELL_TOOLS:
        folder = os.path.join(folder, _first(arguments, _FOLDER_KEYS))
        paths = _catted(arguments["command"])
    return event._replace(whole_reads=tuple(os.path.join(folder, path) for path in paths if path))


def added_context(event: Event, text: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}


def refusal(event: Event, text: str, is_flat: bool) -> dict[str, Any]:
    """Each agent heeds one of these forms. The flat ones would fail Codex's strict schema."""
    denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
    nested = {"hookSpecificOutput": {"hookEventName": event.name, **denial}}
    if is_flat:
        return nested | denial | {"permission": "deny", "user_message": text, "agent_message": text}
    return nested | {"decision": "block", "reason": text}


def _first(arguments: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((str(arguments[key]) for key in keys if arguments.get(key)), "")


def _is_a_range(arguments: dict[str, Any]) -> bool:
    return bool(_first(arguments, _END_KEYS)) or _first(arguments, _START_KEYS) not in ("", "1")


def _catted(command: str) -> list[str]:
    """The files of a plain `cat`, perhaps after a `cd`. Anything more may have another purpose."""
    if "cat" not in command or re.search(r"[|;<>$`*?(\n]", command.strip()):
        return []
    import shlex

    words, folder = shlex.split(command), ""
    if words[0] == "cd" and words[2:3] == ["&&"]:
        words, folder = words[3:], words[1]
    if words[0] != "cat" or any("&" in word for word in words):
        return []
    return [os.path.join(folder, word) for word in words[1:] if not word.startswith("-")]
