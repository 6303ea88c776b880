"""OpenCode, which keeps all of its sessions in one SQLite file."""

import contextlib
import os
import sqlite3
from collections.abc import Callable
from pathlib import Path

import orjson

from docmap.cost.logs.reader import MALFORMED, Record
from docmap.cost.logs.records import Conversation, LogFile, Step
from docmap.cost.logs.tool_calls import note_result, pointer_actions, tool_actions
from docmap.errors import UnreadableError

AGENT = "opencode"
# The file also holds credentials, so only these three tables are ever read.
_SESSIONS = "SELECT id, parent_id, directory FROM session"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"


def usual_databases() -> list[str]:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    folder = Path(data, "opencode")
    named = os.environ.get("OPENCODE_DB")
    files = [folder / named] if named else sorted(folder.glob("opencode*.db"))
    return [str(file) for file in files if file.is_file()]


def read_database(path: str, is_wanted: Callable[[str], bool]) -> LogFile:
    """`is_wanted` is asked of each session's working folder."""
    conversations, unknown = [], 0
    try:
        with contextlib.closing(
            sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)
        ) as database:
            for session, parent, folder in database.execute(_SESSIONS).fetchall():
                if is_wanted(str(folder)):
                    chat = Conversation(AGENT, path, str(session), str(folder), bool(parent))
                    unknown += _read_session(database, chat)
                    conversations.append(chat)
    except sqlite3.Error as error:
        raise UnreadableError(f"not a database of OpenCode's ({error})") from error
    return LogFile(conversations, 0, unknown)


def _read_session(database: sqlite3.Connection, chat: Conversation) -> int:
    """Returns how many messages had a shape that we don't know."""
    unknown = 0
    for message_id, data in database.execute(_MESSAGES, [chat.id]):
        try:
            parts = [orjson.loads(part) for (part,) in database.execute(_PARTS, [message_id])]
            _take(orjson.loads(data), parts, chat)
        except MALFORMED:
            unknown += 1
    return unknown


def _take(message: Record, parts: list[Record], chat: Conversation) -> None:
    if message["role"] == "user":
        chat.turn += any(part["type"] == "text" and not part.get("synthetic") for part in parts)
        for part in parts:
            chat.act(pointer_actions(part["text"]) if part.get("synthetic") else [])
        return
    tokens = message["tokens"]
    step = Step(
        message["time"]["created"] / 1000,
        str(message["modelID"]),
        int(tokens["input"]),
        int(tokens["cache"]["read"]),
        int(tokens["cache"]["write"]),
        int(tokens["output"]) + int(tokens["reasoning"]),  # it logs them apart
    )
    if not step.prompt:  # it was cut short
        return
    if message.get("summary"):
        chat.compactions.append(len(chat.steps))
        chat.summary_calls.append(step)
        return
    chat.steps.append(step)
    # A fork copies its messages under new ids, but with their times and counts.
    chat.call_ids.append(f"{AGENT} {step.time} {step.token_counts}")
    for part in (part for part in parts if part["type"] == "tool"):
        state = part["state"]
        actions = chat.act(tool_actions(part["tool"], state.get("input")))
        note_result(actions, state.get("output") or state.get("error"), state["status"] == "error")
