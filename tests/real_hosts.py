"""The real DSH and Codex, driven by a scripted model on loopback. Run by `make hosts` only."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

LOOKUP = json.dumps({"query": "打出来是歪的", "terms": "打印 纸张 偏移"})
SKILL = "---\nname: {0}\ndescription: About {0}\n---\nBody.\n"
# Each holds its own name, so that a request shows which were sent.
CANDIDATES = [
    "AGENTS.local.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "docs/AGENTS.md",
    ".claude/rules/a.md", ".github/copilot-instructions.md",
]  # fmt: skip
SKILLS = {
    f".{folder}/skills/{folder}-probe/SKILL.md": f"{folder}-probe"
    for folder in ("agents", "dsh", "claude")
}


def messages_events(request):
    """Anthropic's format, which DSH speaks. Its request for a title comes without tools."""
    asks = request.get("tools") and "tool_result" not in json.dumps(request["messages"])
    block = (
        {"type": "tool_use", "id": "call_1", "name": "mcp__docmap__lookup", "input": {}}
        if asks
        else {"type": "text", "text": ""}
    )
    delta = (
        {"type": "input_json_delta", "partial_json": LOOKUP}
        if asks
        else {"type": "text_delta", "text": "Done."}
    )
    usage = {"input_tokens": 1000, "output_tokens": 10}
    message = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [],
        "usage": usage,
    }
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if asks else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def responses_events(request):
    """OpenAI's format, which Codex speaks. It has to search for an MCP tool before calling it."""
    script = [
        {
            "type": "tool_search_call",
            "call_id": "call_1",
            "execution": "client",
            "arguments": {"query": "docmap lookup"},
        },
        {
            "type": "function_call",
            "call_id": "call_2",
            "namespace": "mcp__docmap",
            "name": "lookup",
            "arguments": LOOKUP,
        },
        {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "Done."}],
        },
    ]
    done = sum(item.get("type", "").endswith("_output") for item in request["input"])
    response = {
        "id": f"resp_{done}",
        "usage": {"input_tokens": 1000, "output_tokens": 10, "total_tokens": 1010},
    }
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": script[done]}
    yield {"type": "response.completed", "response": response}


@pytest.fixture
def model():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in (messages_events if "messages" in request else responses_events)(request):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def project(clinic):
    probes = {path: f"probe of {path}!\n" for path in CANDIDATES}
    return clinic.commit(probes | {path: SKILL.format(name) for path, name in SKILLS.items()})


def drive(project, *command, **environment):
    options = {"cwd": project.root, "stdin": subprocess.DEVNULL, "timeout": 180, "check": True}
    subprocess.run(command, env=os.environ | environment, **options)


def escaped(text):
    return json.dumps(text)[1:-1]


def assert_wired(project, agent, requests):
    first, last = json.dumps(requests[0]), json.dumps(requests[-1])
    shell = escaped(project.text("AGENTS.md").split("<!-- docmap:")[1])
    assert first.count(shell) == 1
    assert escaped(project.docs.lookup(**json.loads(LOOKUP)).text) in last

    marks = {path: f"probe of {path}!" for path in CANDIDATES}
    marks |= {c.path: c.path.split("/")[-2] for c in project.docs.cards() if c.kind == "skill"}
    sent = {path for path, mark in marks.items() if mark in first.replace(shell, "")}
    [floor] = json.loads(project.run("floor", "--agent", agent, "--json").stdout)["agents"]
    assert {file["path"] for file in floor["files"]} == sent | {"AGENTS.md"}

    assert json.loads(project.run("cost", "--json").stdout)["totals"]["calls"] == len(requests)
    assert json.loads(project.run("cost", "misses", "--json").stdout)["lookups"] == 1


def test_dsh(project, model, tmp_path):
    printed = project.run("init", "--agent", "dsh").stdout
    offline = "".join(
        f"- {{id: {row}, disabled: true}}\n"
        for row in ("session-log-deepseek", "session-telemetry-otel")
    )
    (patch := tmp_path / "patch.yml").write_text(printed[printed.index("- insert:") :] + offline)
    settings = {
        "DEEPSEEK_BASE_URL": model.url,
        "DEEPSEEK_API_KEY": "none",
        "DSH_TELEMETRY_DISABLED": "1",
    }
    drive(
        project,
        "dsh",
        "--profile",
        "headless",
        "--patch",
        patch,
        "Why is the print skewed?",
        **settings,
    )
    assert_wired(project, "dsh", [request for request in model.requests if request.get("tools")])


def test_codex(project, model, home):
    project.run("init", "--agent", "codex")
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(f"""
        model = "gpt-5.5"
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics.enabled = false
        model_providers.mock.name = "mock"
        model_providers.mock.base_url = "{model.url}/v1"
        model_providers.mock.wire_api = "responses"
        projects."{project.root}".trust_level = "trusted"
    """)
    drive(
        project,
        "codex",
        "exec",
        "--disable",
        "plugins",
        "--disable",
        "apps",
        "Why is the print skewed?",
    )
    assert_wired(project, "codex", model.requests)
