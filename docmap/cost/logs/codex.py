"""Codex CLI, from 0.39 on."""

from sys import intern

import orjson

from docmap.cost.logs.reader import Reader, Record, seconds, tier_of
from docmap.cost.logs.records import Step
from docmap.cost.logs.tool_calls import (
    estimate_tokens,
    note_result,
    pointer_actions,
    text_of,
    tool_actions,
)


class CodexReader(Reader):
    agent = "codex"

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._model = ""
        self._tier = ""
        self._ancestors: set[str] = set()  # the threads that this one was forked from
        self._running_total = 0
        self._responses: set[str] = set()  # those with a usage record, which old logs lack
        self._last_response = ""

    @staticmethod
    def folder_of(record: Record) -> str | None:
        return record["payload"].get("cwd", "") if record.get("type") == "session_meta" else None

    def take(self, record: Record) -> bool:
        kind, payload, chat = record["type"], record["payload"], self.conversation
        if kind == "event_msg":
            self._take_event(record, payload)
        elif kind == "response_item":
            if payload["type"] == "function_call":
                name = f"{payload.get('namespace', '')}__{payload['name']}".removeprefix("__")
                self.awaiting[payload["call_id"]] = tool_actions(
                    name, orjson.loads(payload["arguments"] or "{}")
                )
            elif payload["type"] == "message" and payload.get("role") == "developer":
                chat.act(pointer_actions(text_of(payload["content"])))
            elif payload["type"] == "function_call_output" and (
                actions := self.awaiting.pop(payload["call_id"], None)
            ):
                note_result(chat.act(actions), payload["output"])  # by now, its step is logged
        elif kind == "token_usage_record":
            self._take_usage(record, payload)
        elif kind == "compacted":
            if self._responses and payload.get("compaction_response_id") == self._last_response:
                chat.summary_calls.append(chat.steps.pop())
            if chat.steps or not chat.forked_from:  # a fork opens with its parent's
                chat.compactions.append(len(chat.steps))
            self._last_response = ""
        elif kind == "turn_context":
            self._model = intern(payload.get("model") or "")
            self._tier = tier_of(payload.get("service_tier", self._tier))
        elif kind == "world_state":
            for key, field, part in (
                ("agents_md", "text", "instructions"),
                ("host_skills", "body", "skills"),
            ):
                if not chat.steps and (text := (payload["state"].get(key) or {}).get(field)):
                    chat.floor_parts[part] = estimate_tokens(text)
        elif kind == "session_meta":
            return self._take_header(payload)
        else:
            return False
        return True

    def _take_header(self, meta: Record) -> bool:
        """A fork opens with its own header, and then with copies of its ancestors'."""
        chat, thread, parent = self.conversation, str(meta["id"]), _parent_of(meta)
        if not chat.id:
            chat.id, chat.folder, chat.forked_from = thread, str(meta.get("cwd", "")), parent
            chat.is_subagent = bool(
                _spawned(meta)
                or meta.get("parent_thread_id")
                or meta.get("thread_source") == "subagent"
            )
        elif thread != chat.id and (chat.steps or thread not in self._ancestors):
            return False
        self._ancestors.add(parent)
        return True

    def _take_usage(self, record: Record, payload: Record) -> None:
        if payload["response_id"] not in self._responses:
            self._last_response = payload["response_id"]
            self._responses.add(self._last_response)
            self._add_step(record, payload["usage"], payload)

    def _take_event(self, record: Record, event: Record) -> None:
        kind, chat = event["type"], self.conversation
        if kind == "token_count":
            info = event.get("info")
            # These events repeat; only one whose running total has moved is a call.
            if (
                info
                and not self._responses
                and info["total_token_usage"]["total_tokens"] != self._running_total
            ):
                self._running_total = info["total_token_usage"]["total_tokens"]
                if info["last_token_usage"]["input_tokens"]:
                    self._add_step(record, info["last_token_usage"], {})
                    chat.maybe_copied += 1
        elif kind == "thread_settings_applied":
            self._tier = tier_of(event["thread_settings"].get("service_tier", self._tier))
        elif kind in ("task_started", "user_message"):
            chat.turn += 1
        elif kind == "item_completed" and (item := event["item"])["id"] not in self.awaiting:
            # A call made from a script shows only here.
            if item["type"] == "CommandExecution":
                actions = chat.act(tool_actions("shell", item))
                note_result(actions, item.get("aggregated_output"), bool(item.get("exit_code")))
            elif item["type"] == "McpToolCall":
                actions = chat.act(
                    tool_actions(f"{item['server']}__{item['tool']}", item["arguments"])
                )
                note_result(actions, text_of((item.get("result") or {}).get("content")))

    def _add_step(self, record: Record, usage: Record, call: Record) -> None:
        cached, written = (
            int(usage.get("cached_input_tokens") or 0),
            int(usage.get("cache_write_input_tokens") or 0),
        )
        uncached = int(usage["input_tokens"]) - cached - written  # its input count includes both
        step = Step(
            seconds(record.get("timestamp")),
            intern(call.get("model") or self._model),
            uncached,
            cached,
            written,
            int(usage["output_tokens"]),
            tier=tier_of(call.get("service_tier"), self._tier),
        )
        self.conversation.steps.append(step)


def _spawned(meta: Record) -> object:
    """What a header says of the subagent that wrote the log, if one did."""
    source = meta.get("source")
    return source.get("subagent") if isinstance(source, dict) else None


def _parent_of(meta: Record) -> str:
    spawned = _spawned(meta)
    spawn = spawned.get("thread_spawn", {}) if isinstance(spawned, dict) else {}
    parent = meta.get("forked_from_id") or meta.get("parent_thread_id")
    return str(parent or spawn.get("parent_thread_id") or "")
