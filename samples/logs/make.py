"""Write the made-up logs in this folder. No agent produced them, and every number is invented."""

import json
import random
from collections.abc import Iterator
from compression import zstd
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = "/home/user/clinic"
LOOKUPS = {  # query -> the doc that the agent went on to read, if the lookup missed
    "打出来是歪的": None,
    "webhook retries": None,
    "配置 热加载": None,
    "退费 流程": None,
    "挂起的号": "api/appointments.md",
    "rollback a release": None,
    "对不上账": "runbooks/insurance-reconcile.md",
}
READS = ["registry/error-codes.md", "runbooks/postgres.md", "api/prescriptions.md", "config.md"]
LINE = "A made-up line. "  # about five tokens
Record = dict[str, Any]


class Step(NamedTuple):
    time: float
    prompt: int
    cached: int
    output: int
    compacted_from: int  # the prompt that was summarised just before, or 0
    call: tuple[str, Record, str] | None  # a tool's name, arguments and result


def conversation(seed: int, day: str, steps: int, floor: int, trigger: int) -> Iterator[Step]:
    chance = random.Random(seed)
    time = datetime.fromisoformat(f"{day}T11:00+00:00").timestamp()
    prompt, cached, planned = floor, 0, []
    for number in range(steps):
        compacted_from = prompt * (prompt > trigger)
        if compacted_from:
            prompt, cached = floor + chance.randint(28_000, 36_000), floor // 2
        if number % 45 == 3:
            query, doc = chance.choice(list(LOOKUPS.items()))
            planned = [("mcp__docmap__lookup", {"query": query}, "(a made-up reply)")]
            planned += [("grep", {"pattern": query}, f"docs/{doc}"), read(doc, 400)] if doc else []
        elif number % 90 == 25:
            planned = [read(chance.choice(READS), chance.randint(600, 2400))]
        output = chance.randint(60, 700)
        call = planned.pop(0) if planned else None
        yield Step(time, prompt, cached, output, compacted_from, call)
        time += (
            gap := chance.randint(400, 1500) if chance.random() < 0.03 else chance.randint(5, 40)
        )
        cached = 0 if gap > 1200 else prompt // 64 * 64
        prompt += output + (len(call[2]) // 3 if call else int(chance.expovariate(1 / 700)))


def read(doc: str, lines: int) -> tuple[str, Record, str]:
    return "read", {"file_path": f"{FOLDER}/docs/{doc}"}, LINE * lines


def dsh(name: str, steps: list[Step]) -> Iterator[Record]:
    def event(kind: str, time: float, **data: Any) -> Record:
        return {"type": kind, "time": int(time * 1000), "data": data}

    def text(words: str) -> list[Record]:
        return [{"type": "text", "text": words}]

    start, model = steps[0].time, {"provider": "deepseek-official", "model": "deepseek-flash"}
    yield {
        "type": "session",
        "version": 4,
        "id": name,
        "createdAt": int(start * 1000),
        "cwd": FOLDER,
    }
    yield event("system/message", start, message={"content": text("A made-up prompt. " * 450)})
    for kind, lines in (
        ("agent-instructions", (steps[0].prompt - 9000) // 5),
        ("skill-catalog", 120),
    ):
        yield event("user/message", start, source={"kind": kind}, content=text(LINE * lines))
    yield event(
        "request/header", start, header={"tools": [{"description": "A made-up tool. " * 900}]}
    )
    yield event("request/context", start, contextWindow=1_000_000, **model)
    for number, step in enumerate(steps):
        if step.compacted_from:
            usage = {
                "inputTokens": 900,
                "cacheReadTokens": step.compacted_from - 900,
                "outputTokens": 2100,
            }
            yield event("compaction/summary", step.time, usage=usage, **model)
        usage = {
            "inputTokens": step.prompt - step.cached,
            "cacheReadTokens": step.cached,
            "outputTokens": step.output,
        }
        yield event("assistant/message", step.time, usage=usage, message={"source": model})
        if step.call:
            tool, arguments, result = step.call
            yield event(
                "tool/call",
                step.time,
                callId=str(number),
                name=tool,
                arguments=json.dumps(arguments),
            )
            yield event(
                "tool/result",
                step.time,
                message={"source": {"callId": str(number)}, "content": text(result)},
            )


def claude(name: str, steps: list[Step], **extra: Any) -> Iterator[Record]:
    for number, step in enumerate(steps):
        stamp = datetime.fromtimestamp(step.time, UTC).isoformat()
        usage = {
            "input_tokens": 4,
            "cache_read_input_tokens": step.cached,
            "cache_creation_input_tokens": step.prompt - step.cached - 4,
            "output_tokens": step.output,
        }
        message = {
            "id": f"{name}-{number}",
            "model": "claude-opus-5",
            "content": [],
            "usage": usage,
        }
        yield {
            "type": "assistant",
            "sessionId": "madeup-e",
            "cwd": FOLDER,
            "timestamp": stamp,
            "message": message,
            **extra,
        }


def main() -> None:
    logs = {
        "dsh-a": dsh("madeup-a", list(conversation(1, "2026-11-03", 320, 21_000, 10**6))),
        "dsh-b": dsh("madeup-b", list(conversation(2, "2026-11-10", 240, 21_000, 10**6))),
        "dsh-c": dsh("madeup-c", list(conversation(3, "2026-12-02", 350, 12_500, 150_000))),
        "dsh-d": dsh("madeup-d", list(conversation(4, "2026-12-09", 280, 12_500, 150_000))),
        "claude-e": claude("e", list(conversation(5, "2026-12-14", 40, 17_000, 10**6))),
        "claude-f": claude(
            "f",
            list(conversation(6, "2026-12-14", 8, 9000, 10**6)),
            isSidechain=True,
            agentId="madeup-f",
        ),
    }
    for name, records in logs.items():
        data = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
        Path(__file__).with_name(f"made-up-{name}.jsonl.zstd").write_bytes(zstd.compress(data))


if __name__ == "__main__":
    main()
