"""Finding a repo's logs, and counting each call once however often it was copied."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from docmap.cost.logs.files import READERS, read_log, working_folder
from docmap.cost.logs.opencode import read_database, usual_databases
from docmap.cost.logs.records import Conversation
from docmap.errors import DocmapError, UnreadableError
from docmap.filenames import resolve_inside
from docmap.hosts.host import agent_home
from docmap.hosts.table import hosts_named

_LOG_NAME = re.compile(r"\.jsonl(\.zstd?)?$|^opencode.*\.db$")
_DSH_VERSION = re.compile(r"session(?:\.v(\d+))?\.jsonl")


class Logs(NamedTuple):
    conversations: list[Conversation]  # oldest first
    torn_lines: int
    unknown_records: int
    unread: dict[str, str]  # file -> why


def load_logs(named: Sequence[str], root: str) -> Logs:
    """Those named (files or folders), or else the repo's own from each agent's usual place."""
    files = [
        file for path in named for file in (_logs_under(path) if os.path.isdir(path) else [path])
    ]
    conversations, unread = [], {}
    torn = unknown = 0
    files = list(dict.fromkeys(files if named else _usual_logs(root)))
    for file in files:
        try:
            if file.endswith(".db"):
                log = read_database(file, lambda folder: bool(named) or _lies_in(root, folder))
            else:
                log = read_log(file)
        except UnreadableError as error:
            unread[file] = str(error)
        else:
            conversations += log.conversations
            torn, unknown = torn + log.torn, unknown + log.unknown
    if len(unread) == len(files) or not (named or conversations):
        causes = "; ".join(f"{file}: {why}" for file, why in list(unread.items())[:5])
        raise DocmapError(
            f"{causes or 'found no logs for ' + (', '.join(named) or root)}. Name an agent's .jsonl"
            " files, or their folder."
        )
    return Logs(_without_copies(conversations), torn, unknown, unread)


def _usual_logs(root: str) -> Iterator[str]:
    for reader in READERS:
        [host] = hosts_named([reader.agent])
        for folder in host.log_folders:
            for file in _logs_under(os.path.join(agent_home(host), folder)):
                with contextlib.suppress(UnreadableError):
                    if _lies_in(root, working_folder(file)):
                        yield file
    yield from usual_databases()


def _lies_in(root: str, folder: str) -> bool:
    return os.path.isabs(folder) and resolve_inside(root, folder) is not None


def _logs_under(top: str) -> Iterator[str]:
    for folder, _, names in sorted(os.walk(top)):
        # DSH leaves a session's older formats beside the newest.
        versions = {
            name: int(match[1] or 0) for name in names if (match := _DSH_VERSION.match(name))
        }
        newest = max(versions.values(), default=0)
        for name in sorted(filter(_LOG_NAME.search, names)):
            if versions.get(name, newest) == newest:
                yield os.path.join(folder, name)


def _without_copies(conversations: list[Conversation]) -> list[Conversation]:
    # The same log in two places or two encodings: the longer is the later.
    by_length = sorted(conversations, key=lambda chat: len(chat.steps))
    # Logs whose calls have ids are all kept, since their copies are found call by call.
    distinct = {
        (chat.agent, chat.id, number if chat.call_ids else None): chat
        for number, chat in enumerate(by_length)
    }
    inherited = {
        key: _copied_from_parent(chat, distinct.get((chat.agent, chat.forked_from, None)))
        for key, chat in distinct.items()
    }
    seen: dict[str, tuple[Conversation, int]] = {}
    for key, chat in sorted(distinct.items(), key=lambda item: _precedence(item[1])):
        copied = set(range(inherited[key]))
        for number, call in enumerate(chat.call_ids):
            if call in seen:
                copied.add(number)
                owner, place = seen[call]  # the other copy may have been cut short
                owner.steps[place] = max(
                    owner.steps[place], chat.steps[number], key=lambda step: step.output
                )
        calls = [call for number, call in enumerate(chat.call_ids) if number not in copied]
        if copied:
            chat.forget(copied)
        seen.update((call, (chat, number)) for number, call in enumerate(calls))
    return sorted(
        (chat for chat in distinct.values() if chat.steps or chat.compactions), key=_start
    )


def _copied_from_parent(chat: Conversation, parent: Conversation | None) -> int:
    """A Codex fork replays its parent's token counts, under new times."""
    if not chat.forked_from:
        return 0
    if parent is None:
        # Where its own calls are logged in the newer form, those in the older are the parent's.
        chat.uncertain = chat.maybe_copied == len(chat.steps)
        return 0 if chat.uncertain else chat.maybe_copied
    theirs = {step.token_counts for step in parent.steps + parent.summary_calls}
    opening = chat.steps[: chat.maybe_copied]
    return len(list(takewhile(lambda step: step.token_counts in theirs, opening)))


def _precedence(chat: Conversation) -> tuple[bool, float, int]:
    """The original comes before its resumed or side copies."""
    return chat.is_subagent, _start(chat), len(chat.steps)


def _start(chat: Conversation) -> float:
    return chat.steps[0].time if chat.steps else 0
