"""The MCP server, through the SDK's client in both protocol generations."""

import contextlib
import http.client
import json
import os
import re
import subprocess

import anyio
import pytest
from conftest import DOCMAP, JS, call, converse, needs_node
from mcp import Client, MCPError

from docmap.tokens import count_tokens


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_three_lean_tools_give_the_command_lines_text(clinic, mode, version):
    async def talk(client):
        assert client.protocol_version == version
        tools = (await client.list_tools()).tools
        assert [(tool.name, tool.annotations.read_only_hint) for tool in tools] == [
            ("lookup", True),
            ("read", True),
            ("card", True),
        ]
        wire = json.dumps(
            [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools],
            separators=(",", ":"),
        )
        assert count_tokens(wire + client.instructions) < 370
        assert (
            await call(client, "lookup", query="歪了", terms="打印") + "\n"
            == clinic.run("lookup", "歪了", "--terms", "打印").stdout
        )
        assert (
            await call(client, "read", ref="docs/print.md") + "\n"
            == clinic.run("read", "docs/print.md").stdout
        )
        assert await call(client, "card") + "\n" == clinic.run("card").stdout

    converse(clinic, talk, mode)


def test_parallel_calls_are_never_stale(repo):
    async def talk(client):
        async def write_and_find(number):
            repo.write({f"{number}.md": f"# Topic\n\nword{number}x\n"})
            assert (await call(client, "lookup", query=f"word{number}x")).startswith(
                f"{number}.md#topic"
            )

        async with anyio.create_task_group() as group:
            for number in range(12):
                group.start_soon(write_and_find, number)

    converse(repo, talk)


def test_bad_input_names_the_fix(shared_clinic):
    async def talk(client):
        assert "needs 'query'" in await call(client, "lookup", error=True)
        assert "Did you mean 'terms'?" in await call(
            client, "lookup", error=True, query="a", term="b"
        )
        assert "positive integer" in await call(
            client, "lookup", error=True, query="a", budget="lots"
        )
        assert "docs/print.md" in await call(client, "read", error=True, ref="prnt.md")
        with pytest.raises(MCPError, match="Use one of: lookup, read, card") as raised:
            await client.call_tool("build", {})
        assert raised.value.code == -32602
        assert "纸张" in await call(
            client, "lookup", query="纸张", wait_for_previous=True, budget=400.0
        )
        assert "纸张" in await call(
            client, "lookup", query="歪", terms=["打印", "纸张"], budget="200", path=None
        )

    converse(shared_clinic, talk)


@contextlib.contextmanager
def serving(repo, **environment):
    process = repo.start("mcp", "--http", "--port", "0", env=os.environ | environment)
    try:
        yield int(re.search(r"http://127\.0\.0\.1:(\d+)/mcp", process.stderr.readline())[1])
    finally:
        process.terminate()
        process.communicate()


def status(port, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    connection.request("POST", "/mcp", '{"jsonrpc":"2.0","id":1,"method":"tools/list"}', headers)
    with contextlib.closing(connection):
        return connection.getresponse().status


def test_http_checks_host_and_origin(shared_clinic):
    async def talk(port):
        async with Client(f"http://127.0.0.1:{port}/mcp") as client:
            assert "纸张设置" in await call(client, "lookup", query="纸张")

    with serving(shared_clinic) as port:
        assert status(port) == 200
        assert status(port, Origin="http://example.com") == 403
        assert status(port, Host="example.com") == 421
        anyio.run(talk, port)


def test_beyond_loopback_a_token_is_needed(shared_clinic):
    assert "needs a bearer token" in shared_clinic.error("mcp", "--http", "--host", "0.0.0.0")
    with serving(shared_clinic, DOCMAP_TOKEN="sesame") as port:
        assert status(port) == status(port, Authorization="Bearer wrong") == 401
        assert status(port, Authorization="Bearer sesame") == 200


@needs_node
@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_with_the_javascript_sdk(shared_clinic, mode, version):
    output = subprocess.check_output(
        ["node", JS / "client.js", mode, *DOCMAP, "mcp"], cwd=shared_clinic.root, timeout=60
    )
    assert json.loads(output) == {
        "version": version,
        "tools": ["lookup", "read", "card"],
        "content": [{"type": "text", "text": shared_clinic.docs.lookup("歪了", "打印").text}],
    }
