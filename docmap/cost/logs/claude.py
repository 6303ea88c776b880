"""Claude Code."""

from sys import intern

from docmap.cost.logs.reader import Reader, Record, seconds, tier_of
from docmap.cost.logs.records import Conversation, Step
from docmap.cost.logs.tool_calls import note_result, pointer_actions, tool_actions

_WITHOUT_USAGE = {
    "summary", "progress", "queue-operation", "file-history-snapshot",
    "custom-title", "last-prompt",
}  # fmt: skip


class ClaudeReader(Reader):
    agent = "claude"

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._conversations: dict[tuple[str, object], Conversation] = {}
        self._places: dict[str, tuple[list[Step], int]] = {}  # by message id
        self._tool_uses: set[str] = set()
        self._last_line: object = None  # most lines only repeat the usage of the one before

    @staticmethod
    def folder_of(record: Record) -> str | None:
        is_message = record.get("type") in ("user", "assistant", "system") and "sessionId" in record
        return record.get("cwd", "") if is_message else None

    def take(self, record: Record) -> bool:
        kind = record["type"]
        if kind == "assistant":
            self._take_reply(record, self._conversation_of(record))
        elif kind == "user":
            self._take_user_message(record)
        elif kind == "attachment":
            if (attached := record.get("attachment", {})).get("type") == "hook_additional_context":
                self._conversation_of(record).act(pointer_actions("\n".join(attached["content"])))
        elif kind == "system":
            if record.get("subtype") == "compact_boundary":  # the summarising call is not logged
                chat = self._conversation_of(record)
                chat.compactions.append(len(chat.steps))
        else:
            return kind in _WITHOUT_USAGE
        return True

    def finish(self) -> list[Conversation]:
        return list(self._conversations.values())

    def _conversation_of(self, record: Record) -> Conversation:
        """A subagent's lines carry its parent's session id, and old logs mix the two."""
        key = record["sessionId"], record.get("isSidechain") and record.get("agentId", "sidechain")
        if key not in self._conversations:
            name = str(key[1] or key[0])
            self._conversations[key] = Conversation(
                self.agent, self.conversation.file, name, str(record.get("cwd", "")), bool(key[1])
            )
        return self._conversations[key]

    def _take_user_message(self, record: Record) -> None:
        content = record["message"]["content"]
        blocks = [] if isinstance(content, str) else content
        results = [block for block in blocks if block["type"] == "tool_result"]
        for result in results:
            if actions := self.awaiting.pop(result["tool_use_id"], None):
                note_result(actions, result.get("content"), result.get("is_error", False))
                details = record.get("toolUseResult")
                if isinstance(details, dict) and "totalLines" in details.get("file", ()):
                    actions[0].whole |= details["file"]["numLines"] == details["file"]["totalLines"]
        if not (results or record.get("isMeta") or record.get("isCompactSummary")):
            self._conversation_of(record).turn += 1

    def _take_reply(self, record: Record, chat: Conversation) -> None:
        """A reply is logged as one line for each block, and its last line has the true usage."""
        message = record["message"]
        usage, call = message["usage"], message["id"]
        if place := self._places.get(call):
            steps, number = place
            earlier = steps[number]
            if (call, message["model"], usage) != self._last_line:
                later = _step(earlier.time, message["model"], usage)
                # Some gateways close a reply with a line that counts nothing but its output.
                truest = later if later.prompt else earlier
                steps[number] = truest._replace(output=max(earlier.output, later.output))
        elif message["model"] != "<synthetic>":
            self._places[call] = chat.steps, len(chat.steps)
            chat.steps.append(_step(seconds(record.get("timestamp")), message["model"], usage))
            chat.call_ids.append(call)
        self._last_line = call, message["model"], usage
        for block in message["content"]:
            if block["type"] == "tool_use" and block["id"] not in self._tool_uses:
                self._tool_uses.add(block["id"])
                if actions := tool_actions(block["name"], block["input"]):
                    self.awaiting[block["id"]] = chat.act(actions)


def _step(time: float, model: str, usage: Record) -> Step:
    # The totals in `usage` cover only the model's own messages among its iterations.
    inner_calls = [
        _step(time, part.get("model") or model, part | {"iterations": None})
        for part in usage.get("iterations") or ()
        if part.get("type", "message") not in ("message", "fallback_message")
    ]
    return Step(
        time,
        intern(model),
        int(usage["input_tokens"]),
        int(usage.get("cache_read_input_tokens") or 0),
        int(usage.get("cache_creation_input_tokens") or 0),
        int(usage["output_tokens"]),
        int((usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0),
        tier_of(usage.get("speed"), usage.get("service_tier")),
        tuple(inner_calls),
    )
