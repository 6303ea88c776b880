"""Made-up log records, in each agent's shapes."""

import json
from datetime import UTC, datetime

START = datetime(2026, 12, 1, 12, tzinfo=UTC).timestamp()


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def stamp(seconds):
    return datetime.fromtimestamp(START + seconds, UTC).isoformat()


def dsh_header(name="s1", **fields):
    return {
        "type": "session",
        "version": 4,
        "id": name,
        "createdAt": START * 1000,
        "cwd": "/w",
        **fields,
    }


def dsh_event(kind, at=0, **data):
    return {"type": kind, "time": (START + at) * 1000, "data": data}


def dsh_step(uncached, cached=0, output=0, at=0, model="deepseek-flash"):
    usage = {"inputTokens": uncached, "cacheReadTokens": cached, "outputTokens": output}
    return dsh_event(
        "assistant/message",
        at,
        usage=usage,
        stream=[{"usage": usage}],
        message={"source": {"model": model}},
    )


def dsh_tool(name, result="", **arguments):
    return [
        dsh_event("tool/call", callId="c", name=name, arguments=json.dumps(arguments)),
        dsh_event(
            "tool/result",
            message={"source": {"callId": "c"}, "content": [{"type": "text", "text": result}]},
        ),
    ]


def dsh_prompts(prompts, name="s1", at=0):
    """A conversation with a warm cache, which compacts wherever its prompt shrinks."""
    records = [dsh_header(name)]
    for before, prompt in zip([0, *prompts], prompts, strict=False):
        if prompt < before:
            usage = {"inputTokens": 0, "cacheReadTokens": before, "outputTokens": 2000}
            records.append(dsh_event("compaction/summary", at, usage=usage, model="deepseek-flash"))
        cached = before if prompt >= before else 6000
        records.append(dsh_step(prompt - cached, cached, 200, at))
    return records


def claude_reply(call, output=1, content=(), session="s1", at=0, model="claude-opus-5", **fields):
    usage = {
        "input_tokens": 3,
        "cache_read_input_tokens": 1000,
        "cache_creation_input_tokens": 200,
        "output_tokens": output,
    }
    message = {"id": call, "model": model, "content": list(content), "usage": usage}
    return {
        "type": "assistant",
        "sessionId": session,
        "cwd": "/w",
        "timestamp": stamp(at),
        "message": message,
        **fields,
    }


def claude_tool(call, name, result="", **arguments):
    block = {"type": "tool_result", "tool_use_id": call, "content": result}
    return [
        claude_reply(
            call, content=[{"type": "tool_use", "id": call, "name": name, "input": arguments}]
        ),
        {"type": "user", "sessionId": "s1", "message": {"content": [block]}},
    ]


def codex_record(kind, at=0, **payload):
    return {"timestamp": stamp(at), "type": kind, "payload": payload}


def codex_opening(name="t1", **fields):
    return [
        codex_record("session_meta", id=name, **{"cwd": "/w"} | fields),
        codex_record("turn_context", model="gpt-5.5"),
    ]


def codex_usage(prompt, cached=0):
    return {"input_tokens": prompt, "cached_input_tokens": cached, "output_tokens": 10}


def codex_count(running_total, prompt, cached=0, at=0):
    info = {
        "total_token_usage": {"total_tokens": running_total},
        "last_token_usage": codex_usage(prompt, cached),
    }
    return codex_record("event_msg", at, type="token_count", info=info)


def codex_call(response, prompt, cached=0):
    return codex_record(
        "token_usage_record", response_id=response, usage=codex_usage(prompt, cached)
    )
