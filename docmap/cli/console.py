"""What the commands share: the root, and printing."""

import io
import json
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

import click

from docmap.api import DocMap
from docmap.config import find_root
from docmap.errors import DocmapError
from docmap.escaping import without_controls, without_workflow_commands

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def budget_option[Command: Callable[..., Any]](default: int) -> Callable[[Command], Command]:
    return click.option(
        "--budget", type=int, metavar="TOKENS", help=f"The most to print (default: {default})."
    )


def named_root() -> str | None:
    """What -C names. An agent that should have filled in a variable there may not have."""
    root: str | None = click.get_current_context().find_root().params["root"]
    if not root or (root.startswith("$") and not os.path.isdir(root)):
        return None
    if not os.path.isdir(root):
        raise DocmapError(f"{root} is not a folder. Give -C the repo's root.")
    return root


def open_docs() -> DocMap:
    return DocMap(named_root() or find_root(os.getcwd()))


def prepare_streams() -> None:
    """Programs get UTF-8. A terminal keeps its encoding, and escapes what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def say(text: str) -> None:
    say_exactly(_harmless(text, sys.stdout))


def say_exactly(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say_json(value: object) -> None:
    say(json.dumps(plain(value), ensure_ascii=False, indent=2))


def show(result: object, text: str, as_json: bool) -> None:
    if as_json:
        say_json(result)
    else:
        say(text)


def warn(message: str) -> None:
    print(_harmless(f"docmap: {' '.join(message.splitlines())}", sys.stderr), file=sys.stderr)


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _harmless(text: str, stream: TextIO) -> str:
    """A program gets a doc's text exactly. A terminal or a CI runner would act on some of it."""
    if in_github_actions():
        return without_workflow_commands(text)
    return without_controls(text) if stream.isatty() else text


def plain(value: Any) -> Any:
    """Records as JSON objects."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value
