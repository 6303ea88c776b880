"""A model on loopback that makes the tool calls it is given, in the API format it is asked in."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

ANSWER = "Done."


class Call(NamedTuple):
    tool: str
    arguments: dict
    namespace: str = ""  # only OpenAI's Responses API has these


def anthropic_events(request, calls):
    usage = {"input_tokens": 400, "cache_read_input_tokens": 600, "output_tokens": 10}
    message = {
        "id": f"msg_{len(request['messages'])}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [],
        "usage": usage,
    }
    blocks = [
        (
            {"type": "tool_use", "id": call_id, "name": call.tool, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)},
        )
        for call_id, call in calls.items()
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER})]
    yield {"type": "message_start", "message": message}
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def responses_item(call_id, call):
    if call.tool == "tool_search":
        item = {"type": "tool_search_call", "execution": "client", "arguments": call.arguments}
    else:
        item = {"type": "function_call", "name": call.tool, "arguments": json.dumps(call.arguments)}
    return item | {"call_id": call_id} | ({"namespace": call.namespace} if call.namespace else {})


def responses_events(request, calls):
    usage = {"input_tokens": 1000, "output_tokens": 10, "total_tokens": 1010}
    response = {"id": f"resp_{len(request['input'])}", "usage": usage}
    text = {"type": "output_text", "text": ANSWER}
    answer = {"type": "message", "role": "assistant", "content": [text]}
    yield {"type": "response.created", "response": response}
    for item in [responses_item(*pair) for pair in calls.items()] or [answer]:
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": response}


def chat_events(request, calls):
    tool_calls = [
        {
            "index": index,
            "id": call_id,
            "type": "function",
            "function": {"name": call.tool, "arguments": json.dumps(call.arguments)},
        }
        for index, (call_id, call) in enumerate(calls.items())
    ]
    delta = {"role": "assistant"} | ({"tool_calls": tool_calls} if calls else {"content": ANSWER})
    usage = {
        "prompt_tokens": 1000,
        "prompt_tokens_details": {"cached_tokens": 600},
        "completion_tokens": 10,
        "completion_tokens_details": {"reasoning_tokens": 3},
        "total_tokens": 1010,
    }
    chunk = {
        "id": f"chat_{len(request['messages'])}",
        "object": "chat.completion.chunk",
        "model": request["model"],
    }
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
    yield chunk | {"choices": [{"index": 0, "delta": delta}]}
    yield chunk | {"choices": [end], "usage": usage}


def gemini_events(request, calls):
    parts = [
        {"functionCall": {"id": call_id, "name": call.tool, "args": call.arguments}}
        for call_id, call in calls.items()
    ] or [{"text": ANSWER}]
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 10, "totalTokenCount": 1010}
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    yield {"candidates": [candidate], "usageMetadata": usage}


FORMATS = {
    "/messages": anthropic_events,
    "/responses": responses_events,
    "/chat/completions": chat_events,
    ":streamGenerateContent": gemini_events,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        events = next((FORMATS[end] for end in FORMATS if path.endswith(end)), None)
        if not events:
            self.send_error(404)
            return
        request = json.loads(body)
        calls = {}
        if request.get("tools"):  # a request for a title comes without
            self.server.requests.append(request)
            calls = self.server.next_calls(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(request, calls):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if events is chat_events:
            self.wfile.write(b"data: [DONE]\n\n")


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []  # to make, one in each reply
        self.requests = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_calls(self, request):
        """The first call that is not yet in the history, by its id."""
        history = json.dumps(request)
        for number, call in enumerate(self.calls):
            if (call_id := f"call_{number:03}") not in history:
                return {call_id: call}
        return {}
