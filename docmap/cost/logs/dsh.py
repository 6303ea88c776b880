"""DeepSeek Harness: formats 0 and 4."""

from math import inf

import orjson

from docmap.cost.logs.reader import Reader, Record
from docmap.cost.logs.records import Conversation, Step
from docmap.cost.logs.tool_calls import (
    estimate_tokens,
    note_result,
    pointer_actions,
    text_of,
    tool_actions,
)

_FAMILIES = {
    "agent", "approval", "assistant", "compaction", "permission", "request", "sandbox", "session",
    "step", "subagent", "system", "tool", "turn", "user", "working-directory",
}  # fmt: skip
_PLAIN_TYPES = {"session", "text-chunks", "reasoning-chunks", "tool-call-chunks"}
_YEAR_3000 = 32_503_680_000
_FLOOR_SOURCES = {"agent-instructions": "instructions", "skill-catalog": "skills"}


class DshReader(Reader):
    agent = "dsh"

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._header: Record = {}
        self._model = ""

    @staticmethod
    def folder_of(record: Record) -> str | None:
        return (
            record.get("cwd", "")
            if record.get("type") == "session" and "createdAt" in record
            else None
        )

    def take(self, record: Record) -> bool:
        kind, data, chat = record["type"], record.get("data", {}), self.conversation
        if record.get("seq", inf) < self._header.get("seedLength", 0):
            return True  # a copy of the parent's
        if kind == "assistant/message":
            if usage := data.get("usage"):  # the copies in chunks and in `stream` are left alone
                chat.steps.append(self._step(record, usage, data["message"].get("source", {})))
        elif kind == "tool/call":
            if actions := tool_actions(data["name"], orjson.loads(data["arguments"] or "{}")):
                self.awaiting[data["callId"]] = chat.act(actions)
        elif kind == "tool/result":
            # Pruning logs a second result for a call, which by then awaits none.
            if actions := self.awaiting.pop(data["message"]["source"]["callId"], []):
                message = data["message"]
                failed = message.get("isError") or any(
                    block.get("isError") for block in message["content"]
                )
                note_result(actions, message["content"], failed)
                if "totalLines" in (meta := data.get("meta") or {}):
                    actions[0].whole |= len(meta["lines"]) == meta["totalLines"]
        elif kind == "tool/ptc-dispatch":
            arguments = (
                orjson.loads(data["arguments"])
                if isinstance(data["arguments"], str)
                else data["arguments"]
            )
            note_result(
                chat.act(tool_actions(data["name"], arguments)),
                data.get("content"),
                data.get("isError"),
            )
        elif kind == "compaction/summary":
            chat.compactions.append(len(chat.steps))
            if data.get("usage"):
                chat.summary_calls.append(self._step(record, data["usage"], data))
        elif kind == "compaction/prune":
            chat.prunings.add(len(chat.steps))
        elif kind == "assistant/attempt":
            chunks = [item.get("chunk", item) for item in data.get("stream", [])]
            for usage in [chunk["usage"] for chunk in chunks if "usage" in chunk][-1:]:
                chat.failed_calls.append(self._step(record, usage, {}))
        elif kind == "turn/start":
            chat.turn += 1
        elif kind == "request/context":
            chat.context_window, self._model = data.get("contextWindow"), data.get("model", "")
        elif kind == "session":
            if self._header:
                return False
            self._header = record
            self._start()
        elif kind == "session/end-seed":
            # A plain resume logs this too, and cutting there would lose real usage.
            if data.get("inherited") or ("seq" not in record and self._header.pop("seedLength", 0)):
                self._start()
        elif kind == "user/message" and (said := pointer_actions(text_of(data.get("content")))):
            chat.act(said)
        elif not chat.steps:
            self._note_floor(kind, data)
        family, slash, _ = kind.partition("/")
        return family in _FAMILIES if slash else kind in _PLAIN_TYPES

    def _start(self) -> None:
        header, before = self._header, self.conversation
        is_subagent = header.get("origin") == "subagent" or header.get("delegationDepth", 0) > 0
        self.conversation = Conversation(
            self.agent,
            before.file,
            str(header.get("id") or before.file),
            str(header.get("cwd", "")),
            is_subagent,
        )

    def _step(self, record: Record, usage: Record, source: Record) -> Step:
        if not 0 <= (time := (record.get("time") or self._header["createdAt"]) / 1000) < _YEAR_3000:
            raise ValueError("not a time in milliseconds")
        return Step(
            time,
            str(source.get("model") or self._model),
            int(usage["inputTokens"]),
            int(usage.get("cacheReadTokens") or 0),
            int(usage.get("cacheWriteTokens") or 0),
            int(usage["outputTokens"]),
        )

    def _note_floor(self, kind: str, data: Record) -> None:
        parts = self.conversation.floor_parts
        if kind == "system/message":
            parts["system prompt"] = estimate_tokens(text_of(data["message"]["content"]))
        elif kind == "request/header":
            parts["tools"] = estimate_tokens(orjson.dumps(data["header"].get("tools", "")).decode())
        elif kind == "user/message" and (
            part := _FLOOR_SOURCES.get(data.get("source", {}).get("kind"))
        ):
            parts[part] += estimate_tokens(text_of(data["content"]))
