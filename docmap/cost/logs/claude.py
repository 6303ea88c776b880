"""Claude Code."""

from sys import intern

from docmap.cost.logs.reader import Reader, Record, seconds
from docmap.cost.logs.records import Conversation, Step
from docmap.cost.logs.tool_calls import note_result, tool_actions

_WITHOUT_USAGE = {
    "summary", "attachment", "progress", "queue-operation", "file-history-snapshot",
    "custom-title", "last-prompt",
}  # fmt: skip


class ClaudeReader(Reader):
    agent = "claude"
    logs = ("projects",)

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._conversations: dict[tuple[str, object], Conversation] = {}
        self._places: dict[str, tuple[list[Step], int]] = {}  # by message id
        self._tool_uses: set[str] = set()

    @staticmethod
    def folder_of(record: Record) -> str | None:
        is_message = record.get("type") in ("user", "assistant", "system") and "sessionId" in record
        return record.get("cwd", "") if is_message else None

    def take(self, record: Record) -> bool:
        kind = record["type"]
        if kind == "assistant":
            self._take_reply(record, self._conversation_of(record))
        elif kind == "user":
            content = record["message"]["content"]
            results = (
                []
                if isinstance(content, str)
                else [b for b in content if b["type"] == "tool_result"]
            )
            for result in results:
                if actions := self.awaiting.pop(result["tool_use_id"], None):
                    note_result(actions, result.get("content"), result.get("is_error", False))
                    if isinstance(
                        details := record.get("toolUseResult"), dict
                    ) and "totalLines" in details.get("file", ()):
                        actions[0].whole |= (
                            details["file"]["numLines"] == details["file"]["totalLines"]
                        )
            if not (results or record.get("isMeta") or record.get("isCompactSummary")):
                self._conversation_of(record).turn += 1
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

    def _take_reply(self, record: Record, chat: Conversation) -> None:
        """A reply is logged as one line for each block, and its output count grows along them."""
        message = record["message"]
        usage, call = message["usage"], message["id"]
        if place := self._places.get(call):
            steps, number = place
            if usage["output_tokens"] > steps[number].output:
                steps[number] = steps[number]._replace(output=int(usage["output_tokens"]))
        elif message["model"] != "<synthetic>":
            step = Step(
                seconds(record.get("timestamp")),
                intern(message["model"]),
                int(usage["input_tokens"]),
                int(usage.get("cache_read_input_tokens") or 0),
                int(usage.get("cache_creation_input_tokens") or 0),
                int(usage["output_tokens"]),
                int((usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0),
            )
            self._places[call] = chat.steps, len(chat.steps)
            chat.steps.append(step)
            chat.call_ids.append(call)
        for block in message["content"]:
            if block["type"] == "tool_use" and block["id"] not in self._tool_uses:
                self._tool_uses.add(block["id"])
                if actions := tool_actions(block["name"], block["input"]):
                    self.awaiting[block["id"]] = chat.act(actions)
