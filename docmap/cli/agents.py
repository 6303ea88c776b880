"""`init` and `mcp`."""

import os
import shutil
import signal
from functools import cache

import click

from docmap.api import DocMap
from docmap.cli.console import json_option, named_root, open_docs, say, say_json, warn
from docmap.hosts.roots import server_root
from docmap.hosts.table import HOSTS
from docmap.tables import table

agent_option = click.option(
    "--agent",
    "agents",
    multiple=True,
    metavar="NAME",
    help=f"One of: {', '.join(host.key for host in HOSTS)}. Repeatable.",
)


@click.command()
@agent_option
@click.option("--hook", is_flag=True, help="Also run `docmap build` whenever the agent finishes.")
@click.option(
    "--steer", is_flag=True, help="Also point prompts to the docs, and turn down long whole reads."
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--remove", is_flag=True, help="Take out what init added.")
@json_option
def init(
    agents: tuple[str, ...], hook: bool, steer: bool, dry_run: bool, remove: bool, as_json: bool
) -> None:
    """Wire docmap into the repo's agents, and write a starter query set.

    Without --agent, it goes by the agents' files in the repo. Nothing outside the repo changes.
    """
    from docmap.wiring.init import unwire, wire

    docs = open_docs()
    wiring = unwire(docs, agents, dry_run) if remove else wire(docs, agents, hook, dry_run, steer)
    if not (remove or shutil.which("docmap")):
        warn(
            "`docmap` is not on PATH, where the agents will look for it. Install it as a tool; see"
            " the README."
        )
    if as_json:
        return say_json(wiring)
    rows = [[change.outcome, change.file, change.what] for change in wiring.changes]
    heading = [f"agents: {', '.join(wiring.agents)}"] if wiring.agents else []
    if dry_run:
        heading.append("dry run: nothing was written")
    by_hand = [
        f"{c.file} was left alone: {c.reason.rstrip('.')}."
        + ("" if remove else f" Add this by hand:\n\n{c.snippet}")
        for c in wiring.changes
        if c.reason
    ]
    floors = [[one.agent, f"{one.before:,}", f"{one.after:,}"] for one in wiring.floors]
    parts = [
        "\n".join([*heading, table(rows, left=(0, 1, 2))]),
        table([["characters on every turn", "before", "after"], *floors]) if floors else "",
        *by_hand,
        *wiring.notes,
    ]
    return say("\n\n".join(part.strip("\n") for part in parts if part))


@click.command()
@click.option("--http", is_flag=True, help="Serve over HTTP at /mcp, and not over stdio.")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    show_default=True,
    help="Beyond loopback, set DOCMAP_TOKEN to a bearer token.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    metavar="PORT",
    show_default=True,
    help="0 takes any free one.",
)
def mcp(http: bool, host: str, port: int) -> None:
    """Serve lookup, read and card to an agent over MCP."""
    from docmap.memory import share_one_heap
    from docmap.server import http as over_http
    from docmap.server.tools import serve_stdio, warm_up

    share_one_heap()
    root = named_root()
    open_project = cache(lambda: DocMap(root or server_root()))
    warm_up(open_project)
    if not http:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # or a thread would go on waiting for stdin
        return serve_stdio(open_project)
    docs = open_project()
    app = over_http.make_app(docs, host, os.environ.get(over_http.TOKEN_VARIABLE))
    listener = over_http.listen(host, port)
    warn(
        f"serving {docs.root} at"
        f" http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/mcp"
    )
    return over_http.serve(app, listener)


@click.command()
@click.option("--flat", is_flag=True, help="Answer in the form that Cursor and Copilot CLI take.")
def hook(flat: bool) -> None:
    """Answer an agent's prompt or read, given as JSON on stdin. `init --steer` sets this up."""
    from docmap.steer.hook import run

    run(named_root(), flat)
