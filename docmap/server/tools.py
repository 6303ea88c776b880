"""Three read-only tools that return the command line's text.

Every word of the schemas is paid for on each turn, so they are written by hand.
"""

import contextlib
import re
import threading
from collections.abc import Callable
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from docmap.api import DocMap
from docmap.errors import DocmapError, did_you_mean
from docmap.version import __version__

INSTRUCTIONS = "This repo's docs and rules. Call lookup, with terms, before you grep or open docs."
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}


def _tool(
    name: str, description: str, required: list[str], **properties: dict[str, str]
) -> types.Tool:
    return types.Tool(
        name=name,
        description=description,
        input_schema={"type": "object", "properties": properties}
        | ({"required": required} if required else {}),
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
        # Claude Code would otherwise hide the tool behind a search.
        _meta={"anthropic/alwaysLoad": True} if name == "lookup" else None,
    )


TOOLS = {
    tool.name: tool
    for tool in (
        _tool(
            "lookup",
            "Find the doc sections that answer a question. Always pass terms: words the docs likely"
            " use, in their language. Don't grep for what it says the docs lack.",
            ["query"],
            query=_TEXT,
            terms=_TEXT,
            path=_TEXT,
            budget=_NUMBER,
        ),
        _tool(
            "read", "Read a section: path#anchor or path:line.", ["ref"], ref=_TEXT, budget=_NUMBER
        ),
        _tool("card", "A file's outline or a folder's index.", [], path=_TEXT, page=_NUMBER),
    )
}
# The command line's other options work too, without being paid for.
_UNLISTED = {"lookup": {"kind": _TEXT}, "read": {}, "card": {"budget": _NUMBER}}
# Gemini CLI adds this to every tool, for its own scheduling, and then passes it on.
_IGNORED = ("wait_for_previous",)

OpenDocs = Callable[[], DocMap]  # may refuse, and then each call tells the agent why


def make_server(open_docs: OpenDocs) -> Server[Any]:
    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(TOOLS.values()))

    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"there is no tool {params.name!r}. {did_you_mean(params.name, TOOLS)}"
            raise MCPError(types.INVALID_PARAMS, message)
        try:
            arguments = _checked(params.name, params.arguments or {})
            text = await anyio.to_thread.run_sync(
                lambda: getattr(open_docs(), params.name)(**arguments).text
            )
        except DocmapError as error:
            return types.CallToolResult(
                content=[types.TextContent(text=f"docmap: {error}")], is_error=True
            )
        return types.CallToolResult(content=[types.TextContent(text=text)])

    return Server(
        "docmap",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _checked(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Models send nulls, lists of terms and quoted numbers; those are clear enough to accept."""
    schema = TOOLS[name].input_schema
    known = schema["properties"] | _UNLISTED[name]
    checked: dict[str, Any] = {}
    for key, value in arguments.items():
        if key in _IGNORED:
            continue
        if key not in known:
            raise DocmapError(f"{name} has no argument {key!r}. {did_you_mean(key, known)}")
        if value is None:
            continue
        if known[key] == _NUMBER and (whole := re.fullmatch(r"([0-9]{1,9})(\.0+)?", str(value))):
            checked[key] = int(whole[1])
        elif known[key] == _TEXT and type(value) in (str, int, float):
            checked[key] = str(value)
        elif key == "terms" and isinstance(value, list):
            checked[key] = list(map(str, value))
        else:
            raise DocmapError(
                f"pass {key!r} as {'a positive integer' if known[key] == _NUMBER else 'a string'}."
            )
    for key in schema.get("required", []):
        if key not in checked:
            raise DocmapError(f"{name} needs {key!r}. Pass it as a string.")
    return checked


def warm_up(open_docs: OpenDocs) -> None:
    """Index the docs and load the search while the agent is still starting."""

    def work() -> None:
        with contextlib.suppress(DocmapError, OSError):  # the first call will say why
            open_docs().lookup("docs 文档")

    threading.Thread(target=work, daemon=True).start()


def serve_stdio(open_docs: OpenDocs) -> None:
    async def serve() -> None:
        server = make_server(open_docs)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
